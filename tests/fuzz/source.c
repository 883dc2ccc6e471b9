/* Fuzzes source, through the compiler and into a run. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  /* The length chooses the options, which keeps every input a plain script. */
  const uint32_t flags = (size % 4 == 1 ? SK_COMPILE_STRIP : 0U) | (size % 4 == 2 ? SK_COMPILE_EXPLAIN : 0U);
  const CompileRequest request = {.options.flags = flags | SK_COMPILE_NO_IMPORTS,
                                  .path = "fuzz.skill",
                                  .text = bytes,
                                  .size = size,
                                  .max_steps = FUZZ_STEPS};
  sk_compilation_free(compile_and_play(&request));
  return 0;
}
