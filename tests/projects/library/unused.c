// Nothing needs this member of the archive, so what its device code lacks must not matter.
int defined_nowhere(void);

void unused(int *result) {
#pragma omp target map(from : result[0 : 1])
  *result = defined_nowhere();
}
