#include "bytecode/format.h"

#include "base/common.h"
#include "base/memory.h"

#include <string.h>

/* An operand's family is its kind; these follow. */
enum { FAMILY_OPCODE = 64, FAMILY_COUNT, FAMILY_CELL };
enum { MAX_TABLE_BYTES = 1 << 28 };

/* Transfers a count and, when reading, makes room for that many rows. A failure leaves the count at 0. */
static void *transfer_count(Codec *codec, void *rows, int32_t *count, size_t row_size, int64_t values_in_a_row) {
  const int32_t stated = sk_codec_number(codec, FAMILY_COUNT, 0, *count);
  if (codec->mode != CODEC_READ) return rows;
  if (!sk_codec_can_hold(codec, stated * values_in_a_row)) return NULL;
  if ((uint64_t)stated * row_size > MAX_TABLE_BYTES) {
    codec->status = SK_ERROR_FORMAT;
    return NULL;
  }
  /* The extra byte is the NUL after a string. */
  rows = sk_allocate_zeroed(codec->allocator, (size_t)stated * row_size + 1);
  if (rows) {
    *count = stated;
  } else {
    codec->status = SK_ERROR_MEMORY;
  }
  return rows;
}

static void transfer_blob(Codec *codec, Blob *blob) {
  blob->bytes = transfer_count(codec, blob->bytes, &blob->size, 1, 1);
  sk_codec_bytes(codec, blob->bytes, blob->size);
}

static int32_t read_cell(const char *cell) {
  int32_t value;
  memcpy(&value, cell, sizeof value);
  return value;
}

/* Column by column, each cell as its difference from the one above, which is small and repeats in most tables. */
static void transfer_rows(Codec *codec, uint32_t table, void *rows, int32_t count, size_t row_size) {
  for (size_t column = 0; column < row_size; column += sizeof(int32_t)) {
    uint32_t above = 0;
    for (int32_t row = 0; row < count; row++) {
      char *cell = (char *)rows + (size_t)row * row_size + column;
      const int32_t step = (int32_t)((uint32_t)read_cell(cell) - above);
      above += (uint32_t)sk_codec_number(codec, FAMILY_CELL, table << 8 | (uint32_t)column, step);
      if (codec->mode == CODEC_READ) memcpy(cell, &above, sizeof above);
    }
  }
}

static void transfer_operands(Codec *codec, Instruction *instruction) {
  const OpcodeShape *shape = sk_opcode_shape(instruction->opcode);
  for (int32_t position = 0; position < OPERAND_COUNT; position++) {
    const uint32_t kind = shape->operands[position];
    if (kind == OPERAND_NO || kind == OPERAND_WORK) continue;
    const uint32_t role = (uint32_t)instruction->opcode << 3 | (uint32_t)position;
    const int32_t value = sk_codec_number(codec, kind, role, operand_get(instruction, position));
    if (codec->mode != CODEC_READ) continue;
    if (position < SMALL_OPERAND_COUNT && !is_index(value, UINT16_MAX + 1)) codec->status = SK_ERROR_FORMAT;
    operand_set(instruction, position, value);
  }
}

static void transfer_code(Codec *codec, Encounter *encounter) {
  encounter->code.rows = transfer_count(codec, encounter->code.rows, &encounter->code.count, sizeof(Instruction), 1);
  int32_t opcode = 0;
  for (int32_t i = 0; i < encounter->code.count && codec->status == SK_OK; i++) {
    Instruction *instruction = &encounter->code.rows[i];
    opcode = sk_codec_number(codec, FAMILY_OPCODE, (uint32_t)opcode, instruction->opcode);
    if (!is_index(opcode, OPCODE_COUNT)) {
      codec->status = SK_ERROR_FORMAT;
      return;
    }
    if (codec->mode == CODEC_READ) instruction->opcode = (uint16_t)opcode;
    transfer_operands(codec, instruction);
  }
}

#define TRANSFER_TABLE(Row, name) \
  encounter->name.rows = \
      transfer_count(codec, encounter->name.rows, &encounter->name.count, sizeof(Row), (int64_t)(sizeof(Row) >> 2)); \
  transfer_rows(codec, ++table, encounter->name.rows, encounter->name.count, sizeof(Row));

static void transfer_encounter(Codec *codec, Encounter *encounter, bool stripped) {
  uint32_t table = 0;
  transfer_rows(codec, table, &encounter->settings, 1, sizeof(Settings));
  transfer_blob(codec, &encounter->strings);
  ENCOUNTER_TABLES(TRANSFER_TABLE)
  transfer_code(codec, encounter);
  if (stripped) return;
  transfer_blob(codec, &encounter->debug_strings);
  ENCOUNTER_DEBUG_TABLES(TRANSFER_TABLE)
}

void sk_transfer_program(Codec *codec, sk_program *program) {
  if (!program->stripped) {
    program->sources.rows =
        transfer_count(codec, program->sources.rows, &program->sources.count, sizeof(SourceText), 2);
    for (int32_t i = 0; i < program->sources.count && codec->status == SK_OK; i++) {
      transfer_blob(codec, &program->sources.rows[i].name);
      transfer_blob(codec, &program->sources.rows[i].text);
    }
  }
  program->encounters.rows = transfer_count(codec, program->encounters.rows, &program->encounters.count,
                                            sizeof(Encounter), sizeof(Settings) >> 2);
  for (int32_t i = 0; i < program->encounters.count && codec->status == SK_OK; i++) {
    transfer_encounter(codec, &program->encounters.rows[i], program->stripped);
  }
}

uint64_t sk_encounter_fingerprint(Encounter *encounter) {
  Codec codec = {.mode = CODEC_HASH};
  transfer_encounter(&codec, encounter, true);
  return codec.hash;
}
