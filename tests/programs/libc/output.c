// Captures standard output, to check that each call's text arrives whole.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void complain(int number) { fprintf(stderr, "%d\n", number); }

int main(void) {
  FILE *captured = tmpfile();
  int terminal = dup(1);
  dup2(fileno(captured), 1);
#pragma omp target
  {
    putchar('a'), putchar(0), fputs("b%s", stdout), puts("c"), fwrite("def", 1, 2, stdout);
    complain(7);
  }
#pragma omp target teams distribute parallel for num_teams(2)
  for (int i = 0; i < 70; i++)
    printf("%d %*d\n", i, 5 * i, i);
  fflush(stdout);
  dup2(terminal, 1);
  rewind(captured);

  char line[400], expected[400], seen[70] = {0};
  if (fread(line, 1, 11, captured) != 11 || memcmp(line, "a\0b%sc\nde7\n", 11))
    return 1;
  for (int i; fgets(line, sizeof line, captured) && sscanf(line, "%d", &i) == 1 && i < 70;) {
    sprintf(expected, "%d %*d\n", i, 5 * i, i);
    seen[i] += !strcmp(line, expected);
  }
  for (int i = 0; i < 70; i++)
    if (seen[i] != 1)
      return 2;
  puts("ok");
}
