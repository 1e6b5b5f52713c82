// Types on which gcc, clang and their versions differ. The device takes the host compiler's.
// flags: -std=c2x
// also: host
#define _GNU_SOURCE
#include "check.h"
#include <stdarg.h>
#include <tgmath.h>

#define HAS_TYPE(expression, type) _Generic((expression), type: 1, default: 0)

#ifndef __clang__
static _Float32 second(int count, ...) {
  va_list list;
  va_start(list, count);
  va_arg(list, _Float32);
  _Float32 value = va_arg(list, _Float32);
  va_end(list);
  return value;
}

static void interchange_types(void) {
  _Float32 single = one;
  CHECK(_Generic(single, float: 1, _Float32: 2) == 2 && _Generic(1.0f, _Float32: 1, float: 2) == 2);
  CHECK(!HAS_TYPE(1.0f64, double) && !HAS_TYPE(1.0f32x, _Float64) && !HAS_TYPE(&single, float *));
  CHECK(HAS_TYPE(-single * 2 + 1.0f, _Float32) && HAS_TYPE(single + 1.0, double) && HAS_TYPE((float)single, float));
  CHECK(HAS_TYPE(1.0 + 1.0f64, _Float64) && HAS_TYPE(1.0f32x + 1.0, double) && HAS_TYPE(one ? 1.0f : single, _Float32));
  CHECK(HAS_TYPE(single * 1.0fi, _Complex _Float32) && HAS_TYPE(__real__(1.0f64i * one), _Float64));
  CHECK(HAS_TYPE(sqrt(single), _Float32) && HAS_TYPE(pow(2, 1.0f64), _Float64) && HAS_TYPE(sqrt(one), double));
  CHECK(second(2, single, 2.5f32) == 2.5 && sqrt(4 * single) == 2 && isfinite(single) && 0.1f32 == 0.1f);
}
#endif

static void run(void) {
#ifdef __CHAR8_TYPE__
  CHECK(u8"\xff"[zero] == 255 && HAS_TYPE(u8"", unsigned char *));
#else
  CHECK(u8"\xff"[zero] == -1 && HAS_TYPE(u8"", char *));
#endif
#ifdef __clang__
  CHECK(HAS_TYPE((_Float32)one, float) && HAS_TYPE((_Float64)one, double));
#else
  interchange_types();
#endif
}
