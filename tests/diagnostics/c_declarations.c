_Static_assert(sizeof(int) == 2, "small"); // error: E0213 static assertion failed: small

void faults(int n) {
#pragma omp target
  {
    int twice, twice;                    // error: E0201 'twice' is already declared
    int negative[-1];                    // error: E0202 the array's length is negative
    negative[0] = 1;
    char huge[1L << 40][1L << 40];       // error: E0215 larger than 2^56 bytes
    struct wide { char bits : 9; };      // error: E0202 cannot have 9 bits
    struct wide spoilt;
    struct missing object;               // error: E0203 'struct missing'
    static int early = n;                // error: E0204 not constant
    enum { SIZE = n, NEXT };             // error: E0204 must be an integer constant
    int follows = NEXT;
    int few[2] = {[2] = 1};              // error: E0210 not an index of 'int[2]'
    int bare[2] = 1;                     // error: E0210 needs a list in braces
    int varying[n] = {1};                // error: E0210 variable-length array
    _Alignas(3) int odd;                 // error: E0202 not a power of two
    _Complex int gaussian;               // error: E0214 a complex integer
  }
}
