// Divergent branches, calls of every kind, stack frames and initialised globals.
#include "oracle.h"

typedef struct { u8 tag; double weight; short samples[5]; } Record;
typedef struct Node { int value; const struct Node *next; } Node;
typedef struct __attribute__((aligned(16))) { int x, y, z, w; } Vector;

DEVICE int primes[8] = {2, 3, 5, 7, 11, 13};
DEVICE int *some_primes[2] = {&primes[3], primes + 1};
DEVICE const Node tail = {-4, 0}, head = {9, &tail};
DEVICE Vector vectors[2] = {{1, -2, 3, -4}, {5, 6, 7, 8}};

NOINLINE u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
NOINLINE u64 twice(u64 x) { return 2 * x; }
NOINLINE u64 square(u64 x) { return x * x; }
NOINLINE u64 count_down(u64 x) { return fibonacci(x % 7) - x; }
DEVICE u64 (*operations[3])(u64) = {twice, square, count_down};

NOINLINE Record bump(Record record, int which, signed char amount) {
  record.samples[which] += amount;
  record.weight += record.tag++;
  return record;
}

NOINLINE void sort(int *values, int count) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
      int moved = values[j];
      values[j] = values[j - 1];
      values[j - 1] = moved;
    }
}

NOINLINE u64 on_the_stack(u32 count, u64 seed) {
  u16 *values = (u16 *)__builtin_alloca(count * sizeof *values);
  for (u32 i = 0; i < count; i++) values[i] = seed >> i;
  return values[seed % count] + (count > 8 ? on_the_stack(count / 2, seed + 1) : 0) + values[0];
}

static DEVICE u64 choose(u64 which, u64 x) {
  switch (which % 11) {
    case 0: return twice(x);
    case 1: x += 5;  // Falls through.
    case 2: return x ^ 77;
    case 3: return square(x) + 1;
    case 4: while (x % 5) x /= 3; return x;
    case 5: return x >> 9;
    case 6: return primes[x % 8];
    case 8: return x % 1001;
    default: return ~x;
  }
}

static DEVICE int tangle(u32 x) {
  int steps = 0;
  if (x & 64) goto odd;
  while (x > 1 && steps < 40) {
    if (x % 2 == 0) { x /= 2; continue; }
  odd:
    x = 3 * x + 1, steps++;
    if (x % 23 == 0) break;
  }
  return steps;
}

static DEVICE void evaluate(u64 a, u64 b, u64 c, u64 *out) {
  PUT(fibonacci(a % 9)), PUT(operations[b % 3](c)), PUT(choose(a, b)), PUT(tangle(c));
  PUT(on_the_stack(1 + a % 30, b)), PUT(*some_primes[a & 1]), PUT((b & 1 ? &head : head.next)->value);
  Record before = {(u8)a, (double)(int)b, {1, 2, 3, 4, (short)c}}, after = bump(before, c % 5, b);
  PUT(after.tag), PUT_DOUBLE(after.weight);
  for (int i = 0; i < 5; i++) PUT(after.samples[i] - before.samples[i]);
  int values[12];
  for (int i = 0; i < 12; i++) values[i] = (int)(a >> i) * (u32)b;
  sort(values, 2 + c % 11);
  for (int i = 0; i < 12; i++) PUT(values[i]);
  Vector vector = vectors[a & 1];
  PUT(vector.x + vector.y * vector.z - vector.w);
}
