// flags: -O0 --exec-mode=generic --state-machine=generic
// The environment's first field sends the workers to the runtime's own state machine.
void one_region(int *out) {
#pragma omp target map(from : out[0 : 1])
#pragma omp parallel num_threads(1)
  *out = 1;
}
