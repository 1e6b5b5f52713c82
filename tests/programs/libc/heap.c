// env: OMPCC_HEAP_SIZE=4M
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 512, HEAP = 4 << 20 };

// Blocks that live at once do not overlap, and another kernel's threads can free them.
static int faults_among_threads(void) {
  unsigned char *blocks[THREADS];
  int faults = 0;
#pragma omp target teams distribute parallel for map(from : blocks) num_teams(4)
  for (int i = 0; i < THREADS; i++) {
    free(malloc(i * 7));
    blocks[i] = memset(malloc(i + 1), i, i + 1);
  }
#pragma omp target teams distribute parallel for map(to : blocks) reduction(+ : faults)
  for (int i = 0; i < THREADS; i++) {
    int other = THREADS - 1 - i;
    unsigned char *grown = realloc(blocks[other], 2 * other + 1);
    faults += (uintptr_t)grown % 16 != 0;
    for (int j = 0; j <= other; j++)
      faults += grown[j] != (unsigned char)other;
    free(grown);
  }
  return faults;
}

static int faults_at_the_edges(void) {
  volatile size_t huge = -8;
  int *zeros = calloc(100, sizeof *zeros), faults = zeros[0] | zeros[99];
  void *aligned = aligned_alloc(4096, 10);
  faults += !aligned || (uintptr_t)aligned % 4096;
  faults += malloc(huge) || calloc(huge, huge) || realloc(zeros, 2 * HEAP) || zeros[50];
  free(aligned), free(zeros), free(NULL);
  return faults;
}

// Most of the heap can be had in small blocks, and afterwards a large one again.
static int faults_when_full(void) {
  void **list = NULL, **block;
  size_t total = 0;
  for (; (block = malloc(10000)); list = block, total += 10000)
    *block = list;
  for (; list; list = block)
    block = *list, free(list);
  char *large = malloc(HEAP / 3);
  free(large);
  return total < HEAP * 0.9 || total > HEAP || !large;
}

int main(void) {
  int faults = faults_among_threads(), edges, full;
#pragma omp target map(from : edges, full)
  edges = faults_at_the_edges(), full = faults_when_full();
  if (faults || edges || full)
    return printf("%d %d %d\n", faults, edges, full);
  puts("ok");
}
