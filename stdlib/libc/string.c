// Strings (C17 7.24, and POSIX's additions), in the "C" locale.
#include "libc.h"

size_t strnlen(const char *text, size_t most) {
  size_t length = 0;
  while (length < most && text[length])
    length++;
  return length;
}

size_t strlen(const char *text) {
  const char *end = text;
  while (*end)
    end++;
  return end - text;
}

char *stpcpy(char *to, const char *from) {
  while ((*to = *from++))
    to++;
  return to;
}

char *strcpy(char *to, const char *from) {
  stpcpy(to, from);
  return to;
}

char *stpncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  return memset(mempcpy(to, from, length), 0, size - length);
}

char *strncpy(char *to, const char *from, size_t size) {
  stpncpy(to, from, size);
  return to;
}

char *strcat(char *to, const char *from) {
  stpcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t most) {
  *(char *)mempcpy(to + strlen(to), from, strnlen(from, most)) = 0;
  return to;
}

char *strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = malloc(length + 1);
  if (copy)
    *(char *)mempcpy(copy, text, length) = 0;
  return copy;
}

char *strdup(const char *text) { return strndup(text, -1); }

static int compare(const char *a, const char *b, size_t most, int ignores_case) {
  for (; most--; a++, b++) {
    int difference = ignores_case ? tolower((u8)*a) - tolower((u8)*b) : (u8)*a - (u8)*b;
    if (difference || !*a)
      return difference;
  }
  return 0;
}

int strcmp(const char *a, const char *b) { return compare(a, b, -1, 0); }
int strcoll(const char *a, const char *b) { return strcmp(a, b); }
int strncmp(const char *a, const char *b, size_t most) { return compare(a, b, most, 0); }
int strcasecmp(const char *a, const char *b) { return compare(a, b, -1, 1); }
int strncasecmp(const char *a, const char *b, size_t most) { return compare(a, b, most, 1); }

size_t strxfrm(char *to, const char *from, size_t size) {
  size_t length = strlen(from);
  memcpy(to, from, MIN(length + 1, size));
  return length;
}

char *strchr(const char *text, int wanted) {
  for (; *text != (char)wanted; text++)
    if (!*text)
      return NULL;
  return (char *)text;
}

char *strrchr(const char *text, int wanted) {
  const char *last = NULL;
  do
    last = *text == (char)wanted ? text : last;
  while (*text++);
  return (char *)last;
}

char *strstr(const char *text, const char *wanted) {
  for (size_t length = strlen(wanted); strncmp(text, wanted, length) != 0; text++)
    if (!*text)
      return NULL;
  return (char *)text;
}

static size_t run_length(const char *text, const char *set, int is_in_set) {
  size_t length = 0;
  while (text[length] && (strchr(set, text[length]) != NULL) == is_in_set)
    length++;
  return length;
}

size_t strspn(const char *text, const char *set) { return run_length(text, set, 1); }
size_t strcspn(const char *text, const char *set) { return run_length(text, set, 0); }

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (token && (*rest = strpbrk(token, separators)))
    *(*rest)++ = 0;
  return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  char *token = text ? text : *rest;
  token += strspn(token, separators);
  *rest = token + strcspn(token, separators);
  if (**rest)
    *(*rest)++ = 0;
  return token == *rest ? NULL : token;
}

char *strtok(char *text, const char *separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}
