/* The entry point of every unit test program. */
#include "suite.h"

#include <stdlib.h>

int main(void) {
  /* Check's default of four seconds a test would make a busy machine look like a fault. */
  if (setenv("CK_DEFAULT_TIMEOUT", "300", 0) != 0) return EXIT_FAILURE;
  SRunner *runner = srunner_create(test_suite());
  srunner_run_all(runner, CK_ENV);
  int failed = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
