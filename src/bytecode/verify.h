/* The verifier. Once a program has passed, the VM trusts its tables and operands, and nothing else: whatever a register
 * or a writable field holds is masked or checked where it is used. */
#ifndef SKIRMISH_BYTECODE_VERIFY_H
#define SKIRMISH_BYTECODE_VERIFY_H

#include "base/common.h"
#include "bytecode/program.h"

/* Also fills in what the file does not store. On SK_ERROR_FORMAT, `*fault` says what is wrong. */
sk_status sk_verify_program(sk_program *program, const char **fault);
/* Its part for the code, once the tables have passed. Gives the fault, or NULL. */
const char *sk_verify_code(Ruleset *rules);
/* Fills in the OPERAND_WORK operands. False if memory ran out. */
bool sk_price_code(Ruleset *rules, const sk_allocator *allocator);

static inline bool is_between(int64_t value, int64_t low, int64_t high) { return value >= low && value <= high; }

static inline bool is_offset(Blob blob, int64_t offset) {
  return is_between(offset, 0, blob.size) && !is_utf8_continuation(blob.bytes[offset]);
}

static inline bool is_field(const Ruleset *rules, int32_t field) {
  return is_index(field, rules->settings.field_count);
}

static inline bool is_writable_run(const Ruleset *rules, int32_t first, int64_t count) {
  return first >= FIELD_FIRST_WRITABLE && count >= 0 && first + count <= rules->settings.field_count;
}

#endif
