CFLAGS = -O3 -g -std=gnu11 -Wall -Wextra -Werror -fopenmp -fopenmp-targets=nvptx64 -Xopenmp-target -march=sm_80 -MMD -MP

program: main.o libvector.a
	$(CC) -o $@ main.o -L. -lvector -lm

libvector.a: vector.o scale.o unused.o
	$(AR) rcs $@ $^

-include *.d
