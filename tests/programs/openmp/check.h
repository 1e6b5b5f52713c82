// Compares results on the host, and ends with `ok` if all were right.
#include <omp.h>
#include <stdio.h>

static int failures;

#define EXPECT(got, expected) expect((got), (expected), #got, __LINE__)

static void expect(double got, double expected, const char *what, int line) {
  if (got != expected && failures++ < 10)
    printf("line %d: %s is %.17g, not %.17g\n", line, what, got, expected);
}

static int finish(void) {
  if (!failures)
    puts("ok");
  return failures != 0;
}
