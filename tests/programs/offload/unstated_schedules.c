// What programs count on from loops that state no schedule.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// The sizes differ, so 16 bytes of each are different iterations.
enum { N = 6000 };
static float narrow[N];
static double wide[N];

static void expect_indices(int line) {
  for (int i = 0; i < N; i++) {
    if (wide[i] != i)
      exit(printf("line %d: element %d is %g\n", line, i, wide[i]));
    narrow[i] = wide[i] = 0;
  }
}

#define FIRST for (int i = 0; i < N; i++) narrow[i] = i
#define SECOND for (int i = 0; i < N; i++) wide[i] += narrow[i]

int main(void) {
#pragma omp target teams num_teams(5) thread_limit(64)
  {
#pragma omp distribute parallel for
    FIRST;
#pragma omp distribute parallel for
    SECOND;
  }
  expect_indices(__LINE__);

#pragma omp target teams num_teams(70)
  {
#pragma omp distribute
    FIRST;
#pragma omp distribute
    SECOND;
  }
  expect_indices(__LINE__);

#pragma omp target parallel
  {
#pragma omp for nowait
    FIRST;
#pragma omp for
    SECOND;
  }
  expect_indices(__LINE__);

  // Teams of different sizes.
#pragma omp target teams num_teams(4) thread_limit(64)
  {
    omp_set_num_threads(1 + 7 * omp_get_team_num());
#pragma omp distribute parallel for
    for (int i = 0; i < N; i++)
      wide[i] += i;
  }
  expect_indices(__LINE__);
  puts("ok");
}
