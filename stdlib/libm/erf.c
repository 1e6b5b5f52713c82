// The error function and its complement.

#include "precision.h"

real F(exp)(real);

// For x below 1 in size.
static real F(small_erf)(real x) {
    real v = x * x;
    // erf(x) / x - 1, for v = x^2 in [0, 1].
#if IS_DOUBLE
    real series = POLYNOMIAL_13(
        v, 0.1283791670955126, -0.3761263890318375, 0.11283791670954879, -0.026866170645076792,
        0.0052239776248180145, -0.000854832698083379, 0.0001205533111164271,
        -1.4925595266831182e-05, 1.6461000484121368e-06, -1.6350312701054695e-07,
        1.4659775274047436e-08, -1.1372848856791674e-09, 5.957176147748911e-11);
#else
    real series = POLYNOMIAL_7(v, 0.12837917f, -0.37612626f, 0.11283594f, -0.026854211f,
                               0.0051890872f, -0.00080168643f, 7.875875e-05f);
#endif
    return FMA(x, series, x);
}

// For x of at least 1/2, by the substitution of Shepherd and Laframboise.
static real F(large_erfc)(real x) {
    if (x > PICK(27.3, 10.1f)) return 0;
    real q = (x - 4) / (x + 4), square = x * x;
    // (1 + 2x) e^(x^2) erfc(x) - 1, for q in [-0.78, 0.75]; for float, in [-0.78, 0.44].
#if IS_DOUBLE
    real series = POLYNOMIAL_13(
        q, 0.2329951186255525, -0.13962111684056253, 0.015379652102619028, 0.06809705425469512,
        -0.1010390660362539, 0.0937328349982756, -0.06633036581360302, 0.03716751553839541,
        -0.01619773403832186, 0.005031969973647019, -0.0007577734482489815, -0.0001992567021962975,
        POLYNOMIAL_10(q, 0.00015062249316985678, -2.4399024148997975e-05, -1.122472680170266e-05,
                      5.708734063645434e-06, 2.9954883752820405e-07, -8.226860913411518e-07,
                      6.703280766625833e-08, 1.057784031542937e-07, -1.2227233212449023e-08,
                      -1.0509342459155282e-08));
#else
    real series =
        POLYNOMIAL_10(q, 0.23299512f, -0.13962111f, 0.015379649f, 0.068096064f, -0.1010401f,
                      0.09375474f, -0.06630026f, 0.03701258f, -0.016465563f, 0.005342001f);
#endif
    real reciprocal = 1 / FMA(2, x, 1), ratio = FMA(series, reciprocal, reciprocal);
    // e^-(x^2) is e^-square times 1 plus what the square gained in rounding.
    return FMA(ratio, FMA(-x, x, square), ratio) * F(exp)(-square);
}

#if IS_DOUBLE
double erf(double x) { return ABS(x) < 1 ? small_erf(x) : COPYSIGN(1 - large_erfc(ABS(x)), x); }
#else
float erff(float x) {
    if (!(ABS(x) >= 1)) return small_erff(x);
    float t = MIN(ABS(x) - 1, 3);
    // log2(erfc(1 + t)) on [0, 3].
    float exponent =
        POLYNOMIAL_9(t, -2.6684167f, -3.8072257f, -1.216343f, -0.059981115f, 0.014539204f,
                     -0.00296373f, 0.00046200803f, -4.755243e-05f, 2.3619102e-06f);
    return COPYSIGN(1 - __gpu_rough_exp2f(exponent), x);
}
#endif

real F(erfc)(real x) {
    if (ABS(x) < 0.5f) return 1 - F(small_erf)(x);
    real tail = F(large_erfc)(ABS(x));
    return x < 0 ? 2 - tail : tail;
}

#if IS_DOUBLE
#include "erf.c"
#endif
