// Remainders, which are exact.

#include "precision.h"

real F(ldexp)(real, int);
int F(ilogb)(real);

// Long division, as many bits at a time as a quotient can hold.
real F(fmod)(real x, real y) {
    real rest = ABS(x), divisor = ABS(y);
    if (!(rest < INF && divisor > 0)) return NOT_A_NUMBER;
    while (rest >= divisor) {
        real step = divisor;
        if (rest > divisor * POWER_OF_TWO(FRACTION_BITS))
            step = F(ldexp)(divisor, F(ilogb)(rest) - F(ilogb)(divisor) - (FRACTION_BITS - 1));
        rest = FMA(-TRUNC(rest / step), step, rest);
        // The quotient may have been rounded up to an integer.
        if (rest < 0) rest += step;
    }
    return COPYSIGN(rest, x);
}

real F(remquo)(real x, real y, int *quotient) {
    real divisor = ABS(y), rest = F(fmod)(ABS(x), 8 * divisor);
    int low_bits = 0;
    for (int bit = 4; bit > 0; bit /= 2) {
        if (rest >= bit * divisor) rest -= bit * divisor, low_bits += bit;
    }
    if (rest > divisor - rest || (rest == divisor - rest && low_bits % 2))
        rest -= divisor, low_bits++;
    *quotient = IS_NEGATIVE(x) == IS_NEGATIVE(y) ? low_bits : -low_bits;
    return IS_NEGATIVE(x) ? -rest : rest;
}

real F(remainder)(real x, real y) {
    int quotient;
    return F(remquo)(x, y, &quotient);
}

#if IS_DOUBLE
#include "remainder.c"
#endif
