// Each form of `atomic`, from many threads, on types with and without a hardware instruction.
#include "check.h"

enum { N = 70 };

static void updates(void) {
  struct {
    char small;
    unsigned bits : 9, neighbour : 7;
    int flipped, halved, masked;
    float sum;
    double product;
    __int128 wide;
    char *cursor;
  } x = {.product = 1, .flipped = 3};
#pragma omp target teams distribute parallel for num_teams(2)
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    x.small--;
#pragma omp atomic
    x.bits += 3;
#pragma omp atomic update seq_cst
    x.flipped = 10 - x.flipped;
#pragma omp atomic
    x.halved += 1.5;
#pragma omp atomic
    x.masked = 1 << i % 8 | x.masked;
#pragma omp atomic
    x.sum = x.sum + (i + 1);
#pragma omp atomic
    x.product *= i % 10 ? 1 : 2;
#pragma omp atomic
    ++x.wide;
#pragma omp atomic
    x.cursor += 2;
  }
  EXPECT(x.small, -N);
  EXPECT(x.bits + x.neighbour, 3 * N);
  EXPECT(x.flipped, 3);
  EXPECT(x.halved, N);
  EXPECT(x.masked, 255);
  EXPECT(x.sum, N * (N + 1) / 2);
  EXPECT(x.product, 128);
  EXPECT(x.wide, N);
  EXPECT((long)x.cursor, 2 * N);
}

static void captures(void) {
  int next = 0, total = 0, token = N, tickets = 0, totals = 0, tokens = 0;
#pragma omp target parallel for map(next, total, token) reduction(+ : tickets, totals, tokens)
  for (int i = 0; i < N; i++) {
    int v;
#pragma omp atomic capture
    v = next++;
    tickets += v;
#pragma omp atomic capture
    { total += 2; v = total; }
    totals += v;
#pragma omp atomic capture
    { v = token; token = i; }
    tokens += v;
  }
  EXPECT(tickets, N * (N - 1) / 2);
  EXPECT(totals, N * (N + 1));
  EXPECT(tokens + token, N * (N + 1) / 2);
}

static void comparisons(void) {
  int least = 1000, winner = -1, wins = 0, agreed = 0;
  unsigned most = 0;
  double top = 0;
#pragma omp target parallel for map(least, most, top, winner) reduction(+ : wins, agreed)
  for (int i = 0; i < N; i++) {
    int won, seen = i, now;
#pragma omp atomic compare
    least = i - 5 < least ? i - 5 : least;
#pragma omp atomic compare
    if (most < -1u - i) { most = -1u - i; }
#pragma omp atomic compare
    if (i * 0.5 > top) { top = i * 0.5; }
#pragma omp atomic compare capture
    { won = winner == -1; if (won) { winner = i; } else { seen = winner; } }
#pragma omp atomic read acquire
    now = winner;
    wins += won;
    agreed += seen == now;
  }
  EXPECT(least, -5);
  EXPECT(most, -1u);
  EXPECT(top, (N - 1) * 0.5);
  EXPECT(wins, 1);
  EXPECT(agreed, N);
}

int main(void) {
  updates();
  captures();
  comparisons();
  return finish();
}
