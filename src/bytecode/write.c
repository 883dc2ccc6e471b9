/* Makes a .skb file from a program in memory. */
#include "base/common.h"
#include "base/memory.h"
#include "bytecode/envelope.h"
#include "bytecode/format.h"
#include "bytecode/stream.h"

#include <string.h>

static uint32_t cell_of(const Section *section, AnyTable table, int32_t row, int32_t column) {
  uint32_t cell;
  memcpy(&cell, table.rows + (size_t)row * section->row_size + section->columns[column], sizeof cell);
  return cell;
}

static bool is_all_zeros(const Section *section, AnyTable table, int32_t column) {
  for (int32_t row = 0; row < table.count; row++) {
    if (cell_of(section, table, row, column) != 0) return false;
  }
  return true;
}

/* One column always stays, so that a count of rows is paid for in bytes. */
static void write_columns(Encoder *out, const Section *section, AnyTable table) {
  int32_t columns = section->column_count;
  while (columns > 1 && is_all_zeros(section, table, columns - 1)) columns--;
  sk_encode_number(out, columns);
  for (int32_t column = 0; column < columns; column++) {
    for (int32_t row = 0; row < table.count; row++)
      sk_encode_number(out, (int32_t)(cell_of(section, table, row, column) -
                                      (row > 0 ? cell_of(section, table, row - 1, column) : 0)));
  }
}

static void write_code(Encoder *out, const Instruction *code, int32_t count) {
  for (const Instruction *instruction = code; instruction < code + count; instruction++) {
    const uint8_t *kinds = sk_opcode_shape(instruction->opcode)->operands;
    sk_encode_number(out, instruction->opcode);
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      if (is_stored(kinds[position])) sk_encode_number(out, operand_get(instruction, position));
    }
  }
}

static void write_blob(Encoder *out, const Blob *blob) { sk_encode_bytes(out, blob->bytes, (size_t)blob->size); }

static void write_section(Encoder *out, const Section *section, void *owner) {
  const bool has_rows = section->contents == HOLDS_TABLE || section->contents == HOLDS_CODE;
  const void *member = (char *)owner + section->member;
  AnyTable table = {owner, 1};
  if (has_rows) memcpy(&table, member, sizeof table);
  if (table.count == 0) return;
  const size_t start = sk_begin_section(out, section->tag);
  if (has_rows) sk_encode_number(out, table.count);
  switch ((Contents)section->contents) {
  case HOLDS_HEADING:
  case HOLDS_TABLE: write_columns(out, section, table); break;
  case HOLDS_TEXT: write_blob(out, member); break;
  case HOLDS_CODE: write_code(out, (const void *)table.rows, table.count); break;
  }
  sk_end_section(out, start);
}

static void write_sections(Encoder *out, void *owner, bool is_of_setup, bool is_debug) {
  for (int32_t i = 0; sk_section(i); i++) {
    if (sk_section(i)->is_of_setup == is_of_setup && sk_section(i)->is_debug == is_debug)
      write_section(out, sk_section(i), owner);
  }
}

static bool take_fingerprint(const sk_allocator *allocator, Ruleset *rules) {
  Encoder measured = {0};
  memset(rules->settings.fingerprint, 0, sizeof rules->settings.fingerprint);
  write_sections(&measured, rules, false, false);
  Encoder out = {sk_allocate(allocator, measured.size), 0};
  if (!out.bytes) return false;
  write_sections(&out, rules, false, false);
  uint64_t hash = 0;
  for (size_t i = 0; i < out.size; i++) hash = hash_step(hash, out.bytes[i]);
  sk_release(allocator, out.bytes);
  rules->settings.fingerprint[0] = (int32_t)(uint32_t)hash;
  rules->settings.fingerprint[1] = (int32_t)(uint32_t)(hash >> 32);
  return true;
}

static void write_program(Encoder *out, sk_program *program) {
  const int32_t sources = program->stripped ? 0 : program->sources.count;
  size_t start = sk_begin_section(out, TAG_COUNTS);
  sk_encode_number(out, sources);
  sk_encode_number(out, program->rulesets.count);
  sk_encode_number(out, program->setups.count);
  sk_end_section(out, start);
  for (int32_t i = 0; i < sources; i++) {
    start = sk_begin_section(out, TAG_SOURCE);
    write_blob(out, &program->sources.rows[i].name);
    write_blob(out, &program->sources.rows[i].text);
    sk_end_section(out, start);
  }
  for (int32_t i = 0; i < program->rulesets.count; i++) {
    write_sections(out, &program->rulesets.rows[i], false, false);
    if (!program->stripped) write_sections(out, &program->rulesets.rows[i], false, true);
  }
  for (int32_t i = 0; i < program->setups.count; i++) write_sections(out, &program->setups.rows[i], true, false);
}

uint8_t *sk_program_write(sk_program *program, size_t *size) {
  for (int32_t i = 0; i < program->rulesets.count; i++) {
    if (!take_fingerprint(&program->allocator, &program->rulesets.rows[i])) return NULL;
  }
  Encoder measured = {NULL, ENVELOPE_SIZE};
  write_program(&measured, program);
  Encoder out = {sk_allocate(&program->allocator, measured.size), ENVELOPE_HEADER_SIZE};
  if (!out.bytes) return NULL;
  write_program(&out, program);
  *size = measured.size;
  sk_envelope_seal(out.bytes, *size, ENVELOPE_BYTECODE, program->stripped ? FLAG_STRIPPED : 0);
  return out.bytes;
}
