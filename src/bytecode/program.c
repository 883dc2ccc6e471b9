/* Loading, freeing and looking things up in a program. */
#include "bytecode/program.h"

#include "base/common.h"
#include "base/memory.h"
#include "bytecode/envelope.h"
#include "bytecode/format.h"
#include "bytecode/verify.h"

#include <string.h>

const char *sk_version(void) { return SK_VERSION; }

static sk_status read_payload(sk_program *program, const uint8_t *bytes, size_t size, uint16_t flags) {
  const bool is_version_1 = envelope_version(bytes) == 1;
  const uint8_t *payload = bytes + ENVELOPE_HEADER_SIZE;
  if (flags & ~(FLAG_STRIPPED | (is_version_1 ? FLAG_PACKED : 0))) return SK_ERROR_FORMAT;
  program->stripped = flags & FLAG_STRIPPED;
  return is_version_1 ? sk_read_version_1(program, payload, size - ENVELOPE_SIZE, flags & FLAG_PACKED)
                      : sk_read_sections(program, payload, size - ENVELOPE_SIZE);
}

sk_status sk_program_read(const void *bytes, size_t size, const sk_allocator *allocator, sk_program **program,
                          sk_error *error) {
  *program = NULL;
  uint16_t flags;
  sk_status status = sk_envelope_open(bytes, size, ENVELOPE_BYTECODE, &flags, error);
  if (status != SK_OK) return status;

  const sk_allocator chosen = sk_allocator_or_default(allocator);
  sk_program *loaded = sk_allocate(&chosen, sizeof *loaded);
  if (!loaded) return sk_refuse_file(error, SK_ERROR_MEMORY, "out of memory");
  *loaded = (sk_program){.allocator = chosen};
  const char *fault = "its tables cannot be read";
  status = read_payload(loaded, bytes, size, flags);
  if (status == SK_OK) status = sk_verify_program(loaded, &fault);
  if (status == SK_OK) {
    *program = loaded;
    return SK_OK;
  }
  sk_program_free(loaded);
  if (status == SK_ERROR_MEMORY) return sk_refuse_file(error, status, "out of memory");
  if (status == SK_ERROR_VERSION)
    return sk_refuse_file(error, status, "the bytecode is too new: it uses something that only a later release has");
  return sk_refuse_file(error, status, "the bytecode is damaged: %s", fault);
}

#define RELEASE_TABLE(Row, name) sk_release(allocator, owner->name.rows);

static void release_ruleset(const sk_allocator *allocator, Ruleset *owner) {
  RULESET_TABLES(RELEASE_TABLE)
  RULESET_DEBUG_TABLES(RELEASE_TABLE)
  RELEASE_TABLE(Instruction, code)
  sk_release(allocator, owner->strings.bytes);
  sk_release(allocator, owner->debug_strings.bytes);
  sk_release(allocator, owner->function_starts);
  sk_release(allocator, owner->steps);
}

void sk_release_setup(const sk_allocator *allocator, Setup *owner) {
  SETUP_TABLES(RELEASE_TABLE)
  sk_release(allocator, owner->strings.bytes);
}

void sk_program_free(sk_program *program) {
  if (!program) return;
  const sk_allocator allocator = program->allocator;
  for (int32_t i = 0; i < program->sources.count; i++) {
    sk_release(&allocator, program->sources.rows[i].name.bytes);
    sk_release(&allocator, program->sources.rows[i].text.bytes);
  }
  for (int32_t i = 0; i < program->rulesets.count; i++) release_ruleset(&allocator, &program->rulesets.rows[i]);
  for (int32_t i = 0; i < program->setups.count; i++) sk_release_setup(&allocator, &program->setups.rows[i]);
  sk_release(&allocator, program->sources.rows);
  sk_release(&allocator, program->rulesets.rows);
  sk_release(&allocator, program->setups.rows);
  sk_release(&allocator, program);
}

static bool is_encounter(const sk_program *program, int32_t index) {
  return is_index(index, program->setups.count) && !program->setups.rows[index].is_test;
}

int32_t sk_encounter_count(const sk_program *program) {
  int32_t count = 0;
  while (is_encounter(program, count)) count++;
  return count;
}

const char *sk_encounter_name(const sk_program *program, int32_t encounter) {
  if (!is_encounter(program, encounter)) return NULL;
  const Setup *found = &program->setups.rows[encounter];
  return setup_string(found, found->name);
}

int32_t sk_encounter_find(const sk_program *program, const char *name) {
  const int32_t count = sk_encounter_count(program);
  if (!name && count == 1) return 0;
  for (int32_t i = 0; i < count; i++) {
    if (strcmp(sk_encounter_name(program, i), name ? name : "main") == 0) return i;
  }
  return SK_NONE;
}

/* Each of the four 64-bit numbers is stored as its low half, then its high half. */
Fraction sk_measure_bound(const MeasureRow *measure, int32_t end) {
  const int32_t *halves = end == 0 ? measure->bounds : measure->bounds + 4;
  return (Fraction){(int64_t)((uint64_t)(uint32_t)halves[1] << 32 | (uint32_t)halves[0]),
                    (int64_t)((uint64_t)(uint32_t)halves[3] << 32 | (uint32_t)halves[2])};
}

bool sk_place_describe(const sk_program *program, const Ruleset *rules, int32_t index, sk_place *place) {
  if (index <= 0 || index >= rules->places.count) return false;
  const PlaceRow *row = &rules->places.rows[index];
  const SourceText *source = &program->sources.rows[row->file];
  const char *const at = source->text.bytes + row->offset;
  *place =
      (sk_place){source->name.bytes, rules->debug_strings.bytes + row->within, 1, 1, row->length, source->text.bytes};
  for (const char *end; (end = memchr(place->text, '\n', (size_t)(at - place->text))); place->text = end + 1) {
    place->line++;
  }
  for (const char *byte = place->text; byte < at; byte++) place->column += !is_utf8_continuation(*byte);
  return true;
}
