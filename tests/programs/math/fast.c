// flags: -ffast-math
// The hardware's approximations stand in for the float functions, and stay close.

#include <math.h>
#include <stdio.h>

enum { COUNT = 200, FUNCTION_COUNT = 7 };

int main(void) {
    float found[COUNT][FUNCTION_COUNT];
#pragma omp target teams distribute parallel for map(from: found)
    for (int i = 0; i < COUNT; i++) {
        float x = (i + 1) / 64.0f;
        float results[] = {expf(x), logf(x), log10f(x), sinf(x), cosf(x), tanf(x / 4), powf(-x, 3)};
        for (int k = 0; k < FUNCTION_COUNT; k++) found[i][k] = results[k];
    }
    for (int i = 0; i < COUNT; i++) {
        double x = (i + 1) / 64.0;
        double exact[] = {exp(x), log(x), log10(x), sin(x), cos(x), tan(x / 4), pow(-x, 3)};
        for (int k = 0; k < FUNCTION_COUNT; k++) {
            if (fabs(found[i][k] - exact[k]) > 2e-6 * fmax(1, fabs(exact[k]))) {
                printf("function %d at %g gave %.9g\n", k, x, found[i][k]);
                return 1;
            }
        }
    }
    puts("ok");
}
