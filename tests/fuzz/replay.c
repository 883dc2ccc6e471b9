/* Stands in for libFuzzer: gives each file named on the command line to the target once. */
#include "target.h"

#include <stdlib.h>

int main(int count, char **paths) {
  for (int i = 1; i < count; i++) {
    size_t size;
    uint8_t *bytes = read_file(paths[i], &size);
    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
    printf("%s\n", paths[i]);
  }
  return 0;
}
