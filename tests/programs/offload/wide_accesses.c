// Loops that look like streams, where moving 16 bytes at a time would be wrong or needs care.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 2500, ROOM = 2 * N + 64 };
static int x[ROOM], y[ROOM], z[ROOM];

static void reset(void) {
  for (int i = 0; i < ROOM; i++)
    x[i] = i, y[i] = -i, z[i] = 7;
}

#define EXPECT(count, condition)                         \
  for (int i = 0; i < (count); i++)                      \
    if (!(condition))                                    \
      exit(printf("line %d fails at %d\n", __LINE__, i)); \
  reset()

#define GRID _Pragma("omp target teams distribute parallel for map(x, y, z)")

static void store_then_load(int *a, int *b, int *c) {
  GRID for (int i = 0; i < N; i++) {
    a[i] = b[i] + 1;
    c[i] = b[i];
  }
}

static void two_stores(int *a, int *b) {
  GRID for (int i = 0; i < N; i++) {
    b[i] = 1;
    a[i] = 2;
    b[i] += 10;
  }
}

static void store_then_gather(int *a, int *b, int *c) {
  GRID for (int i = 0; i < N; i++) {
    a[i] = 5;
    c[i] = b[i % N];
  }
}

static void add(int *a, int *b, int n) {
  GRID for (int i = 0; i < n; i++) a[i] += b[i];
}

static void overlap(void) {
  store_then_load(x, x, y);
  EXPECT(N, x[i] == i + 1 && y[i] == i + 1);
  store_then_load(x, z, y);
  EXPECT(N, x[i] == 8 && y[i] == 7);
  two_stores(x, x);
  EXPECT(N, x[i] == 12);
  store_then_gather(x, x, y);
  EXPECT(N, y[i] == 5);
}

static void edges(void) {
  for (int a = 0; a < 4; a++)
    for (int b = a; b < a + 2; b++) {
      add(x + a, y + b, N - b);
      EXPECT(ROOM, x[i] == (i >= a && i < a + N - b ? a - b : i));
    }
}

// A lone thread runs its iterations in order, and a program may rely on that.
static void lone_thread(int *a, int *b) {
#pragma omp target teams distribute parallel for num_teams(1) num_threads(1) map(x)
  for (int i = 0; i < N; i++)
    a[i] = b[i] + 1;
  EXPECT(N, x[i + 4] == i % 4 + i / 4 + 1);
#pragma omp target teams distribute num_teams(1) map(x)
  for (int i = 0; i < N; i++)
    a[i] = b[i] + 1;
  EXPECT(N, x[i + 4] == i % 4 + i / 4 + 1);
}

static void partial_elements(void) {
  GRID for (int i = 0; i < N; i++) if (y[i] % 2) x[i] = 0;
  EXPECT(N, x[i] == (i % 2 ? 0 : i));
  GRID for (int i = 0; i < N; i++) x[2 * i] = y[i];
  EXPECT(2 * N, x[i] == (i % 2 ? i : -i / 2));
  GRID for (int i = 0; i < N; i++) x[2 * i] = y[i], x[2 * i + 1] = z[i];
  EXPECT(2 * N, x[i] == (i % 2 ? 7 : -i / 2));
  GRID for (int i = N - 1; i >= 0; i--) x[i] = y[i];
  EXPECT(N, x[i] == -i);
}

static void who_runs_what(void) {
#pragma omp target parallel for schedule(static, 1) num_threads(64) map(x, y)
  for (int i = 0; i < N; i++)
    x[i] = omp_get_thread_num() + y[i];
  EXPECT(N, x[i] == i % 64 - i);
  int latest = -1;
#pragma omp target teams distribute parallel for firstprivate(latest) map(x, y)
  for (int i = 0; i < N; i++) {
    y[i + 1] = x[i + 1] > latest;
    latest = x[i + 1];
  }
  EXPECT(N, y[i + 1] == 1);
}

int main(void) {
  reset();
  overlap();
  edges();
  lone_thread(x + 4, x);
  partial_elements();
  who_runs_what();
  puts("ok");
}
