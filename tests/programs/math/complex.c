// Compares the functions of <complex.h> with the host's `long double` ones. The error of either
// part counts in ulp of the larger part. Given a number of arguments to try, it prints the errors.

#include "parts/measure.h"
#include <complex.h>

#define FUNCTIONS(ROW)                                                                             \
    ROW(conj) ROW(cproj) ROW(cabs) ROW(carg) ROW(csqrt) ROW(cexp) ROW(clog) ROW(csin) ROW(ccos)    \
    ROW(ctan) ROW(csinh) ROW(ccosh) ROW(ctanh) ROW(casin) ROW(cacos) ROW(catan) ROW(casinh)        \
    ROW(cacosh) ROW(catanh)

#define NAME(name) is_##name,
enum { FUNCTIONS(NAME) FUNCTION_COUNT };

#define LIMITS(name) {#name, {6, 8}},
static const Limits limits[] = {FUNCTIONS(LIMITS)};

#define DOUBLE(name) case is_##name: return name(z);
static double complex in_double(int function, double complex z) {
    switch (function) { FUNCTIONS(DOUBLE) }
    return 0;
}

#define FLOAT(name) case is_##name: return name##f(z);
static float complex in_float(int function, float complex z) {
    switch (function) { FUNCTIONS(FLOAT) }
    return 0;
}

#define EXACT(name) case is_##name: return name##l(z);
static long double complex reference(int function, long double complex z) {
    switch (function) { FUNCTIONS(EXACT) }
    return 0;
}

static double error_of(double complex found, long double complex exact, Pair at, int is_float) {
    // C leaves some signs open for an infinite or undefined argument.
    if (!isfinite(at.x) || !isfinite(at.y)) {
        found = CMPLX(fabs(creal(found)), fabs(cimag(found)));
        exact = CMPLXL(fabsl(creall(exact)), fabsl(cimagl(exact)));
    }
    long double scale = fmaxl(fabsl(creall(exact)), fabsl(cimagl(exact)));
    if (isinf(scale)) scale = 0;
    return fmax(error_in_ulp(creal(found), creall(exact), scale, is_float),
                error_in_ulp(cimag(found), cimagl(exact), scale, is_float));
}

static double largest_error(int function, int is_float, const Pair *inputs, int count) {
    double complex *results = malloc(count * sizeof *results);
#pragma omp target teams distribute parallel for map(to: inputs[:count]) map(from: results[:count])
    for (int i = 0; i < count; i++) {
        double complex z = CMPLX(inputs[i].x, inputs[i].y);
        results[i] = is_float ? in_float(function, z) : in_double(function, z);
    }
    double largest = 0;
    for (int i = 0; i < count; i++) {
        Pair at = inputs[i];
        double error = error_of(results[i], reference(function, CMPLXL(at.x, at.y)), at, is_float);
        largest = fmax(largest, reported(error, &limits[function], is_float, at));
    }
    free(results);
    return largest;
}

int main(int argc, char **argv) { return measure(limits, FUNCTION_COUNT, largest_error, argv[1]); }
