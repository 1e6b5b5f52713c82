#define _GNU_SOURCE
#include "transcript.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#define SIGN(x) (((x) > 0) - ((x) < 0))
#define OFFSET(found, start) ((found) ? (char *)(found) - (start) : -1)

static void blocks(Transcript *out) {
  for (int shift = 0; shift < 10; shift++) {
    _Alignas(8) char a[48] = "the quick brown fox jumps over the lazy dog", b[48] = "";
    memcpy(b, a + shift, 19 + shift);
    memmove(a + shift, a + 8, 21);
    memmove(a + 8, a + shift, 13);
    memset(b + shift, '*', shift + 7);
    NOTE("%s|%s|%d|%ld|%ld", a, b, SIGN(memcmp(a, b, shift)), OFFSET(memchr(a, 'o', 3 * shift), a),
         OFFSET(memrchr(a, ' ', shift), a));
  }
}

static void pairs(Transcript *out) {
  static const char *const words[] = {"", "a", "Ab", "aB", "abab", "b\377"};
  for (int i = 0; i < 36; i++) {
    const char *a = words[i / 6], *b = words[i % 6];
    char joined[16], padded[4] = "###", *copy = strndup(a, 3);
    strncat(strcat(strcpy(joined, a), b), a, 2);
    strncpy(padded, b, 3);
    NOTE("%d %d %d %s %s %d %s", SIGN(strcmp(a, b)), SIGN(strncmp(a, b, 1)), SIGN(strcasecmp(a, b)), joined, padded, padded[2], copy);
    NOTE("%zu %zu %zu %ld %ld %ld %ld", strlen(a), strspn(a, b), strcspn(a, b), OFFSET(strstr(a, b), a),
         OFFSET(strchr(a, *b), a), OFFSET(strrchr(a, *b), a), OFFSET(strpbrk(a, b), a));
    NOTE("%ld %d %d", OFFSET(memmem(a, strlen(a), b, strlen(b)), a), !bcmp(a, b, 1), ffs(*a));
    free(copy);
  }
  char list[] = ",,one, two,3";
  for (char *word = strtok(list, ", "); word; word = strtok(NULL, ", "))
    NOTE("%s", word);
  char fields[] = "a,,b,", *rest = fields;
  for (char *field; (field = strsep(&rest, ","));)
    NOTE("%s", field);
}

static void characters(Transcript *out) {
  for (int c = -1; c < 256; c += c < 128 ? 1 : 32) {
    unsigned bits = 0;
#define ADD(f) bits = bits << 2 | !!f(c) << 1 | !!(f)(c)
    ADD(isalnum), ADD(isalpha), ADD(isblank), ADD(iscntrl), ADD(isdigit), ADD(isgraph);
    ADD(islower), ADD(isprint), ADD(ispunct), ADD(isspace), ADD(isupper), ADD(isxdigit);
    NOTE("%x %d %d", bits, tolower(c), toupper(c));
  }
}

static void numbers(Transcript *out) {
  static const char *const texts[] = {"", " +12z", "-0x1F", "0x", "077", "9223372036854775808",
                                      "-9223372036854775808", "18446744073709551616", "-"};
  for (int i = 0; i < 27; i++) {
    const char *text = texts[i / 3];
    char *end;
    errno = 0;
    long value = strtol(text, &end, i % 3 * 18);
    int error = errno;
    NOTE("%ld %ld %d %lu", value, end - text, error, strtoul(text, NULL, i % 3 * 18));
  }
  NOTE("%d %ld %d %d %lld", atoi(" -42"), labs(-3), div(-7, 2).quot, div(-7, 2).rem, lldiv(9, 4).rem);
}

static int compare_shorts(const void *a, const void *b) { return *(short *)a - *(short *)b; }

static void sorting(Transcript *out) {
  short values[21], absent = 1000;
  unsigned seed = 7;
  srand48(5);
  for (int i = 0; i < 21; i++)
    values[i] = (rand_r(&seed) ^ lrand48()) % 1000;
  qsort(values, 21, sizeof *values, compare_shorts);
  for (int i = 0; i < 21; i++)
    NOTE("%d", *(short *)bsearch(&values[i], values, 21, sizeof *values, compare_shorts));
  NOTE("%p %d %a", bsearch(&absent, values, 21, sizeof *values, compare_shorts), rand() != rand(), drand48());
}

static void exercise(Transcript *out) {
  blocks(out);
  pairs(out);
  characters(out);
  numbers(out);
  sorting(out);
}
