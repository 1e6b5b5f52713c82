// The printf family. Text is formatted on the device, and one call's text is printed in one piece.
#include "format.h"

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
  Sink sink = {buffer, size ? size - 1 : 0};
  __ompcc_format(&sink, format, arguments);
  if (size)
    buffer[MIN(sink.length, sink.capacity)] = 0;
  return sink.length;
}

static void print_text(const char *text, size_t length) {
  if (!__gpu_is_amd() && strlen(text) == length)
    PRINT(text);
  else
    __ompcc_write(text, length);
}

// Formats a second time, now that the length is known.
static int print_long_text(size_t length, const char *format, va_list arguments) {
  if (__gpu_is_amd()) {
    Sink sink = __ompcc_reserve_output(length);
    __ompcc_format(&sink, format, arguments);
    return length;
  }
  char *text = __driver_malloc(length + 1);
  if (!text)
    return -1;
  print_text(text, vsnprintf(text, length + 1, format, arguments));
  __driver_free(text);
  return length;
}

SHARED_CODE int vprintf(const char *format, va_list arguments) {
  char line[160];
  size_t length = vsnprintf(line, sizeof line, format, arguments);
  if (length >= sizeof line)
    return print_long_text(length, format, arguments);
  print_text(line, length);
  return length;
}

int vsprintf(char *buffer, const char *format, va_list arguments) { return vsnprintf(buffer, -1, format, arguments); }
int vfprintf(FILE *stream, const char *format, va_list arguments) { return vprintf(format, arguments); }

int printf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vprintf); }
int fprintf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vprintf); }
int sprintf(char *buffer, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsprintf, buffer); }
int snprintf(char *buffer, size_t size, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsnprintf, buffer, size); }
