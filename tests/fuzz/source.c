/* Fuzzes source, through the compiler and into a run. */
#include "target.h"

#include "compiler/compiler.h"

#include <string.h>

static void check_span(const sk_span *span) {
  if (span->line == 0) return;
  REQUIRE(span->column >= 1 && span->length >= 0 && span->end_line >= span->line);
  fwrite(span->text, 1, strcspn(span->text, "\n"), nowhere()->file);
}

static int32_t count_errors(const sk_compilation *compilation) {
  int32_t errors = 0;
  for (int32_t i = 0; i < sk_diagnostic_count(compilation); i++) {
    const sk_diagnostic *diagnostic = sk_diagnostic_get(compilation, i);
    REQUIRE(*diagnostic->message && diagnostic->help);
    check_span(&diagnostic->span);
    if (diagnostic->replacement) check_span(&diagnostic->fix);
    errors += diagnostic->severity == SK_SEVERITY_ERROR;
  }
  return errors;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  /* The length chooses the options, which keeps every input a plain script. */
  const uint32_t flags = (size % 4 == 1 ? SK_COMPILE_STRIP : 0U) | (size % 4 == 2 ? SK_COMPILE_EXPLAIN : 0U);
  const CompileRequest request = {.options.flags = flags | SK_COMPILE_NO_IMPORTS,
                                  .path = "fuzz.skill",
                                  .text = bytes,
                                  .size = size,
                                  .max_steps = FUZZ_STEPS};
  sk_compilation *compilation;
  const sk_status status = compile(&request, &compilation);
  REQUIRE(status == SK_OK || status == SK_ERROR_SOURCE);
  REQUIRE((count_errors(compilation) == 0) == (status == SK_OK));
  if (status == SK_OK) {
    size_t bytecode_size;
    const void *bytecode = sk_compilation_bytecode(compilation, &bytecode_size);
    sk_program *program;
    /* Whatever the compiler writes, the verifier must accept. */
    REQUIRE(sk_program_load(bytecode, bytecode_size, NULL, &program, NULL) == SK_OK);
    exercise_program(program);
    sk_program_free(program);
  }
  sk_compilation_free(compilation);
  return 0;
}
