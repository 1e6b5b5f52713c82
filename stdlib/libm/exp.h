// The core of the exponentials and of pow: e^x is 2^k e^r, with r at most ln(2) / 2 in size.

// (e^r - 1 - r) / r^2 on [-0.347, 0.347].
static real F(exp_series)(real r) {
#if IS_DOUBLE
    return POLYNOMIAL_11(r, 0.5, 0.1666666666666667, 0.04166666666666667, 0.00833333333332607,
                         0.0013888888888883703, 0.00019841269875048905, 2.480158732571076e-05,
                         2.755725511097889e-06, 2.755727343657049e-07, 2.510533724466521e-08,
                         2.091477283224809e-09);
#else
    return POLYNOMIAL_5(r, 0.5f, 0.16666576f, 0.041666552f, 0.008363247f, 0.0013926268f);
#endif
}

// 2^k e^r, where `rounded` is ROUNDER + k. If k is far out of range, r does not matter.
static real F(scaled_exp)(real r, real rounded) {
    real k = rounded - ROUNDER, value = FMA(FMA(F(exp_series)(r), r, 1), r, 1);
    if (ABS(k) < BIAS - 2)
        return FROM_BITS(BITS(value) + ((unsigned_word)BITS(rounded) << FRACTION_BITS));
    if (!(ABS(k) < 2 * BIAS - 4)) return k < 0 ? 0 : k + INF;
    int half = (int)k / 2;
    return value * POWER_OF_TWO(half) * POWER_OF_TWO((int)k - half);
}
