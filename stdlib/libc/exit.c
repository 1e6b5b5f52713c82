// The ways to end a program. A GPU has only one: it stops the kernel, and the host reports that.
#include "format.h"

enum { LONGEST_NUMBER = 12 };

// Leaves the formatter of printf out of every kernel that only asserts.
static char *decimal(long value, char buffer[LONGEST_NUMBER]) {
  buffer[LONGEST_NUMBER - 1] = 0;
  char *start = digits_before(buffer + LONGEST_NUMBER - 1, value < 0 ? -value : value, 10, 0);
  if (value < 0)
    *--start = '-';
  return start;
}

SHARED_CODE void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  char buffer[LONGEST_NUMBER];
  PRINT(file, ":", decimal(line, buffer), ": ", function, ": Assertion `", condition, "' failed.\n");
  __gpu_trap();
}

void abort(void) {
  puts("ompcc: device code called abort");
  __gpu_trap();
}

void exit(int status) {
  char buffer[LONGEST_NUMBER];
  PRINT("ompcc: device code called exit(", decimal(status, buffer), ")\n");
  __gpu_trap();
}

void _Exit(int status) { exit(status); }
void _exit(int status) { exit(status); }
void quick_exit(int status) { exit(status); }
