#include <stdlib.h>

int main(void) {
  int count = 3;
#pragma omp target
  {
    int *list = malloc(count * sizeof *list);
    list[count] = 1; // finding: write of 'list' outside a block from malloc
    free(list);
  }
}
