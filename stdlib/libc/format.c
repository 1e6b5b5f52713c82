// The format strings of printf (C17 7.21.6.1). Where C leaves a choice, this does as glibc does.
#include "format.h"

SHARED_CODE void __ompcc_repeat(Sink *sink, char c, long count) {
  for (; count > 0; count--, sink->length++)
    if (sink->length < sink->capacity)
      sink->buffer[sink->length] = c;
}

SHARED_CODE void __ompcc_put(Sink *sink, const char *text, size_t length) {
  while (length--)
    __ompcc_repeat(sink, *text++, 1);
}

SHARED_CODE long __ompcc_open_field(Sink *sink, const Conversion *conversion, const char *prefix, size_t length) {
  size_t prefix_length = strlen(prefix);
  long padding = conversion->width - prefix_length - length;
  long before = conversion->pads_right ? 0 : padding;
  __ompcc_repeat(sink, ' ', conversion->pads_with_zeros ? 0 : before);
  __ompcc_put(sink, prefix, prefix_length);
  __ompcc_repeat(sink, '0', conversion->pads_with_zeros ? before : 0);
  return padding - before;
}

// `stride` is the size of a character; a wide one must be ASCII.
SHARED_CODE static void put_text(Sink *sink, Conversion *conversion, const char *text, size_t length, u32 stride) {
  conversion->pads_with_zeros = 0;
  long padding = __ompcc_open_field(sink, conversion, "", length);
  for (; length--; text += stride)
    __ompcc_put(sink, text, 1);
  __ompcc_repeat(sink, ' ', padding);
}

static void put_string(Sink *sink, Conversion *conversion, const char *text, u32 stride) {
  size_t length = 0, most = conversion->precision;
  if (!text)
    text = most < 6 ? "" : "(null)", stride = 1;
  while (length < most && text[length * stride])
    length++;
  put_text(sink, conversion, text, length, stride);
}

SHARED_CODE static void put_integer(Sink *sink, Conversion *conversion, u64 magnitude, char sign) {
  char letter = conversion->letter, buffer[64], *end = buffer + sizeof buffer;
  u32 base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
  char *digits = magnitude ? digits_before(end, magnitude, base, conversion->is_upper_case) : end;
  long zeros = (conversion->precision < 0 ? 1 : conversion->precision) - (end - digits);
  int needs_zero = conversion->is_alternative && base == 8;
  zeros = zeros > needs_zero ? zeros : needs_zero;

  char prefix[3] = {sign};
  if (conversion->is_alternative && magnitude && (base == 16 || base == 2))
    prefix[0] = '0', prefix[1] = conversion->is_upper_case ? letter - 'a' + 'A' : letter;
  conversion->pads_with_zeros &= conversion->precision < 0;
  long padding = __ompcc_open_field(sink, conversion, prefix, zeros + (end - digits));
  __ompcc_repeat(sink, '0', zeros);
  __ompcc_put(sink, digits, end - digits);
  __ompcc_repeat(sink, ' ', padding);
}

static void put_pointer(Sink *sink, Conversion *conversion, void *pointer) {
  conversion->letter = 'x';
  conversion->is_alternative = 1;
  if (pointer)
    put_integer(sink, conversion, (u64)pointer, 0);
  else
    put_text(sink, conversion, "(nil)", 5, 1);
}

// `size` is that of an integer argument's type.
static void convert(Sink *sink, Conversion *conversion, u32 size, va_list *arguments) {
  u32 unused_bits = 64 - 8 * size;
  switch (conversion->letter) {
  case 'd': case 'i': {
    long value = size == 8 ? va_arg(*arguments, long) : va_arg(*arguments, int);
    value = (long)((u64)value << unused_bits) >> unused_bits;
    return put_integer(sink, conversion, value < 0 ? -(u64)value : value, value < 0 ? '-' : conversion->sign);
  }
  case 'u': case 'o': case 'x': case 'b': {
    u64 value = size == 8 ? va_arg(*arguments, u64) : va_arg(*arguments, u32);
    return put_integer(sink, conversion, value << unused_bits >> unused_bits, 0);
  }
  case 'f': case 'e': case 'g': case 'a':
    return __ompcc_format_double(sink, conversion, va_arg(*arguments, double));
  case 'c':
    return put_text(sink, conversion, &(char){va_arg(*arguments, int)}, 1, 1);
  case 's':
    return put_string(sink, conversion, va_arg(*arguments, char *), size == 8 ? sizeof(wchar_t) : 1);
  case 'p':
    return put_pointer(sink, conversion, va_arg(*arguments, void *));
  case 'n':
    return (void)memcpy(va_arg(*arguments, void *), &sink->length, size);
  default:
    __ompcc_put(sink, "%", 1);
    __ompcc_put(sink, &conversion->letter, conversion->letter != '%');
  }
}

static const char *read_flags(const char *at, Conversion *conversion) {
  for (;; at++)
    switch (*at) {
    case '-': conversion->pads_right = 1; break;
    case '0': conversion->pads_with_zeros = 1; break;
    case '#': conversion->is_alternative = 1; break;
    case '+': conversion->sign = '+'; break;
    case ' ': conversion->sign = conversion->sign ? conversion->sign : ' '; break;
    case '\'': break;
    default: return at;
    }
}

static u32 read_number(const char **at) {
  u32 number = 0;
  while (**at >= '0' && **at <= '9')
    number = 10 * number + *(*at)++ - '0';
  return number;
}

// POSIX's "3$" makes the third argument the next. Each argument takes the room of a long.
SHARED_CODE static void read_position(const char **at, va_list *arguments, va_list first) {
  const char *end = *at;
  u32 position = read_number(&end);
  if (*end != '$' || !position)
    return;
  *at = end + 1;
  va_copy(*arguments, first);
  while (--position)
    (void)va_arg(*arguments, long);
}

static int read_count(const char **at, va_list *arguments, va_list first) {
  if (**at != '*')
    return read_number(at);
  ++*at;
  read_position(at, arguments, first);
  return va_arg(*arguments, int);
}

static u32 read_size(const char **at) {
  for (u32 size = sizeof(int);; ++*at)
    switch (**at) {
    case 'h': size = size == sizeof(short) ? 1 : sizeof(short); break;
    case 'l': case 'j': case 'z': case 't': case 'q': case 'L': size = sizeof(long); break;
    default: return size;
    }
}

// Reads from after the '%', and gives what follows the specification.
static const char *put_specification(Sink *sink, const char *at, va_list *arguments, va_list first) {
  Conversion conversion = {.precision = -1};
  const char *start = at;
  read_position(&at, arguments, first);
  at = read_flags(at, &conversion);
  int width = read_count(&at, arguments, first);
  conversion.pads_right |= width < 0;
  conversion.width = width < 0 ? -(u32)width : width;
  if (*at == '.') {
    at++;
    conversion.precision = read_count(&at, arguments, first);
  }
  u32 size = read_size(&at);
  if (!*at)
    return at;
  conversion.letter = tolower(*at);
  conversion.is_upper_case = conversion.letter != *at;
  // The width and the precision may have moved to positions of their own.
  read_position(&start, arguments, first);
  convert(sink, &conversion, size, arguments);
  return at + 1;
}

SHARED_CODE void __ompcc_format(Sink *sink, const char *format, va_list arguments) {
  va_list rest;
  va_copy(rest, arguments);
  while (*format)
    if (*format == '%')
      format = put_specification(sink, format + 1, &rest, arguments);
    else
      __ompcc_put(sink, format++, 1);
  va_end(rest);
}
