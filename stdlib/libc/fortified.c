// What glibc's headers call under _FORTIFY_SOURCE, which some systems' compilers turn on by
// themselves. `room` is the size of the destination, as far as the compiler knows it.
#include "format.h"

static size_t checked(size_t needed, size_t room) {
  if (needed > room) {
    puts("ompcc: buffer overflow detected in device code");
    __gpu_trap();
  }
  return needed;
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) { return memcpy(to, from, checked(size, room)); }
void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room) { return mempcpy(to, from, checked(size, room)); }
void *__memmove_chk(void *to, const void *from, size_t size, size_t room) { return memmove(to, from, checked(size, room)); }
void *__memset_chk(void *to, int byte, size_t size, size_t room) { return memset(to, byte, checked(size, room)); }
char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) { return strncpy(to, from, checked(size, room)); }
char *__strcpy_chk(char *to, const char *from, size_t room) { return __memcpy_chk(to, from, strlen(from) + 1, room); }
char *__stpcpy_chk(char *to, const char *from, size_t room) { return __strcpy_chk(to, from, room) + strlen(from); }

char *__strncat_chk(char *to, const char *from, size_t most, size_t room) {
  checked(strlen(to) + strnlen(from, most) + 1, room);
  return strncat(to, from, most);
}

char *__strcat_chk(char *to, const char *from, size_t room) { return __strncat_chk(to, from, -1, room); }

int __vsnprintf_chk(char *buffer, size_t size, int level, size_t room, const char *format, va_list arguments) {
  return vsnprintf(buffer, checked(size, room), format, arguments);
}

int __vsprintf_chk(char *buffer, int level, size_t room, const char *format, va_list arguments) {
  return checked(vsnprintf(buffer, room, format, arguments) + 1, room) - 1;
}

int __vprintf_chk(int level, const char *format, va_list arguments) { return vprintf(format, arguments); }
int __vfprintf_chk(FILE *stream, int level, const char *format, va_list arguments) { return vprintf(format, arguments); }
int __printf_chk(int level, const char *format, ...) { RETURN_WITH_ARGUMENTS(vprintf); }
int __fprintf_chk(FILE *stream, int level, const char *format, ...) { RETURN_WITH_ARGUMENTS(vprintf); }

int __sprintf_chk(char *buffer, int level, size_t room, const char *format, ...) {
  RETURN_WITH_ARGUMENTS(__vsprintf_chk, buffer, level, room);
}

int __snprintf_chk(char *buffer, size_t size, int level, size_t room, const char *format, ...) {
  RETURN_WITH_ARGUMENTS(__vsnprintf_chk, buffer, size, level, room);
}
