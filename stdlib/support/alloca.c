// alloca on a stack that cannot grow. The caller keeps a list of its blocks, newest first, and
// frees them on its way out.

void *__kmpc_alloc_shared(unsigned long size);
void __kmpc_free_shared(void *block, unsigned long size);

struct header {
  struct header *older;
  unsigned long size;
};

void *__ompcc_alloca(struct header **list, unsigned long size) {
  size += sizeof(struct header);
  struct header *block = __kmpc_alloc_shared(size);
  block->older = *list;
  block->size = size;
  *list = block;
  return block + 1;
}

// Frees the blocks that are newer than `mark`.
void __ompcc_free_allocas(struct header **list, struct header *mark) {
  while (*list != mark) {
    struct header *block = *list;
    *list = block->older;
    __kmpc_free_shared(block, block->size);
  }
}
