// `metadirective` and `declare variant` choose by device, construct and run-time condition.
#include "check.h"

static int on_nvidia(void) { return 1; }
static int on_amd(void) { return 2; }
static int in_parallel(void) { return 4; }

#pragma omp declare variant(on_nvidia) match(device = {arch(nvptx)})
#pragma omp declare variant(on_amd) match(device = {arch(amdgcn)})
static int vendor(void) { return 0; }

#pragma omp declare variant(in_parallel) match(construct = {target, parallel})
static int place(void) { return 3; }

static int lanes(void) { return 1; }
#pragma omp begin declare variant match(device = {kind(gpu)})
static int lanes(void) { return 32; }
#pragma omp begin declare variant match(device = {arch(amdgcn)})
static int lanes(void) { return 64; }
#pragma omp end declare variant
#pragma omp end declare variant

#pragma omp begin declare variant match(construct = {parallel})
#define DEPTH 1
#include "parts/depth.h"
#pragma omp end declare variant
#undef DEPTH
#define DEPTH 0
#include "parts/depth.h"

static int threads_used(int wanted) {
  int threads = 0;
#pragma omp target map(threads)
  {
#pragma omp metadirective when(device = {kind(host)} : parallel num_threads(2))                    \
    when(user = {condition(wanted)} : parallel num_threads(5)) otherwise()
#pragma omp atomic
    threads++;
  }
  return threads;
}

int main(void) {
  int called, chosen = 0, outside, inside;
#pragma omp target map(from : called, outside, inside) map(chosen)
  {
    called = vendor() * 32 == lanes() ? vendor() : -1;
    outside = place() + 100 * depth();
#pragma omp parallel num_threads(1)
    inside = place() * depth();
#pragma omp metadirective when(device = {arch("amdgcn")} : parallel num_threads(2))
#pragma omp atomic
    chosen++;
  }
  EXPECT(called, chosen);
  EXPECT(vendor() + lanes(), 1);
  EXPECT(10 * outside + inside, 34);
  EXPECT(threads_used(1), 5);
  EXPECT(threads_used(0), 1);
  return finish();
}
