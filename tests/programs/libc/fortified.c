// flags: -D_FORTIFY_SOURCE=2
#include "transcript.h"

static void exercise(Transcript *out) {
  char a[16], b[16];
  int length = sprintf(a, "%d-%s", 12, "ab");
  memset(b, 'x', sizeof b);
  memcpy(b, a, length + 1);
  memmove(b + 1, b, length + 1);
  strncat(strcat(strcpy(a, b), "!"), b, 2);
  NOTE("%s %s %d", a, b, printf("%.*s", 0, a));
}
