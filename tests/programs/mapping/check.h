#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static inline void check(int holds, const char *condition, int line) {
  if (holds)
    return;
  printf("line %d: %s is false\n", line, condition);
  exit(1);
}

static inline int is_present(const void *address) {
  return omp_target_is_present(address, omp_get_default_device());
}
