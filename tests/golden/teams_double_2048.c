// flags: -O0 -fopenmp-cuda-teams-reduction-recs-num=2048
double sum(void) {
  double e = 0;
#pragma omp target teams reduction(+ : e)
  e += 5;
  return e;
}
