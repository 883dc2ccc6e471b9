#include "bytecode/verify.h"

#include "base/common.h"
#include "base/limits.h"
#include "base/memory.h"
#include "bytecode/format.h"

/* A stretch of this many instructions counts as one more step, so that the work limit bounds time. */
enum { INSTRUCTIONS_IN_A_STEP = 16, MAX_FIELDS = UINT16_MAX };

#define EVERY_ROW(Row, table, condition) \
  for (int32_t index = 0; index < encounter->table.count; index++) { \
    const Row *row = &encounter->table.rows[index]; /* NOLINT(bugprone-macro-parentheses): a type */ \
    if (!(condition)) return "its " #table " are out of range"; \
  }

static bool is_between(int64_t value, int64_t low, int64_t high) { return value >= low && value <= high; }

static bool is_code_point(int64_t value) {
  return is_between(value, 0, 0x10FFFF) && !is_between(value, 0xD800, 0xDFFF);
}

static bool is_utf8(Blob blob) {
  static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
  for (int32_t i = 0; i < blob.size;) {
    const int32_t lead = (uint8_t)blob.bytes[i++];
    if (lead < 0x80) continue;
    if (lead < 0xC0 || lead > 0xF7) return false;
    const int32_t extra = 1 + (lead >= 0xE0) + (lead >= 0xF0);
    int32_t point = lead & 0x3F >> extra;
    for (int32_t taken = 0; taken < extra; taken++, i++) {
      if (!is_utf8_continuation(blob.bytes[i])) return false;
      point = point << 6 | (blob.bytes[i] & 0x3F);
    }
    if (point < least[extra] || !is_code_point(point)) return false;
  }
  return true;
}

static bool is_offset(Blob blob, int64_t offset) {
  return is_between(offset, 0, blob.size) && !is_utf8_continuation(blob.bytes[offset]);
}

static bool is_field(const Encounter *encounter, int32_t field) {
  return is_index(field, encounter->settings.field_count);
}

static bool is_writable_run(const Encounter *encounter, int32_t first, int64_t count) {
  return first >= FIELD_FIRST_WRITABLE && count >= 0 && first + count <= encounter->settings.field_count;
}

static bool settings_hold(const Encounter *encounter) {
  const Settings *settings = &encounter->settings;
  for (int32_t kind = 0; kind < ORDER_KIND_COUNT; kind++) {
    if (!is_index(settings->orders[kind], encounter->functions.count)) return false;
  }
  const int32_t statuses = encounter->statuses.count;
  return is_offset(encounter->strings, settings->name) && is_between(settings->width, 0, MAX_MAP_SIDE) &&
         is_between(settings->height, 0, MAX_MAP_SIDE) && (settings->width == 0) == (settings->height == 0) &&
         encounter->cells.count == settings->width * settings->height &&
         is_between(settings->distance_rule, DISTANCE_WALKING, DISTANCE_MANHATTAN) &&
         is_between(settings->blocking, BLOCKING_ENEMIES, BLOCKING_NONE) &&
         is_between(settings->unit_capacity, encounter->placements.count, MAX_UNITS) &&
         is_between(settings->field_count, FIELD_FIRST_FREE, MAX_FIELDS) &&
         is_writable_run(encounter, settings->stacks_field, statuses) &&
         (settings->source_field == 0 || is_writable_run(encounter, settings->source_field, statuses)) &&
         settings->timer_count >= statuses &&
         is_writable_run(encounter, settings->timer_field, settings->timer_count) &&
         is_writable_run(encounter, settings->item_field, encounter->items.count) &&
         is_between(settings->window, MIN_WINDOW, UINT16_MAX) && settings->call_capacity >= 0 &&
         settings->register_capacity >= settings->window && encounter->teams.count <= MAX_DECLARATIONS &&
         encounter->skills.count <= MAX_DECLARATIONS && encounter->terrains.count <= MAX_DECLARATIONS;
}

static bool skill_holds(const Encounter *encounter, const SkillRow *skill) {
  return is_between(skill->aim, AIM_ENEMY, AIM_FALLEN) && is_field(encounter, skill->level_field) &&
         is_field(encounter, skill->xp_field) && is_field(encounter, skill->timer_field) &&
         is_index(skill->order, encounter->functions.count) && is_between(skill->parameter_count, 0, SK_MAX_ARGUMENTS);
}

static bool template_holds(const Encounter *encounter, const TemplateRow *row) {
  return is_between(row->role, 0, encounter->roles.count) && is_between(row->wields, 0, encounter->items.count) &&
         row->first_value >= 0 && is_between(row->value_count, 0, encounter->settings.field_count) &&
         (int64_t)row->first_value + row->value_count <= encounter->values.count;
}

static bool placement_holds(const Encounter *encounter, const PlacementRow *row) {
  return is_between(row->template_index, 1, encounter->templates.count) &&
         is_between(row->team, 1, encounter->teams.count) && is_index(row->x, greater(encounter->settings.width, 1)) &&
         is_index(row->y, greater(encounter->settings.height, 1));
}

static bool measure_holds(const MeasureRow *row) {
  return row->expectation == EXPECT_NOTHING ||
         (is_between(row->expectation, EXPECT_EXACTLY, EXPECT_BETWEEN) && sk_measure_bound(row, 0).denominator > 0 &&
          sk_measure_bound(row, 1).denominator > 0);
}

static const char *check_tables(const Encounter *encounter) {
#define NAMED is_offset(encounter->strings, row->name)
  EVERY_ROW(NamedRow, teams, NAMED)
  EVERY_ROW(NamedRow, statuses, NAMED)
  EVERY_ROW(NamedRow, roles, NAMED)
  EVERY_ROW(StatRow, stats,
            NAMED && is_field(encounter, row->field) && is_index(row->reader, encounter->functions.count))
  EVERY_ROW(SkillRow, skills, NAMED && skill_holds(encounter, row))
  EVERY_ROW(ChainRow, chains,
            is_index(row->skill, encounter->skills.count) &&
                is_between(row->length, 1, lesser(encounter->chains.count - index, MAX_CHAIN + 1)))
  EVERY_ROW(ItemRow, items, NAMED && is_between(row->role, 0, encounter->roles.count))
  EVERY_ROW(TerrainRow, terrains, NAMED && row->cost >= 0 && is_code_point(row->symbol))
  EVERY_ROW(TemplateRow, templates, NAMED && template_holds(encounter, row))
  EVERY_ROW(ValueRow, values, is_writable_run(encounter, row->field, 1))
  EVERY_ROW(PlacementRow, placements, NAMED && placement_holds(encounter, row))
  EVERY_ROW(MeasureRow, measures, NAMED && measure_holds(row))
  EVERY_ROW(int32_t, cells, is_index(*row, encounter->terrains.count))
  return NULL;
}

static bool place_holds(const sk_program *program, const Encounter *encounter, const PlaceRow *row, int32_t index) {
  if (!is_index(row->file, program->sources.count)) return false;
  const Blob text = program->sources.rows[row->file].text;
  /* `outer` only ever leads to an earlier row, so a chain of places ends. */
  return is_offset(text, row->offset) && row->length >= 0 && is_offset(text, (int64_t)row->offset + row->length) &&
         is_offset(encounter->debug_strings, row->within) && is_index(row->outer, index);
}

static const char *check_debug_tables(const sk_program *program, const Encounter *encounter) {
  if (program->stripped) return NULL;
  if (!is_utf8(encounter->debug_strings)) return "its text is not UTF-8";
  if (encounter->code_places.count != encounter->code.count) return "its places do not match its code";
  EVERY_ROW(PlaceRow, places, index == 0 || place_holds(program, encounter, row, index))
  EVERY_ROW(int32_t, code_places, is_index(*row, encounter->places.count))
  return NULL;
}

/* `before` and `after` count the instructions around this one in its function. */
static bool operand_holds(const Encounter *encounter, OperandKind kind, int32_t value, int32_t before, int32_t after) {
  const int32_t window = encounter->settings.window;
  switch (kind) {
  case OPERAND_NO:
  case OPERAND_WORK:
  case OPERAND_NUMBER: return true;
  case OPERAND_IN:
  case OPERAND_OUT:
  case OPERAND_INOUT: return is_index(value, window);
  case OPERAND_SET_IN:
  case OPERAND_SET_OUT:
  case OPERAND_SET_INOUT: return is_between(value, 0, window - encounter->layout.set_words);
  case OPERAND_POSITIVE: return value > 0;
  case OPERAND_FIELD: return is_field(encounter, value);
  case OPERAND_PLACE: return is_writable_run(encounter, value, 1);
  case OPERAND_JUMP: return is_between(value, 1, after);
  case OPERAND_BACK: return is_between(value, -before, 0);
  case OPERAND_SLIDE: return is_between(value, 0, window);
  case OPERAND_FUNCTION: return is_between(value, 1, encounter->functions.count - 1);
  case OPERAND_STRING: return is_offset(encounter->strings, value);
  case OPERAND_TABLE: return is_index(value, encounter->numbers.count);
  case OPERAND_STATUS: return is_index(value, encounter->statuses.count);
  case OPERAND_SKILL: return is_index(value, encounter->skills.count);
  case OPERAND_CHAIN: return is_index(value, encounter->chains.count);
  case OPERAND_ROLE: return is_between(value, 1, encounter->roles.count);
  case OPERAND_TERRAIN: return is_index(value, encounter->terrains.count);
  case OPERAND_TEMPLATE: return is_between(value, 1, encounter->templates.count);
  case OPERAND_MEASURE: return is_index(value, encounter->measures.count);
  case OPERAND_REASON: return is_between(value, 1, REASON_COUNT - 1);
  case OPERAND_EVENT: return is_between(value, 0, SK_EVENT_TRACE);
  }
  return false;
}

/* What an operand's kind alone does not say. */
static bool numbers_hold(const Encounter *encounter, const Instruction *instruction) {
  switch (instruction->opcode) {
  case OP_SHIFT: return instruction->d < 64;
  case OP_FRACTION_ROUND: return instruction->b <= ROUND_NEAREST;
  case OP_CHANCE_CONSTANT: return is_between(instruction->b, 1, instruction->k - 1);
  case OP_DICE: return is_between(instruction->b, 1, MAX_DICE) && is_between(instruction->k, 2, MAX_SIDES);
  case OP_TEAM:
  case OP_WIN: return is_between(instruction->k, 1, encounter->teams.count);
  case OP_EXPIRE: return instruction->b + instruction->c <= encounter->settings.timer_count;
  case OP_CAST_END_FLAG:
  case OP_CAST_END: return instruction->b <= 1;
  default: return true;
  }
}

static bool function_holds(Encounter *encounter, Instruction *code, int32_t length) {
  for (int32_t at = 0; at < length; at++) {
    Instruction *instruction = &code[at];
    const OpcodeShape *shape = sk_opcode_shape(instruction->opcode);
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      const int32_t value = operand_get(instruction, position);
      if (!operand_holds(encounter, shape->operands[position], value, at, length - 1 - at)) return false;
    }
    if (!numbers_hold(encounter, instruction)) return false;
    if (shape->operands[SMALL_OPERAND_COUNT - 1] != OPERAND_WORK) continue;
    const int32_t span =
        instruction->opcode == OP_CALL ? encounter->functions.rows[instruction->k].length : -instruction->j;
    instruction->e = (uint16_t)clamped(1 + span / INSTRUCTIONS_IN_A_STEP, 1, UINT16_MAX);
  }
  return sk_opcode_shape(code[length - 1].opcode)->effect == EFFECT_LEAVE;
}

static const char *check_code(Encounter *encounter) {
  int32_t start = 0;
  for (int32_t i = 0; i < encounter->functions.count; i++) {
    const int32_t length = encounter->functions.rows[i].length;
    if (!is_between(length, 1, encounter->code.count - start)) return "its functions do not match its code";
    if (!function_holds(encounter, encounter->code.rows + start, length)) return "an instruction is out of range";
    encounter->function_starts[i] = start;
    start += length;
  }
  return start == encounter->code.count ? NULL : "its functions do not match its code";
}

static const char *check_encounter(const sk_program *program, Encounter *encounter) {
  if (!is_utf8(encounter->strings)) return "its text is not UTF-8";
  if (!settings_hold(encounter)) return "its settings are out of range";
  if (!sk_lay_out(encounter)) return "an encounter's state is past the limit of 16 MiB";
  const char *fault = check_tables(encounter);
  if (!fault) fault = check_code(encounter);
  return fault ? fault : check_debug_tables(program, encounter);
}

sk_status sk_verify_program(sk_program *program, const char **fault) {
  for (int32_t i = 0; i < program->sources.count; i++) {
    if (is_utf8(program->sources.rows[i].name) && is_utf8(program->sources.rows[i].text)) continue;
    *fault = "its text is not UTF-8";
    return SK_ERROR_FORMAT;
  }
  for (int32_t i = 0; i < program->encounters.count; i++) {
    Encounter *encounter = &program->encounters.rows[i];
    encounter->function_starts = sk_allocate(&program->allocator, (size_t)encounter->functions.count * sizeof(int32_t));
    if (!encounter->function_starts) return SK_ERROR_MEMORY;
    const bool follows_a_test = i > 0 && encounter[-1].settings.is_test && !encounter->settings.is_test;
    *fault = follows_a_test ? "its tests do not come last" : check_encounter(program, encounter);
    if (*fault) return SK_ERROR_FORMAT;
    encounter->fingerprint = sk_encounter_fingerprint(encounter);
  }
  return SK_OK;
}
