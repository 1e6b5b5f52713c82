// flags: -O0
// The smallest kernel: its environment, and the calls that begin and end it.
void set(int *out) {
#pragma omp target map(from : out[0 : 1])
  *out = 7;
}
