// The input phase of a scan has a copy of its own, and the scan phase sees the running result.
// also: host
#include "check.h"

enum { COUNT = 70 };

typedef struct {
  int low, high;
} Range;

#pragma omp declare reduction(widen : Range : omp_out.low = omp_in.low < omp_out.low ? omp_in.low : omp_out.low, \
                                  omp_out.high = omp_in.high > omp_out.high ? omp_in.high : omp_out.high)        \
    initializer(omp_priv = {99, -99})

int main(void) {
  int sum = 5, top = 1, sums[COUNT], tops[COUNT], widths[COUNT];
  Range range = {0, 0};
#pragma omp target parallel for reduction(inscan, + : sum) reduction(inscan, widen : range)
  for (int i = 0; i < COUNT; i++) {
    sum = i;
    range = (Range){-i, i % 3};
#pragma omp scan inclusive(sum, range)
    sums[i] = sum;
    widths[i] = range.high - range.low;
  }
#pragma omp target map(top)
#pragma omp simd reduction(inscan, max : top)
  for (int i = 0; i < COUNT; i++) {
    tops[i] = top;
#pragma omp scan exclusive(top)
    top = i % 10;
  }
  for (int i = 0; i < COUNT; i++) {
    EXPECT(sums[i], 5 + i * (i + 1) / 2);
    EXPECT(widths[i], i + (i < 2 ? i : 2));
    EXPECT(tops[i], i < 2 ? 1 : i > 9 ? 9 : i - 1);
  }
  EXPECT(sum, sums[COUNT - 1]);
  EXPECT(top, 9);
  return finish();
}
