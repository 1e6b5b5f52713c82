struct point { int x, height; unsigned flag : 1; };
struct hidden;
double scale(double value, int factor);

void faults(struct point point, struct point *pointer, struct hidden *hidden, const int limit) {
  int total = 0, cells[2];
#pragma omp target
  {
    total = totl + cels[0]; // error: E0200 did you mean 'total'? // error: E0200 did you mean 'cells'?
    total = point.hieght;   // error: E0208 did you mean 'height'?
    total = pointer.x;      // error: E0205 use '->'
    total = point->x;       // error: E0205 use '.'
    total = point + 1;      // error: E0205 '+' cannot be applied to 'struct point' and 'int'
    total = 1.5 % 2;        // error: E0205 'double' and 'int'
    total = cells[0.5];     // error: E0205 expected an integer index
    total = *total;         // error: E0205 expected a pointer
    total = total(1);       // error: E0205 is not a function
    total = point;          // error: E0206 cannot convert 'struct point' to 'int'
    total = (double)cells;  // error: E0206 cannot convert 'int *' to 'double'
    limit = 1;              // error: E0207 read-only
    cells = 0;              // error: E0207 it is an array
    (total + 1)++;          // error: E0207 it is a value
    (void)&point.flag;      // error: E0207 a bit-field has no address
    scale(1.0);             // error: E0209 'scale' takes 2 arguments, but is given 1
    __builtin_clz();        // error: E0209 takes 1 argument, but is given 0
    hidden++;               // error: E0203 the size of 'struct hidden' is not known
    _Generic(total, float: 1);  // error: E0205 no choice for the type 'int'
    __builtin_ia32_rdtsc();     // error: E0214 '__builtin_ia32_rdtsc' is not supported on the device
  }
}
