// Where variables live: each team reverses one row through a buffer that its threads share.
#include <stdio.h>

enum { ROWS = 4, WIDTH = 64 };
int rows[ROWS][WIDTH];

int main(void) {
  for (int i = 0; i < ROWS * WIDTH; i++)
    rows[i / WIDTH][i % WIDTH] = i;

#pragma omp target teams distribute map(rows)
  for (int row = 0; row < ROWS; row++) {
    int buffer[WIDTH];
#pragma omp parallel for
    for (int i = 0; i < WIDTH; i++)
      buffer[i] = rows[row][i];
#pragma omp parallel for
    for (int i = 0; i < WIDTH; i++) {
      int mirror = WIDTH - 1 - i;
      rows[row][i] = buffer[mirror];
    }
  }

  printf("row 1 runs from %d to %d\n", rows[1][0], rows[1][WIDTH - 1]);
}
