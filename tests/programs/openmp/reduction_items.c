// Reductions of elements, inner rows and sections that start late, and on `loop` and `simd`.
#include "check.h"

typedef struct {
  int low, high;
} Range;

static void open_range(Range *range, const Range *original) { *range = *original; }

static Range wider(Range a, Range b) {
  return (Range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

#pragma omp declare reduction(widen : Range : omp_out = wider(omp_out, omp_in)) \
    initializer(open_range(&omp_priv, &omp_orig))

static void sections(int first, int width) {
  int table[4][3] = {0}, line[9] = {0}, *pointer = line, one[5] = {0};
  long varying[2][width];
  for (int i = 0; i < 2 * width; i++)
    varying[i / width][i % width] = 1;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(8) \
    reduction(+ : table[first : 2][:], pointer[first + 1 : 4], one[3], varying)
  for (int i = 0; i < 60; i++) {
    table[first + i % 2][i % 3]++;
    pointer[first + 1 + i % 4]++;
    one[3] += 2;
    varying[i % 2][width - 1]++;
  }
  for (int i = 0; i < 12; i++)
    EXPECT(table[i / 3][i % 3], i >= 3 && i < 9 ? 10 : 0);
  for (int i = 0; i < 9; i++)
    EXPECT(line[i], i >= 2 && i < 6 ? 15 : 0);
  EXPECT(one[3], 120);
  EXPECT(varying[1][width - 1] + varying[0][0], 32);
}

static void declared(void) {
#pragma omp declare reduction(either : int : omp_out |= omp_in)
  Range range = {20, 20};
  int bits = 0;
#pragma omp target teams distribute parallel for reduction(widen : range) reduction(either : bits)
  for (int i = 5; i < 45; i++) {
    range = wider(range, (Range){i, i});
    bits |= i;
  }
  EXPECT(100 * range.low + range.high, 544);
  EXPECT(bits, 63);
}

static void loops(void) {
  int total = 0, inner = 0, rows[6];
#pragma omp target teams num_teams(3) map(total)
#pragma omp loop reduction(+ : total)
  for (int i = 0; i < 100; i++)
    total += i;
#pragma omp target teams loop reduction(+ : inner)
  for (int i = 0; i < 6; i++) {
    int row = 0;
#pragma omp loop reduction(+ : row)
    for (int j = 0; j < 50; j++)
      row += i;
    inner += row;
  }
#pragma omp target teams distribute simd reduction(+ : total)
  for (int i = 0; i < 100; i++)
    total += i;
#pragma omp target teams distribute
  for (int i = 0; i < 6; i++) {
    int top = -1;
#pragma omp simd reduction(max : top)
    for (int j = 0; j < 50; j++)
      top = i * j > top ? i * j : top;
    rows[i] = top;
  }
#pragma omp target parallel loop reduction(+ : total)
  for (int i = 0; i < 1000; i++)
    total += 2;
  EXPECT(total, 11900);
  EXPECT(inner, 750);
  EXPECT(rows[5], 245);
}

int main(void) {
  sections(1, 3);
  declared();
  loops();
  return finish();
}
