// Hyperbolic functions and their inverses.

#include "precision.h"

real F(exp)(real), F(expm1)(real), F(log)(real), F(log1p)(real);

#if IS_DOUBLE
// Past this, e^-x is lost beside e^x.
#define ONE_SIDED PICK(20, 10)
// Past this, 1 is lost beside x^2.
#define LARGE PICK(0x1p28, 0x1p13f)
#endif

// e^x / 2, which stays finite a little longer than e^x.
static real F(half_exp)(real x) {
    if (x < (BIAS - 1) * LN2) return 0.5f * F(exp)(x);
    real root = F(exp)(0.5f * x);
    return 0.5f * root * root;
}

real F(sinh)(real x) {
    if (ABS(x) > ONE_SIDED) return COPYSIGN(F(half_exp)(ABS(x)), x);
    real grown = F(expm1)(ABS(x));
    return COPYSIGN(0.5f * (grown + grown / (grown + 1)), x);
}

real F(cosh)(real x) {
    real half = F(half_exp)(ABS(x));
    return half + 0.25f / half;
}

#if IS_DOUBLE
double tanh(double x) {
    double grown = expm1(2 * (ABS(x) > ONE_SIDED ? ONE_SIDED : ABS(x)));
    return COPYSIGN(grown / (grown + 2), x);
}
#else
float tanhf(float x) {
    float v = x * x;
    // (tanh x - x) / x^3, for v = x^2 in [0, 0.36].
    float series =
        POLYNOMIAL_5(v, -0.3333333f, 0.13332915f, -0.05387395f, 0.02111096f, -0.0062691197f);
    float large = FMA(-2, ROUGH_RECIPROCAL(__gpu_rough_exp2f(ABS(x) * (2 * LOG2E)) + 1), 1);
    return COPYSIGN(v < 0.36f ? FMA(x * v, series, x) : large, x);
}
#endif

real F(asinh)(real x) {
    real size = ABS(x);
    if (size > LARGE) return COPYSIGN(F(log)(size) + LN2, x);
    return COPYSIGN(F(log1p)(size + size * size / (1 + SQRT(FMA(size, size, 1)))), x);
}

real F(acosh)(real x) {
    if (x > LARGE) return F(log)(x) + LN2;
    real excess = x - 1;
    return x < 1 ? NOT_A_NUMBER : F(log1p)(excess + SQRT(FMA(excess, excess, 2 * excess)));
}

real F(atanh)(real x) {
    real size = ABS(x);
    return size > 1 ? NOT_A_NUMBER : COPYSIGN(0.5f * F(log1p)(2 * size / (1 - size)), x);
}

#if IS_DOUBLE
#include "hyperbolic.c"
#endif
