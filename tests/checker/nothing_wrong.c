// Near misses of each kind of finding.
#include <omp.h>
#include <stdio.h>

typedef struct { char tag; double weight; unsigned low : 3, high : 5; } Padded;

__attribute__((noinline)) static Padded make(int i) {
  Padded made;
  made.tag = i, made.weight = i, made.low = 5;
  return made;
}

static int last(const int *end) { return end[-1]; }

int main(void) {
  Padded records[32];
  int values[32] = {0}, total = 0, message = 0, is_ready = 0;
#pragma omp target data map(to : values)
  {
    values[0] = 1;
#pragma omp target update to(values)
    values[31] = 9;
#pragma omp target teams distribute parallel for map(from : records) reduction(+ : total)
    for (int i = 0; i < 31; i++) {
      int sometimes, pair[2] = {i, 1};
      if (i % 2)
        sometimes = values[i];
      records[i] = make(i);
      total += records[i].low + last(pair + 2) + (i % 2 ? sometimes + 1 : 0);
    }
  }
#pragma omp target parallel num_threads(70) map(tofrom : total, message, is_ready)
  {
#pragma omp critical
    total++;
#pragma omp barrier
    if (omp_get_thread_num() == 0) {
      message = total;
#pragma omp atomic write release
      is_ready = 1;
    } else if (omp_get_thread_num() == 69) {
      for (int seen = 0; !seen;) {
#pragma omp atomic read acquire
        seen = is_ready;
      }
      message++;
    }
  }
  puts(message == 31 * 6 + 15 + 70 + 1 ? "ok" : "wrong");
}
