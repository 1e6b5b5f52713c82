// 128-bit arithmetic, which no GPU has, gives what the host's does.

#include <stdio.h>

typedef unsigned __int128 Unsigned;
enum { COUNT = 128, RESULT_COUNT = 9 };

static void compute(int i, Unsigned results[RESULT_COUNT]) {
    Unsigned a = ((Unsigned)0x9e3779b97f4a7c15 << 64 | 0xbf58476d1ce4e5b9) * (i + 1),
             b = a >> i | 1;
    __int128 negative = -(__int128)(b >> 1) - 2;
    results[0] = a * b + (a << i);
    results[1] = a / b;
    results[2] = a % b;
    results[3] = (__int128)a / negative;
    results[4] = (__int128)a % negative;
    results[5] = (Unsigned)(double)b;
    results[6] = (__int128)(double)negative;
    results[7] = (Unsigned)(float)(b >> 1);
    results[8] = (__int128)(float)negative >> i / 2;
}

int main(void) {
    Unsigned found[COUNT][RESULT_COUNT], expected[RESULT_COUNT];
#pragma omp target parallel for map(from : found)
    for (int i = 0; i < COUNT; i++) compute(i, found[i]);
    for (int i = 0; i < COUNT; i++) {
        compute(i, expected);
        for (int k = 0; k < RESULT_COUNT; k++)
            if (found[i][k] != expected[k]) return printf("result %d of %d is wrong\n", k, i);
    }
    puts("ok");
}
