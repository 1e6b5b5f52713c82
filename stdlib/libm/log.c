// Logarithms.

#include "precision.h"

#include "log.h"

#if IS_DOUBLE
#define LOG10E PICK(0.4342944819032518, 0.4342945f)
#define LOG10E_LOW PICK(1.098319650216765e-17, -1.010305e-08f)
#endif

// log(1 + f) is the result plus the far smaller `tail`.
static real F(log_near_one)(real f, real *tail) {
#if IS_DOUBLE
    double low, u = series_variable(f, &low), v = u * u;
    // (2 atanh(u / 2) - u) / u^3, for v = u^2 in [0, 0.118].
    double series = POLYNOMIAL_7(
        v, 0.08333333333333337, 0.012499999999968184, 0.0022321428614507973, 0.00043402755933235525,
        8.87836727709135e-05, 1.8715194379718914e-05, 4.461469559787785e-06);
    *tail = FMA(u * v, series, low);
    return u;
#else
    // (log(1 + f) - f) / f^2 on [-0.293, 0.415].
    float series = POLYNOMIAL_9(f, -0.49999997f, 0.3333333f, -0.25000787f, 0.200012f, -0.16626386f,
                                0.14205605f, -0.13131253f, 0.1271836f, -0.07656821f);
    *tail = f * f * series;
    return f;
#endif
}

// `value` if x is in the domain and finite, else what any logarithm gives.
static real F(if_ordinary)(real x, real value) {
    // Only the bits of such an x stay below this bound.
    if ((unsigned_word)BITS(x) - 1 < (unsigned_word)BITS(INF) - 1) return value;
    return x == 0 ? -INF : x * INF + INF;
}

#if !IS_DOUBLE && defined __FAST_MATH__
float logf(float x) { return __gpu_rough_log2f(x) * LN2; }
float log2f(float x) { return __gpu_rough_log2f(x); }
float log10f(float x) { return __gpu_rough_log2f(x) * LOG10_2; }
#else
real F(log)(real x) {
    real e, tail, head = F(log_near_one)(F(split_exponent)(x, &e), &tail);
    return F(if_ordinary)(x, FMA(e, LN2, head + FMA(e, LN2_LOW, tail)));
}

real F(log2)(real x) {
    real e, tail, head = F(log_near_one)(F(split_exponent)(x, &e), &tail);
    return F(if_ordinary)(x, e + FMA(head, LOG2E, FMA(tail, LOG2E, head * LOG2E_LOW)));
}

real F(log10)(real x) {
    real e, tail, head = F(log_near_one)(F(split_exponent)(x, &e), &tail);
    real small = FMA(tail, LOG10E, FMA(head, LOG10E_LOW, e * LOG10_2_LOW));
    return F(if_ordinary)(x, FMA(e, LOG10_2, FMA(head, LOG10E, small)));
}
#endif

real F(log1p)(real x) {
    real sum = 1 + x, e, f = F(split_exponent)(sum, &e);
    // Near zero x itself is f. Elsewhere what the sum lost adds lost / sum to its logarithm.
    real lost = e == 0 ? 0 : x - (sum - 1), tail, head = F(log_near_one)(e == 0 ? x : f, &tail);
    tail += lost * ROUGH_RECIPROCAL(sum);
    real value = F(if_ordinary)(sum, FMA(e, LN2, head + FMA(e, LN2_LOW, tail)));
    return ABS(x) < PICK(0x1p-54, 0x1p-25f) ? x : value;
}

#if IS_DOUBLE
#include "log.c"
#endif
