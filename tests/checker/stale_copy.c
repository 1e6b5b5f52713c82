double scale = 1;
#pragma omp declare target(scale)

int main(void) {
  double values[16] = {0}, out[16];
#pragma omp target data map(to : values)
  {
    values[3] = 7;
#pragma omp target teams distribute parallel for map(to : values) map(from : out)
    for (int i = 0; i < 16; i++)
      out[i] = values[i]; // finding: copy of 'values' is stale; map(to; :6
  }
  scale = 2;
#pragma omp target map(from : out)
  out[0] = scale; // finding: copy of 'scale' is stale; declare target
}
