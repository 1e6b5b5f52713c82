// Functions that read or change a number's exponent, or step to its neighbour.

#include "precision.h"

static int F(is_ordinary)(real x) { return x != 0 && ABS(x) < INF; }

real F(frexp)(real x, int *exponent) {
    *exponent = 0;
    if (!F(is_ordinary)(x)) return x;
    int is_subnormal = ABS(x) < MIN_NORMAL;
    word bits = BITS(is_subnormal ? ABS(x) * SUBNORMAL_SCALE : ABS(x));
    word excess = (bits >> FRACTION_BITS) - (BIAS - 1);
    *exponent = excess - (is_subnormal ? SUBNORMAL_SHIFT : 0);
    return COPYSIGN(FROM_BITS(bits - excess * ((word)1 << FRACTION_BITS)), x);
}

real F(scalbln)(real x, long n) {
    int own;
    real fraction = F(frexp)(x, &own);
    int total = own + (n < -4 * BIAS ? -4 * BIAS : n > 4 * BIAS ? 4 * BIAS : n);
    int limit = BIAS + FRACTION_BITS + 2;
    total = total < -limit ? -limit : total > limit ? limit : total;
    // Only the second product can round.
    return fraction * POWER_OF_TWO(total / 2) * POWER_OF_TWO(total - total / 2);
}

real F(scalbn)(real x, int n) { return F(scalbln)(x, n); }
real F(ldexp)(real x, int n) { return F(scalbln)(x, n); }

int F(ilogb)(real x) {
    int exponent;
    F(frexp)(x, &exponent);
    if (F(is_ordinary)(x)) return exponent - 1;
    return ABS(x) == INF ? __INT_MAX__ : -__INT_MAX__ - 1;
}

real F(logb)(real x) {
    if (F(is_ordinary)(x)) return F(ilogb)(x);
    return x == 0 ? -INF : ABS(x);
}

real F(nextafter)(real x, real toward) {
    if (x == toward) return toward;
    if (x != x || toward != toward) return x + toward;
    if (x == 0) return COPYSIGN(FROM_BITS(1), toward);
    return FROM_BITS(BITS(x) + ((x < toward) == (x > 0) ? 1 : -1));
}

real F(nextup)(real x) { return F(nextafter)(x, INF); }
real F(nextdown)(real x) { return F(nextafter)(x, -INF); }

#if IS_DOUBLE
#include "exponent.c"
#endif
