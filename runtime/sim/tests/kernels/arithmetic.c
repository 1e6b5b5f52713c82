// Integer and floating-point arithmetic in every width, and conversions among them.
#include "oracle.h"

typedef unsigned __int128 u128;

#define INTEGER(T, Unsigned) { \
    T x = (T)a, y = (T)b; \
    int bits = 8 * sizeof(T), n = c % bits; \
    PUT((T)((u64)x + y)), PUT((T)((u64)x - y)), PUT((T)((u64)x * y + c)), PUT((T)-(u64)x); \
    PUT(x & y), PUT(x | ~y), PUT(x ^ y), PUT((T)((u64)x << n)), PUT(x >> n), PUT((x >> 3) & 15); \
    PUT((T)((Unsigned)x << n | (Unsigned)x >> ((bits - n) % bits))); \
    PUT(x < y), PUT(x <= y), PUT(x == y), PUT(x > y && c & 1), PUT(x < y ? x : y), PUT(x > y ? x : y); \
    PUT(x < 0 ? (T)-(u64)x : x), PUT(x / 7), PUT(x % 10); \
    if (y != 0 && y != (T)-1) PUT(x / y), PUT(x % y); \
    PUT_FLOAT((float)x), PUT_DOUBLE((double)x); \
  }

#define REAL(T, PUT_REAL, x, y, z, fma, sqrt, floor, ceil, trunc, rint, fabs, copysign) { \
    PUT_REAL(x + y), PUT_REAL(x - y), PUT_REAL(x * y), PUT_REAL(x / y), PUT_REAL(1 / x), PUT_REAL(-x); \
    PUT_REAL(fma(x, y, z)), PUT_REAL(sqrt(x)), PUT_REAL(fabs(x)); \
    if (y == y) PUT_REAL(copysign(x, y)); \
    PUT_REAL(floor(x)), PUT_REAL(ceil(x)), PUT_REAL(trunc(x)), PUT_REAL(rint(x)); \
    PUT(x < y), PUT(x <= y), PUT(x == y), PUT(x != y), PUT(!(x > y)), PUT(!(x >= y)), PUT(x < y || x > y); \
    PUT_FLOAT((float)x), PUT_DOUBLE((double)x); \
    if (fabs(x) < 100) PUT((signed char)x), PUT((short)x); \
    if (fabs(x) < 2e9) PUT((int)x); \
    if (fabs(x) < 9e18) PUT((i64)x); \
    if (x >= 0 && x < 4e9) PUT((u32)x); \
    if (x >= 0 && x < 1.8e19) PUT((u64)x); \
  }

#ifdef __CUDACC__
#define B(name) name
#else
#define B(name) __builtin_##name
#endif

static DEVICE u64 *floats(float x, float y, float z, u64 *out) {
  REAL(float, PUT_FLOAT, x, y, z, B(fmaf), B(sqrtf), B(floorf), B(ceilf), B(truncf), B(rintf), B(fabsf), B(copysignf))
  return out;
}

static DEVICE u64 *doubles(double x, double y, double z, u64 *out) {
  REAL(double, PUT_DOUBLE, x, y, z, B(fma), B(sqrt), B(floor), B(ceil), B(trunc), B(rint), B(fabs), B(copysign))
  return out;
}

static DEVICE u64 *wide(u128 x, u128 y, int n, u64 *out) {
  u128 results[] = {x + y, x - y, x * y, x << n, x >> n, (u128)((__int128)x >> n), x < y, (__int128)x < (__int128)y};
  for (int i = 0; i < 8; i++) PUT(results[i]), PUT(results[i] >> 64);
  return out;
}

static DEVICE void evaluate(u64 a, u64 b, u64 c, u64 *out) {
  INTEGER(signed char, u8) INTEGER(u8, u8) INTEGER(short, u16) INTEGER(u16, u16)
  INTEGER(int, u32) INTEGER(u32, u32) INTEGER(i64, u64) INTEGER(u64, u64)
  PUT((i64)(int)a * (int)b), PUT((u64)(u32)a * (u32)b + c), PUT((u64)(u32)a * (u32)b >> 32);
  PUT((u128)a * b >> 64), PUT((__int128)(i64)a * (i64)b >> 64);
  out = wide((u128)a << 64 | b, (u128)c << 64 | a, c % 128, out);
  out = floats(as_float(a), as_float(b), as_float(c), out);
  out = floats((short)a / 8.f, (signed char)b, (int)c, out);
  out = doubles(as_double(a), as_double(b), as_double(c), out);
  out = doubles((int)a / 8., (i64)b, (short)c, out);
}
