// Loop transformations change the order of iterations as stated, and other directives can take them.
#include "check.h"

int main(void) {
  int order[4][15], i, n = 5;
#pragma omp target map(from : order, i)
  {
    int next = 0;
#pragma omp tile sizes(2, 3)
    for (int row = 0; row < 3; row++)
      for (int column = 0; column < n; column++)
        order[0][next++] = 10 * row + column;
    next = 0;
#pragma omp interchange
    for (int row = 0; row < 3; row++)
      for (int column = 0; column < n; column++)
        order[1][next++] = 10 * row + column;
    next = 0;
#pragma omp reverse
    for (int value = 1; value < 30; value += 2)
      order[2][next++] = value;
#pragma omp unroll full
    for (int k = 0; k < 4; k++)
      order[3][k] = k;
#pragma omp unroll partial(4)
    for (i = 4; i < 3 * n; i++) {
      order[3][i] = i;
      if (i != 9)
        continue;
      order[3][i] = -9;
    }
  }
  const int tiled[] = {0, 1, 2, 10, 11, 12, 3, 4, 13, 14, 20, 21, 22, 23, 24};
  for (int k = 0; k < 15; k++) {
    EXPECT(order[0][k], tiled[k]);
    EXPECT(order[1][k], k % 3 * 10 + k / 3);
    EXPECT(order[2][k], 29 - 2 * k);
    EXPECT(order[3][k], k == 9 ? -9 : k);
  }
  EXPECT(i, 15);

  int owner[7][9], j;
#pragma omp target parallel for collapse(2) schedule(static, 1) num_threads(6) map(from : owner)
#pragma omp tile sizes(4, 4)
  for (i = 0; i < 7; i++)
    for (j = 0; j < 9; j++)
      owner[i][j] = omp_get_thread_num();
  for (i = 0; i < 7; i++)
    for (j = 0; j < 9; j++)
      EXPECT(owner[i][j], i / 4 * 3 + j / 4);
  return finish();
}
