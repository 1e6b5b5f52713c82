// Variable-length arrays and the types built from them.
#include "check.h"

static int trace(int n, int matrix[n][n]) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += matrix[i][i];
  return sum;
}

static long sizes(int, int, char[*][*][*]);
static long sizes(int rows, int columns, char cube[1][++rows][columns]) {
  columns = 0;
  return sizeof *cube * 100 + sizeof **cube * 10 + rows;
}

static void run(void) {
  int n = 3 + zero;
  typedef int row[n];
  n++;
  row rows[2], *cursor = rows;
  CHECK(sizeof(row) == 12 && sizeof rows == 24 && sizeof(int[n]) == 16);
  CHECK(cursor + 1 == &rows[1] && (char *)++cursor - (char *)rows == 12 && cursor - rows == 1);

  int square[n][n];
  for (int i = 0; i < n * n; i++)
    square[i / n][i % n] = i;
  CHECK(trace(n, square) == 30 && ((int(*)[n / 2])square)[3][1] == 7);
  CHECK(sizes(1, 3, 0) == 632);

  int evaluated = 0;
  __typeof__(square[evaluated++]) same;
  CHECK(evaluated == 1 && sizeof same == 16);
  CHECK(sizeof(char[++evaluated]) == 2 && sizeof(square[evaluated++]) == 16 && evaluated == 3);
  CHECK(_Alignof(double[evaluated++]) == 8 && sizeof(square[evaluated++][0]) == 4 && evaluated == 3);

  long total = 0;
  for (int length = 1; length < 40; length++) {
    short scratch[length][2], (*whole)[length][2] = &scratch;
    (*whole)[length - 1][1] = length;
    total += sizeof scratch + scratch[length - 1][1];
  }
  CHECK(total == 5 * 780);
}
