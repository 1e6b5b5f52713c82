// flags: -O0
int mix(int a, short b) {
#pragma omp target teams reduction(| : a) reduction(max : b)
#pragma omp parallel reduction(| : a) reduction(max : b)
  {
    a |= 1;
    b = 99 > b ? 99 : b;
  }
  return a + b;
}
