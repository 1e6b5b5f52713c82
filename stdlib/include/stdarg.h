/* Variable arguments (C17 7.16). */

/* glibc's headers declare their functions with this name. */
#ifndef __GNUC_VA_LIST
#define __GNUC_VA_LIST
typedef __builtin_va_list __gnuc_va_list;
#endif

#ifdef __need___va_list
#undef __need___va_list
#elif !defined __OMPCC_STDARG_H
#define __OMPCC_STDARG_H

typedef __builtin_va_list va_list;

/* Since C23 the last parameter need not be named, but the builtin still wants something. */
#define va_start(...) __OMPCC_VA_START(__VA_ARGS__, 0, 0)
#define __OMPCC_VA_START(list, last, ...) __builtin_va_start(list, last)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(copy, list) __builtin_va_copy(copy, list)
#define va_end(list) __builtin_va_end(list)
#define __va_copy va_copy

#endif
