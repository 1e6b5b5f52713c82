int main(void) {
  int n = 100;
  double storage[200] = {0}, *input = storage, output[100];
#pragma omp target teams distribute parallel for map(to : input[0 : n]) map(from : output)
  for (int i = 0; i < n; i++)
    output[i] = input[i + 1]; // finding: read of 'input' outside the mapped section; map(to; :4; team
}
