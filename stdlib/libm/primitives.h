// What the math library is built from, in the precision that precision.h has chosen.
//
// The library is compiled with no contraction, so each operation rounds just as it is written.
// A constant such as 0.5f is exact in both precisions.

#define IS_DOUBLE PICK(1, 0)
#define F(name) PICK(name, name##f)
#define real PICK(double, float)
#define word PICK(long, int)
#define unsigned_word PICK(unsigned long, unsigned)

// The same function for `float`, for those that are too rare to have one of their own.
#define THROUGH_DOUBLE(name)                                                                       \
    float name##f(float x) { return name(x); }

#define FMA F(__gpu_fma)
#define ABS F(__gpu_fabs)
#define SQRT F(__gpu_sqrt)
#define MIN F(__gpu_fmin)
#define MAX F(__gpu_fmax)
#define COPYSIGN F(__gpu_copysign)
#define TRUNC F(__gpu_trunc)
#define RINT F(__gpu_rint)
#define ROUGH_RECIPROCAL F(__gpu_rough_reciprocal)

float __gpu_exp2f(float), __gpu_rough_exp2f(float), __gpu_rough_log2f(float);
float __gpu_rough_sinf(float), __gpu_rough_cosf(float);

#define FRACTION_BITS PICK(52, 23)
#define BIAS PICK(1023, 127)
#define MIN_NORMAL PICK(0x1p-1022, 0x1p-126f)
#define INF PICK(__builtin_inf(), __builtin_inff())
#define NOT_A_NUMBER PICK(__builtin_nan(""), __builtin_nanf(""))

#define BITS(x) ((F(Representation)){.value = (x)}.bits)
#define FROM_BITS(x) ((F(Representation)){.bits = (x)}.value)
#define IS_NEGATIVE(x) (BITS(x) < 0)
#define POWER_OF_TWO(n) FROM_BITS((word)((n) + BIAS) << FRACTION_BITS)

// Makes any subnormal number normal.
#define SUBNORMAL_SHIFT PICK(54, 24)
#define SUBNORMAL_SCALE PICK(0x1p54, 0x1p24f)

// Adding this rounds a number to an integer, which the low bits of the sum then hold.
#define ROUNDER PICK(0x1.8p52, 0x1.8p23f)

// A name that ends in LOW is what rounding took from its namesake.
#define PI PICK(3.141592653589793, 3.1415927f)
#define PI_LOW PICK(1.2246467991473532e-16, -8.742278e-08f)
#define LN2 PICK(0.6931471805599453, 0.6931472f)
#define LN2_LOW PICK(2.3190468138462996e-17, -1.9046542e-09f)
#define LOG2E PICK(1.4426950408889634, 1.442695f)
#define LOG2E_LOW PICK(2.0355273740931033e-17, 1.925963e-08f)
#define LOG10_2 PICK(0.3010299956639812, 0.30103f)
#define LOG10_2_LOW PICK(-2.8037281277851704e-18, -1.4320989e-08f)

// c0 + c1 x + c2 x^2 and so on, by Horner's rule. Unless a comment says otherwise, coefficients
// interpolate the function that it names at the Chebyshev nodes of the interval that it names.
#define POLYNOMIAL_2(x, c0, c1) FMA(c1, x, c0)
#define POLYNOMIAL_3(x, c0, ...) FMA(POLYNOMIAL_2(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_4(x, c0, ...) FMA(POLYNOMIAL_3(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_5(x, c0, ...) FMA(POLYNOMIAL_4(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_6(x, c0, ...) FMA(POLYNOMIAL_5(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_7(x, c0, ...) FMA(POLYNOMIAL_6(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_8(x, c0, ...) FMA(POLYNOMIAL_7(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_9(x, c0, ...) FMA(POLYNOMIAL_8(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_10(x, c0, ...) FMA(POLYNOMIAL_9(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_11(x, c0, ...) FMA(POLYNOMIAL_10(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_12(x, c0, ...) FMA(POLYNOMIAL_11(x, __VA_ARGS__), x, c0)
#define POLYNOMIAL_13(x, c0, ...) FMA(POLYNOMIAL_12(x, __VA_ARGS__), x, c0)
