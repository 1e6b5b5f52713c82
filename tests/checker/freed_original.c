// The search for stale copies must not read memory that the host has given back.
#include <stdlib.h>

int main(void) {
  int count = 1 << 20, *values = calloc(count, sizeof *values), first = 1;
#pragma omp target enter data map(to : values[0 : count])
  free(values);
#pragma omp target map(from : first)
  first = values[0];
  return first;
}
