/* Fuzzes bytecode, through the verifier and into the VM. */
#include "target.h"

#include "bytecode/format.h"

#include <stdlib.h>
#include <string.h>

/* libFuzzer's own; replay.c has none, and never mutates. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity) __attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

static int32_t below(unsigned *seed, int32_t bound) { return rand_r(seed) % bound; }

static int32_t changed(unsigned *seed, int32_t value) {
  static const int32_t edges[] = {-1, 255, 256, 1024, UINT16_MAX, INT32_MAX, INT32_MIN};
  switch (below(seed, 4)) {
  case 0: return edges[below(seed, sizeof edges / sizeof *edges)];
  case 1: return below(seed, 24);
  default: return (int32_t)((uint32_t)value + (uint32_t)below(seed, 9) - 4);
  }
}

static void change_cell(unsigned *seed, void *rows, size_t size) {
  if (size == 0) return;
  int32_t *cell = (int32_t *)rows + below(seed, (int32_t)(size / sizeof *cell));
  *cell = changed(seed, *cell);
}

static void change_instruction(unsigned *seed, Ruleset *rules) {
  Instruction *instruction = &rules->code.rows[below(seed, rules->code.count)];
  const int32_t position = below(seed, OPERAND_COUNT + 3);
  if (position < OPERAND_COUNT) {
    operand_set(instruction, position, changed(seed, operand_get(instruction, position)));
  } else if (position == OPERAND_COUNT) {
    *instruction = rules->code.rows[below(seed, rules->code.count)];
  } else {
    instruction->opcode = (uint16_t)below(seed, OPCODE_COUNT);
  }
}

#define MAYBE_CHANGE_TABLE(Row, name) \
  if (below(seed, 40) == 0) change_cell(seed, owner->name.rows, (size_t)owner->name.count * sizeof(Row));

static void change_ruleset(unsigned *seed, Ruleset *owner) {
  if (below(seed, 8) == 0) change_cell(seed, &owner->settings, sizeof owner->settings);
  RULESET_TABLES(MAYBE_CHANGE_TABLE)
  RULESET_DEBUG_TABLES(MAYBE_CHANGE_TABLE)
  for (int32_t count = below(seed, 3); count > 0; count--) change_instruction(seed, owner);
}

static void change_setup(unsigned *seed, Setup *owner) {
  if (below(seed, 16) == 0) change_cell(seed, owner, offsetof(Setup, summons) + sizeof owner->summons);
  SETUP_TABLES(MAYBE_CHANGE_TABLE)
}

/* One of the program's encounters, changed, as a file of its own. NULL if there is none. */
static uint8_t *write_changed(unsigned *seed, const sk_program *program, size_t *size) {
  if (program->setups.count == 0) return NULL;
  sk_program part = *program;
  part.setups.rows += below(seed, part.setups.count);
  part.rulesets.rows += part.setups.rows->ruleset;
  part.setups.rows->ruleset = 0;
  part.setups.count = part.rulesets.count = 1;
  part.stripped |= below(seed, 2) == 0;
  change_ruleset(seed, part.rulesets.rows);
  change_setup(seed, part.setups.rows);
  return sk_program_write(&part, size);
}

/* Changing bytes at random mostly tests the decoder, so most inputs are decoded first and changed field by field. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
  uint8_t *file = sealed_copy(bytes, size, ENVELOPE_BYTECODE);
  sk_program *program = NULL;
  size_t new_size = 0;
  const bool is_loaded = below(&seed, 8) > 0 && sk_program_load(file, size, NULL, &program, NULL) == SK_OK;
  free(file);
  file = is_loaded ? write_changed(&seed, program, &new_size) : NULL;
  const bool fits = file && new_size <= capacity;
  if (fits) memcpy(bytes, file, new_size);
  free(file);
  if (is_loaded) sk_program_free(program);
  return fits ? new_size : LLVMFuzzerMutate(bytes, size, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  uint8_t *file = sealed_copy(bytes, size, ENVELOPE_BYTECODE);
  sk_program *program;
  sk_error error = {""};
  const sk_status status = sk_program_load(file, size, NULL, &program, &error);
  free(file);
  if (status != SK_OK) {
    REQUIRE(*error.message);
    return 0;
  }
  exercise_program(program);
  sk_program_free(program);
  return 0;
}
