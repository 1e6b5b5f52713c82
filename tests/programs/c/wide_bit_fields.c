// gcc computes with a bit-field wider than int in the field's width, and clang in its declared type.
// The device gives what the host compiler gives.
#include <stdio.h>
#include <string.h>

typedef struct {
  unsigned long long wide : 40;
  long long negative : 40;
  unsigned long narrow : 33;
  unsigned __int128 huge : 100;
} Fields;

enum { RESULTS = 24 };

static void compute(Fields f, int minus_one, unsigned long long results[RESULTS]) {
  unsigned long long quotient = 1ull << 50, all[RESULTS] = {
      f.wide + 1,         f.wide << 8,          ~f.wide,
      -f.narrow,          f.wide * f.wide,      f.narrow - 2,
      f.narrow - f.wide,  f.wide + 1ull,        (unsigned long long)f.wide << 8,
      f.wide == minus_one, f.wide > -1l,        f.negative < f.narrow,
      f.negative + f.wide, f.negative >> 3,     (f.wide + 2) * 0.5,
      f.wide / minus_one, (f.huge << 99) >> 98, minus_one ? minus_one : f.wide,
      (0, f.wide) + 1,    quotient /= f.wide,   1ull << f.narrow,
  };
  all[21] = (f.narrow = -1) + 1;
  all[22] = f.wide++ + 1;
  all[23] = (f.narrow /= minus_one) - 2;
  memcpy(results, all, sizeof all);
}

int main(void) {
  Fields fields = {0xffffffffff, -100, 1, 7};
  unsigned long long expected[RESULTS], found[RESULTS];
  compute(fields, -1, expected);
#pragma omp target map(from : found)
  compute(fields, -1, found);
  int wrong = 0;
  for (int i = 0; i < RESULTS; i++)
    if (found[i] != expected[i])
      wrong = printf("result %d is %#llx, not %#llx\n", i, found[i], expected[i]);
  if (!wrong)
    puts("ok");
}
