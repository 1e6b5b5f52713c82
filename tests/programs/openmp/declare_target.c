// `declare target` in a block, through an initialiser, and for an array whose size comes later.
// also: host
#include "check.h"

int in_block = 1, pointee = 2;
int *pointer = &pointee;
#pragma omp declare target enter(pointer)

#pragma omp begin declare target
extern int table[];
#pragma omp end declare target

static int count_calls(void) {
  static int calls;
#pragma omp declare target enter(calls)
  return ++calls;
}

static int resident = 1, resident_row[2] = {2, 3};
#pragma omp declare target enter(resident, resident_row)

static void private_copies_are_ordinary_variables(void) {
  int seen = 0;
#pragma omp parallel num_threads(1) private(resident) firstprivate(resident_row)
  {
    resident = 10, resident_row[0] = 20;
#pragma omp target map(from : seen)
    seen = resident++ + resident_row[0]++;
    EXPECT(seen + resident_row[0], 51);
  }
#pragma omp target map(from : seen)
  seen = resident + resident_row[0];
  EXPECT(seen, 3);
#pragma omp parallel for num_threads(1)
  for (resident = 7; resident < 8; resident++)
#pragma omp target map(from : seen)
    seen = resident;
  EXPECT(seen, 7);
}

int main(void) {
  private_copies_are_ordinary_variables();
#pragma omp declare target enter(in_block, count_calls)
  int seen[4];
#pragma omp target
  in_block += count_calls(), pointee += 10;
#pragma omp target map(from : seen)
  seen[0] = in_block, seen[1] = *pointer, seen[2] = table[2], seen[3] = count_calls();
  EXPECT(seen[0], 2);
  EXPECT(seen[1], 12);
  EXPECT(seen[2], 9);
  EXPECT(seen[3], 2);
  return finish();
}

int table[] = {7, 8, 9};
