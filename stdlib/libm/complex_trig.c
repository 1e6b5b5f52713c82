// Complex trigonometric and hyperbolic functions. The inverses follow Kahan's "Branch Cuts for
// Complex Elementary Functions", so the sign of a zero picks the side of a cut.

#include "precision.h"

#include "complex_parts.h"

real F(sin)(real), F(cos)(real), F(tan)(real), F(atan2)(real, real), F(hypot)(real, real);
real F(sinh)(real), F(cosh)(real), F(asinh)(real), F(log)(real), F(log1p)(real);
complex_real F(csqrt)(complex_real), F(clog)(complex_real);

#if IS_DOUBLE
// Past this, 1 is lost beside z.
#define HUGE PICK(0x1p54, 0x1p25f)
#endif

// A product in which a zero wins over an infinity or a NaN, as C17 G.6.2 wants on the axes.
static real F(axis_product)(real a, real b) {
    return a == 0 || b == 0 ? COPYSIGN(0, a) * COPYSIGN(1, b) : a * b;
}

// cosh(x + iy) for an x whose own cosh may overflow where the result does not.
static complex_real F(large_ccosh)(real x, real y) {
    if (!(ABS(y) < INF)) return COMPLEX(ABS(x) == INF ? INF : NOT_A_NUMBER, NOT_A_NUMBER);
    return COMPLEX(F(times_exp)(F(cos)(y), 0.5f, ABS(x)),
                   F(times_exp)(F(sin)(y), COPYSIGN(0.5f, x), ABS(x)));
}

complex_real F(ccosh)(complex_real z) {
    real x = RE z, y = IM z;
    if (ABS(x) > BIAS * LN2) return F(large_ccosh)(x, y);
    return COMPLEX(F(cosh)(x) * F(cos)(y), F(axis_product)(F(sinh)(x), F(sin)(y)));
}

complex_real F(csinh)(complex_real z) {
    real x = RE z, y = IM z;
    if (ABS(x) > BIAS * LN2) return COPYSIGN(1, x) * F(large_ccosh)(x, y);
    return COMPLEX(F(axis_product)(F(sinh)(x), F(cos)(y)), F(axis_product)(F(cosh)(x), F(sin)(y)));
}

complex_real F(ctanh)(complex_real z) {
    real x = RE z, y = IM z;
    if (ABS(x) == INF && !(ABS(y) < INF)) return COMPLEX(COPYSIGN(1, x), COPYSIGN(0, y));
    if (ABS(x) > 20 && ABS(y) < INF)
        return COMPLEX(COPYSIGN(1, x), 4 * F(sin)(y) * F(cos)(y) * F(exp)(-2 * ABS(x)));
    real t = F(tan)(y), s = F(sinh)(x), product = FMA(t, t, 1) * s, divisor = FMA(product, s, 1);
    return COMPLEX(x == 0 ? x : product * SQRT(FMA(s, s, 1)) / divisor, y == 0 ? y : t / divisor);
}

complex_real F(cacos)(complex_real z) {
    real x = RE z, y = IM z;
    if (MAX(ABS(x), ABS(y)) > HUGE) {
        complex_real logarithm = F(clog)(z);
        return COMPLEX(ABS(IM logarithm), -COPYSIGN(RE logarithm + LN2, y));
    }
    complex_real a = F(csqrt)(COMPLEX(1 - x, -y)), b = F(csqrt)(COMPLEX(1 + x, y));
    real angle = x == 0 ? PI / 2 : 2 * F(atan2)(RE a, RE b);
    return COMPLEX(angle, F(asinh)(RE b * IM a - IM b * RE a));
}

complex_real F(casin)(complex_real z) {
    real x = RE z, y = IM z, height = -IM F(cacos)(z);
    if (MAX(ABS(x), ABS(y)) > HUGE) return COMPLEX(x == 0 ? x : F(atan2)(x, ABS(y)), height);
    complex_real a = F(csqrt)(COMPLEX(1 - x, -y)), b = F(csqrt)(COMPLEX(1 + x, y));
    return COMPLEX(x == 0 ? x : F(atan2)(x, RE a * RE b - IM a * IM b), height);
}

complex_real F(cacosh)(complex_real z) {
    complex_real arc = F(cacos)(z);
    return COMPLEX(ABS(IM arc), COPYSIGN(RE arc, IM z));
}

complex_real F(catanh)(complex_real z) {
    real x = ABS(RE z), y = IM z, across, angle;
    if (MAX(x, ABS(y)) > HUGE) {
        real half_size = F(hypot)(0.5f * x, 0.5f * y);
        across = half_size == INF ? 0 : 0.25f * x / half_size / half_size;
        angle = y == y && (x == x || half_size == INF) ? COPYSIGN(PI / 2, y) : NOT_A_NUMBER;
    } else {
        real gap = F(hypot)(1 - x, y);
        // Close to the pole, the square of the gap would underflow.
        across =
            gap < 1 / HUGE ? 0.5f * (LN2 - F(log)(gap)) : 0.25f * F(log1p)(4 * x / (gap * gap));
        angle = 0.5f * F(atan2)(2 * y, FMA(-y, y, (1 - x) * (1 + x)));
    }
    return COMPLEX(COPYSIGN(x == 0 ? 0 : across, RE z), angle);
}

// Each of the rest is one of those, a quarter turn away.
#define TURNED(name, other)                                                                        \
    complex_real name(complex_real z) {                                                            \
        complex_real value = other(TURN_LEFT(z));                                                  \
        return TURN_RIGHT(value);                                                                  \
    }

TURNED(F(csin), F(csinh))
TURNED(F(ctan), F(ctanh))
TURNED(F(casinh), F(casin))
TURNED(F(catan), F(catanh))
complex_real F(ccos)(complex_real z) { return F(ccosh)(TURN_LEFT(z)); }

#if IS_DOUBLE
#include "complex_trig.c"
#endif
