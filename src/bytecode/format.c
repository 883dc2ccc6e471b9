/* The sections of format version 2, and reading them. A later release may append sections and columns. What this one
 * does not know makes the file too new only if it is in use: a column that is not all zeros, or an even tag. */
#include "bytecode/format.h"

#include "base/common.h"
#include "base/memory.h"
#include "bytecode/stream.h"

#include <string.h>

enum { IS_Ruleset = false, IS_Setup = true };

/* clang-format off */
#define COLUMNS(Row, ...) sizeof(Row), sizeof((const uint8_t[]){__VA_ARGS__}), {__VA_ARGS__}
#define HEADING(tag, Owner, ...) {tag, HOLDS_HEADING, IS_##Owner, false, 0, COLUMNS(int32_t, __VA_ARGS__)}
#define TABLE(tag, Owner, member, ...) {tag, HOLDS_TABLE, IS_##Owner, false, COLUMN(Owner, member), COLUMNS(__VA_ARGS__)}
#define DEBUG_TABLE(tag, Owner, member, ...) {tag, HOLDS_TABLE, IS_##Owner, true, COLUMN(Owner, member), COLUMNS(__VA_ARGS__)}
#define OTHER(tag, contents, Owner, member, is_debug) {tag, contents, IS_##Owner, is_debug, COLUMN(Owner, member), 0, 0, {0}}
#define SETTING(name) COLUMN(Ruleset, settings.name)
/* clang-format on */

static const Section known_sections[] = {
    HEADING(4, Ruleset, SETTING(fingerprint[0]), SETTING(fingerprint[1]), SETTING(is_sealed), SETTING(field_count),
            SETTING(stacks_field), SETTING(source_field), SETTING(timer_field), SETTING(timer_count),
            SETTING(item_field), SETTING(window), SETTING(frame_total), SETTING(class_count), SETTING(team_field),
            SETTING(defers_burial), SETTING(summons), SETTING(guard_count), SETTING(distance_rule), SETTING(blocking),
            SETTING(grid), SETTING(cell_words), SETTING(holdings_field), SETTING(bench_field), SETTING(haste_field),
            SETTING(floor)),
    OTHER(6, HOLDS_TEXT, Ruleset, strings, false),
    OTHER(8, HOLDS_CODE, Ruleset, code, false),
    TABLE(10, Ruleset, teams, NamedRow, COLUMN(NamedRow, name)),
    TABLE(12, Ruleset, tags, NamedRow, COLUMN(NamedRow, name)),
    TABLE(14, Ruleset, stats, StatRow, COLUMN(StatRow, name), COLUMN(StatRow, field), COLUMN(StatRow, base_field),
          COLUMN(StatRow, reader)),
    TABLE(16, Ruleset, skills, SkillRow, COLUMN(SkillRow, name), COLUMN(SkillRow, aim), COLUMN(SkillRow, level_field),
          COLUMN(SkillRow, max_level), COLUMN(SkillRow, max_range), COLUMN(SkillRow, order),
          COLUMN(SkillRow, min_range), COLUMN(SkillRow, timer_field), COLUMN(SkillRow, cooldown),
          COLUMN(SkillRow, pricer), COLUMN(SkillRow, xp_field), COLUMN(SkillRow, parameter_count),
          COLUMN(SkillRow, parameter_types), COLUMN(SkillRow, needs_sight), COLUMN(SkillRow, uses),
          COLUMN(SkillRow, spent_field)),
    TABLE(18, Ruleset, chains, ChainRow, COLUMN(ChainRow, skill), COLUMN(ChainRow, length)),
    TABLE(20, Ruleset, statuses, NamedRow, COLUMN(NamedRow, name)),
    TABLE(22, Ruleset, items, ItemRow, COLUMN(ItemRow, name), COLUMN(ItemRow, kind), COLUMN(ItemRow, role),
          COLUMN(ItemRow, power), COLUMN(ItemRow, min_range), COLUMN(ItemRow, max_range), COLUMN(ItemRow, uses),
          COLUMN(ItemRow, wear_field)),
    TABLE(24, Ruleset, roles, NamedRow, COLUMN(NamedRow, name)),
    TABLE(26, Ruleset, terrains, TerrainRow, COLUMN(TerrainRow, name), COLUMN(TerrainRow, symbol),
          COLUMN(TerrainRow, cost), COLUMN(TerrainRow, solid), COLUMN(TerrainRow, opaque), COLUMN(TerrainRow, is_laid)),
    TABLE(28, Ruleset, templates, TemplateRow, COLUMN(TemplateRow, name), COLUMN(TemplateRow, role),
          COLUMN(TemplateRow, wields), COLUMN(TemplateRow, first_value), COLUMN(TemplateRow, value_count),
          COLUMN(TemplateRow, class_number), COLUMN(TemplateRow, wieldable)),
    TABLE(30, Ruleset, values, ValueRow, COLUMN(ValueRow, field), COLUMN(ValueRow, value)),
    TABLE(32, Ruleset, piles, PileRow, COLUMN(PileRow, name), COLUMN(PileRow, type), COLUMN(PileRow, first_field)),
    TABLE(34, Ruleset, fields, FieldRow, COLUMN(FieldRow, trait), COLUMN(FieldRow, name), COLUMN(FieldRow, low),
          COLUMN(FieldRow, high), COLUMN(FieldRow, detail), COLUMN(FieldRow, start), COLUMN(FieldRow, type),
          COLUMN(FieldRow, holding), COLUMN(FieldRow, sibling)),
    TABLE(36, Ruleset, variables, FieldRow, COLUMN(FieldRow, trait), COLUMN(FieldRow, name), COLUMN(FieldRow, low),
          COLUMN(FieldRow, high), COLUMN(FieldRow, start), COLUMN(FieldRow, type)),
    TABLE(38, Ruleset, holdings, HoldingRow, COLUMN(HoldingRow, field), COLUMN(HoldingRow, timer_field)),
    TABLE(40, Ruleset, details, DetailRow, COLUMN(DetailRow, sort), COLUMN(DetailRow, index), COLUMN(DetailRow, kind),
          COLUMN(DetailRow, subject), COLUMN(DetailRow, value)),
    TABLE(42, Ruleset, host_funcs, HostFuncRow, COLUMN(HostFuncRow, name), COLUMN(HostFuncRow, parameter_count),
          COLUMN(HostFuncRow, parameter_types), COLUMN(HostFuncRow, type)),
    TABLE(44, Ruleset, scenes, SceneRow, COLUMN(SceneRow, name), COLUMN(SceneRow, steps),
          COLUMN(SceneRow, first_measure), COLUMN(SceneRow, measure_count), COLUMN(SceneRow, signature)),
    TABLE(46, Ruleset, measures, MeasureRow, COLUMN(MeasureRow, name), COLUMN(MeasureRow, place),
          COLUMN(MeasureRow, is_bool), COLUMN(MeasureRow, expectation), COLUMN(MeasureRow, bounds[0]),
          COLUMN(MeasureRow, bounds[1]), COLUMN(MeasureRow, bounds[2]), COLUMN(MeasureRow, bounds[3]),
          COLUMN(MeasureRow, bounds[4]), COLUMN(MeasureRow, bounds[5]), COLUMN(MeasureRow, bounds[6]),
          COLUMN(MeasureRow, bounds[7])),
    TABLE(48, Ruleset, functions, FunctionRow, COLUMN(FunctionRow, length)),
    TABLE(50, Ruleset, orders, int32_t, 0),
    TABLE(52, Ruleset, services, int32_t, 0),
    TABLE(54, Ruleset, numbers, int32_t, 0),
    OTHER(101, HOLDS_TEXT, Ruleset, debug_strings, true),
    DEBUG_TABLE(103, Ruleset, places, PlaceRow, COLUMN(PlaceRow, file), COLUMN(PlaceRow, offset),
                COLUMN(PlaceRow, length), COLUMN(PlaceRow, within), COLUMN(PlaceRow, outer)),
    DEBUG_TABLE(105, Ruleset, code_places, int32_t, 0),
    HEADING(56, Setup, COLUMN(Setup, name), COLUMN(Setup, scene), COLUMN(Setup, rounds), COLUMN(Setup, summons),
            COLUMN(Setup, place), COLUMN(Setup, width), COLUMN(Setup, height), COLUMN(Setup, ruleset),
            COLUMN(Setup, is_test)),
    OTHER(58, HOLDS_TEXT, Setup, strings, false),
    TABLE(60, Setup, teams, TeamRow, COLUMN(TeamRow, name), COLUMN(TeamRow, value), COLUMN(TeamRow, side)),
    TABLE(62, Setup, placements, PlacementRow, COLUMN(PlacementRow, name), COLUMN(PlacementRow, template_index),
          COLUMN(PlacementRow, team), COLUMN(PlacementRow, x), COLUMN(PlacementRow, y), COLUMN(PlacementRow, reference),
          COLUMN(PlacementRow, is_benched)),
    TABLE(64, Setup, cells, int32_t, 0),
};

const Section *sk_section(int32_t index) { return index < COUNT_OF(known_sections) ? &known_sections[index] : NULL; }

typedef struct {
  sk_program *program;
  Decoder in; /* the section being read */
  sk_status status;
  int32_t sources, rulesets, setups; /* begun so far */
} Reading;

/* The extra byte is the NUL after a string. */
static void *make_rows(Reading *reading, int32_t count, size_t row_size) {
  if ((uint64_t)count * row_size > MAX_TABLE_BYTES) reading->in.failed = true;
  if (reading->in.failed || reading->status != SK_OK) return NULL;
  void *rows = sk_allocate_zeroed(&reading->program->allocator, (size_t)count * row_size + 1);
  if (!rows) reading->status = SK_ERROR_MEMORY;
  return rows;
}

static void read_blob(Reading *reading, Blob *blob) {
  const Decoder text = sk_decode_bytes(&reading->in);
  reading->in.failed |= blob->bytes != NULL;
  char *bytes = make_rows(reading, (int32_t)(text.end - text.at), 1);
  if (bytes) *blob = (Blob){(int32_t)(text.end - text.at), memcpy(bytes, text.at, (size_t)(text.end - text.at))};
}

/* Column by column, each cell as its difference from the one above, which is small in most tables. */
static void read_columns(Reading *reading, const Section *section, char *rows, int32_t count) {
  const int32_t columns = sk_decode_count(&reading->in);
  for (int32_t column = 0; column < columns && !reading->in.failed; column++) {
    uint32_t cell = 0;
    for (int32_t row = 0; row < count; row++) {
      cell += (uint32_t)sk_decode_number(&reading->in);
      if (column < section->column_count) {
        memcpy(rows + (size_t)row * section->row_size + section->columns[column], &cell, sizeof cell);
      } else if (cell != 0) {
        reading->status = SK_ERROR_VERSION;
      }
    }
  }
}

static void read_code(Reading *reading, Instruction *code, int32_t count) {
  for (Instruction *instruction = code; instruction < code + count; instruction++) {
    instruction->opcode = (uint16_t)sk_decode_between(&reading->in, 0, UINT16_MAX);
    if (instruction->opcode >= OPCODE_COUNT) {
      reading->status = SK_ERROR_VERSION;
      return;
    }
    const uint8_t *kinds = sk_opcode_shape(instruction->opcode)->operands;
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      const bool is_small = position < SMALL_OPERAND_COUNT;
      if (is_stored(kinds[position]))
        operand_set(instruction, position,
                    sk_decode_between(&reading->in, is_small ? 0 : INT32_MIN, is_small ? UINT16_MAX : INT32_MAX));
    }
  }
}

static void read_rows(Reading *reading, const Section *section, char *member) {
  AnyTable table;
  memcpy(&table, member, sizeof table);
  reading->in.failed |= table.rows != NULL;
  table.count = sk_decode_count(&reading->in);
  table.rows =
      make_rows(reading, table.count, section->contents == HOLDS_CODE ? sizeof(Instruction) : section->row_size);
  if (!table.rows) return;
  memcpy(member, &table, sizeof table);
  if (section->contents == HOLDS_CODE) {
    read_code(reading, (void *)table.rows, table.count);
  } else {
    read_columns(reading, section, table.rows, table.count);
  }
}

static void read_known(Reading *reading, const Section *section) {
  const sk_program *program = reading->program;
  int32_t *begun = section->is_of_setup ? &reading->setups : &reading->rulesets;
  *begun += section->contents == HOLDS_HEADING;
  if (!is_index(*begun - 1, section->is_of_setup ? program->setups.count : program->rulesets.count) ||
      (section->is_debug && program->stripped)) {
    reading->in.failed = true;
    return;
  }
  char *owner =
      section->is_of_setup ? (char *)&program->setups.rows[*begun - 1] : (char *)&program->rulesets.rows[*begun - 1];
  switch ((Contents)section->contents) {
  case HOLDS_HEADING: read_columns(reading, section, owner, 1); break;
  case HOLDS_TEXT: read_blob(reading, (void *)(owner + section->member)); break;
  case HOLDS_TABLE:
  case HOLDS_CODE: read_rows(reading, section, owner + section->member); break;
  }
}

static void read_section(Reading *reading, int32_t tag) {
  if (tag == TAG_SOURCE && reading->sources < reading->program->sources.count) {
    SourceText *source = &reading->program->sources.rows[reading->sources++];
    read_blob(reading, &source->name);
    read_blob(reading, &source->text);
    return;
  }
  for (int32_t i = 0; i < COUNT_OF(known_sections); i++) {
    if (known_sections[i].tag != tag) continue;
    read_known(reading, &known_sections[i]);
    return;
  }
  reading->in.at = reading->in.end;
  if (tag % 2 == 0) reading->status = tag <= TAG_SOURCE ? SK_ERROR_FORMAT : SK_ERROR_VERSION;
}

#define READ_COUNT(table) \
  do { \
    const int32_t count = sk_decode_between(&reading.in, 0, lesser((int64_t)size / 4, INT32_MAX)); \
    program->table.rows = make_rows(&reading, count, sizeof *program->table.rows); \
    program->table.count = program->table.rows ? count : 0; \
  } while (0)

sk_status sk_read_sections(sk_program *program, const uint8_t *payload, size_t size) {
  Decoder file = {payload, payload + size, false};
  Reading reading = {.program = program};
  int32_t tag;
  if (!sk_decode_section(&file, &tag, &reading.in) || tag != TAG_COUNTS) return SK_ERROR_FORMAT;
  READ_COUNT(sources);
  READ_COUNT(rulesets);
  READ_COUNT(setups);
  for (int32_t i = 0; i < program->rulesets.count; i++) program->rulesets.rows[i].set_words = 1;
  while (reading.status == SK_OK) {
    if (reading.in.failed || reading.in.at != reading.in.end) return SK_ERROR_FORMAT;
    if (!sk_decode_section(&file, &tag, &reading.in)) break;
    read_section(&reading, tag);
  }
  const bool is_whole = !file.failed && reading.sources == program->sources.count &&
                        reading.rulesets == program->rulesets.count && reading.setups == program->setups.count;
  return reading.status == SK_OK && !is_whole ? SK_ERROR_FORMAT : reading.status;
}
