// `sections`, `single`, `masked`, `scope`, `scan`, `ordered` and locks within one team.
#include "check.h"

enum { THREADS = 37 };

static void blocks(void) {
  int last = 0, sections = 0, copied = 0, filtered = -1, scoped = 0;
#pragma omp target parallel num_threads(THREADS) map(last, sections, filtered, scoped) reduction(+ : copied)
  {
#pragma omp sections lastprivate(last) reduction(+ : sections)
    {
      last = 1, sections += 1;
#pragma omp section
      last = 2;
      sections += 10;
#pragma omp section
      last = 3, sections += 100;
    }
    int chosen[2];
#pragma omp single copyprivate(chosen)
    chosen[0] = last, chosen[1] = sections;
    copied += chosen[0] + chosen[1];
#pragma omp masked filter(THREADS - 2)
    filtered = omp_get_thread_num();
#pragma omp scope reduction(+ : scoped)
    scoped++;
  }
  EXPECT(copied, THREADS * 114);
  EXPECT(filtered, THREADS - 2);
  EXPECT(scoped, THREADS);
}

static void in_order(void) {
  int through[50], before[50], sum = 0, grid[6][6];
#pragma omp target parallel num_threads(THREADS) map(sum)
  {
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < 50; i++) {
      sum += i;
#pragma omp scan inclusive(sum)
      through[i] = sum;
    }
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < 50; i++) {
      before[i] = sum;
#pragma omp scan exclusive(sum)
      sum += 1;
    }
#pragma omp for ordered(2)
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < 6; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
        grid[i][j] = i && j ? grid[i - 1][j] + grid[i][j - 1] : 1;
#pragma omp ordered depend(source)
      }
  }
  EXPECT(through[10], 55);
  EXPECT(before[10], 1235);
  EXPECT(sum, 1275);
  EXPECT(grid[5][5], 252);
}

static void locks(void) {
  int counts[3] = {0};
#pragma omp target
  {
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
#pragma omp parallel num_threads(THREADS)
    {
      omp_set_lock(&lock);
      counts[0]++;
      omp_unset_lock(&lock);
      while (!omp_test_lock(&lock))
        ;
      counts[0]++;
      omp_unset_lock(&lock);
      omp_set_nest_lock(&nest);
      omp_set_nest_lock(&nest);
      omp_unset_nest_lock(&nest);
      counts[1]++;
      omp_unset_nest_lock(&nest);
#pragma omp critical(outer)
#pragma omp critical
      counts[2]++;
    }
  }
  EXPECT(counts[0], 2 * THREADS);
  EXPECT(counts[1], THREADS);
  EXPECT(counts[2], THREADS);
}

static void lock_taken_in_a_condition(void) {
  int count = 0;
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
#pragma omp target parallel for num_threads(THREADS) map(count, lock)
  for (int i = 0; i < THREADS; i++) {
    omp_set_nest_lock(&lock);
    if (omp_test_nest_lock(&lock) == 2)
      count++;
    omp_unset_nest_lock(&lock);
    omp_unset_nest_lock(&lock);
  }
  EXPECT(count, THREADS);
}

int main(void) {
  blocks();
  in_order();
  locks();
  lock_taken_in_a_condition();
  return finish();
}
