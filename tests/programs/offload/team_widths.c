// Serial code, team storage and reductions, with few teams (blocks) and with many (warps).
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 1100, WIDTH = 45 };
static int tickets, out[MOST], data[MOST * WIDTH + 1];

#define EXPECT(condition)                                                  \
  for (int row = 0; row < rows; row++)                                     \
    if (!(condition))                                                      \
      exit(printf("line %d fails at row %d of %d\n", __LINE__, row, rows))

static void serial_code(int rows) {
  long total = 0;
  tickets = 0;
#pragma omp target teams distribute map(tickets, out) reduction(+ : total)
  for (int row = 0; row < rows; row++) {
    int ticket, tile[WIDTH], sum = omp_get_num_threads() + omp_get_thread_num(), top = 0;
#pragma omp atomic capture
    ticket = tickets++;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < WIDTH; i++)
      sum += tile[i] = row + i;
    tile[0] = sum + ticket;
#pragma omp parallel for reduction(max : top)
    for (int i = 0; i < WIDTH; i++)
      top = tile[WIDTH - 1 - i] - ticket - sum > top ? tile[WIDTH - 1 - i] - ticket - sum : top;
    out[row] = tile[0] - ticket + top;
    total += ticket;
  }
  EXPECT(out[row] == 1 + row * WIDTH + WIDTH * (WIDTH - 1) / 2);
  EXPECT(tickets == rows && total == rows * (rows - 1) / 2);
}

static void shift_rows(int rows, int *to, int *from) {
#pragma omp target teams distribute map(data, out)
  for (int row = 0; row < rows; row++) {
    int sum = 0, *a = to + row * WIDTH, *b = from + row * WIDTH;
#pragma omp simd
    for (int i = 0; i < WIDTH - 1; i++)
      a[i] = b[i] + 1;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < WIDTH; i++)
      sum += data[row * WIDTH + i];
    out[row] = sum;
  }
}

// `simd` allows a loop to read ahead of what it writes; threads would not keep that order.
static void simd_loops(int rows) {
  for (int i = 0; i < rows * WIDTH; i++)
    data[i] = i % WIDTH;
  shift_rows(rows, data, data + 1);
  EXPECT(out[row] == WIDTH * (WIDTH - 1) / 2 + 2 * (WIDTH - 1));
}

static void exact_teams(int rows) {
  int teams = 0;
#pragma omp target teams num_teams(rows) reduction(+ : teams) map(out)
  out[omp_get_team_num()] = omp_get_num_teams(), teams++;
  EXPECT(out[row] == rows && teams == rows);
#pragma omp target teams distribute num_teams(rows) dist_schedule(static, 1) map(out)
  for (int row = 0; row < rows; row++) {
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads += omp_get_team_num() == row;
    out[row] = threads == omp_get_max_threads();
  }
  EXPECT(out[row] == 1);
}

// Teams in one wave could not take turns at it.
static void own_lock(void) {
  int lock = 0, count = 0, rows = 1;
#pragma omp target teams distribute num_teams(70) map(lock, count)
  for (int team = 0; team < 70; team++) {
    while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE))
      ;
    count++;
    __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
  }
  EXPECT(count == 70);
}

int main(void) {
  own_lock();
  for (int rows = 3; rows <= MOST; rows += MOST - 3) {
    serial_code(rows);
    simd_loops(rows);
    exact_teams(rows);
  }
  puts("ok");
}
