// Wraps a function of three words that puts up to RESULTS words. A kernel runs it once in each
// thread. The host runs it on standard input, and so shows what the kernel must give.
#include "portable.h"

enum { RESULTS = 512 };

#define PUT(value) (*out++ = (u64)(value))
#define PUT_FLOAT(value) PUT(float_bits(value))
#define PUT_DOUBLE(value) PUT(double_bits(value))

// Machines differ in which NaN they make.
static DEVICE u32 float_bits(float value) {
  union { float value; u32 bits; } both = {value};
  return value != value ? 1 : both.bits;
}

static DEVICE u64 double_bits(double value) {
  union { double value; u64 bits; } both = {value};
  return value != value ? 1 : both.bits;
}

static DEVICE float as_float(u32 bits) {
  union { u32 bits; float value; } both = {bits};
  return both.value;
}

static DEVICE double as_double(u64 bits) {
  union { u64 bits; double value; } both = {bits};
  return both.value;
}

static DEVICE void evaluate(u64 a, u64 b, u64 c, u64 *out);

#ifdef KERNEL
KERNEL void test(const u64 *inputs, u64 *outputs) {
  const u64 *in = inputs + 3 * GLOBAL_THREAD;
  evaluate(in[0], in[1], in[2], outputs + RESULTS * GLOBAL_THREAD);
}
#else
#include <stdio.h>

int main(void) {
  for (u64 in[3]; fread(in, sizeof in, 1, stdin);) {
    u64 out[RESULTS] = {0};
    evaluate(in[0], in[1], in[2], out);
    fwrite(out, sizeof out, 1, stdout);
  }
}
#endif
