// CUDA's intrinsics on the device, against their definitions in plain C on the host.
#include "oracle.h"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define EITHER(device, host) (device)
#define IN_EACH_MODE(put, intrinsic, host, ...) \
  put(intrinsic##_rn(__VA_ARGS__)), put(intrinsic##_rz(__VA_ARGS__)), \
  put(intrinsic##_rd(__VA_ARGS__)), put(intrinsic##_ru(__VA_ARGS__));
#else
#include <fenv.h>
#include <math.h>
#define EITHER(device, host) (host)
#define IN_EACH_MODE(put, intrinsic, host, ...) \
  for (int mode = 0; mode < 4; mode++) { \
    fesetround((int[]){FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[mode]); \
    volatile __typeof__(host) rounded = host; \
    fesetround(FE_TONEAREST); \
    put(rounded); \
  }

static u32 reverse(u32 x) {
  u32 reversed = 0;
  for (int i = 0; i < 32; i++) reversed |= (x >> i & 1) << (31 - i);
  return reversed;
}

static u32 pick_bytes(u64 bytes, u32 selectors) {
  u32 picked = 0;
  for (int i = 0; i < 4; i++) picked |= (bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
  return picked;
}

static u32 dot_of_bytes(u32 a, u32 b, u32 sum, int is_signed) {
  for (; a; a >>= 8, b >>= 8) sum += is_signed ? (signed char)a * (signed char)b : (u8)a * (u8)b;
  return sum;
}

static double clamp(double x, double least, double greatest) { return fmin(fmax(x, least), greatest); }
#endif

static DEVICE u64 *integers(u64 a, u32 b, u32 c, u64 *out) {
  u32 low = a;
  u64 joined = (u64)b << 32 | low;
  PUT(EITHER(__popcll(a), __builtin_popcountll(a))), PUT(EITHER(__ffs(b), __builtin_ffs(b)));
  PUT(EITHER(__clz(b), b ? __builtin_clz(b) : 32)), PUT(EITHER(__clzll(a), a ? __builtin_clzll(a) : 64));
  PUT(EITHER(__brev(b), reverse(b))), PUT(EITHER(__byte_perm(low, b, c), pick_bytes(joined, c)));
  PUT(EITHER(__funnelshift_l(low, b, c), (u32)(joined << c % 32 >> 32)));
  PUT(EITHER(__funnelshift_rc(low, b, c), (u32)(joined >> (c < 32 ? c : 32))));
  PUT(EITHER(__mulhi(b, c), (int)((i64)(int)b * (int)c >> 32)));
  PUT(EITHER(__umul24(b, c), (b & 0xffffff) * (c & 0xffffff)));
  PUT(EITHER(__usad(low, b, c), (low > b ? low - b : b - low) + c));
  PUT(EITHER(__dp4a(low, b, c), dot_of_bytes(low, b, c, 0)));
  PUT((u32)EITHER(__dp4a((int)low, (int)b, (int)c), dot_of_bytes(low, b, c, 1)));
  return out;
}

static DEVICE u64 *floats(volatile float x, volatile float y, volatile float z, volatile i64 n, u64 *out) {
  IN_EACH_MODE(PUT_FLOAT, __fadd, x + y, x, y)
  IN_EACH_MODE(PUT_FLOAT, __fmul, x * y, x, y)
  IN_EACH_MODE(PUT_FLOAT, __fdiv, x / y, x, y)
  IN_EACH_MODE(PUT_FLOAT, __frcp, 1 / x, x)
  IN_EACH_MODE(PUT_FLOAT, __fsqrt, sqrtf(x), x)
  IN_EACH_MODE(PUT_FLOAT, __fmaf, fmaf(x, y, z), x, y, z)
  IN_EACH_MODE(PUT_FLOAT, __ll2float, (float)n, n)
  IN_EACH_MODE(PUT, __float2int, x != x ? 0 : (int)clamp(nearbyintf(x), -0x1p31, 0x1p31 - 1), x)
  IN_EACH_MODE(PUT, __float2uint, x != x ? 0 : (u32)clamp(nearbyintf(x), 0, 0x1p32 - 1), x)
  PUT_FLOAT(EITHER(__saturatef(x), x > 0 ? fminf(x, 1) : 0));
  PUT_FLOAT(EITHER(fminf(x, y), x < y || y != y ? x : y) + 0.f), PUT_FLOAT(EITHER(fmaxf(x, y), x > y || y != y ? x : y) + 0.f);
  PUT_FLOAT(EITHER(__half2float(__float2half(x)), (_Float16)x));
  PUT_FLOAT(EITHER(__half2float(__hmul_rn(__float2half(x), __float2half(y))), (_Float16)((float)(_Float16)x * (_Float16)y)));
  PUT_FLOAT(EITHER(__high2float(__hadd2(__floats2half2_rn(z, x), __floats2half2_rn(z, y))),
                   (_Float16)((float)(_Float16)x + (_Float16)y)));
  if (x == x) PUT_FLOAT(EITHER(__bfloat162float(__float2bfloat16_rz(x)), as_float(float_bits(x) & 0xffff0000)));
  return out;
}

static DEVICE u64 *doubles(volatile double x, volatile double y, volatile double z, volatile u64 n, u64 *out) {
  IN_EACH_MODE(PUT_DOUBLE, __dadd, x + y, x, y)
  IN_EACH_MODE(PUT_DOUBLE, __dmul, x * y, x, y)
  IN_EACH_MODE(PUT_DOUBLE, __ddiv, x / y, x, y)
  IN_EACH_MODE(PUT_DOUBLE, __dsqrt, sqrt(x), x)
  IN_EACH_MODE(PUT_DOUBLE, __fma, fma(x, y, z), x, y, z)
  IN_EACH_MODE(PUT_DOUBLE, __ull2double, (double)(long double)n, n)
  IN_EACH_MODE(PUT_FLOAT, __double2float, (float)x, x)
  return out;
}

static DEVICE void evaluate(u64 a, u64 b, u64 c, u64 *out) {
  out = integers(a, b, c, out);
  out = floats(as_float(a), as_float(b), as_float(c), a, out);
  out = floats((short)a / 64.f, (short)b / 7.f, (int)c, b, out);
  out = doubles(as_double(a), as_double(b), as_double(c), a, out);
  out = doubles((int)a / 3., (int)b / 7., (i64)c, b, out);
}
