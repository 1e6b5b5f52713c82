// fails: assert.c:7: main: Assertion `i != 3' failed.
#include <assert.h>

int main(void) {
#pragma omp target parallel for
  for (int i = 0; i < 8; i++)
    assert(i != 3);
}
