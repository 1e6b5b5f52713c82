// Exponentials. Those for `float` use the hardware's.

#include "precision.h"

#include "exp.h"

#if IS_DOUBLE
#define LN10 PICK(2.302585092994046, 2.3025851f)
#define LN10_LOW PICK(-2.1707562233822494e-16, -3.1975436e-08f)
#define LOG2_10 PICK(3.321928094887362, 3.321928f)
#define LOG2_10_LOW PICK(1.661617516973592e-16, 7.059537e-08f)

double exp(double x) {
    double rounded = FMA(x, LOG2E, ROUNDER), k = rounded - ROUNDER;
    return scaled_exp(FMA(k, -LN2_LOW, FMA(k, -LN2, x)), rounded);
}

double exp2(double x) {
    double rounded = x + ROUNDER, rest = x - (rounded - ROUNDER);
    return scaled_exp(FMA(rest, LN2, rest * LN2_LOW), rounded);
}

double exp10(double x) {
    double rounded = FMA(x, LOG2_10, ROUNDER), k = rounded - ROUNDER, rest = FMA(k, -LOG10_2, x);
    return scaled_exp(FMA(rest, LN10, FMA(rest, LN10_LOW, k * (-LOG10_2_LOW * LN10))), rounded);
}
#else
// 2 to the power x (scale + scale_low); scale_low must be positive, so that infinities add up.
static float exp2_of_product(float x, float scale, float scale_low) {
#ifdef __FAST_MATH__
    return __gpu_rough_exp2f(x * scale);
#else
    // The low bits hold the biased exponent. What does not fit there stays in `rest`.
    float rounded = MIN(MAX(FMA(x, scale, ROUNDER + BIAS), ROUNDER + 1), ROUNDER + 2 * BIAS);
    float rest = FMA(x, scale_low, FMA(x, scale, ROUNDER + BIAS - rounded));
    return __gpu_rough_exp2f(rest) * FROM_BITS((unsigned)BITS(rounded) << FRACTION_BITS);
#endif
}

float expf(float x) { return exp2_of_product(x, LOG2E, LOG2E_LOW); }
float exp2f(float x) { return __gpu_exp2f(x); }
float exp10f(float x) { return exp2_of_product(x, LOG2_10, LOG2_10_LOW); }
#endif

real F(expm1)(real x) {
    // Beyond these the result is -1, or overflows.
    real least = -40, most = PICK(710, 89), clamped = x < least ? least : x > most ? most : x;
    real rounded = FMA(clamped, LOG2E, ROUNDER), k = rounded - ROUNDER;
    real r = FMA(k, -LN2_LOW, FMA(k, -LN2, clamped)), near_zero = FMA(r * F(exp_series)(r), r, r);
    real half_scale = FROM_BITS((unsigned_word)(BITS(rounded) + BIAS - 1) << FRACTION_BITS);
    return COPYSIGN(k == 0 ? near_zero : 2 * FMA(near_zero, half_scale, half_scale - 0.5f), x);
}

#if IS_DOUBLE
#include "exp.c"
#endif
