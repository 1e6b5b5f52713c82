// The types that C gives to expressions, its constants, and its older and newer declarations.
#include "check.h"
#include <float.h>

#define HAS_TYPE(expression, type) _Generic((expression), type: 1, default: 0)

enum sign { NEGATIVE = -1, POSITIVE = NEGATIVE + 2 };
enum wide { NARROW = 1, WIDE = 1L << 40 };
enum __attribute__((packed)) tiny { TINY = 200 };
typedef int half __attribute__((mode(HI)));
struct later;
typedef struct later later;
struct later { later *self; int value; };
struct fields { unsigned narrow : 31, full : 32; };

static int old_style(letter, ratio, count) char letter; float ratio; int count; { return letter + ratio * count; }
static double unprototyped();
int strlen(char *);
int strcmp();
static int ignores() { return 4; }
static int (*chosen(int which))() { return which ? old_style : 0; }

static void conversions(void) {
  CHECK(HAS_TYPE((char)1 + (short)1, int) && HAS_TYPE(1u + 1L, long) && HAS_TYPE(1ul + 1LL, unsigned long long));
  CHECK(HAS_TYPE(1 << 2L, int) && HAS_TYPE(1.0f + 1L, float) && HAS_TYPE(1.0fi + 1.0, double _Complex));
  CHECK(HAS_TYPE('a', int) && HAS_TYPE("a", char *) && HAS_TYPE(0x80000000, unsigned) && HAS_TYPE(2147483648, long));
  CHECK(HAS_TYPE(one ? (int *)0 : (void *)0, int *) && HAS_TYPE(one ? (const int *)0 : (void *)&one, const void *));
  CHECK('\377' == -1 && 'ab' == 0x6162 && -1 > 0u && -1L < 0u && (_Bool)0.1 && (_Bool)256);
  struct fields fields = {one, one};
  CHECK(fields.narrow - 2 < 0 && fields.full - 2 > 0 && (fields.narrow = 0) - 1 < 0 && fields.narrow++ - 1 < 0);
}

static void constants(void) {
  CHECK(sizeof(enum wide) == 8 && sizeof(NARROW) == 4 && sizeof(WIDE) == 8 && sizeof(enum tiny) == 1);
  CHECK((enum sign)-1 < 0 && (enum tiny)-1 > 0 && POSITIVE == 1 && sizeof(half) == 2);
  CHECK((double)(0.1L * 3) == 0.3 && 0.1 * 3 != 0.3 && (double)(1e400L / 1e399L) == 10);
  CHECK(DBL_EPSILON == 0x1p-52 && 1.0f + FLT_EPSILON / 2 == 1 && (float)16777217 == 16777216);
  CHECK(((unsigned __int128)1 << 127) / 3 >> 64 == 0x2aaaaaaaaaaaaaaa && -7 / 2 == -3 && -7 % 2 == -1);
  CHECK((unsigned long)&((later *)0)->value == 8 && (1 || 1 / zero) && "abc"[1] == 'b');
}

static void scopes(void) {
  later outer = {&outer, 3};
  {
    struct later;
    struct inner { struct later *hidden; } inner;
    struct later { char only; } later = {'x'};
    inner.hidden = &later;
    CHECK(sizeof *inner.hidden == 1 && outer.self->self->value == 3);
  }
  int one = 5;
  {
    enum { one = 6 };
    CHECK(one == 6);
  }
  __auto_type inferred = one * 0.5f;
  __typeof__(inferred) *pointer = &inferred;
  CHECK(HAS_TYPE(pointer, float *) && (zero ?: one++) == 5 && (one++ ?: 9) == 6 && one == 7);
  CHECK(({ __label__ done; int twice = one; goto done; twice = 0; done: twice * 2; }) == 14);
  CHECK(sizeof __func__ == 7 && __func__[0] == 's');
}

static void enumerations_differ(void) {
  enum Colour { RED } colour = RED;
  typedef enum { ROUND } Shape;
  const Shape shape = ROUND;
  CHECK(_Generic(shape, enum Colour: 1, Shape: 2) == 2 && _Generic(&colour, Shape *: 1, default: 2) == 2);
  CHECK(HAS_TYPE(colour, unsigned) && HAS_TYPE((Shape)colour, Shape) && !HAS_TYPE((Shape)colour, enum Colour));
}

static void run(void) {
  enumerations_differ();
  conversions();
  constants();
  scopes();
  CHECK(old_style('a', 0.5f, 4) == 99 && chosen(one)(1, 2.0, 3) == 7 && unprototyped(1.5f, (char)2) == 3);
  CHECK(implicit(20) == 21 && ignores(1.0) == 4 && strlen("abc" + one) == 2 && !strcmp("a", "ba" + one));
}

static double unprototyped(double a, int b) { return a * b; }
int implicit(int value) { return value + 1; }
