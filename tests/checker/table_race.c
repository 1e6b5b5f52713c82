// Scattered reads come first, and one write follows them.
int main(void) {
  static int table[4096], found[256];
#pragma omp target teams distribute parallel for num_teams(1) num_threads(32) schedule(static, 1)
  for (int i = 0; i < 256; i++) {
    found[i] = table[i * i * 7 % 4096];
    if (i == 255)
      table[63] = 1; // finding: data race on 'table'; thread 3 read it at table_race.c:6
  }
}
