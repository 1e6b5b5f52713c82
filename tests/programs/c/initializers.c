// Every form of initialiser, for automatic and for static objects.
#include "check.h"
#include <stddef.h>
#include <string.h>

struct point { int x, y; };
struct shape { char name[4]; struct point corners[2]; union { int sides; float radius; }; unsigned filled : 1, : 3, layer : 5; };
struct list { struct list *next; const char *label; int (*measure)(int); };
struct counted { short count; int items[]; };
union word { unsigned char bytes[4]; unsigned whole; };

static int twice(int value) { return 2 * value; }

#pragma omp declare target
static const int base = 40;
static int table[] = {1, 2, [5] = base + 2, 7, [1] = -2};
static struct list second;
static struct list first = {&second, "first" + 1, twice}, second = {&first, &"second"[2], &twice};
static int *inside = &table[5] + 1, *literal = (int[]){4, 5} + 1;
static long as_number = (long)&table[1], distance = &table[6] - &table[2];
static struct counted flexible = {3, {7, 8, 9}};
static struct point copied = (struct point){.y = 9};
static int tentative[2];
static int tentative[] = {5};
#pragma omp end declare target

// The same declarations, with either kind of storage.
#define CHECK_FORMS(storage)                                                                       \
  {                                                                                                \
    storage struct shape elided = {"abcd", 1, 2, 3, 4, 5, 1, 17};                                  \
    CHECK(!memcmp(elided.name, "abcd", 4) && elided.corners[1].x == 3 && elided.sides == 5);       \
    CHECK(elided.filled == 1 && elided.layer == 17);                                               \
    storage struct shape named = {.corners[0].y = 6, 7, .radius = 1.5f, 1, .name = {"x"}};         \
    CHECK(named.corners[1].x == 7 && named.radius == 1.5f && named.filled && !named.name[3]);      \
    storage struct shape replaced = {.corners = {{1, 2}, {3, 4}}, .corners[1] = {5}, .name = "abc", \
                                     .name[1] = 'X', .layer = 31, .layer = 4};                     \
    CHECK(replaced.corners[0].y == 2 && replaced.corners[1].x == 5 && !replaced.corners[1].y);     \
    CHECK(!strcmp(replaced.name, "aXc") && replaced.layer == 4);                                   \
    storage union word switched = {.whole = ~0u, .bytes[1] = 1, .bytes[2] = 2};                    \
    CHECK(switched.whole == 0x020100);                                                             \
    storage struct point ranged[] = {[1 ... 3].y = 8, [2] = {1}, 2, 3, 4};                         \
    CHECK(sizeof ranged == 5 * sizeof *ranged && ranged[1].y == 8 && ranged[2].y == 0);            \
    CHECK(ranged[3].y == 3 && ranged[4].x == 4);                                                   \
    storage char words[][4] = {"ab", {'c'}, 'd', 'e'};                                             \
    CHECK(sizeof words == 12 && !strcmp(words[2], "de"));                                          \
    storage wchar_t wide[] = L"aé";                                                                \
    storage __CHAR16_TYPE__ pairs[4] = u"\U0001F600";                                              \
    CHECK(sizeof wide == 12 && wide[1] == 0xe9 && pairs[1] == 0xde00 && !pairs[3]);                \
    storage double braced = {2}, grid[2][2] = {{}, 3};                                             \
    CHECK(braced == 2 && grid[0][1] == 0 && grid[1][0] == 3);                                      \
    storage float _Complex turned[] = {(1.0f + 2.0fi) * 1.0fi, 3};                                 \
    CHECK(__real__ turned[0] == -2 && __imag__ turned[0] == 1 && turned[1] == 3);                  \
  }

static void run(void) {
  CHECK_FORMS(auto)
  CHECK_FORMS(static)

  CHECK(sizeof table == 7 * sizeof(int) && table[1] == -2 && table[5] == 42 && *inside == 7);
  CHECK(first.next->next == &first && !strcmp(first.label, "irst") && *second.label == 'c');
  CHECK(second.measure(4) == 8 && *literal == 5 && *(int *)as_number == -2 && distance == 4);
  CHECK(flexible.items[2] == 9 && copied.y == 9 && tentative[0] == 5);

  static struct list self = {&self};
  static const double pi = 4 * __builtin_atan(1.0);
  CHECK(self.next == &self && pi == 3.141592653589793);

  struct point origin = {one, one + 1};
  struct shape from_values = {.corners = {origin, 3}};
  struct point in_array[] = {origin, 5, 6, origin};
  CHECK(from_values.corners[0].y == 2 && from_values.corners[1].x == 3 && in_array[2].y == 2);
}
