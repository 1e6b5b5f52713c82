// Compares each real function of <math.h> with the host's `long double` one, on special and random
// arguments. Given a number of arguments to try, it prints the largest errors, as docs/math.md has them.

#define _GNU_SOURCE
#include "parts/measure.h"

// Each function with its arguments, and the error in ulp that it may have for double and for float.
#define FUNCTIONS(ROW)                                                                             \
    ROW(fabs, (x), 0, 0) ROW(floor, (x), 0, 0) ROW(ceil, (x), 0, 0) ROW(trunc, (x), 0, 0)          \
    ROW(round, (x), 0, 0) ROW(rint, (x), 0, 0) ROW(nearbyint, (x), 0, 0) ROW(logb, (x), 0, 0)      \
    ROW(copysign, (x, y), 0, 0) ROW(fmod, (x, y), 0, 0) ROW(remainder, (x, y), 0, 0)               \
    ROW(sqrt, (x), 0.51, 0.51) ROW(fdim, (x, y), 0.51, 0.51) ROW(fma, (x, y, x), 0.51, 0.51)       \
    ROW(ldexp, (x, n * 9), 0.51, 0.51) ROW(cbrt, (x), 1, 1) ROW(hypot, (x, y), 1.5, 1.5)           \
    ROW(exp, (x), 1, 3) ROW(exp2, (x), 1, 2.5) ROW(exp10, (x), 1, 3) ROW(expm1, (x), 2, 2)         \
    ROW(log, (x), 1, 1) ROW(log2, (x), 1, 1.5) ROW(log10, (x), 1, 1.5) ROW(log1p, (x), 1, 1.5)     \
    ROW(pow, (x, y), 1, 1.5) ROW(sin, (x), 2, 2) ROW(cos, (x), 2, 2) ROW(tan, (x), 4, 4)           \
    ROW(asin, (x), 2.5, 2.5) ROW(acos, (x), 1.5, 1.5) ROW(atan, (x), 2, 2)                         \
    ROW(atan2, (x, y), 2, 2) ROW(sinh, (x), 3, 5) ROW(cosh, (x), 3, 5) ROW(tanh, (x), 3, 3)        \
    ROW(asinh, (x), 2, 2) ROW(acosh, (x), 2.5, 2.5) ROW(atanh, (x), 2, 2) ROW(erf, (x), 1.5, 2)    \
    ROW(erfc, (x), 4, 6) ROW(tgamma, (x), 4, 1) ROW(lgamma, (x), 16, 1) ROW(j0, (x), 4, 1)         \
    ROW(j1, (x), 4, 1) ROW(y0, (x), 6, 1) ROW(y1, (x), 6, 1) ROW(jn, (n % 20, x), 4, 1)

#define NAME(name, ...) is_##name,
enum { FUNCTIONS(NAME) FUNCTION_COUNT };

#define LIMITS(name, arguments, for_double, for_float) {#name, {for_double, for_float}},
static const Limits limits[] = {FUNCTIONS(LIMITS)};

#define DOUBLE(name, arguments, ...) case is_##name: return name arguments;
static double in_double(int function, double x, double y, int n) {
    switch (function) { FUNCTIONS(DOUBLE) }
    return 0;
}

#define FLOAT(name, arguments, ...) case is_##name: return name##f arguments;
static float in_float(int function, float x, float y, int n) {
    switch (function) { FUNCTIONS(FLOAT) }
    return 0;
}

#define EXACT(name, arguments, ...) case is_##name: return name##l arguments;
static long double reference(int function, long double x, long double y, int n) {
    switch (function) { FUNCTIONS(EXACT) }
    return 0;
}

static double largest_error(int function, int is_float, const Pair *inputs, int count) {
    double *results = malloc(count * sizeof *results), largest = 0;
#pragma omp target teams distribute parallel for map(to: inputs[:count]) map(from: results[:count])
    for (int i = 0; i < count; i++) {
        Pair at = inputs[i];
        int n = i % 255 - 127;
        results[i] = is_float ? in_float(function, at.x, at.y, n) : in_double(function, at.x, at.y, n);
    }
    for (int i = 0; i < count; i++) {
        Pair at = inputs[i];
        // Near the zeros of these, the error is absolute.
        int is_absolute = function >= is_j0 || (function == is_lgamma && at.x < 0);
        long double exact = reference(function, at.x, at.y, i % 255 - 127);
        double error = error_in_ulp(results[i], exact, is_absolute, is_float);
        largest = fmax(largest, reported(error, &limits[function], is_float, at));
    }
    free(results);
    return largest;
}

int main(int argc, char **argv) { return measure(limits, FUNCTION_COUNT, largest_error, argv[1]); }
