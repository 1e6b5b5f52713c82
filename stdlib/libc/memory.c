// Blocks of bytes (C17 7.24). Long, aligned stretches move a word at a time.
#include "libc.h"

typedef u64 __attribute__((may_alias)) Word;

static int is_aligned(const void *address) { return (size_t)address % sizeof(Word) == 0; }

// Also right for overlapping blocks where `to` is the lower.
static void copy_forwards(char *to, const char *from, size_t size) {
  size_t done = 0;
  if (is_aligned(to) && is_aligned(from))
    for (; size - done >= sizeof(Word); done += sizeof(Word))
      *(Word *)(to + done) = *(const Word *)(from + done);
  for (; done < size; done++)
    to[done] = from[done];
}

void *memcpy(void *to, const void *from, size_t size) {
  copy_forwards(to, from, size);
  return to;
}

void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

void *memmove(void *to, const void *from, size_t size) {
  if ((size_t)to - (size_t)from >= size)
    copy_forwards(to, from, size);
  else
    while (size--)
      ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  size_t done = 0;
  if (is_aligned(to))
    for (; size - done >= sizeof(Word); done += sizeof(Word))
      *(Word *)((char *)to + done) = (u8)byte * 0x0101010101010101;
  for (; done < size; done++)
    ((char *)to)[done] = byte;
  return to;
}

void bzero(void *to, size_t size) { memset(to, 0, size); }

int memcmp(const void *left, const void *right, size_t size) {
  for (const u8 *a = left, *b = right; size--; a++, b++)
    if (*a != *b)
      return *a - *b;
  return 0;
}

void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }

void *memmem(const void *block, size_t size, const void *wanted, size_t length) {
  for (const char *at = block; size >= length; at++, size--)
    if (memcmp(at, wanted, length) == 0)
      return (void *)at;
  return NULL;
}

void *memchr(const void *block, int byte, size_t size) {
  for (const u8 *at = block; size--; at++)
    if (*at == (u8)byte)
      return (void *)at;
  return NULL;
}

void *memrchr(const void *block, int byte, size_t size) {
  while (size--)
    if (((const u8 *)block)[size] == (u8)byte)
      return (char *)block + size;
  return NULL;
}

void *memccpy(void *to, const void *from, int last, size_t size) {
  const char *found = memchr(from, last, size);
  void *end = mempcpy(to, from, found ? found + 1 - (const char *)from : size);
  return found ? end : NULL;
}
