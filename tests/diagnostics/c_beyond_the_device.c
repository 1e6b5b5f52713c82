// What a GPU cannot run is an error only where a kernel reaches it.
struct holder { long double value; };

long double on_host(long double x) { return x * x; }

void refused(struct holder *from, struct holder *to, double x) {
#pragma omp target map(from[0 : 1], to[0 : 1])
  {
    *to = *from;
    if (sizeof(long double) < sizeof x)
      x = on_host(x);
    x = from->value; // error: E0600 'long double'
    x *= 2.0L;       // error: E0600 'long double'
    _Atomic struct { char bytes[3]; } odd;
    __typeof__(odd) *pointer = &odd;
    (void)*pointer; // error: E0601 atomically
  }
}
