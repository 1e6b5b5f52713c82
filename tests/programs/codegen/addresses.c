// Globals that hold addresses, their own included, and calls that cannot be inlined.

#include <stdio.h>

#define CHECK(condition)                                                                           \
    if (!(condition)) return __LINE__

#pragma omp declare target
struct Node {
    struct Node *next;
    int value;
};
extern struct Node second;
struct Node first = {&second, 1}, second = {&first, 2};

static int twice(int x) { return 2 * x; }
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int (*const table[])(int) = {twice, fibonacci};

static struct __attribute__((packed)) {
    char tag;
    const char *text;
} packed = {'p', "packed" + 4};

static int zeros[100], steps[3] = {1, 2, 3};
#pragma omp end declare target

// The loop has two entries.
static int irreducible(int n) {
    int steps = 0;
    if (n % 2) goto odd;
    while (n > 0) {
        n--, steps += 10;
    odd:
        n--, steps++;
    }
    return steps;
}

static int check(int i) {
    static const struct Ring {
        const struct Ring *next;
        int value;
    } ring[2] = {{ring + 1, 5}, {ring, 6}};
    CHECK(first.next->next == &first && first.next->value == 2);
    CHECK(ring[0].next->next == ring && ring[i % 2].next->value == 6 - i % 2);
    CHECK(table[i % 2](6) == (i % 2 ? 8 : 12));
    CHECK(packed.tag == 'p' && packed.text[i % 2] == "ed"[i % 2]);
    CHECK((zeros[i] += steps[i % 3]) == i % 3 + 1);
    CHECK(irreducible(i) == i / 2 * 11 + i % 2);
    return 0;
}

int main(void) {
    int line = 0;
#pragma omp target parallel for reduction(max : line)
    for (int i = 0; i < 100; i++) line = check(i) ?: line;
    if (line)
        printf("the check on line %d failed\n", line);
    else
        puts("ok");
    return line != 0;
}
