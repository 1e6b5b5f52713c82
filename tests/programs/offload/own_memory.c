// Threads and teams that share a loop, while each works in memory of its own.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// The length is odd, so the members' parts are aligned differently.
enum { N = 1301, MEMBERS = 64, ROWS = 300, WIDTH = 100 };
static int parts[MEMBERS * N], out[ROWS][WIDTH];

static void expect_each_once(int line) {
  for (int i = 0; i < N; i++) {
    int runs = 0;
    for (int *part = parts; part < parts + MEMBERS * N; part += N)
      runs += part[i], part[i] = 0;
    if (runs != 1)
      exit(printf("line %d: iteration %d ran %d times\n", line, i, runs));
  }
}

__attribute__((noinline)) static void orphaned(int *part) {
#pragma omp for
  for (int i = 0; i < N; i++)
    part[i]++;
}

static void own_parts(void) {
#pragma omp target parallel num_threads(MEMBERS) map(parts)
  {
    int *part = parts + omp_get_thread_num() * N;
#pragma omp for
    for (int i = 0; i < N; i++)
      part[i]++;
  }
  expect_each_once(__LINE__);

#pragma omp target parallel num_threads(MEMBERS) map(parts)
  {
    int start = 0;
#pragma omp single
    start = N;
#pragma omp for
    for (int i = 0; i < N; i++)
      parts[start + i]++;
  }
  expect_each_once(__LINE__);

#pragma omp target parallel num_threads(MEMBERS) map(parts)
  orphaned(parts + omp_get_thread_num() * N);
  expect_each_once(__LINE__);

#pragma omp target teams distribute parallel for num_teams(4) thread_limit(32) map(parts)
  for (int i = 0; i < N; i++)
    parts[omp_get_team_num() * N + i]++;
  expect_each_once(__LINE__);

#pragma omp target teams num_teams(4) thread_limit(32) map(parts)
  {
    int *part = parts + omp_get_team_num() * N;
#pragma omp distribute parallel for
    for (int i = 0; i < N; i++)
      part[i]++;
  }
  expect_each_once(__LINE__);
}

// One iteration's readers must finish before the team's next iteration writes.
static void own_scratch(void) {
#pragma omp target teams thread_limit(WIDTH) map(from : out)
  {
    int *scratch = malloc(WIDTH * sizeof *scratch);
#pragma omp distribute collapse(2)
    for (int again = 0; again < 20; again++)
      for (int row = 0; row < ROWS; row++) {
#pragma omp parallel for
        for (int i = 0; i < WIDTH; i++)
          scratch[i] = again * row + i;
#pragma omp parallel for
        for (int i = 0; i < WIDTH; i++)
          if (again == 1)
            out[row][i] = scratch[WIDTH - 1 - i];
      }
    free(scratch);
  }
  for (int i = 0; i < ROWS * WIDTH; i++)
    if (out[i / WIDTH][i % WIDTH] != i / WIDTH + WIDTH - 1 - i % WIDTH)
      exit(printf("row %d saw another's scratch\n", i / WIDTH));
}

int main(void) {
  own_parts();
  own_scratch();
  puts("ok");
}
