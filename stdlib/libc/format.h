// What the parts of the printf family share.
#ifndef FORMAT_H
#define FORMAT_H

#include "libc.h"

// Speed matters little here, and compile time a lot.
#define SHARED_CODE __attribute__((noinline))

// Takes any amount of text, and keeps what fits.
typedef struct {
  char *buffer;
  size_t capacity, length;
} Sink;

// One conversion specification.
typedef struct {
  u32 width;
  // Negative where none is given.
  int precision;
  _Bool pads_right, pads_with_zeros, is_alternative, is_upper_case;
  // What a number that is not negative starts with: '+', ' ' or nothing.
  char sign;
  // In lower case.
  char letter;
} Conversion;

// Writes no terminating zero.
void __ompcc_format(Sink *sink, const char *format, va_list arguments);
void __ompcc_format_double(Sink *sink, Conversion *conversion, double value);

void __ompcc_put(Sink *sink, const char *text, size_t length);
void __ompcc_repeat(Sink *sink, char c, long count);

// A field is padding, a prefix such as "-0x", more padding, a body of `length`, and more padding.
// This writes up to the body, and tells how many spaces must follow it.
long __ompcc_open_field(Sink *sink, const Conversion *conversion, const char *prefix, size_t length);

// Sets aside `length` bytes of AMD's output buffer.
Sink __ompcc_reserve_output(size_t length);
void __ompcc_write(const char *text, size_t length);

// The body of a function whose last parameters are `format, ...`.
#define RETURN_WITH_ARGUMENTS(function, ...)                                                       \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  int length = function(__VA_ARGS__ __VA_OPT__(, ) format, arguments);                             \
  va_end(arguments);                                                                               \
  return length

static inline char digit_character(u32 digit, int is_upper_case) {
  return digit < 10 ? '0' + digit : (is_upper_case ? 'A' : 'a') + digit - 10;
}

// Gives the start of the digits.
static inline char *digits_before(char *end, u64 value, u32 base, int is_upper_case) {
  do
    *--end = digit_character(value % base, is_upper_case);
  while (value /= base);
  return end;
}

#endif
