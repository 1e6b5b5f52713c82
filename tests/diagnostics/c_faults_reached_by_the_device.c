// Of several things that only the host has, device code reaches two.
_Decimal64 unused_price;
typedef _Decimal64 money; // error: E0214 the type '_Decimal64'
struct account { int number; _Decimal32 balance; };

static long cycles(void) { return __builtin_ia32_rdtsc(); }
static void relax(void) { __builtin_ia32_pause(); } // error: E0214 '__builtin_ia32_pause'

long host(struct account *account) {
  int nested(int value) { return value + 1; }
  long result = cycles() + nested(1);
  if (__builtin_cpu_supports("avx2")) {
#pragma omp target map(tofrom : result) is_device_ptr(account)
    result = account != 0;
  }
  return result;
}

void names_the_type(void) {
#pragma omp target
  { money price; }
}

void calls_the_function(void) {
#pragma omp target
  relax();
}
