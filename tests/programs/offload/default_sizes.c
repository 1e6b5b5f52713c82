// Programs size arrays by what one region reports, or by the few hundred teams that they expect.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int most = 0, processors = 0, threads = 0, teams = 0, parallel_teams = 0;
#pragma omp target map(from : most, processors)
  most = omp_get_max_threads(), processors = omp_get_num_procs();
#pragma omp target parallel reduction(+ : threads)
  threads++;
#pragma omp target teams reduction(+ : teams)
  teams++;
#pragma omp target teams reduction(+ : parallel_teams)
#pragma omp parallel reduction(+ : parallel_teams)
  parallel_teams += omp_get_thread_num() == 0;
  if (threads > most || threads > processors || teams > 1024 || parallel_teams > 1024)
    return printf("%d of %d threads, %d and %d teams\n", threads, most, teams, parallel_teams);
  puts("ok");
}
