struct point {
  flaot x; // error: E0053 'flaot' is not a type
  double y;
};

uint32_t count; // error: E0053 'uint32_t' is not a type

int sum(int n) {
  int total = 0 // error: E0050 expected ';' after '0'
  total += n;
  if (total n) { // error: E0050 expected ')'
    total++;
  } else {
    total--;
  }
  int values[] = {1, 2 3}; // error: E0050 expected ',' or '}'
  total = (1 + ; // error: E0050 expected an expression
  total = 09; // error: E0051 base 8
  total = total – 1; // error: E0008 U+2013
  unsigned double d; // error: E0052 do not make a type
  return values[0:1]; // error: E0050 only in an OpenMP clause
}
