// arch: sm_90 gfx1100
// A trap that is never taken, with code after it.
#include <stdio.h>

int main(void) {
  long values[64] = {0}, count = 3;
#pragma omp target
  {
    if (count < 0)
      __builtin_trap();
    long row[count];
    for (long j = 0; j < count; j++)
      values[j] += row[j] = j;
    values[9] = row[count - 1];
  }
  puts(values[1] == 1 && values[9] == 2 ? "ok" : "wrong");
}
