// What comes back, or goes in, although no clause says so.
// also: host
#include "check.h"

typedef struct {
  int count, changes;
  double *values;
} Series;

static void members_through_pointer(Series *series) {
#pragma omp target teams distribute parallel for map(series->values[0 : series->count])
  for (int i = 0; i < series->count; i++) {
    series->values[i] += i;
#pragma omp atomic
    series->changes++;
  }
}

static void simd_counters(void) {
  int i, j, marks[30];
#pragma omp target map(from : i)
#pragma omp teams
#pragma omp distribute simd
  for (i = 0; i < 30; i += 4)
    marks[i] = 1;
#pragma omp target teams distribute parallel for simd map(from : j)
  for (j = 29; j > 3; j--)
    marks[j] = 2;
  EXPECT(i, 32);
  EXPECT(j, 3);
}

static void task_temporary(void) {
  int doubled[20], temporary = 0;
#pragma omp target
#pragma omp taskloop grainsize(3) firstprivate(temporary) shared(doubled)
  for (int i = 0; i < 20; i++) {
    temporary = 2 * i;
    doubled[i] = temporary;
  }
  EXPECT(doubled[19], 38);
}

int main(void) {
  double values[5] = {1, 1, 1, 1, 1};
  Series series = {5, 10, values};
  members_through_pointer(&series);
  EXPECT(values[4], 5);
  EXPECT(series.changes, 15);
  simd_counters();
  task_temporary();
  return finish();
}
