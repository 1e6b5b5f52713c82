int main(void) {
  double storage[8] = {0}, sum = 0;
  struct { int length; double *data; } vector = {8, storage};
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : vector)
  for (int i = 0; i < vector.length; i++)
    sum += vector.data[i]; // finding: 'vector.data' is a host pointer; map(vector.data[0:n])
}
