// flags: -O0
// A barrier is a call of the runtime, and whatever reaches it is convergent.
static void wait(void) {
#pragma omp barrier
}

void meet(void) {
#pragma omp target parallel
  wait();
}
