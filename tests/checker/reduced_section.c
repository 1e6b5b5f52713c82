int main(void) {
  int bins[64] = {0};
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : 32])
  for (int i = 0; i < 1000; i++)
    bins[i % 33]++; // finding: write of 'bins' outside the team's copy
}
