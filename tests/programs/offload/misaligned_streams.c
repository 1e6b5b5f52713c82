// Each kernel reads BYTES from arrays that start one element past an aligned address.
#include <stdio.h>
#include <stdlib.h>

enum { BYTES = 1 << 17 };
static char *first, *second;
static int failures;

#define PRAGMA(text) _Pragma(#text)
#define GRID(clauses) PRAGMA(omp target teams distribute parallel for num_teams(2) map(first[0 : BYTES + 16], second[0 : BYTES + 16]) clauses)

#define CHECK(Type)                                           \
  do {                                                        \
    Type *in = (Type *)first + 1, *out = (Type *)second + 1;  \
    int n = BYTES / sizeof(Type);                             \
    long sum = 0, bins[4] = {0};                              \
    for (int i = 0; i < n; i++)                               \
      in[i] = i % 4;                                          \
    GRID() for (int i = 0; i < n; i++) out[i] = 3 - in[i];    \
    GRID(reduction(+ : sum))                                  \
    for (int i = 0; i < n; i++) sum += out[i];                \
    GRID(reduction(+ : bins))                                 \
    for (int i = 0; i < n; i++) bins[(int)out[i]]++;          \
    failures += sum != n / 4 * 6 || bins[3] != n / 4;         \
  } while (0)

int main(void) {
  first = calloc(1, BYTES + 16), second = calloc(1, BYTES + 16);
  CHECK(char);
  CHECK(short);
  CHECK(int);
  CHECK(double);
  puts(failures ? "wrong" : "ok");
}
