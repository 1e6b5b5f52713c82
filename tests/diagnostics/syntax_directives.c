void run(int x, int y) {
#pragma omp traget // error: E0101 'traget'
  x++;
#pragma omp target map(tofro : x) // error: E0103 does not take 'tofro'
  x++;
#pragma omp target map(to, from : x) // error: E0103 contradicts
  x++;
#pragma omp target teams reduction(x) // error: E0103 needs an operator
  x++;
#pragma omp target teams num_teams(x, y) // error: E0103 only one expression
  x++;
#pragma omp target parallel teams // error: E0102 'teams'
  x++;
#pragma omp target device( // error: E0103 not closed
  x++;
}
