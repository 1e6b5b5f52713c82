// The gamma function and its logarithm.

#include "precision.h"

double log(double), log1p(double), sin(double);

// From here on Stirling's series has full precision.
#define STIRLING_START 16

// 1 / gamma(1 + z) - 1, for z in [-1/2, 1/2].
static double reciprocal_gamma_excess(double z) {
    // That, divided by z.
    double series =
        POLYNOMIAL_13(z, 0.5772156649015329, -0.6558780715202539, -0.042002635034095515,
                      0.1665386113822915, -0.04219773455552084, -0.00962197152787899,
                      0.007218943245911072, -0.0011651675917944975, -0.00021524166229467653,
                      0.0001280502813722699, -2.01349556850396e-05, -1.250484796492716e-06,
                      POLYNOMIAL_4(z, 1.1335045480626792e-06, -2.056750434568255e-07,
                                   4.939580133523849e-09, 5.1041498417163275e-09));
    return z * series;
}

// `scale` times (z + first)(z + first + 1)...(z + last), rounded once.
static double rising_product(double scale, double z, int first, int last) {
    double product = scale, low = 0;
    for (int i = first; i <= last; i++) {
        double factor = z + i, next = product * factor;
        low = FMA(low, factor, FMA(product, factor, -next));
        product = next;
    }
    return product + low;
}

// Steps from gamma(1 + z) by gamma(x + 1) = x gamma(x), so factorials are exact while they fit.
double tgamma(double x) {
    double whole = RINT(x), z = x - whole;
    if (x == 0) return 1 / x;
    if (x != x || (x < 0 && x == whole)) return NOT_A_NUMBER;
    if (x > 172) return INF;
    if (x < -190) return (long)__gpu_floor(x) % 2 ? -0.0 : 0.0;
    double divisor = 1 + reciprocal_gamma_excess(z), scale = ABS(x) > 100 ? 0x1p-300 : 1;
    if (whole > 0) return rising_product(scale, z, 1, whole - 1) / divisor / scale;
    return 1 / (rising_product(scale, z, whole, 0) * divisor) * scale;
}

static double stirling(double x) {
    double half_log_two_pi = 0.91893853320467274, r = 1 / x, v = r * r;
    // The Bernoulli numbers B(2k), each over 2k (2k - 1).
    double series =
        POLYNOMIAL_6(v, 1. / 12, -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360);
    return FMA(x - 0.5, log(x) - 1, FMA(r, series, half_log_two_pi - 0.5));
}

double lgamma_r(double x, int *sign) {
    double whole = RINT(x), z = x - whole;
    *sign = IS_NEGATIVE(x) && (x == 0 || (ABS(z) > 0 && (long)__gpu_floor(x) % 2)) ? -1 : 1;
    if (ABS(x) == INF || (x <= 0 && z == 0)) return INF;
    if (x >= STIRLING_START) return stirling(x);
    if (x <= -STIRLING_START) return log(PI / ABS(x * sin(PI * z))) - stirling(-x);
    if (!(whole >= 0 && whole <= 2)) return log(ABS(tgamma(x)));
    // The logarithm is zero at 1 and 2, where going through gamma would lose its digits.
    double step = whole == 0 ? -log(ABS(x)) : whole == 1 ? 0 : log1p(z);
    return step - log1p(reciprocal_gamma_excess(z));
}

double lgamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

float lgammaf_r(float x, int *sign) { return lgamma_r(x, sign); }
THROUGH_DOUBLE(lgamma)
THROUGH_DOUBLE(tgamma)
