// Every canonical form of a loop visits what the serial loop visits, and leaves the same counter.
#include "check.h"

#define SAME_AS_SERIAL(type, start, test, step, value)                                             \
  do {                                                                                             \
    type i;                                                                                        \
    long sum = 0, count = 0, serial_sum = 0, serial_count = 0;                                     \
    _Pragma("omp target parallel for num_threads(5) reduction(+ : sum, count) lastprivate(i)")     \
    for (i = start; test; step)                                                                    \
      sum += value, count++;                                                                       \
    long last = value;                                                                             \
    for (i = start; test; step)                                                                    \
      serial_sum += value, serial_count++;                                                         \
    EXPECT(sum, serial_sum);                                                                       \
    EXPECT(count, serial_count);                                                                   \
    EXPECT(last, value);                                                                           \
  } while (0)

static void integers(int three, unsigned forty) {
  SAME_AS_SERIAL(int, -7, i <= 40, i += three, i);
  SAME_AS_SERIAL(int, 40, -7 < i, i = i - three, i);
  SAME_AS_SERIAL(int, 9, i != -3, --i, i);
  SAME_AS_SERIAL(unsigned, forty, i > 2, i -= 3, i);
  SAME_AS_SERIAL(unsigned, -4u, i != 5, i++, i % 100);
  SAME_AS_SERIAL(unsigned char, 250, i != 7, i++, i);
  SAME_AS_SERIAL(short, 300, i >= -300, i += -7, i);
  SAME_AS_SERIAL(unsigned long, 3, i < forty, i = three + i, i);
  SAME_AS_SERIAL(__int128, -20, i < 20, i += 3, (long)i);
}

static void pointers(void) {
  int values[30] = {0};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(4)
  for (int *at = values + 28; at > values; at -= 4)
    *at = at - values;
  for (int i = 0; i < 30; i++)
    EXPECT(values[i], i % 4 ? 0 : i);
}

static void backward_but_empty(void) {
  int count = 0;
#pragma omp target parallel for reduction(+ : count)
  for (int i = 10; i < 0; i--)
    count++;
  EXPECT(count, 0);
}

static void nests(int n) {
  int i, j, last = -1, seen = 0;
  // The last row is empty, so the last value comes from the row before.
#pragma omp target teams distribute parallel for collapse(2) num_teams(2) thread_limit(3) \
    lastprivate(last) reduction(+ : seen)
  for (i = 0; i < n; i++)
    for (j = i + 1; j < n; j++)
      last = 100 * i + j, seen++;
  EXPECT(last, 100 * (n - 2) + n - 1);
  EXPECT(seen, n * (n - 1) / 2);

  long sum = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : sum)
  for (i = n; i > -3; i--)
    for (j = 2 * i - 1; j <= n + 2; j += 2)
      sum += 100 * i + j;
  for (i = n; i > -3; i--)
    for (j = 2 * i - 1; j <= n + 2; j += 2)
      sum -= 100 * i + j;
  EXPECT(sum, 0);

  int rows[6];
#pragma omp target parallel for collapse(2) lastprivate(i, j) map(from : rows)
  for (i = 0; i < 6; i++)
    for (j = 0; j < 8; j += 3) {
      if (j)
        continue;
      rows[i] = i;
    }
  EXPECT(10 * i + j + rows[5], 74);
}

static void linear_and_conditional(void) {
  int at = 4, found = -1, out[20], *cursor;
#pragma omp target parallel for num_threads(6) linear(at : 3) lastprivate(conditional : found)
  for (int i = 0; i < 20; i++) {
    out[i] = at;
    at += 3;
    if (i % 7 == 2)
      found = i;
  }
  EXPECT(out[19], 61);
  EXPECT(at, 64);
  EXPECT(found, 16);

  int counter;
#pragma omp target map(from : counter) private(cursor)
  {
    cursor = out;
#pragma omp simd linear(cursor : 2)
    for (counter = 0; counter < 10; counter++)
      *cursor = -counter;
  }
  EXPECT(counter + out[18], 1);
}

int main(void) {
  integers(3, 40);
  pointers();
  backward_but_empty();
  nests(9);
  linear_and_conditional();
  return finish();
}
