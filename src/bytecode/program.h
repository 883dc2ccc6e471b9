/* A program as it stands in memory. Each encounter is complete in itself: its code is specialised to the units, skills
 * and statuses that it can reach, and its tables list only those. Every table cell is an int32_t, so one routine reads
 * and writes them all. Names are offsets into the encounter's strings, where 0 is "". */
#ifndef SKIRMISH_BYTECODE_PROGRAM_H
#define SKIRMISH_BYTECODE_PROGRAM_H

#include "base/fraction.h"
#include "bytecode/opcodes.h"
#include "skirmish.h"

/* A unit is a row of int32_t fields. These come first; the encounter lays out the rest. */
typedef enum {
  /* The VM uses these as indexes, so bytecode cannot write them. Indexes in fields count from 1, with 0 for none. */
  FIELD_ZERO,
  FIELD_TEAM,
  FIELD_TEMPLATE,
  FIELD_CELL,
  FIELD_TERRAIN,
  FIELD_EQUIPPED,
  FIELD_ROLE,
  FIELD_FIRST_WRITABLE,
  FIELD_HP = FIELD_FIRST_WRITABLE,
  FIELD_MAX_HP,
  FIELD_ABLE,  /* alive, or running its `defeat` handlers */
  FIELD_DYING, /* defeated, but not yet buried */
  FIELD_IN_TURN,
  FIELD_ACTED,
  FIELD_MOVED,
  FIELD_CARRIED,
  FIELD_KIND, /* of the equipped item */
  FIELD_ITEM_POWER,
  FIELD_MIN_RANGE, /* the equipped item's, or else the unit's own */
  FIELD_MAX_RANGE,
  FIELD_OWN_MIN_RANGE,
  FIELD_OWN_MAX_RANGE,
  FIELD_FIRST_FREE
} Field;

typedef enum { BLOCKING_ENEMIES, BLOCKING_ALL, BLOCKING_NONE } Blocking;
typedef enum { DISTANCE_WALKING, DISTANCE_MANHATTAN, DISTANCE_STRAIGHT } DistanceRule;
typedef enum { GRID_SQUARE, GRID_DIAGONAL, GRID_HEX } GridKind;
typedef enum { AIM_ENEMY, AIM_ALLY, AIM_SELF, AIM_FALLEN } Aim;
typedef enum { EXPECT_NOTHING, EXPECT_EXACTLY, EXPECT_BETWEEN } Expectation;

/* A function for a host's order takes the actor and the target, then the cell, the item or the skill's arguments. */
enum { FIRST_ARGUMENT = 2, MIN_WINDOW = FIRST_ARGUMENT + SK_MAX_ARGUMENTS };
enum { ORDER_KIND_COUNT = SK_ORDER_DROP + 1, REASON_COUNT = SK_REASON_NO_EFFECT + 1 };

typedef struct {
  int32_t name; /* a test's is its title */
  int32_t is_test;
  int32_t place; /* of its declaration */
  int32_t width, height;
  int32_t distance_rule, blocking;
  int32_t unit_capacity;
  int32_t field_count;
  /* Runs of fields: one for each status; one for each status, then each cooldown; one for each item. A timer holds the
   * turns left plus 1, or 0 when it is not running. `source_field` is 0 if no script asks for a source. */
  int32_t stacks_field, source_field, timer_field, timer_count, item_field;
  int32_t defers_burial; /* handlers run between a defeat and its BURY */
  int32_t window;        /* the most registers that one function names */
  int32_t call_capacity, register_capacity;
  int32_t orders[ORDER_KIND_COUNT]; /* the function for each kind of host order, or 0; skills have their own */
} Settings;

typedef struct {
  int32_t name;
} NamedRow;

typedef struct {
  int32_t name, field;
  int32_t reader; /* a function that leaves the modified value in register 2, or 0 */
} StatRow;

typedef struct {
  int32_t name, aim;
  int32_t level_field, xp_field, timer_field; /* FIELD_ZERO where there is none */
  int32_t order;                              /* the function for a host's order, or 0 if no unit can order it */
  int32_t parameter_count, unit_parameters;   /* the latter has one bit for each parameter */
} SkillRow;

/* Skills that only pass on to another are started and ended as one chain, so nesting costs nothing. */
typedef struct {
  int32_t skill;
  int32_t length; /* the chain is this row and those that follow it, outermost first */
} ChainRow;

typedef struct {
  int32_t name, kind, role, power, min_range, max_range;
} ItemRow;

typedef struct {
  int32_t name, symbol, solid;
  int32_t cost; /* 0 if it depends on the mover */
} TerrainRow;

typedef struct {
  int32_t name, role, wields, first_value, value_count;
} TemplateRow;

typedef struct {
  int32_t field, value;
} ValueRow;

typedef struct {
  int32_t name, template_index, team, x, y; /* the template and the team count from 1 */
} PlacementRow;

typedef struct {
  int32_t name, place, is_bool, expectation;
  int32_t bounds[8]; /* see sk_measure_bound */
} MeasureRow;

typedef struct {
  int32_t length; /* functions follow one another in the code; function 0 is the encounter's steps */
} FunctionRow;

/* A piece of source. Where a skill or func was inlined, `outer` is the place that called it. Place 0 is nowhere. */
typedef struct {
  int32_t file, offset, length, within, outer;
} PlaceRow;

/* The last two are left out of stripped bytecode. */
#define ENCOUNTER_TABLES(X) \
  X(NamedRow, teams) \
  X(StatRow, stats) \
  X(SkillRow, skills) \
  X(ChainRow, chains) \
  X(NamedRow, statuses) \
  X(ItemRow, items) \
  X(NamedRow, roles) \
  X(TerrainRow, terrains) \
  X(TemplateRow, templates) \
  X(ValueRow, values) \
  X(PlacementRow, placements) \
  X(MeasureRow, measures) \
  X(FunctionRow, functions) \
  X(int32_t, numbers) \
  X(int32_t, cells) /* the terrain of each, from 0, in reading order */
#define ENCOUNTER_DEBUG_TABLES(X) \
  X(PlaceRow, places) \
  X(int32_t, code_places) /* one for each instruction */

#define DECLARE_TABLE(Row, name) \
  struct { \
    Row *rows; /* NOLINT(bugprone-macro-parentheses): a type */ \
    int32_t count; \
  } name;

typedef struct {
  int32_t size; /* without the NUL that follows the bytes */
  char *bytes;
} Blob;

enum { STATE_HEADER_SIZE = 48 };

/* Where each part of a battle's state starts, in bytes. The verifier works it out. */
typedef struct {
  int32_t set_words;   /* in a set of units */
  int32_t slot_count;  /* a power of two above the unit capacity; slot 0 is nobody */
  int32_t unit_shift;  /* a unit's handle is its slot << unit_shift: the offset of its first field */
  int32_t stride;      /* cells from one row to the next, with a solid column between them */
  int32_t cell_count;  /* with a solid row above and below */
  int32_t board_words; /* in a set of cells */
  int32_t sets, boards, measures, keys, queue, units, calls, registers, size;
} Layout;

typedef struct {
  Settings settings;
  Blob strings;
  Blob debug_strings; /* the names in `places` */
  ENCOUNTER_TABLES(DECLARE_TABLE)
  ENCOUNTER_DEBUG_TABLES(DECLARE_TABLE)
  DECLARE_TABLE(Instruction, code)

  /* Not stored in the file. */
  int32_t *function_starts;
  Layout layout;
  const struct Step *steps; /* see vm/steps.h; NULL if there are none */
  void *step_memory;
  int32_t quick_calls;  /* any calls this deep are within every limit */
  uint64_t fingerprint; /* of all but the debug tables; a save carries it */
} Encounter;

typedef struct {
  Blob name, text;
} SourceText;

struct sk_program {
  sk_allocator allocator;
  bool stripped;
  DECLARE_TABLE(SourceText, sources)   /* the standard rules, the main file, then the rest; none if stripped */
  DECLARE_TABLE(Encounter, encounters) /* the tests come last */
};

static inline const char *encounter_string(const Encounter *encounter, int32_t offset) {
  return encounter->strings.bytes + offset;
}

/* sk_program_load, short of preparing the quick steps. */
sk_status sk_program_read(const void *bytes, size_t size, const sk_allocator *allocator, sk_program **program,
                          sk_error *error);
/* The lower (0) or upper (1) end of what a measure's mean is expected to be. */
Fraction sk_measure_bound(const MeasureRow *measure, int32_t end);
/* Describes one row of `places`, without following `outer`. False for place 0, and in stripped bytecode. */
bool sk_place_describe(const sk_program *program, const Encounter *encounter, int32_t index, sk_place *place);
/* Whether the bytes begin as a .skb file does. */
bool sk_is_bytecode(const void *bytes, size_t size);

#endif
