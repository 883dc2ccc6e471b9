/* The payload of format version 1, in which each encounter had rules of its own. It becomes a sealed ruleset and a
 * setup whose state has the layout that it had then, so that its saves still fit. docs/bytecode.md describes the
 * stream. */
#include "base/common.h"
#include "base/limits.h"
#include "base/memory.h"
#include "bytecode/format.h"
#include "bytecode/version_1/codec.h"

#include <string.h>

/* An operand's family is a letter of its shape; these follow. */
enum { FAMILY_OPCODE = 64, FAMILY_COUNT, FAMILY_CELL };
enum { OLD_ASSIGN_HP = 96, OLD_ORDER_KINDS = 8 };

typedef struct {
  int32_t name, is_test, place, width, height, distance_rule, blocking, unit_capacity, field_count;
  int32_t stacks_field, source_field, timer_field, timer_count, item_field, defers_burial;
  int32_t window, call_capacity, register_capacity, orders[OLD_ORDER_KINDS];
} OldSettings;

/* For each opcode, the families of its operands a to j, from `a` for 1. A dot is not stored. */
static const char old_shapes[][OPERAND_COUNT + 1] = {
    "b....g.", "b....gg", "b....g.", "ba.....", "ba...gg", "bai..gg", "baa..gg", "baai.gg", "baiaigg", "baa....",
    "baa....", "baa....", "bag..gh", "bagg.g.", "ba...hg", "baa....", "baa....", "ba...gg", "ba...gg", "ba...q.",
    "bbaa...", "bbaaaa.", "bbaaaa.", "bbaaaa.", "bbaaaa.", "bbaaaa.", "b.aaaa.", "bgaa...", "a....p.", "a......",
    "baa....", "b......", "b......", "bag....", "baa....", "baa....", "baa....", ".aa...k", ".a...hk", ".g...hk",
    "bg...h.", "baa....", "baa....", "bd.....", "......k", "aa....k", "aa....k", "aa....k", "aa....k", "a....gk",
    "a....gk", "a....gk", "a....gk", "ai...gk", "ai...gk", "ai...gk", "ai...gk", "aiaigqk", "aiaigqk", "aa....k",
    "aa....k", "aaaa..k", "aaaa..k", "aiai..k", "g.....k", "......k", "......l", "c.....l", "bf....k", "bf....l",
    "maag.ok", ".......", ".......", "ma...kk", ".......", ".......", "ea.....", "ed.....", "eda....", "e......",
    "e......", "e......", "e....g.", "ea.....", "ea.....", "bd.....", "ediiggg", "edaa...", "eda....", "bdii.gg",
    "bda....", "aja....", "aj...g.", "aja..p.", "ajai.p.", "aja..p.", "aa.....", "baaaapg", ".aaaa.g", "a......",
    "aa....k", "baaa.wk", "aaraah.", "aar....", "agg....", "aa.....", "aaa..z.", "a....u.", "a....v.", "baaa..k",
    "baaaaak", "baaa..k", "aa.....", "aaa...k", ".....gk", ".......", "g......", ".......", "aaa....", "g......",
    "b.....k", ".......", "aa...t.", "aa...tk", "ag...tk", "y....sk", "ayaa.pp", "aaaz.p.", ".....p.", "aa.....",
    "d......", "zg.....", "aa...x.", ".......", "aiaiggk", "aiaiggk", "baaa.pk", "agb..tk"};

static void *old_allocate(Codec *codec, size_t size) {
  /* The extra byte is the NUL after a string. */
  void *block = codec->status == SK_OK ? sk_allocate_zeroed(codec->allocator, size + 1) : NULL;
  if (!block && codec->status == SK_OK) codec->status = SK_ERROR_MEMORY;
  return block;
}

/* Reads a count and makes room for that many rows. A failure leaves the count at 0. */
static void *old_rows(Codec *codec, int32_t *count, size_t row_size, int64_t values_in_a_row) {
  const int32_t stated = sk_codec_number(codec, FAMILY_COUNT, 0);
  if (!sk_codec_can_hold(codec, stated * values_in_a_row)) return NULL;
  if ((uint64_t)stated * row_size > MAX_TABLE_BYTES) codec->status = SK_ERROR_FORMAT;
  void *rows = old_allocate(codec, (size_t)stated * row_size);
  if (rows) *count = stated;
  return rows;
}

static void old_blob(Codec *codec, Blob *blob) {
  blob->bytes = old_rows(codec, &blob->size, 1, 1);
  sk_codec_bytes(codec, blob->bytes, blob->size);
}

/* Column by column, each cell as its difference from the one above. */
static void *old_table(Codec *codec, uint32_t table, int32_t *count, size_t row_size, const uint8_t *columns,
                       uint32_t column_count) {
  char *rows = old_rows(codec, count, row_size, column_count);
  for (uint32_t column = 0; column < column_count; column++) {
    uint32_t cell = 0;
    for (int32_t row = 0; row < *count; row++) {
      cell += (uint32_t)sk_codec_number(codec, FAMILY_CELL, table << 8 | column * 4);
      memcpy(rows + (size_t)row * row_size + columns[column], &cell, sizeof cell);
    }
  }
  return rows;
}

#define OLD_TABLE(number, table, ...) \
  (table).rows = old_table(codec, number, &(table).count, sizeof *(table).rows, (const uint8_t[]){__VA_ARGS__}, \
                           sizeof(const uint8_t[]){__VA_ARGS__})

static void old_code(Codec *codec, Ruleset *rules) {
  rules->code.rows = old_rows(codec, &rules->code.count, sizeof(Instruction), 1);
  int32_t opcode = 0;
  for (int32_t i = 0; i < rules->code.count && codec->status == SK_OK; i++) {
    Instruction *instruction = &rules->code.rows[i];
    opcode = sk_codec_number(codec, FAMILY_OPCODE, (uint32_t)opcode);
    if (!is_index(opcode, COUNT_OF(old_shapes))) {
      codec->status = SK_ERROR_FORMAT;
      return;
    }
    instruction->opcode = (uint16_t)opcode;
    for (int32_t position = 0; position < OPERAND_COUNT; position++) {
      const char family = old_shapes[opcode][position];
      if (family == '.') continue;
      const int32_t value = sk_codec_number(codec, (uint32_t)(family - 'a' + 1), (uint32_t)(opcode << 3 | position));
      if (position < SMALL_OPERAND_COUNT && !is_index(value, UINT16_MAX + 1)) codec->status = SK_ERROR_FORMAT;
      operand_set(instruction, position, value);
    }
    /* It did not say who assigned. */
    if (opcode == OLD_ASSIGN_HP) instruction->c = instruction->a;
  }
}
_Static_assert((int)OLD_ASSIGN_HP == (int)OP_ASSIGN_HP, "opcodes are only ever appended");

static void old_tables(Codec *codec, Ruleset *rules, Setup *setup) {
  enum { BOUND = offsetof(MeasureRow, bounds) };
  OLD_TABLE(1, rules->teams, 0);
  OLD_TABLE(2, rules->stats, COLUMN(StatRow, name), COLUMN(StatRow, field), COLUMN(StatRow, reader));
  OLD_TABLE(3, rules->skills, COLUMN(SkillRow, name), COLUMN(SkillRow, aim), COLUMN(SkillRow, level_field),
            COLUMN(SkillRow, xp_field), COLUMN(SkillRow, timer_field), COLUMN(SkillRow, order),
            COLUMN(SkillRow, parameter_count), COLUMN(SkillRow, parameter_types));
  OLD_TABLE(4, rules->chains, COLUMN(ChainRow, skill), COLUMN(ChainRow, length));
  OLD_TABLE(5, rules->statuses, 0);
  OLD_TABLE(6, rules->items, COLUMN(ItemRow, name), COLUMN(ItemRow, kind), COLUMN(ItemRow, role),
            COLUMN(ItemRow, power), COLUMN(ItemRow, min_range), COLUMN(ItemRow, max_range));
  OLD_TABLE(7, rules->roles, 0);
  OLD_TABLE(8, rules->terrains, COLUMN(TerrainRow, name), COLUMN(TerrainRow, symbol), COLUMN(TerrainRow, solid),
            COLUMN(TerrainRow, cost));
  OLD_TABLE(9, rules->templates, COLUMN(TemplateRow, name), COLUMN(TemplateRow, role), COLUMN(TemplateRow, wields),
            COLUMN(TemplateRow, first_value), COLUMN(TemplateRow, value_count));
  OLD_TABLE(10, rules->values, COLUMN(ValueRow, field), COLUMN(ValueRow, value));
  OLD_TABLE(11, setup->placements, COLUMN(PlacementRow, name), COLUMN(PlacementRow, template_index),
            COLUMN(PlacementRow, team), COLUMN(PlacementRow, x), COLUMN(PlacementRow, y));
  OLD_TABLE(12, rules->measures, COLUMN(MeasureRow, name), COLUMN(MeasureRow, place), COLUMN(MeasureRow, is_bool),
            COLUMN(MeasureRow, expectation), BOUND, BOUND + 4, BOUND + 8, BOUND + 12, BOUND + 16, BOUND + 20,
            BOUND + 24, BOUND + 28);
  OLD_TABLE(13, rules->functions, 0);
  OLD_TABLE(14, rules->numbers, 0);
  OLD_TABLE(15, setup->cells, 0);
}

/* The columns that it lacked. */
static void fill_in_rows(Ruleset *rules) {
  for (int32_t i = 0; i < rules->stats.count; i++) rules->stats.rows[i].base_field = rules->stats.rows[i].field;
  for (int32_t i = 0; i < rules->terrains.count; i++) rules->terrains.rows[i].opaque = rules->terrains.rows[i].solid;
  for (int32_t i = 0; i < rules->skills.count; i++) {
    SkillRow *skill = &rules->skills.rows[i];
    uint32_t types = 0;
    for (int32_t at = 0; at < SK_MAX_ARGUMENTS; at++)
      types |= ((uint32_t)skill->parameter_types >> at & 1) * SK_TYPE_UNIT << at * TYPE_BITS;
    skill->parameter_types = (int32_t)types;
    skill->max_range = INT32_MAX;
  }
}

static void separate(Codec *codec, const OldSettings *old, Ruleset *rules, Setup *setup) {
  rules->settings = (Settings){.is_sealed = true,
                               .distance_rule = old->distance_rule,
                               .blocking = old->blocking,
                               .field_count = old->field_count,
                               .stacks_field = old->stacks_field,
                               .source_field = old->source_field,
                               .timer_field = old->timer_field,
                               .timer_count = old->timer_count,
                               .item_field = old->item_field,
                               .defers_burial = old->defers_burial,
                               .window = old->window,
                               .fingerprint = {(int32_t)(uint32_t)codec->hash, (int32_t)(uint32_t)(codec->hash >> 32)}};
  rules->is_version_1 = true;
  rules->call_capacity = old->call_capacity;
  rules->register_capacity = old->register_capacity;
  for (rules->set_words = 1; rules->set_words * 64 <= lesser(old->unit_capacity, MAX_UNITS);) rules->set_words *= 2;
  setup->name = old->name;
  setup->is_test = old->is_test;
  setup->place = old->place;
  setup->width = old->width;
  setup->height = old->height;
  if (old->unit_capacity < setup->placements.count || old->unit_capacity > MAX_UNITS) codec->status = SK_ERROR_FORMAT;

  rules->orders.rows = old_allocate(codec, sizeof old->orders);
  rules->scenes.rows = old_allocate(codec, sizeof(SceneRow));
  setup->strings.bytes = old_allocate(codec, (size_t)rules->strings.size);
  setup->teams.rows = old_allocate(codec, (size_t)rules->teams.count * sizeof(TeamRow));
  if (codec->status != SK_OK) return;
  setup->summons = old->unit_capacity - setup->placements.count;
  memcpy(rules->orders.rows, old->orders, sizeof old->orders);
  rules->orders.count = OLD_ORDER_KINDS;
  rules->scenes.rows[rules->scenes.count++] = (SceneRow){.name = old->name, .measure_count = rules->measures.count};
  setup->strings.size = rules->strings.size;
  memcpy(setup->strings.bytes, rules->strings.bytes, (size_t)rules->strings.size);
  for (int32_t i = 0; i < rules->teams.count; i++)
    setup->teams.rows[setup->teams.count++] = (TeamRow){rules->teams.rows[i].name, i + 1, 0};
  fill_in_rows(rules);
}

static void old_encounter(Codec *codec, Ruleset *rules, Setup *setup, bool stripped) {
  OldSettings old;
  codec->hash = 0;
  for (uint32_t offset = 0; offset < sizeof old; offset += 4) {
    const int32_t cell = sk_codec_number(codec, FAMILY_CELL, offset);
    memcpy((char *)&old + offset, &cell, sizeof cell);
  }
  old_blob(codec, &rules->strings);
  old_tables(codec, rules, setup);
  old_code(codec, rules);
  if (codec->status == SK_OK) separate(codec, &old, rules, setup);
  if (stripped) return;
  old_blob(codec, &rules->debug_strings);
  OLD_TABLE(16, rules->places, COLUMN(PlaceRow, file), COLUMN(PlaceRow, offset), COLUMN(PlaceRow, length),
            COLUMN(PlaceRow, within), COLUMN(PlaceRow, outer));
  OLD_TABLE(17, rules->code_places, 0);
}

void sk_read_old_program(Codec *codec, sk_program *program) {
  if (!program->stripped) program->sources.rows = old_rows(codec, &program->sources.count, sizeof(SourceText), 2);
  for (int32_t i = 0; i < program->sources.count && codec->status == SK_OK; i++) {
    old_blob(codec, &program->sources.rows[i].name);
    old_blob(codec, &program->sources.rows[i].text);
  }
  program->rulesets.rows = old_rows(codec, &program->rulesets.count, sizeof(Ruleset), sizeof(OldSettings) / 4);
  program->setups.rows = old_allocate(codec, (size_t)program->rulesets.count * sizeof(Setup));
  for (int32_t i = 0; i < program->rulesets.count && codec->status == SK_OK; i++) {
    program->setups.rows[program->setups.count++].ruleset = i;
    old_encounter(codec, &program->rulesets.rows[i], &program->setups.rows[i], program->stripped);
  }
}

sk_status sk_read_version_1(sk_program *program, const uint8_t *payload, size_t size, bool is_packed) {
  Codec codec = {.allocator = &program->allocator, .input = payload, .size = size};
  if (is_packed) sk_start_packed_program(&codec);
  sk_read_old_program(&codec, program);
  sk_release(codec.allocator, codec.counts);
  return codec.status == SK_OK && codec.position != codec.size ? SK_ERROR_FORMAT : codec.status;
}
