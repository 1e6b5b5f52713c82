// fails: device code called exit(-12)
#include <stdlib.h>

int main(void) {
#pragma omp target
  exit(-12);
}
