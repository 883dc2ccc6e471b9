/* Loading a program: reading and verifying it, then preparing it to run quickly. */
#include "bytecode/envelope.h"
#include "vm/quick/steps.h"

/* Bounds the memory that steps take at 64 MiB. Rulesets that no longer fit run on the general interpreter. */
enum { MAX_STEPS_IN_A_PROGRAM = 1 << 20 };

sk_status sk_program_load(const void *bytes, size_t size, const sk_allocator *allocator, sk_program **program,
                          sk_error *error) {
  const sk_status status = sk_program_read(bytes, size, allocator, program, error);
  if (status != SK_OK) return status;
  int32_t room = MAX_STEPS_IN_A_PROGRAM;
  for (int32_t i = 0; i < (*program)->rulesets.count; i++) {
    Ruleset *rules = &(*program)->rulesets.rows[i];
    if (rules->code.count > room) continue;
    room -= rules->code.count;
    if (sk_quicken(rules, &(*program)->allocator)) continue;
    sk_program_free(*program);
    *program = NULL;
    return sk_refuse_file(error, SK_ERROR_MEMORY, "out of memory");
  }
  return SK_OK;
}
