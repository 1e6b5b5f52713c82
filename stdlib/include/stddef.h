/* Common definitions (C17 7.19). glibc asks for single ones through __need_ macros; it gets all
   that are harmless to repeat. */

#ifndef __OMPCC_STDDEF_TYPES
#define __OMPCC_STDDEF_TYPES
typedef __SIZE_TYPE__ size_t;
typedef __WCHAR_TYPE__ wchar_t;
#endif

#undef NULL
#define NULL ((void *)0)

#if !defined __need_size_t && !defined __need_wchar_t && !defined __need_NULL && !defined __OMPCC_STDDEF_H
#define __OMPCC_STDDEF_H

typedef __PTRDIFF_TYPE__ ptrdiff_t;

typedef struct {
  long long __integer;
  long double __real_number;
} max_align_t;

#define offsetof(type, member) __builtin_offsetof(type, member)

#if __STDC_VERSION__ > 201710L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif

#endif

#undef __need_size_t
#undef __need_wchar_t
#undef __need_ptrdiff_t
#undef __need_NULL
