// The parts of a complex number, and its roots, powers and logarithm.

#include "precision.h"

#include "complex_parts.h"

real F(hypot)(real, real), F(atan2)(real, real), F(log)(real), F(log1p)(real);
real F(sin)(real), F(cos)(real);

real F(creal)(complex_real z) { return RE z; }
real F(cimag)(complex_real z) { return IM z; }
real F(cabs)(complex_real z) { return F(hypot)(RE z, IM z); }
real F(carg)(complex_real z) { return F(atan2)(IM z, RE z); }
complex_real F(conj)(complex_real z) { return COMPLEX(RE z, -IM z); }

complex_real F(cproj)(complex_real z) {
    return ABS(RE z) == INF || ABS(IM z) == INF ? COMPLEX(INF, COPYSIGN(0, IM z)) : z;
}

// A power of four that brings z away from both ends of the range.
static real F(safe_scale)(complex_real z) {
    real most = MAX(ABS(RE z), ABS(IM z));
    return most > 1 / MIN_NORMAL ? 0.25f : most < 4 * MIN_NORMAL ? SUBNORMAL_SCALE : 1;
}

complex_real F(csqrt)(complex_real z) {
    if (ABS(IM z) == INF) return COMPLEX(INF, IM z);
    if (RE z == 0 && IM z == 0) return COMPLEX(0, IM z);
    real scale = F(safe_scale)(z), x = ABS(RE z) * scale;
    real larger = SQRT(0.5f * (x + F(hypot)(x, IM z * scale))) / SQRT(scale);
    real smaller = ABS(IM z) / (2 * larger);
    return RE z >= 0 ? COMPLEX(larger, COPYSIGN(smaller, IM z))
                     : COMPLEX(smaller, COPYSIGN(larger, IM z));
}

complex_real F(cexp)(complex_real z) {
    real x = RE z, y = IM z;
    if (ABS(x) == INF && !(ABS(y) < INF)) return x < 0 ? COMPLEX(0, 0) : COMPLEX(x, NOT_A_NUMBER);
    return COMPLEX(F(times_exp)(F(cos)(y), 1, x), F(times_exp)(F(sin)(y), 1, x));
}

complex_real F(clog)(complex_real z) {
    real x = RE z, y = IM z, scale = F(safe_scale)(z), size = F(hypot)(x * scale, y * scale);
    if (scale == 1 && size > 0.75f && size < 1.25f) {
        real most = MAX(ABS(x), ABS(y)), least = MIN(ABS(x), ABS(y));
        return COMPLEX(0.5f * F(log1p)(FMA(least, least, FMA(most, most, -1))), F(carg)(z));
    }
    return COMPLEX(F(log)(size) - F(log)(scale), F(carg)(z));
}

complex_real F(cpow)(complex_real z, complex_real power) {
    return power == 0 ? 1 : F(cexp)(power * F(clog)(z));
}

#if IS_DOUBLE
#include "complex.c"
#endif
