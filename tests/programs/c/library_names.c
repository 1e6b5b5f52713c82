// A builtin reaches the library although the file has a function of that name, and other GNU habits.
int printf(const char *, ...);
int snprintf(char *, unsigned long, const char *, ...);

static int strcmp(int a) { return a + 1; }
static double cbrt(double x) { return __builtin_cbrt(x) + 1; }

int answer(void) { return 42; }
int second_name(void) __attribute__((alias("answer")));
int third_name(void) __attribute__((alias("second_name")));

int main(void) {
  int right = 0;
#pragma omp target map(right)
  {
    volatile double eight = 8;
    int kept = 5;
    __asm__ volatile("" : "+r"(kept) : "m"(eight) : "memory");
    char sloppy[20], ordered[20];
    snprintf(sloppy, sizeof sloppy, "%d %ld %d", sizeof(long), kept, 3);
    snprintf(ordered, sizeof ordered, "%2$s|%1$*3$d|%2$.1s", 7, "ab", 3);
    right += strcmp(kept) == 6 && cbrt(eight) == 3 && third_name() == 42;
    right += !__builtin_strcmp(sloppy, "8 5 3") && !__builtin_strcmp(ordered, "ab|  7|a");
  }
  printf(right == 2 ? "ok\n" : "wrong\n");
}
