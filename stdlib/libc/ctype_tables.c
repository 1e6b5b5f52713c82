// The tables that the macros of glibc's <ctype.h> index, with any character from -128 to 255.

enum { ZERO = 128, LENGTH = ZERO + 256 };

// glibc's bits, as they lie on a little-endian machine.
enum {
  BLANK = 0x1, CONTROL = 0x2, PUNCTUATION = 0x4, ALPHANUMERIC = 0x8,
  UPPER = 0x100, LOWER = 0x200, ALPHABETIC = 0x400, DIGIT = 0x800,
  HEXADECIMAL = 0x1000, SPACE = 0x2000, PRINTING = 0x4000, GRAPHIC = 0x8000,
  SYMBOL = PUNCTUATION | PRINTING | GRAPHIC,
  LETTER = ALPHABETIC | ALPHANUMERIC | PRINTING | GRAPHIC,
};

#define FROM(first, last) [ZERO + (first)... ZERO + (last)]

static const unsigned short classes[LENGTH] = {
    FROM(0, '\b') = CONTROL,
    FROM('\t', '\t') = CONTROL | SPACE | BLANK,
    FROM('\n', '\r') = CONTROL | SPACE,
    FROM(14, 31) = CONTROL,
    FROM(' ', ' ') = PRINTING | SPACE | BLANK,
    FROM('!', '/') = SYMBOL,
    FROM('0', '9') = DIGIT | HEXADECIMAL | ALPHANUMERIC | PRINTING | GRAPHIC,
    FROM(':', '@') = SYMBOL,
    FROM('A', 'F') = LETTER | UPPER | HEXADECIMAL,
    FROM('G', 'Z') = LETTER | UPPER,
    FROM('[', '`') = SYMBOL,
    FROM('a', 'f') = LETTER | LOWER | HEXADECIMAL,
    FROM('g', 'z') = LETTER | LOWER,
    FROM('{', '~') = SYMBOL,
    FROM(127, 127) = CONTROL,
};

#define EACH_4(f, c) f(c), f(c + 1), f(c + 2), f(c + 3)
#define EACH_16(f, c) EACH_4(f, c), EACH_4(f, c + 4), EACH_4(f, c + 8), EACH_4(f, c + 12)
#define EACH_64(f, c) EACH_16(f, c), EACH_16(f, c + 16), EACH_16(f, c + 32), EACH_16(f, c + 48)
#define UNSIGNED(c) (c == -1 ? -1 : (unsigned char)(c))
#define CASE_TABLE(f)                                                                              \
  {EACH_64(UNSIGNED, -128), EACH_64(UNSIGNED, -64), EACH_64(UNSIGNED, 0), EACH_64(f, 64),          \
   EACH_64(UNSIGNED, 128),  EACH_64(UNSIGNED, 192)}
#define LOWERED(c) (c >= 'A' && c <= 'Z' ? c + 'a' - 'A' : c)
#define RAISED(c) (c >= 'a' && c <= 'z' ? c + 'A' - 'a' : c)

static const int lowered[LENGTH] = CASE_TABLE(LOWERED);
static const int raised[LENGTH] = CASE_TABLE(RAISED);

const unsigned short *const *__ctype_b_loc(void) {
  static const unsigned short *const table = classes + ZERO;
  return &table;
}

const int *const *__ctype_tolower_loc(void) {
  static const int *const table = lowered + ZERO;
  return &table;
}

const int *const *__ctype_toupper_loc(void) {
  static const int *const table = raised + ZERO;
  return &table;
}
