// Atomic updates that the hardware's instructions would get wrong, or cannot do at all.

#include <stdio.h>

enum { COUNT = 200 };

__attribute__((noinline)) static long add(long *place, long amount) {
    return __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
}

int main(void) {
    float subnormal = 0, normal = 0;
    _Alignas(4) unsigned char bytes[4] = {0};
    long total = 0;
#pragma omp target teams distribute parallel for map(subnormal, normal, bytes, total)
    for (int i = 0; i < COUNT; i++) {
#pragma omp atomic
        subnormal += i % 2 * 0x1p-140f;
#pragma omp atomic
        normal -= 0.5f;
#pragma omp atomic
        bytes[i % 4] += 7;
        // The same instruction meets the stack and then global memory.
        long own = 1;
        add(&own, i);
        add(&total, own);
    }
    int is_right = subnormal == COUNT / 2 * 0x1p-140f && normal == -COUNT / 2 &&
                   total == COUNT * (COUNT + 1) / 2;
    for (int i = 0; i < 4; i++) is_right &= bytes[i] == COUNT / 4 * 7 % 256;
    puts(is_right ? "ok" : "wrong");
    return !is_right;
}
