// Text on its way to the host: through the driver on NVIDIA, and through a buffer on AMD.
// There is one channel, so every stream ends on the host's standard output.
#include "format.h"

// A count of bytes, then the text. The host prints it after each kernel.
Region __ompcc_output;

FILE *stdout = NULL, *stderr = NULL;

Sink __ompcc_reserve_output(size_t length) {
  size_t *count = (size_t *)__ompcc_output.start, room = __ompcc_output.bytes - sizeof *count;
  if (!count)
    return (Sink){0};
  size_t start = __atomic_fetch_add(count, length, __ATOMIC_RELAXED);
  return (Sink){(char *)(count + 1) + start, start < room ? MIN(length, room - start) : 0};
}

SHARED_CODE void __ompcc_print(const char *const pieces[MOST_PIECES]) {
  u32 count = 0;
  while (count < MOST_PIECES && pieces[count])
    count++;
  if (!__gpu_is_amd())
    return (void)__driver_vprintf("%s%s%s%s%s%s%s%s" + 2 * (MOST_PIECES - count), pieces);
  size_t length = 0;
  for (u32 i = 0; i < count; i++)
    length += strlen(pieces[i]);
  Sink sink = __ompcc_reserve_output(length);
  for (u32 i = 0; i < count; i++)
    for (const char *at = pieces[i]; *at && sink.length < sink.capacity; at++)
      sink.buffer[sink.length++] = *at;
}

// The text may hold zeros, and need not end in one.
SHARED_CODE void __ompcc_write(const char *text, size_t length) {
  if (__gpu_is_amd()) {
    Sink sink = __ompcc_reserve_output(length);
    return (void)memcpy(sink.buffer, text, sink.capacity);
  }
  for (size_t i = 0; i < length; i++)
    __driver_vprintf("%c", &(long){text[i]});
}

int puts(const char *line) {
  PRINT(line, "\n");
  return 1;
}

int fputs(const char *text, FILE *stream) {
  PRINT(text);
  return 1;
}

int putchar(int c) {
  __ompcc_write(&(char){c}, 1);
  return (u8)c;
}

int putc(int c, FILE *stream) { return putchar(c); }
int fputc(int c, FILE *stream) { return putchar(c); }
int fflush(FILE *stream) { return 0; }

size_t fwrite(const void *data, size_t size, size_t count, FILE *stream) {
  __ompcc_write(data, size * count);
  return size ? count : 0;
}
