// Constructs inside constructs that cannot hold them.
void nesting(int *p) {
#pragma omp target parallel
  {
#pragma omp single
    {
#pragma omp for // error: E0410 in a 'single' region
      for (int i = 0; i < 8; i++) {}
#pragma omp parallel for
      for (int i = 0; i < 8; i++) {}
    }
#pragma omp critical(a)
    {
#pragma omp barrier // error: E0410 in a 'critical' region
#pragma omp critical(a) // error: E0410 the same name
      ;
    }
#pragma omp for
    for (int i = 0; i < 8; i++) {
#pragma omp ordered // error: E0410 an 'ordered' clause
      ;
#pragma omp masked // error: E0410 in a worksharing loop
      ;
    }
#pragma omp distribute // error: E0410 directly in 'teams'
    for (int i = 0; i < 8; i++) {}
#pragma omp teams // error: E0410 directly in 'target'
    ;
#pragma omp target // error: E0470 inside a target region
    ;
  }
}

#pragma omp end declare target // error: E0412 is open
