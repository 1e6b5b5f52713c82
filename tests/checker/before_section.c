int main(void) {
  int values[64] = {0};
#pragma omp target map(tofrom : values[8 : 16])
  for (int i = 7; i < 24; i++)
    values[i] = i; // finding: write of 'values' outside the mapped section; 4 bytes before the start
}
