// gcc would crash on the host version of this loop.
enum colour { RED, GREEN, COLOURS };

int main(void) {
  int seen[COLOURS];
#pragma omp target teams distribute parallel for map(from : seen)
  for (enum colour it = RED; it < COLOURS; it++) // error: E0421 counter is an 'enum'
    seen[it] = 1;
  return seen[RED];
}
