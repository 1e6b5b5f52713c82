int faults(int n) {
  if (n)
    goto inside; // error: E0212 'goto' enters an OpenMP construct
  while (n) {
#pragma omp target
    {
    inside:
      if (n == 1) return 1;    // error: E0212 'return' leaves an OpenMP construct
      if (n == 2) continue;    // error: E0212 'continue' leaves an OpenMP construct
      if (n == 3) goto after;  // error: E0212 'goto' leaves an OpenMP construct
      if (n == 4) goto insid;  // error: E0200 did you mean 'inside'?
      if (n == 5) goto sized;  // error: E0211 the scope of a variable-length array
      switch (n) {
      case 1 ... 5:
      case 5:;                 // error: E0211 already has a case for 5
      }
      case 6:;                 // error: E0211 not inside a switch
      int cells[n];
    sized:;
    }
  }
after:
  return 0;
}
