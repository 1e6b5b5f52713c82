static void fill(float *out, int count) {
  while (count--)
    *out++ = count; // finding: write of 'out' outside 'window'; just past the end of the 16 bytes; thread 5
}

int main(void) {
  float result[8];
#pragma omp target parallel for num_threads(8) schedule(static, 1)
  for (int i = 0; i < 6; i++) {
    float window[4] = {0};
    fill(window, i);
    result[i] = window[i % 4];
  }
}
