// Runs the including file's `run` on the device, and reports each check that fails.
#include <stdio.h>

static int failures;
// Values that no optimiser can know.
static volatile int zero = 0, one = 1;
#pragma omp declare target(failures, zero, one)

#define CHECK(condition) ((condition) ? 0 : (printf("line %d failed\n", __LINE__), failures++))

static void run(void);

int main(void) {
  int failed = 1;
#pragma omp target map(from : failed)
  {
    run();
    failed = failures;
  }
  if (!failed)
    puts("ok");
  return failed != 0;
}
