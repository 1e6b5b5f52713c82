int main(void) {
  int values[8] = {0}, count = 8;
#pragma omp target map(to : values)
  {
    int unused = values[count]; // finding: read of 'values' outside the mapped section
  }
}
