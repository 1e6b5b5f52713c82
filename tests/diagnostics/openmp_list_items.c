// Items that cannot be mapped, reduced or accessed atomically.
struct Cell {
  int flag : 1, value;
};

void items(double **rows, struct Cell cell, int n, double d) {
  int a[4][6];
#pragma omp target exit data map(to: n) // error: E0440 'to' is not allowed
#pragma omp target map(delete: n) // error: E0440 'delete' is not allowed
  ;
#pragma omp target enter data map(to: n[0:2]) // error: E0441 neither an array nor a pointer
#pragma omp target enter data map(to: a[2:3]) // error: E0441 past the 4 elements
#pragma omp target enter data map(to: a[0:2][0:3]) // error: E0441 contiguous
#pragma omp target enter data map(to: a[0:2:2]) // error: E0441 stride
#pragma omp target enter data map(to: rows[0:n][0:n]) // error: E0441 through the pointers
#pragma omp target enter data map(to: cell.flag) // error: E0404 'flag'
#pragma omp target enter data map(mapper(deep), to: cell) // error: E0442 no mapper 'deep'
#pragma omp target parallel reduction(&: d) // error: E0430 with '&'
  ;
#pragma omp target parallel reduction(+: cell) // error: E0430 declare reduction
  ;
#pragma omp target map(n)
  {
#pragma omp atomic
    n = 3; // error: E0431 'atomic' needs
#pragma omp atomic capture
    n++; // error: E0431 'atomic capture' needs
  }
}
