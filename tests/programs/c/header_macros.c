// What the macros of the standard headers expand to.
#include "check.h"
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stdatomic.h>
#include <tgmath.h>

static void classes(void) {
  double nan = NAN * one, infinite = -HUGE_VAL * one, tiny = 1e-310 * one;
  CHECK(isnan(nan) && !isnan(infinite) && isinf(infinite) && !isinf(nan) && isinf((float)infinite));
  CHECK(isfinite(tiny) && !isfinite(nan) && !isnormal(tiny) && isnormal(1.0f * one) && !isnormal(infinite));
  CHECK(fpclassify(nan) == FP_NAN && fpclassify(infinite) == FP_INFINITE && fpclassify(tiny) == FP_SUBNORMAL);
  CHECK(fpclassify(0.0f * one) == FP_ZERO && fpclassify(1.0) == FP_NORMAL);
  CHECK(signbit(-0.0 * one) && !signbit(0.0f * one) && signbit(-1.0f));
  CHECK(isless(infinite, 1.0f) && !isgreaterequal(nan, nan) && isunordered(1.0, nan) && !islessgreater(nan, 1.0));
}

static void generic_math(void) {
  float _Complex z = 3 * one + 4 * I;
  CHECK(sizeof sqrt(4.0f) == 4 && sizeof sqrt(4) == 8 && sizeof pow(2.0f, 2) == 8 && sizeof ldexp(1.0f, 2) == 4);
  CHECK(sqrt(4.0f * one) == 2 && fmax(one, 2.5f) == 2.5 && lround(2.5f * one) == 3);
  CHECK(fabs(z) == 5 && sizeof fabs(z) == 4 && creal(z * I) == -4 && cimag(conj(z)) == -4);
  CHECK(sizeof exp(z) == 8 && sizeof pow(z, 2.0) == 16 && cimag(2.0 * one) == 0);
#ifdef CMPLX
  static double _Complex far = CMPLX(0, INFINITY);
  CHECK(creal(far) == 0 && isinf(cimag(far)) && cimag(CMPLXF(3, one)) == 1);
#endif
}

static void run(void) {
  classes();
  generic_math();
  CHECK(isdigit('7' * one) && !isalpha('7' * one) && isspace('\n' * one) && toupper('a' * one) == 'A');
  assert(one == 1);
  CHECK(PATH_MAX >= 256 && SSIZE_MAX == LONG_MAX && MB_LEN_MAX >= 1);
  atomic_int count = 1;
  int expected = 3;
  CHECK(atomic_fetch_add(&count, 2) == 1 && atomic_compare_exchange_strong(&count, &expected, 5));
  CHECK(atomic_exchange(&count, 6) == 5 && atomic_load(&count) == 6);
  static_assert(sizeof(long) == 8, "the host's sizes hold on the device");
}
