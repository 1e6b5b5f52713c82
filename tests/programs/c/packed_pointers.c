// A plain pointer to a member of a packed struct works, as it does on the host.
// flags: -Wno-address-of-packed-member
#include "check.h"

typedef struct {
  short low;
  double weight;
} Inner;

static struct __attribute__((packed)) {
  char tag;
  int count;
  Inner inner;
} record = {1, 2, {3, 4}};

static int *volatile count = &record.count;

static __attribute__((noinline)) Inner scaled(Inner *inner) {
  inner->weight *= inner->low;
  return *inner;
}

static void run(void) {
  *count += 5;
  CHECK(record.count == 7);
  CHECK(scaled(&record.inner).weight == 12 && record.inner.weight == 12);
}
