// Sums, products and matches over bytes, from every misalignment, against a plain loop.
#include <stdio.h>

enum { COUNT = 9000 };
static unsigned char plain[COUNT + 16];
static signed char sign[COUNT + 16];

#define SUMS(directive, out)                                       \
  do {                                                             \
    long a = 0, b = 0, c = 0, running = 0, seen = 0;               \
    int d = 0, e = 0, f = 0;                                       \
    directive for (int i = 0; i < COUNT; i++) {                    \
      a += u[i];                                                   \
      b += s[i];                                                   \
    }                                                              \
    directive for (int i = 0; i < COUNT; i++) c += s[i] * s[i];    \
    directive for (int i = 0; i < COUNT; i++) d += u[i] == wanted; \
    directive for (int i = 0; i < COUNT; i++) if (s[i] != wanted) e++; \
    directive for (int i = 0; i < COUNT; i++) f += u[i] * s[i];    \
    directive for (int i = 0; i < COUNT; i++) {                    \
      long before = running;                                       \
      running += u[i];                                             \
      seen += running - before;                                    \
    }                                                              \
    long all[] = {a, b, c, d, e, f, running, seen};                \
    __builtin_memcpy(out, all, sizeof all);                        \
  } while (0)

int main(void) {
  for (int i = 0; i < COUNT + 16; i++)
    sign[i] = plain[i] = i * i % 251 + i % 6;
  // 300 and -3 fit only one kind of byte, or neither.
  const int wanted_values[] = {0, 7, 200, -3, 300};
  for (int run = 0; run < 5; run++) {
    int wanted = wanted_values[run];
    unsigned char *u = plain + 3 * run;
    signed char *s = sign + 3 * run;
    long got[8], want[8];
#pragma omp target data map(to : plain, sign)
    SUMS(_Pragma("omp target teams distribute parallel for reduction(+ : a, b, c, d, e, f, running, seen) thread_limit(64)"), got);
    SUMS(, want);
    for (int k = 0; k < 8; k++)
      if (got[k] != want[k])
        return printf("run %d, sum %d: got %ld, expected %ld\n", run, k, got[k], want[k]);
  }
  puts("ok");
}
