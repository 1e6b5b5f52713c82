// Execution modes: each team does some serial work on a row, and then its threads share the rest.
#include <stdio.h>

enum { ROWS = 8, COLUMNS = 100 };
float matrix[ROWS][COLUMNS], pivots[ROWS];

int main(void) {
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      matrix[row][column] = row + column + 2;

#pragma omp target teams distribute map(matrix) map(from : pivots)
  for (int row = 0; row < ROWS; row++) {
    float pivot = matrix[row][0];
    pivots[row] = pivot;
#pragma omp parallel for
    for (int column = 1; column < COLUMNS; column++)
      matrix[row][column] /= pivot;
  }

  printf("row 2 was divided by %g and ends in %g\n", pivots[2], matrix[2][COLUMNS - 1]);
}
