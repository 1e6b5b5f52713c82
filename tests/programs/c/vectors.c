// GNU vectors, and the `cleanup` attribute.
// also: host
#include "../openmp/check.h"

typedef float Floats __attribute__((vector_size(16)));
typedef int Ints __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(8)));

static Floats halve(Floats value) { return value / 2; }

static void vectors(void) {
  Floats rows[3] = {{1, 2, 3, 4}, {8, 6, 4, 2}}, old;
  Ints mask, bits;
  long wrapped;
#pragma omp target map(from : wrapped)
  {
    int next = 0;
    mask = rows[0] < rows[1];
    bits = (Ints)-rows[0] & ~mask;
    rows[next++] += halve(rows[1]) * rows[0] - 1;
    old = rows[next]++;
    rows[2] = next ? 10 - old : old;
    rows[2][1] = rows[0][3];
    wrapped = (long)((Bytes){200, 1} + 100 >> 1);
  }
  EXPECT(mask[2] - mask[3], -1);
  EXPECT(bits[3], (int)0xc0800000);
  EXPECT(bits[0], 0);
  EXPECT(rows[0][1], 7);
  EXPECT(rows[1][0] + old[0], 17);
  EXPECT(rows[2][0] * rows[2][1], 14);
  EXPECT(wrapped & 0xffffff, 0x323216);
}

typedef struct {
  long *trace;
  int digit;
} Guard;

static void record(Guard *guard) { *guard->trace = *guard->trace * 10 + guard->digit; }

static long leave(long *trace) {
  Guard outer __attribute__((cleanup(record))) = {trace, 9};
  for (int i = 1;; i++) {
    Guard inner __attribute__((cleanup(record))) = {trace, i};
    if (i == 1)
      continue;
    if (i == 3)
      return *trace;
  }
}

int main(void) {
  vectors();
  long trace = 0, returned;
#pragma omp target map(trace, returned)
  returned = leave(&trace);
  EXPECT(returned, 12);
  EXPECT(trace, 1239);
  return finish();
}
