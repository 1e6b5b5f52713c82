// The functions of the device's C library that its other files, and the device runtime, call.
// Programs see the system's headers instead, so the library also has the names that glibc's use.
#ifndef LIBC_H
#define LIBC_H

#include "../../runtime/device/gpu.h"
#include <stdarg.h>
#include <stddef.h>

typedef struct FILE FILE;

// Memory that the host runtime supplies on AMD.
typedef struct {
  char *start;
  size_t bytes;
} Region;

enum { ENOMEM = 12, EINVAL = 22, ERANGE = 34 };

void *malloc(size_t size);
void free(void *memory);

void *memcpy(void *to, const void *from, size_t size);
void *mempcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
size_t strlen(const char *text);
size_t strnlen(const char *text, size_t most);
char *stpcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t size);
char *strncat(char *to, const char *from, size_t most);

int isspace(int c);
int tolower(int c);

int puts(const char *line);
int vprintf(const char *format, va_list arguments);
int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments);

// Prints the strings one after another, with no other thread's text between them.
enum { MOST_PIECES = 8 };
void __ompcc_print(const char *const pieces[MOST_PIECES]);
#define PRINT(...) __ompcc_print((const char *[MOST_PIECES]){__VA_ARGS__})

// NVIDIA's driver supplies these.
void *__driver_malloc(size_t size);
void __driver_free(void *memory);
int __driver_vprintf(const char *format, const void *arguments);

#endif
