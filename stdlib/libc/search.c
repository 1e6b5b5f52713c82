// Searching and sorting (C17 7.22.5).
#include "libc.h"

typedef int Comparison(const void *, const void *);

void *bsearch(const void *key, const void *array, size_t count, size_t size, Comparison *compare) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    char *element = (char *)array + middle * size;
    int order = compare(key, element);
    if (order == 0)
      return element;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

static void swap(char *a, char *b, size_t size) {
  for (size_t i = 0; i < size; i++) {
    char byte = a[i];
    a[i] = b[i];
    b[i] = byte;
  }
}

static void sift_down(char *heap, size_t parent, size_t count, size_t size, Comparison *compare) {
  for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
    child += child + 1 < count && compare(heap + child * size, heap + (child + 1) * size) < 0;
    if (compare(heap + parent * size, heap + child * size) >= 0)
      return;
    swap(heap + parent * size, heap + child * size, size);
  }
}

// Heapsort, which needs neither a stack nor the heap.
void qsort(void *array, size_t count, size_t size, Comparison *compare) {
  for (size_t parent = count / 2; parent--;)
    sift_down(array, parent, count, size, compare);
  while (count-- > 1) {
    swap(array, (char *)array + count * size, size);
    sift_down(array, 0, count, size, compare);
  }
}
