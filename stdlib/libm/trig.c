// Sine, cosine and tangent. An angle is a number of quarter turns plus a rest of at most pi / 4.

#include "precision.h"

#if IS_DOUBLE
#include "large_angle.h"

// What rounding took from PI_LOW.
#define PI_LOWER PICK(-2.9947698097183397e-33, -3.430249e-15f)
#endif

static real F(rest_of_angle)(real x, int *quarters) {
    if (ABS(x) > PICK(0x1p31, 1e5f)) {
        ReducedAngle reduced = {.packed = __reduce_large_angle(x)};
        *quarters = reduced.quarters;
        return reduced.rest;
    }
    real rounded = FMA(x, 2 / PI, ROUNDER), k = rounded - ROUNDER;
    *quarters = BITS(rounded);
    return FMA(k, -PI_LOWER / 2, FMA(k, -PI_LOW / 2, FMA(k, -PI / 2, x)));
}

static real F(sine_near_zero)(real r) {
    real v = r * r;
    // (sin r - r) / r^3, for v = r^2 in [0, 0.625].
#if IS_DOUBLE
    real series =
        POLYNOMIAL_6(v, -0.16666666666666666, 0.008333333333330787, -0.00019841269836515815,
                     2.755731597746006e-06, -2.5051105945260848e-08, 1.5916275566131983e-10);
#else
    real series = POLYNOMIAL_3(v, -0.16666664f, 0.008332733f, -0.00019584564f);
#endif
    return FMA(r * v, series, r);
}

static real F(cosine_near_zero)(real r) {
    real v = r * r;
    // (cos r - 1) / r^2, for v = r^2 in [0, 0.625].
#if IS_DOUBLE
    real series =
        POLYNOMIAL_7(v, -0.5, 0.04166666666666663, -0.0013888888888880224, 2.4801587293268686e-05,
                     -2.7557315419764654e-07, 2.0875863657971255e-09, -1.1366647062986272e-11);
#else
    real series = POLYNOMIAL_4(v, -0.5f, 0.04166665f, -0.0013887555f, 2.4459354e-05f);
#endif
    return FMA(v, series, 1);
}

// The sine of x plus some quarter turns.
static real F(shifted_sine)(real x, int shift) {
    int quarters;
    real r = F(rest_of_angle)(x, &quarters);
    real sine = F(sine_near_zero)(r), cosine = F(cosine_near_zero)(r);
    unsigned total = (unsigned)quarters + shift;
    real size = total & 1 ? cosine : sine;
    return total & 2 ? -size : size;
}

#if !IS_DOUBLE && defined __FAST_MATH__
float sinf(float x) { return __gpu_rough_sinf(x); }
float cosf(float x) { return __gpu_rough_cosf(x); }
float tanf(float x) { return sinf(x) * ROUGH_RECIPROCAL(cosf(x)); }
#else
real F(sin)(real x) {
    real value = F(shifted_sine)(x, 0);
    return x == 0 ? x : value;
}

real F(cos)(real x) { return F(shifted_sine)(x, 1); }

real F(tan)(real x) {
    int quarters;
    real r = F(rest_of_angle)(x, &quarters);
    real sine = F(sine_near_zero)(r), cosine = F(cosine_near_zero)(r);
    return x == 0 ? x : (quarters & 1 ? -cosine : sine) / (quarters & 1 ? sine : cosine);
}
#endif

void F(sincos)(real x, real *sine, real *cosine) {
    *sine = F(sin)(x);
    *cosine = F(cos)(x);
}

#if IS_DOUBLE
#include "trig.c"
#endif
