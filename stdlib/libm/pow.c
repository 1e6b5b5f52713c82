// x^y as e^(y log x). The exponential magnifies any error, so the product has twice the precision.

#include "precision.h"

#include "exp.h"
#include "log.h"

#if IS_DOUBLE
#define TWELFTH PICK(0.08333333333333333, 0.083333336f)
#define TWELFTH_LOW PICK(4.625929269271485e-18, -2.483527e-09f)
#endif

// a + b for an `a` that is zero or the larger; what rounding takes is added to `low`.
static real F(add_exactly)(real a, real b, real *low) {
    real sum = a + b;
    *low += b - (sum - a);
    return sum;
}

// log x is the result plus `low`.
static real F(precise_log)(real x, real *low) {
    real e, u_low, u = F(series_variable)(F(split_exponent)(x, &e), &u_low), v = u * u;
    // (2 atanh(u / 2) - u - u^3 / 12) / u^5, for v = u^2 in [0, 0.118].
#if IS_DOUBLE
    real series = POLYNOMIAL_8(v, 0.0125, 0.0022321428571429203, 0.00043402777776657854,
                               8.877840984859653e-05, 1.8780022939163027e-05, 4.069462271512452e-06,
                               8.930960202408529e-07, 2.2365133708593644e-07);
#else
    real series = POLYNOMIAL_3(v, 0.012500005f, 0.0022314216f, 0.0004501946f);
#endif
    real factor = FMA(v, series, TWELFTH);
    real factor_low = FMA(v, series, TWELFTH - factor) + TWELFTH_LOW;
    real cube = v * u, cube_low = FMA(3 * v, u_low, FMA(u, FMA(u, u, -v), FMA(v, u, -cube)));
    real term = cube * factor, whole = e * LN2;
    *low = FMA(cube, factor_low, FMA(cube_low, factor, FMA(cube, factor, -term))) + u_low;
    *low += FMA(e, LN2_LOW, FMA(e, LN2, -whole));
    return F(add_exactly)(whole, F(add_exactly)(u, term, low), low);
}

// For a positive, finite x and a finite y.
static real F(ordinary_power)(real x, real y) {
#if !IS_DOUBLE && defined __FAST_MATH__
    return __gpu_rough_exp2f(y * __gpu_rough_log2f(x));
#else
    real low, high = F(precise_log)(x, &low), product = y * high;
    real product_low = FMA(y, low, FMA(y, high, -product));
    real rounded = FMA(product, LOG2E, ROUNDER), k = rounded - ROUNDER;
    return F(scaled_exp)(FMA(k, -LN2, product) + FMA(k, -LN2_LOW, product_low), rounded);
#endif
}

// The cases of C17 F.10.4.4, given the ordinary power of |x|.
static real F(special_power)(real x, real y, real size) {
    if (x == 1 || y == 0) return 1;
    if (x != x || y != y) return x + y;
    if (x == 0 || ABS(x) == INF || ABS(y) == INF)
        size = x == -1 ? 1 : (ABS(x) > 1) == (y > 0) ? INF : 0;
    else if (y != TRUNC(y))
        return NOT_A_NUMBER;
    int is_odd = ABS(FMA(-2, TRUNC(y * 0.5f), y)) == 1;
    return is_odd ? COPYSIGN(size, x) : size;
}

real F(pow)(real x, real y) {
    // Programs write squares so, and then this is all that is left of the call.
    if (y == 2) return x * x;
    real size = F(ordinary_power)(ABS(x), y);
    return x > 0 && x < INF && ABS(y) < INF ? size : F(special_power)(x, y, size);
}

#if IS_DOUBLE
#include "pow.c"
#endif
