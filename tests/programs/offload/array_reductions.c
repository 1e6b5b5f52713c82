// Each way of reducing an array: in registers, on the stack, by atomics, in place and on the heap.
#include <stdio.h>
#include <stdlib.h>

enum { N = 600, LARGE = 9000 };
typedef struct { int count; long sum; } Tally;
#pragma omp declare reduction(merge : Tally : omp_out = (Tally){omp_out.count + omp_in.count, omp_out.sum + omp_in.sum})

// Runs the loop on the device and on the host, over `length` elements that start as `initial`.
#define CHECK(type, length, initial, directive, ...)                             \
  do {                                                                           \
    int n = length;                                                              \
    type *a = calloc(n, sizeof *a), *got = a;                                    \
    for (int k = 0; k < n; k++)                                                  \
      a[k] = initial;                                                            \
    _Pragma(#directive) for (int i = 0; i < N; i++) { __VA_ARGS__; }             \
    a = calloc(n, sizeof *a);                                                    \
    for (int k = 0; k < n; k++)                                                  \
      a[k] = initial;                                                            \
    for (int i = 0; i < N; i++) { __VA_ARGS__; }                                 \
    for (int k = 0; k < n; k++)                                                  \
      if (VALUE(a[k]) != VALUE(got[k]))                                          \
        return printf("line %d, element %d: wrong\n", __LINE__, k);              \
  } while (0)

int main(void) {
#define VALUE(element) (element)
  CHECK(int, 3, 1, omp target teams distribute parallel for reduction(+ : a[0 : 3]), a[0] += i; a[2]--);
  CHECK(short, 40, k, omp target teams distribute parallel for reduction(+ : a[0 : 40]), a[i % 40] -= i);
  CHECK(float, 40, k, omp target teams distribute reduction(+ : a[5 : n - 5]), a[5 + i % 35] += 0.5);
  CHECK(unsigned, 40, ~k, omp target parallel for reduction(& : a[0 : n]), a[i % n] &= ~(1u << i % 31));
  CHECK(double, LARGE, k, omp target teams distribute parallel for reduction(+ : a[0 : n]), a[i * i % n] += i);
  CHECK(double, LARGE, k, omp target teams distribute parallel for reduction(+ : a[0 : LARGE]), a[i * i % n] += i);
  CHECK(int, 40, k, omp target teams distribute num_teams(3) reduction(^ : a[0 : 40]),
        a[26] ^= i; _Pragma("omp parallel num_threads(2)") (void)0);
  // These read the copy, so it must be private.
  CHECK(int, 100, 50, omp target teams distribute parallel for thread_limit(70) reduction(max : a[0 : 100]),
        if (i > a[i % 100]) a[i % 100] = i);
  CHECK(int, 20, 50, omp target teams distribute parallel for thread_limit(37) num_teams(3) reduction(min : a[0 : n]),
        if (i < a[i % n]) a[i % n] = i);
  CHECK(int, 20, 0, omp target teams distribute parallel for thread_limit(37) reduction(+ : a[0 : n]),
        int before = a[i % n]; a[i % n] += 2; a[0] += a[i % n] - before);
  CHECK(int, 20, 0, omp target teams distribute parallel for thread_limit(37) num_teams(3) reduction(+ : a[0 : n]),
        int *p = &a[i % n], *q = &a[i * i % n], first = *p, second = *q; *p = first + 1; *q = second + 1);
  CHECK(int, 20, 0, omp target teams distribute parallel for thread_limit(37) num_teams(3) reduction(+ : a[0 : n]),
        int *p = &a[i % n], before = *p; for (int k = 0; k < i % 4; k++) *p = before + 1);
  CHECK(long, 7, 1, omp target teams distribute num_teams(45) reduction(* : a[0 : n]), a[i % n] *= i % 97 ? 1 : 3);
#undef VALUE
#define VALUE(element) ((element).count * 1000003 + (element).sum)
  CHECK(Tally, 9, ((Tally){k, 1}), omp target teams distribute parallel for thread_limit(40) reduction(merge : a[0 : n]),
        a[i % n].count++; a[i % n].sum += i);
  puts("ok");
}
