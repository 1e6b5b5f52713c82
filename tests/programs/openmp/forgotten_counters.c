// A loop counter that is declared at the top of its function is private to each thread, unless its
// value is used outside its loops.
// unchecked: OpenMP shares the counters, so it has races
#include "check.h"

enum { ROWS = 3, COLUMNS = 40, DEPTH = 5 };

static void in_a_worksharing_loop(void) {
  int i, j, k, sums[ROWS][COLUMNS] = {0};
#pragma omp target teams distribute
  for (i = 0; i < ROWS; i++)
#pragma omp parallel
#pragma omp for
    for (j = 0; j < COLUMNS; j++)
      for (k = 0; k < DEPTH; k++)
        sums[i][j] += j + k;
  for (k = 0; k < COLUMNS; k++)
    EXPECT(sums[ROWS - 1][k], DEPTH * k + 10);
}

static void in_a_parallel_region(void) {
  int i, visits[COLUMNS] = {0};
#pragma omp target parallel num_threads(7)
  for (i = omp_get_thread_num(); i < COLUMNS; i += omp_get_num_threads())
    visits[i]++;
  for (i = 0; i < COLUMNS; i++)
    EXPECT(visits[i], 1);
}

static void a_counter_whose_value_is_used_stays_shared(void) {
  int k = 0, resumed = 0, found;
#pragma omp target map(from : found)
  {
#pragma omp parallel for
    for (int i = 0; i < COLUMNS; i++)
      if (i == 7) {
        for (k = 0; k * k < 50; k++)
          ;
        for (resumed = 0; resumed < 3; resumed++)
          ;
      }
    found = k;
    for (resumed = resumed + 1; resumed < 6; resumed++)
      found += 100;
  }
  EXPECT(found, 208);
}

static void so_does_the_counter_of_a_loop_around_the_construct(void) {
  int step, rounds = 0;
#pragma omp target map(rounds)
  for (step = 0; step < 10; step++, rounds++)
#pragma omp parallel
#pragma omp single
    step += 4;
  EXPECT(rounds, 2);
}

int main(void) {
  in_a_worksharing_loop();
  in_a_parallel_region();
  a_counter_whose_value_is_used_stays_shared();
  so_does_the_counter_of_a_loop_around_the_construct();
  return finish();
}
