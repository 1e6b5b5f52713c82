// The allocator beneath malloc. A module has one arena, so every call must name the same region.
#ifndef ARENA_H
#define ARENA_H

#include "libc.h"

// Gives null if a few quick tries fail or, with `searches_everywhere`, if no free run is long enough.
char *__ompcc_arena_take(Region arena, size_t bytes, int searches_everywhere);
void __ompcc_arena_give_back(Region arena, Region block);

#endif
