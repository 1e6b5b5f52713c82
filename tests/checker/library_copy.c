#include <string.h>

int main(void) {
  int values[8] = {0}, count = 8;
#pragma omp target
  {
    int half[4];
    memcpy(half, values, count * sizeof *values); // finding: write outside 'half'; 32 bytes from byte 0 of 16
    values[0] = half[1];
  }
}
