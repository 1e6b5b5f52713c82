// Each of these reads memory that nothing wrote. The checker goes on after a finding.
int main(void) {
  int input[64] = {0}, output[64], flag = 0;
  double sum = 0;
#pragma omp target teams distribute parallel for map(from : input, output)
  for (int i = 0; i < 64; i++)
    output[i] = input[i] * 2; // finding: 'input' is used, but nothing has written it; map(from; :5; 63 more times

#pragma omp target parallel for private(sum) map(from : output)
  for (int i = 0; i < 64; i++) {
    sum += i; // finding: 'sum' is used
    output[i] = sum;
  }

#pragma omp target map(from : output)
  {
    int table[4];
    table[flag] = 1;
    if (table[flag + 1] > 3) // finding: 'table' is used
      output[0] = 1;
  }

#pragma omp target teams distribute parallel for map(from : sum) reduction(+ : sum) // finding: 'sum' is used
  for (int i = 0; i < 64; i++)
    sum += i;

#pragma omp target teams distribute map(from : output)
  for (int row = 0; row < 8; row++) {
    int total;
#pragma omp parallel for reduction(+ : total) // finding: 'total' is used
    for (int i = 0; i < 64; i++)
      total += i;
    output[row] = total;
  }

  static unsigned char bytes[8192];
#pragma omp target teams distribute parallel for map(alloc : bytes) reduction(+ : flag)
  for (int i = 0; i < 8192; i++)
    flag += bytes[i]; // finding: 'bytes' is used; map(alloc
}
