#include <string.h>

int main(void) {
  int values[8] = {0}, count = 8;
#pragma omp target
  {
    int half[4];
    memcpy(half, values, count * sizeof *values); // finding: write outside 'half'; at byte 0, and runs past the end of the 16 bytes
    values[0] = half[1];
  }
}
