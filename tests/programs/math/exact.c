// Results that programs expect to the last bit, and the functions that give more than one.

#define _GNU_SOURCE
#include <complex.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

// Older hosts lack these, and the host's version of the region must link.
double rsqrt(double);
float rsqrtf(float);
#pragma weak rsqrt
#pragma weak rsqrtf

#define CHECK(condition) if (!(condition)) return __LINE__

// `one` keeps the arguments unknown until the kernel runs.
static int powers(double one) {
    for (int base = 2; base < 40; base++) {
        double power = one;
        for (int n = 0; power < 0x1p53; n++, power *= base) {
            CHECK(pow(base, n) == power && pow(-base, n) == (n % 2 ? -power : power));
            CHECK(power >= 0x1p24 || powf(base, n) == power);
            CHECK(base != 10 || (log10(power) == n && exp10(n) == power));
            CHECK(base != 2 || (log2(power) == n && exp2(n) == power && log2f(power) == n));
        }
        CHECK(cbrt(base * base * base) == base && cbrtf(-base * base * base) == -base);
    }
    CHECK(4 * atan(one) == M_PI && acos(-one) == M_PI && 4 * atanf(one) == (float)M_PI);
    CHECK(tgamma(21 * one) == 2432902008176640000.0 && hypot(3 * one, 4) == 5);
    CHECK(fabs(rsqrt(0x1p-1060 * one) * 0x1p-530 - 1) < 1e-15 && rsqrt(one - 1) == INFINITY);
    CHECK(fabs(rsqrt(3 * one) * sqrt(3) - 1) < 1e-15 && fabs(rsqrtf(0x1p-140 * one) * 0x1p-70 - 1) < 1e-6);
    CHECK(cabs(cpow(one * I, 2) + 1) < 1e-15 && cpowf(one - 1, 0) == 1);
    return 0;
}

static int parts(double one) {
    int n;
    double whole, sine, cosine;
    CHECK(frexp(-24 * one, &n) == -0.75 && n == 5);
    CHECK(frexpf(0x1p-149 * one, &n) == 0.5 && n == -148);
    CHECK(modf(-2.25 * one, &whole) == -0.25 && whole == -2);
    CHECK(remquo(-11 * one, 2, &n) == 1 && n == -6);
    CHECK(lgamma_r(-0.5 * one, &n) > 0 && n == -1);
    sincos(one, &sine, &cosine);
    CHECK(sine == sin(one) && cosine == cos(one));
    CHECK(ilogb(0x1p-1074 * one) == -1074 && ilogbf(one - 1) == FP_ILOGB0);
    CHECK(scalbln(one, LONG_MAX) == INFINITY && scalbnf(3 * one, -150) == 0x1p-148f);
    CHECK(nextafter(one, 2) == 1 + DBL_EPSILON && nextafterf(one - 1, -1) == -0x1p-149f);
    CHECK(lround(-2.5 * one) == -3 && lrint(2.5 * one) == 2 && llroundf(0.49999997f * one) == 0);
    CHECK(fmin(nan(""), one) == 1 && fmaxf(one, NAN) == 1);
    CHECK(fpclassify(1e-310 * one) == FP_SUBNORMAL && isinf(-one / 0.0) && signbit(-one));
    CHECK(fabs(yn(3, 2 * one) + 1.1277837768404277) < 1e-15);
    return 0;
}

int main(int argc, char **argv) {
    int line;
#pragma omp target map(from: line)
    line = powers(argc) ?: parts(argc);
    if (line) printf("the check on line %d failed\n", line);
    else puts("ok");
    return line != 0;
}
