// A test defines `exercise`, which notes what library calls give. It runs on the device and on the
// host, and the two transcripts must be equal.
#include <stdio.h>
#include <string.h>

typedef struct {
  char text[1 << 16];
  int length;
} Transcript;

static void exercise(Transcript *out);

#define NOTE(format, ...) \
  (out->length += snprintf(out->text + out->length, sizeof out->text - out->length, \
                           "%d: " format "\n", __LINE__, __VA_ARGS__))

int main(void) {
  static Transcript device, host;
#pragma omp target map(device)
  exercise(&device);
  exercise(&host);
  int at = 0, line = 0;
  for (; host.text[at] && host.text[at] == device.text[at]; at++)
    line = host.text[at] == '\n' ? at + 1 : line;
  if (at == host.length && at == device.length && at > 0)
    return puts("ok") < 0;
  printf("host:\n%.300s\ndevice:\n%.300s\n", host.text + line, device.text + line);
  return 1;
}
