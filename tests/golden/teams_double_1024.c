// flags: -O0
double sum(void) {
  double e = 0;
#pragma omp target teams reduction(+ : e)
  e += 5;
  return e;
}
