// Clauses that are misplaced, repeated, missing, or given the wrong kind of argument.
void clauses(int *p, int n, double d, const int fixed) {
  int a[8], x = 0;
#pragma omp target parallel for nowait shared(x) dist_schedule(static) // error: E0400 'dist_schedule'
  for (int i = 0; i < 8; i++) {}
#pragma omp target teams if(parallel: n) // error: E0400 'if(parallel: ...)'
  ;
#pragma omp target teams num_teams(2) num_teams(3) // error: E0401 only once
  ;
#pragma omp target teams private(x) shared(x) // error: E0401 both 'private' and 'shared'
  ;
#pragma omp target map(x) firstprivate(x) // error: E0401 both 'map' and 'firstprivate'
  ;
#pragma omp target update // error: E0402 'to' or 'from'
#pragma omp target parallel num_threads(0) // error: E0403 positive
  ;
#pragma omp target teams thread_limit(d) // error: E0403 integer
  ;
#pragma omp target private(a[0]) // error: E0404 the name of a variable
  ;
#pragma omp target private(fixed) // error: E0404 it is constant
  ;
#pragma omp target is_device_ptr(n) // error: E0404 neither a pointer
  ;
#pragma omp target parallel default(none)
  (void)n; // error: E0405 'n' needs a data-sharing clause
#pragma omp target defaultmap(none: pointer)
  p[n] = 0; // error: E0405 'p' needs a 'map'
#pragma omp target
#pragma omp task final(n) untied grainsize(2) // error: E0400 'grainsize'
  ;
}

// The host compiler is the judge of directives that no device runs.
void on_the_host(int *p) {
  static int counter;
#pragma omp threadprivate(counter)
#pragma omp parallel copyin(counter)
#pragma omp teams if(p)
  ;
}
