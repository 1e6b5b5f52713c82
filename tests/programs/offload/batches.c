// Loops whose loads run ahead of earlier iterations' stores, and loops where they must not.
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1500, ROWS = 7, COLUMNS = 203, THREADS = 64 };
static int x[2 * N], y[2 * N];

static void reset(void) {
  for (int i = 0; i < 2 * N; i++)
    x[i] = i, y[i] = 0;
}

#define EXPECT(count, condition)                          \
  for (int i = 0; i < (count); i++)                       \
    if (!(condition))                                     \
      exit(printf("line %d fails at %d\n", __LINE__, i)); \
  reset()

#define GRID _Pragma("omp target teams distribute parallel for num_teams(2) thread_limit(64) map(x, y)")
#define NEST _Pragma("omp target teams distribute parallel for collapse(2) num_teams(1) thread_limit(64) map(x, y)")

static void neighbours(int *out, int *in, int n) {
  GRID for (int i = 1; i < n; i++) out[i] = in[i - 1] + in[i + 1];
  EXPECT(2 * N, y[i] == (i > 0 && i < n ? 2 * i : 0));
}

static void nests(int *out, int *in, int rows, int columns) {
  NEST for (int row = 0; row < rows; row++)
    for (int column = columns - 1; column >= 0; column--)
      out[row * columns + column] += in[row * columns + column + 1] + 1;
  EXPECT(2 * N, y[i] == (i < rows * columns ? i + 2 : 0));

  // These rows are streams, each with an alignment of its own.
  int last = 0;
#pragma omp target teams distribute parallel for collapse(2) num_teams(1) thread_limit(64) map(x, y) lastprivate(last)
  for (int row = 0; row < rows; row++)
    for (int column = 1; column < columns; column++)
      last = out[row * columns + column] = 3 * in[row * columns + column];
  EXPECT(2 * N, y[i] == (i < rows * columns && i % columns ? 3 * i : 0) && last == 3 * (rows * columns - 1));

  // The counter ends at the top of its type.
  NEST for (int row = 0; row < rows; row++)
    for (int column = INT_MAX - columns; column < INT_MAX; column++)
      out[row * columns + (column - (INT_MAX - columns))] = in[INT_MAX - column];
  EXPECT(rows * columns, y[i] == columns - i % columns);
}

static void load_after_store(int *a, int *b) {
  GRID for (int i = 0; i < N; i++) {
    a[2 * i] = a[2 * i + 1];
    y[i] = b[2 * i];
  }
  EXPECT(N, y[i] == 2 * i + 1);
}

static void one_thread_in_order(int *a) {
#pragma omp target parallel for num_threads(1) map(x)
  for (int i = 1; i < N; i++)
    a[i] = a[i - 1] + 2;
  EXPECT(N, x[i] == 2 * i);
}

static void memory_of_each_thread(int *sums, int *in) {
#pragma omp target parallel num_threads(THREADS) map(x, y)
  {
    int *own = sums + 2 * omp_get_thread_num(), local[2] = {0, 0}, *escaped = in[1] ? local : own;
#pragma omp for
    for (int i = 0; i < N; i++)
      own[i / THREADS % 2] += in[2 * i];
#pragma omp for
    for (int i = 0; i < N; i++)
      escaped[i / THREADS % 2] += in[2 * i];
    *own += own[1] + local[0] + local[1];
  }
  for (int thread = 1; thread < THREADS; thread++)
    y[0] += y[2 * thread];
  EXPECT(1, y[0] == 2 * N * (N - 1));
}

int main(void) {
  reset();
  for (int n = 380; n < N; n += 129)
    neighbours(y, x, n);
  nests(y, x, ROWS, COLUMNS);
  nests(y, x, 2, N - 1);
  nests(y, x, 100, 5);
  load_after_store(x, x);
  one_thread_in_order(x);
  memory_of_each_thread(y, x);
  puts("ok");
}
