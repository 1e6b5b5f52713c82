// flags: -O0
float mix(char c, float d) {
#pragma omp target teams reduction(^ : c) reduction(* : d)
  {
    c ^= 2;
    d *= 33;
  }
  return c + d;
}
