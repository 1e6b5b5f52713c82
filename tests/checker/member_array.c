int main(void) {
  struct { int weights[4], total; } cell = {0};
  int count = 5;
#pragma omp target
  for (int i = 0; i < count; i++)
    cell.weights[i] = i; // finding: outside the member 'weights'
}
