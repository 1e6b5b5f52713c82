// A wave must come together before a barrier, though one lane has been on a path that could trap.
// The call hides the thread's state, so the barrier is conditional on that path alone.
#include <omp.h>
#include <stdio.h>

enum { THREADS = 192 };

__attribute__((noinline)) static int level(void) { return omp_get_level(); }

static int count_stale_reads(int length) {
  static int seen[THREADS];
  int value = 0, stale = 0;
#pragma omp target parallel num_threads(THREADS) map(value, seen)
  {
#pragma omp master
    {
      // The heap may have no room for it.
      volatile int levels[length];
      for (int i = 0; i < length; i++)
        levels[i] = level();
      value = levels[length - 1];
    }
#pragma omp barrier
    seen[omp_get_thread_num()] = value;
  }
  for (int thread = 0; thread < THREADS; thread++)
    stale += seen[thread] != 1;
  return stale;
}

int main(void) {
  int stale = 0;
  for (int length = 100; length < 110; length++)
    stale += count_stale_reads(length);
  puts(stale ? "wrong" : "ok");
}
