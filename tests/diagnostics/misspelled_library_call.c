int which_thread(void) {
  int thread;
#pragma omp target map(from : thread)
  thread = omp_get_tread_num(); // error: E0650 did you mean 'omp_get_thread_num'?
  return thread;
}
