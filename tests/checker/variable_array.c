int main(void) {
  int result[8], count = 4;
#pragma omp target parallel for map(from : result)
  for (int i = 0; i < 8; i++) {
    int row[count];
    for (int j = 0; j <= count; j++)
      row[j] = i; // finding: write outside 'row'
    result[i] = row[1];
  }
}
