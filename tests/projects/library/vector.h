#pragma omp begin declare target
extern double scale;
double scaled(double x);
#pragma omp end declare target

// Both need values[0 : count] to be on the device already.
void fill(double *values, int count);
double sum(const double *values, int count);

double sum_of_scaled(int count);
