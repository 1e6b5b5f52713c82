// Every kind of jump, and the memory that each must give back.
#include "check.h"
#include <omp.h>

static int classify(long value) {
  int result = 0;
  switch (value) {
    int skipped;
  case -1:
    skipped = 5;
    result += skipped;
  default:
    result += 10;
    break;
  case 3 ... 7:
    return 37;
  case 1L << 40:
    result = 40;
  }
  return result;
}

static int duff(int count) {
  int done = 0, rounds = (count + 2) / 3;
  switch (count % 3) {
  case 0:
    do {
      done++;
    case 2:
      done++;
    case 1:
      done++;
    } while (--rounds > 0);
  }
  return done;
}

static int interpret(const char *program) {
  static void *const steps[] = {&&stop, &&increment, &&twice};
  int value = 0;
  goto *steps[*program++ - '0'];
increment:
  value++;
  goto *steps[*program++ - '0'];
twice:
  value *= 2;
  goto *steps[*program++ - '0'];
stop:
  return value;
}

static int into_dead_code(int enter) {
  int total = 0;
  if (enter)
    goto inside;
  while (0) {
  inside:
    total += 3;
  }
  return total;
}

// Leaves the arrays' scopes by each way there is, and gives the address of the first.
static unsigned long leave(int way, int length) {
  unsigned long address = 0;
  for (int round = 0; round < 2; round++) {
    char outer[length];
    address = (unsigned long)outer;
    {
      double inner[length][length + 1];
      inner[length - 1][length] = 2;
      outer[0] = *(char *)__builtin_memset(__builtin_alloca(length), 1, length);
      CHECK(sizeof inner == 8 * length * (length + 1) && &inner[1] - inner == 1);
      CHECK(inner[length - 1][length] + outer[0] == 3);
      if (way == 0)
        return address;
      if (way == 1)
        break;
      if (way == 2)
        continue;
      ({ if (way == 3) goto out; });
    }
  }
out:
  return address;
}

static int grow(int rounds) {
  int length = 1;
again:;
  int values[length];
  values[length - 1] = length;
  if (length++ < rounds)
    goto again;
  return values[rounds - 1];
}

static int sum_of_allocas(int count) {
  struct node { struct node *next; int value; } *list = 0;
  for (int i = 1; i <= count; i++) {
    struct node *node = __builtin_alloca(sizeof *node);
    *node = (struct node){list, i};
    list = node;
  }
  int sum = 0;
  for (; list; list = list->next)
    sum += list->value;
  return sum;
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static void run(void) {
  CHECK(classify(-one) == 15 && classify(zero) == 10 && classify(8 * one) == 10);
  CHECK(classify(3 * one) == 37 && classify(7 * one) == 37 && classify((long)one << 40) == 40);
  for (int count = one; count < 8; count++)
    CHECK(duff(count) == count);
  CHECK(interpret("112210") == 9);
  CHECK(into_dead_code(one) == 3 && into_dead_code(zero) == 0);
  // Anything left unfreed would move the next array. The host frees later than we do.
  unsigned long first = leave(4 * one, 3 * one);
  for (int way = zero; way < 5; way++)
    CHECK(leave(way, 3 * one) == first || omp_is_initial_device());
  CHECK(grow(6 * one) == 6 && sum_of_allocas(4 * one) == 10);
  CHECK(leave(zero, 3 * one) == first || omp_is_initial_device());
  CHECK(fibonacci(7 * one) == 13);

  int calls = 0;
  CHECK(!(zero && ++calls) && (one || ++calls) && (one ?: ++calls) == 1 && calls == 0);
  int *nowhere = (int *)(long)zero;
  CHECK((nowhere ? *nowhere : 4) == 4);
}
