/* A program as it stands in memory: rulesets, which hold the catalogue and the code, and encounters, which are data.
 * Every table cell is an int32_t. Names are offsets into the strings of their ruleset or setup, where 0 is "". A column
 * that may name no row counts rows from 1. bytecode/format.c says how the tables are stored. */
#ifndef SKIRMISH_BYTECODE_PROGRAM_H
#define SKIRMISH_BYTECODE_PROGRAM_H

#include "base/fraction.h"
#include "base/limits.h"
#include "bytecode/grids.h"
#include "bytecode/opcodes.h"
#include "skirmish.h"

/* A unit is a row of int32_t fields. These come first; the ruleset lays out the rest. */
typedef enum {
  /* The VM uses these as indexes, so bytecode cannot write them. Indexes in fields count from 1, with 0 for none. */
  FIELD_ZERO,
  FIELD_SIDE, /* the team of the battle that names its side */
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
typedef enum { AIM_ENEMY, AIM_ALLY, AIM_SELF, AIM_FALLEN, AIM_CELL, AIM_COUNT } Aim;
typedef enum { EXPECT_NOTHING, EXPECT_EXACTLY, EXPECT_BETWEEN } Expectation;

/* A function for a host's order takes the actor and the target, then the cell, the item or the skill's arguments. */
enum { FIRST_ARGUMENT = 2, MIN_WINDOW = FIRST_ARGUMENT + SK_MAX_ARGUMENTS };
enum { ORDER_KIND_COUNT = SK_ORDER_DROP + 1, REASON_COUNT = SK_REASON_NO_USES + 1 };
enum { EVENT_KIND_COUNT = SK_EVENT_DECIDE + 1, VALUE_TYPE_COUNT = SK_TYPE_CLASS + 1 };
enum { DEFAULT_ROUNDS = 100, DEFAULT_SUMMONS = 16, TYPE_BITS = 4 };

/* Functions that the runtime calls on a unit. Their numbers are stored, so they are only ever appended. */
typedef enum {
  SERVICE_FILL,   /* works out the maxima of its pools, and fills them */
  SERVICE_SETTLE, /* likewise, but only cuts them to fit */
  SERVICE_SURVEY, /* readies the atlas for its move, and leaves what it may spend in register 2 */
  SERVICE_COUNT
} Service;

typedef struct {
  int32_t is_sealed; /* its code relies on its one encounter as written, so a host can change nothing */
  int32_t grid, distance_rule, blocking;
  int32_t field_count;
  /* Runs of fields: one for each status; one for each status, then each cooldown; one for each item. A timer holds the
   * turns left plus 1, or 0 when it is not running. `source_field` is 0 if no script asks for a source. */
  int32_t stacks_field, source_field, timer_field, timer_count, item_field;
  /* Each of these is 0 where the rules have no use for it. */
  int32_t team_field;     /* the unit's team as a value, where that may differ from its side */
  int32_t bench_field;    /* the hp of a benched unit, whose FIELD_HP is 0 so that every check passes it over */
  int32_t haste_field;    /* its place among those with an extra turn */
  int32_t holdings_field; /* see world/holdings.h */
  int32_t defers_burial;  /* handlers run between a defeat and its BURY */
  int32_t summons;        /* whether any of its code does */
  int32_t window;         /* the most registers that one function names */
  int32_t cell_words;     /* the registers of a set of cells */
  int32_t guard_count;    /* handlers that can set themselves off */
  int32_t frame_total;    /* the registers of all functions together */
  int32_t class_count;    /* the templates that have a name of their own, which come first */
  int32_t floor;          /* the terrain of open ground, from 0, unless it is sealed */
  int32_t fingerprint[2];
} Settings;

typedef struct {
  int32_t name;
} NamedRow;

/* What a field or a variable is. Checkpoints store these numbers, so they are only ever appended. */
#define TRAITS(X) \
  X(NONE, "") /* follows from others, or is 0 between orders */ \
  X(STAT, "stat") \
  X(POOL, "pool") /* `detail` is the field of its maximum */ \
  X(STACKS, "stacks") \
  X(SOURCE, "source") \
  X(TURNS, "timer") \
  X(COOLDOWN, "cooldown") \
  X(LEVEL, "level") \
  X(XP, "xp") \
  X(SPENT, "spent") /* uses of a skill */ \
  X(CARRIED, "carried") \
  X(WEAR, "wear") \
  X(COPIES, "copies") /* `detail` is the pile */ \
  X(VARIABLE, "variable") \
  X(BOOKKEEPING, "own")
#define TRAIT_ENUMERATOR(name, word) TRAIT_##name,
typedef enum { TRAITS(TRAIT_ENUMERATOR) TRAIT_COUNT } Trait;

typedef struct {
  int32_t name, trait, detail;
  int32_t type;      /* an sk_type */
  int32_t low, high; /* all that the code may assume of it */
  int32_t start;     /* a variable's value, or the timer that a status begins with */
  int32_t holding;   /* from 1 */
  int32_t sibling;   /* the next field of that holding, or 0 */
} FieldRow;

/* A skill, status or item, in the order declared. */
typedef struct {
  int32_t field, timer_field; /* the first of its fields, and its timer if it has one */
} HoldingRow;

typedef struct {
  int32_t name, field;
  int32_t reader; /* a function that leaves the modified value in register 2, or 0 */
  int32_t base_field;
} StatRow;

typedef struct {
  int32_t name, aim;
  int32_t level_field, xp_field, timer_field, spent_field; /* FIELD_ZERO where there is none */
  int32_t order;                            /* the function for a host's order, or 0 if no unit can order it */
  int32_t parameter_count, parameter_types; /* the latter has TYPE_BITS for each */
  int32_t min_range, max_range, needs_sight;
  int32_t cooldown; /* plus 1 */
  int32_t uses, max_level;
  int32_t pricer; /* a function of the caster, the target and a pool's field, which leaves its cost in register 3 */
} SkillRow;

/* Skills that only pass on to another are started and ended as one chain, so nesting costs nothing. */
typedef struct {
  int32_t skill;
  int32_t length; /* the chain is this row and those that follow it, outermost first */
} ChainRow;

typedef struct {
  int32_t name, kind, role, power, min_range, max_range;
  int32_t uses, wear_field;
} ItemRow;

typedef struct {
  int32_t name, symbol, solid;
  int32_t cost; /* 0 if it depends on the mover */
  int32_t opaque, is_laid;
} TerrainRow;

typedef struct {
  int32_t name, role, wields, first_value, value_count;
  int32_t class_number; /* itself, or for a placement's own properties the class that it names */
  int32_t wieldable;    /* where in `numbers` its list of kinds is */
} TemplateRow;

typedef struct {
  int32_t field, value;
} ValueRow;

typedef struct {
  int32_t name, type, first_field; /* it has a field for each name of its type */
} PileRow;

typedef enum { DETAIL_ABOUT, DETAIL_DISPLAY_NAME, DETAIL_TAG, DETAIL_STAT } DetailKind;

/* For tooltips, in order of sort and index. `subject` is a tag or a stat, and `value` a string or the stat's value. */
typedef struct {
  int32_t sort, index, kind, subject, value;
} DetailRow;

typedef struct {
  int32_t name, parameter_count, parameter_types, type;
} HostFuncRow;

/* The code of one encounter: its steps, and a number by which its handlers know that they are on. */
typedef struct {
  int32_t name, steps;
  int32_t first_measure, measure_count;
  int32_t signature; /* of the steps as written */
} SceneRow;

typedef struct {
  int32_t name, place, is_bool, expectation;
  int32_t bounds[8]; /* see sk_measure_bound */
} MeasureRow;

typedef struct {
  int32_t length; /* functions follow one another in the code */
} FunctionRow;

/* A piece of source. Where a skill or func was inlined, `outer` is the place that called it. Place 0 is nowhere. */
typedef struct {
  int32_t file, offset, length, within, outer;
} PlaceRow;

typedef struct {
  int32_t name;
  int32_t value; /* what the code calls it: a row of the ruleset's teams, or a number past those */
  int32_t side;  /* a team of the setup; 0 for its own */
} TeamRow;

typedef struct {
  int32_t name, template_index, team, x, y; /* x is SK_NONE for a benched unit that has no cell */
  int32_t reference;                        /* the number by which the scene's code names it, or 0 */
  int32_t is_benched;
} PlacementRow;

#define RULESET_TABLES(X) \
  X(NamedRow, teams) \
  X(NamedRow, tags) \
  X(StatRow, stats) \
  X(SkillRow, skills) \
  X(ChainRow, chains) \
  X(NamedRow, statuses) \
  X(ItemRow, items) \
  X(NamedRow, roles) \
  X(TerrainRow, terrains) \
  X(TemplateRow, templates) \
  X(ValueRow, values) \
  X(PileRow, piles) \
  X(FieldRow, fields)    /* empty in version 1 */ \
  X(FieldRow, variables) /* the script's own come first */ \
  X(HoldingRow, holdings) \
  X(DetailRow, details) \
  X(HostFuncRow, host_funcs) \
  X(SceneRow, scenes) /* unless it is sealed, the first is a plain fight */ \
  X(MeasureRow, measures) \
  X(FunctionRow, functions) \
  X(int32_t, orders)   /* the function for each kind of host order, or 0; skills have their own */ \
  X(int32_t, services) /* likewise */ \
  X(int32_t, numbers)
/* Left out of stripped bytecode. */
#define RULESET_DEBUG_TABLES(X) \
  X(PlaceRow, places) \
  X(int32_t, code_places) /* one for each instruction */
#define SETUP_TABLES(X) \
  X(TeamRow, teams) \
  X(PlacementRow, placements) \
  X(int32_t, cells) /* the terrain of each, from 0, in reading order */

#define DECLARE_TABLE(Row, name) \
  struct { \
    Row *rows; /* NOLINT(bugprone-macro-parentheses): a type */ \
    int32_t count; \
  } name;

typedef struct {
  int32_t size; /* without the NUL that follows the bytes */
  char *bytes;
} Blob;

typedef struct {
  int32_t first, end;
} FieldRun;
enum { PLAIN_RUNS = 4 };

typedef struct {
  Settings settings;
  Blob strings;
  Blob debug_strings; /* the names in `places` */
  RULESET_TABLES(DECLARE_TABLE)
  RULESET_DEBUG_TABLES(DECLARE_TABLE)
  DECLARE_TABLE(Instruction, code)

  /* Version 1 fixed these in the file. Later code gives a set of units one register, and leaves the rest to a battle.
   */
  bool is_version_1;
  int32_t set_words, call_capacity, register_capacity;

  /* Not stored. */
  int32_t *function_starts;
  int32_t unit_shift;               /* a unit's handle is its slot << unit_shift: the offset of its first field */
  int32_t spread;                   /* 1, unless its registers have been moved apart: see bytecode/spread.c */
  int32_t most_slide, most_nesting; /* of any call */
  int32_t longest_class_name;
  bool lays;
  FieldRun plain_runs[PLAIN_RUNS]; /* between them they cover every field that is in no holding */
  struct Steps *steps;             /* see vm/quick/steps.h; NULL if there are none */
  const sk_native *native;         /* see vm/native.h; or NULL */
} Ruleset;

typedef struct {
  int32_t name; /* a test's is its title */
  int32_t is_test;
  int32_t place; /* of its declaration */
  int32_t ruleset, scene;
  int32_t width, height;
  int32_t rounds;
  int32_t summons; /* SK_NONE for the default */
  Blob strings;
  SETUP_TABLES(DECLARE_TABLE)
} Setup;

enum { STATE_HEADER_SIZE = 48, MOST_BOARD_WORDS = ((MAX_MAP_SIDE + 2) * (MAX_MAP_SIDE + 1) + 63) / 64 };

/* The room that a battle needs, and where each part of its state starts, in bytes. */
typedef struct {
  int32_t unit_capacity, queue_capacity, call_capacity, register_capacity;
  int32_t set_words;   /* in a set of units */
  int32_t slot_count;  /* a power of two above the unit capacity; slot 0 is nobody */
  int32_t stride;      /* cells from one row to the next, with a solid column between them */
  int32_t cell_count;  /* with a solid row above and below */
  int32_t board_words; /* in a set of cells */
  int32_t sets, boards, measures, keys, ground, queue, variables, units, calls, registers, size;
} Layout;

/* A setup with its ruleset. It owns none of their tables. */
typedef struct {
  Ruleset rules;
  Setup setup;
  Layout layout;
  DECLARE_TABLE(MeasureRow, measures) /* those of its scene */
  uint64_t fingerprint;               /* of the ruleset, less its debug tables, and the setup; a save carries it */
} Encounter;

typedef struct {
  Blob name, text;
} SourceText;

struct sk_program {
  sk_allocator allocator;
  bool stripped;
  DECLARE_TABLE(SourceText, sources) /* the standard rules, the main file, then the rest; none if stripped */
  DECLARE_TABLE(Ruleset, rulesets)   /* the first serves all encounters, and each test has its own */
  DECLARE_TABLE(Setup, setups)       /* the tests come last */
};

static inline const char *rules_string(const Ruleset *rules, int32_t offset) { return rules->strings.bytes + offset; }
static inline const char *setup_string(const Setup *setup, int32_t offset) { return setup->strings.bytes + offset; }

static inline int32_t order_function(const Ruleset *rules, sk_order_kind kind) {
  return (int32_t)kind < rules->orders.count ? rules->orders.rows[kind] : 0;
}
static inline int32_t service_function(const Ruleset *rules, Service service) {
  return (int32_t)service < rules->services.count ? rules->services.rows[service] : 0;
}
static inline sk_type parameter_type_in(int32_t types, int32_t parameter) {
  return (sk_type)((uint32_t)types >> parameter * TYPE_BITS & ((1U << TYPE_BITS) - 1));
}
/* The fields that note so many holdings: a bit for each of the words that follow, then a bit for each holding. */
static inline int32_t holding_words(int32_t count) { return (int32_t)((uint32_t)count / 32) + 1; }
static inline int32_t holdings_size(int32_t count) {
  return holding_words(holding_words(count)) + holding_words(count);
}
static ALWAYS_INLINE void put_bit(int32_t *words, uint32_t index, bool is_set) {
  const uint32_t bit = 1U << index % 32;
  words[index / 32] = (int32_t)(((uint32_t)words[index / 32] & ~bit) | (is_set ? bit : 0));
}
/* A set of holdings is a summary and then a bit for each. A bit of the summary is set for each word that is not 0. */
static ALWAYS_INLINE void mark_holding(int32_t *set, int32_t count, uint32_t holding, bool is_set) {
  int32_t *bits = set + holding_words(holding_words(count));
  put_bit(bits, holding, is_set);
  put_bit(set, holding / 32, is_set || bits[holding / 32] != 0);
}
static inline int32_t cells_with_border(int32_t width, int32_t height) {
  return width > 0 ? (height + 2) * (width + 1) : 0;
}
/* Where a register of the code as it was compiled now lies. */
static inline int32_t spread_register(const Ruleset *rules, int32_t index) {
  return index < FIRST_ARGUMENT ? index : index * rules->spread;
}

/* sk_program_load, short of preparing the quick steps. */
sk_status sk_program_read(const void *bytes, size_t size, const sk_allocator *allocator, sk_program **program,
                          sk_error *error);
void sk_release_setup(const sk_allocator *allocator, Setup *owner);
/* Joins a verified setup to its ruleset. Gives NULL, or the limit that it is past. */
const char *sk_join(const Ruleset *rules, const Setup *setup, Encounter *encounter);
/* The same but for the fingerprint, so that only the sizes of the setup's tables are read. */
const char *sk_lay_out(const Ruleset *rules, const Setup *setup, Encounter *encounter);
/* sk_join for a row of a loaded program's setups, which is within every limit. */
Encounter sk_encounter_at(const sk_program *program, int32_t index);
/* Gives the encounter a copy of the code that has room for its sets of units. False if memory ran out. */
bool sk_spread_registers(Encounter *encounter, const sk_allocator *allocator);
/* How many registers an operand has; 0 if it is no register. */
int32_t sk_operand_room(const Ruleset *rules, const Instruction *instruction, int32_t position);
/* How many of those it uses in an encounter. */
int32_t sk_operand_width(const Encounter *encounter, const Instruction *instruction, int32_t position);

/* The table of names behind a type, by rows from 1; 0 rows for a type that is no declaration. */
int32_t sk_type_size(const Ruleset *rules, sk_type type);
int32_t sk_type_name(const Ruleset *rules, sk_type type, int32_t number);
/* 0 if it has none of that name. */
int32_t sk_type_find(const Ruleset *rules, sk_type type, const char *name);
/* Such as "skill". */
const char *sk_type_word(sk_type type);
/* Where a host finds the names of a type, if it is not a number, a bool or a cell. */
sk_sort sk_type_sort(sk_type type);
const char *sk_trait_word(Trait trait);

/* The lower (0) or upper (1) end of what a measure's mean is expected to be. */
Fraction sk_measure_bound(const MeasureRow *measure, int32_t end);
/* Describes one row of `places`, without following `outer`. False for place 0, and in stripped bytecode. */
bool sk_place_describe(const sk_program *program, const Ruleset *rules, int32_t index, sk_place *place);
/* Whether the bytes begin as a .skb file does. */
bool sk_is_bytecode(const void *bytes, size_t size);

#endif
