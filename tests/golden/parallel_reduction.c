// flags: -O0
// The three helpers of a reduction among threads. The warp size shows in inter_warp_copy.
int count(void) {
  int threads = 0;
#pragma omp target parallel reduction(+ : threads)
  threads += 1;
  return threads;
}
