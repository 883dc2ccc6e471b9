/* A checked program: its declarations, with every name in their trees resolved and every expression typed. */
#ifndef SKIRMISH_CHECK_MODEL_H
#define SKIRMISH_CHECK_MODEL_H

#include "bytecode/program.h"
#include "syntax/ast.h"
#include "syntax/verbs.h"

typedef struct Declaration Declaration;
typedef VECTOR(Declaration *) Declarations;

typedef enum {
  EVENT_HAS_UNIT = 1,                   /* it is raised on one, which is `self` */
  EVENT_HAS_OTHER = 2 | EVENT_HAS_UNIT, /* `target` is another party */
  EVENT_HAS_AMOUNT = 4,
  EVENT_HAS_CAUSE = 8,
  EVENT_CAN_BE_CANCELLED = 16,
  EVENT_IS_OFFER =
      32 | EVENT_HAS_OTHER | EVENT_HAS_AMOUNT | EVENT_CAN_BE_CANCELLED, /* handlers may change the amount */
  EVENT_IS_OF_STATUS = 64 | EVENT_HAS_UNIT,
  EVENT_IS_VERB = 128 | EVENT_HAS_UNIT /* its one handler is what the verb does */
} EventFlag;

/* clang-format off */
#define EVENTS(X) \
  X(SPAWNED,        spawned,        EVENT_HAS_UNIT) \
  X(TURN_START,     turn_start,     EVENT_HAS_UNIT) \
  X(TURN_END,       turn_end,       EVENT_HAS_UNIT) \
  X(MOVED,          moved,          EVENT_HAS_UNIT) \
  X(DEALING_DAMAGE, dealing_damage, EVENT_IS_OFFER | EVENT_HAS_CAUSE) \
  X(TAKING_DAMAGE,  taking_damage,  EVENT_IS_OFFER | EVENT_HAS_CAUSE) \
  X(DAMAGE_DEALT,   damage_dealt,   EVENT_HAS_OTHER | EVENT_HAS_AMOUNT | EVENT_HAS_CAUSE) \
  X(DAMAGE_TAKEN,   damage_taken,   EVENT_HAS_OTHER | EVENT_HAS_AMOUNT | EVENT_HAS_CAUSE) \
  X(DEFEAT,         defeat,         EVENT_HAS_OTHER | EVENT_HAS_CAUSE) \
  X(KILL,           kill,           EVENT_HAS_OTHER | EVENT_HAS_CAUSE) \
  X(BEING_HEALED,   being_healed,   EVENT_IS_OFFER) \
  X(GAINING_STATUS, gaining_status, EVENT_IS_OFFER | EVENT_HAS_CAUSE) \
  X(APPLIED,        applied,        EVENT_IS_OF_STATUS) \
  X(REMOVED,        removed,        EVENT_IS_OF_STATUS) \
  X(ROUND_START,    round_start,    0) \
  X(ROUND_END,      round_end,      0) \
  X(COMBAT,         combat,         EVENT_IS_VERB) \
  X(COUNTER,        counter,        EVENT_IS_VERB) \
  X(USE,            use,            EVENT_IS_VERB)

/* The result, then a letter for each parameter: n number, b bool, u unit, s set, k a number that may use `it`,
 * F a unit's stat, and the name of a Status, a sKill, an Item or a Team. `+` repeats and `?` makes the last optional. */
#define BUILTIN_FUNCTIONS(X) \
  X(MIN, min, NUMBER, "nn+") X(MAX, max, NUMBER, "nn+") X(ABS, abs, NUMBER, "n") X(FLOOR, floor, NUMBER, "n") \
  X(CEIL, ceil, NUMBER, "n") X(NEAREST, round, NUMBER, "n") X(MOD, mod, NUMBER, "nn") X(CLAMP, clamp, NUMBER, "nnn") \
  X(RANDOM, random, NUMBER, "nn") X(ROLL, roll, NUMBER, "nn") X(PICK, pick, UNIT, "s") \
  X(COUNT, count, NUMBER, "s") X(SUM, sum, NUMBER, "sk") X(LOWEST, lowest, UNIT, "sk") X(HIGHEST, highest, UNIT, "sk") \
  X(DISTANCE, distance, NUMBER, "uu") X(REACHES, reaches, BOOL, "uu") X(STRONG, strong, BOOL, "uu") \
  X(WEAK, weak, BOOL, "uu") X(BASE, base, NUMBER, "F") X(STACKS_OF, stacks_of, NUMBER, "uS") \
  X(TURNS_LEFT, turns_left, NUMBER, "uS") X(SOURCE_OF, source_of, UNIT, "uS") X(LEVEL_OF, level_of, NUMBER, "uK") \
  X(XP_OF, xp_of, NUMBER, "uK") X(CAN_CAST, can_cast, BOOL, "uKu") X(CARRIED, carried, NUMBER, "uI?") \
  X(OWNER_OF, owner_of, UNIT, "I") X(WON, won, BOOL, "T")

/* The last five are not values: `cause` only comes before `is`, and the others after it. */
#define BUILTIN_NAMES(X) \
  X(UNITS, units, UNITS) X(ALLIES, allies, UNITS) X(ENEMIES, enemies, UNITS) X(FALLEN, fallen, UNITS) \
  X(LEVEL, level, NUMBER) X(STACKS, stacks, NUMBER) X(SOURCE, source, UNIT) X(DEALT, dealt, NUMBER) \
  X(AMOUNT, amount, NUMBER) X(ROUND, round, NUMBER) X(CAUSE, cause, UNKNOWN) X(ALIVE, alive, UNKNOWN) \
  X(DEFEATED, defeated, UNKNOWN) X(ALLY, ally, UNKNOWN) X(ENEMY, enemy, UNKNOWN)
/* clang-format on */

#define EVENT_ENUMERATOR(name, ...) EVENT_##name,
typedef enum { EVENTS(EVENT_ENUMERATOR) EVENT_COUNT } Event;

#define BUILTIN_ENUMERATOR(name, ...) BUILTIN_##name,
typedef enum {
  BUILTIN_NONE,
  BUILTIN_FUNCTIONS(BUILTIN_ENUMERATOR) BUILTIN_NAMES(BUILTIN_ENUMERATOR) BUILTIN_END
} Builtin;

/* A checked property keeps a number, a choice or a range in `low` and `high`, and a name or a formula in `declaration`.
 * The entries of a list are in `right`, each with its `declaration`; a skill's level there is in `variant`. */
typedef enum {
  PROPERTY_NONE,
  PROPERTY_STAT, /* `declaration` is the stat; for a pool, its maximum */
  PROPERTY_ABOUT,
  PROPERTY_TAGS,
  PROPERTY_ROLE,
  PROPERTY_STRONG,
  PROPERTY_WEAK,
  PROPERTY_MIN_RANGE,
  PROPERTY_POWER,
  PROPERTY_RANGE,
  PROPERTY_CAN_WIELD,
  PROPERTY_WIELDS,
  PROPERTY_ITEMS,
  PROPERTY_SKILLS,
  PROPERTY_TACTIC,
  PROPERTY_DURATION,
  PROPERTY_EXPIRES,
  PROPERTY_MAX_STACKS,
  PROPERTY_PREVENTS,
  PROPERTY_SYMBOL,
  PROPERTY_ENTRY_COST,
  PROPERTY_SOLID,
  PROPERTY_COST,
  PROPERTY_COOLDOWN,
  PROPERTY_WHEN,
  PROPERTY_AIM,
  PROPERTY_MAX_LEVEL,
  PROPERTY_MIN_XP,
  PROPERTY_XP_PER_CAST,
  PROPERTY_NEEDS,
  PROPERTY_ROUNDING,
  PROPERTY_TURN,
  PROPERTY_DISTANCE,
  PROPERTY_BLOCKING,
  PROPERTY_TRADE_RANGE,
  PROPERTY_INITIATIVE,
  PROPERTY_MAP,
  PROPERTY_ROUNDS,
  PROPERTY_SUMMONS,
  PROPERTY_COUNT
} Property;

typedef enum {
  PREVENT_MOVE,
  PREVENT_COMBAT,
  PREVENT_COUNTER,
  PREVENT_CAST,
  PREVENT_USE,
  PREVENT_TRADE,
  PREVENT_EQUIP
} Prevention;
typedef enum { EXPIRES_AT_TURN_END, EXPIRES_AT_TURN_START } Expiry;
typedef enum { TIMING_EARLY, TIMING_PLAIN, TIMING_LATE } Timing;

typedef enum {
  STAT_DECLARED,
  STAT_HP,
  STAT_MAX_HP,
  STAT_MOVEMENT,
  STAT_CAPACITY,
  STAT_ACTIONS,
  STAT_POWER,
  STAT_MIN_RANGE,
  STAT_MAX_RANGE,
  STAT_X,
  STAT_Y,
  BUILTIN_STAT_END
} BuiltinStat;

enum { UNLIMITED = INT32_MAX };

typedef struct Variable {
  Name *name;
  Span span;
  Type type;
  int32_t index; /* among those of the declaration that it is in */
  bool is_mutable, is_parameter;
  Node *placement; /* if it is a placed unit */
  struct Variable *hidden;
} Variable;

/* A checked verb. A left-out `to` or `from` has been filled in; a left-out actor has not. */
typedef struct Verb {
  Node *actor, *object, *amount;
  Declaration *subject; /* NULL in `cast any` */
  Declaration *team;
  Node *list;     /* a damage's tags, or a cast's arguments */
  Node *duration; /* in turns, not yet rounded up */
  Node *until, *cell, *low, *high;
  enum { MOVE_TO, MOVE_TOWARD, MOVE_AWAY } heading;
  int32_t ordinal; /* of a `fight`, among those of its encounter */
  bool is_order;
} Verb;

/* What running a declaration can bring into an encounter. Merely asking about something brings nothing. */
typedef enum { USE_PLAIN, USE_ASSIGNS, USE_KNOWS, USE_SUMMONS } UseKind;

typedef struct {
  Declaration *declaration;
  UseKind kind;
} Use;

typedef struct {
  Declaration *declaration;
  Span span;
} Dependency;

typedef struct {
  Node *node; /* its `low` numbers it among the placements of the encounter and its parents */
  Declaration *unit, *team;
  Name *name;      /* its own, or else that of what was placed */
  int32_t ordinal; /* from 1 among several of that name; 0 if it is the only one */
  int32_t x, y;
} Placed;

typedef struct {
  int32_t width, height;
  /* In reading order; all NULL for open ground. */
  Declaration **terrains;
  int32_t *characters;
  bool *is_used; /* whether some encounter places a unit on the cell's marker */
  const Node *drawing;
  bool is_doubtful; /* an error may have kept a marker from being used */
} Board;

struct Declaration {
  Sort sort;
  Name *name; /* NULL for a test, a handler, a formula, the rules and a placed unit's own properties */
  Span span;  /* of the name */
  Node *node;
  int32_t order; /* of declaration; unique */
  bool is_standard, is_replaced, is_broken, is_checked;
  bool is_default; /* the tactic of units that name none */
  Declaration *parent, *replaces;
  Declaration *owner; /* of a handler or a formula; NULL at the top level */

  VECTOR(Node *) properties;
  Declarations modifiers, handlers;
  Node *body; /* the expression of a const, func or formula; or a block of steps, NULL if there are none */
  VECTOR(Variable *) parameters;
  int32_t variable_count, fight_count, measure_count;

  VECTOR(Use) uses;                /* an encounter's are those of its steps, which its children do not take */
  VECTOR(Dependency) dependencies; /* what must not lead back here */
  uint32_t raises;                 /* a bit for each Event that its steps and subskills can raise */
  bool needs_self, needs_target, uses_dealt, uses_amount, uses_source, rolls;

  Type type;
  Fraction value;       /* of a const, or of a formula that is constant; otherwise its denominator is 0 */
  BuiltinStat builtin;  /* of a stat */
  Declaration *partner; /* a pool's maximum, and that stat's pool; or what stands for a skill's checks */
  Declaration *stat;    /* what a modifier changes, or the pool that a cost is paid from */
  Operation operation;  /* of a modifier */
  bool is_modified;     /* a stat that some modifier changes */
  Event event;
  Timing timing;
  Board *board; /* an encounter's, its own or its parent's */
  VECTOR(Placed) placed;

  /* Scratch for the passes that walk the declarations. */
  int32_t mark, chain_length;
};

typedef struct Model {
  Session *session;
  Declarations declarations; /* in order, with those that `override` replaced left out */
  Declarations handlers;     /* those at the top level */
  int32_t declaration_count; /* every `order` is below this */
  Declarations placeable;    /* classes and units that a ruleset must reach besides */
  Declaration *rules;
  Declaration *stats[BUILTIN_STAT_END];
  Declaration *no_role, *standard_tactic, *floor;
  Declaration *chosen;                           /* the encounter that was asked for, if one was */
  const Node *self_placement, *target_placement; /* what its steps call `self` and `target`, if anything */
  const char *why_none_chosen;
  Rounding rounding;
  Fraction seconds_in_a_turn;
  int64_t max_steps;
} Model;

typedef uint32_t Sorts;
#define ONLY(sort) ((Sorts)1 << SORT_##sort)
#define UNIT_SORTS (ONLY(CLASS) | ONLY(UNIT))
#define STAT_SORTS (ONLY(STAT) | ONLY(POOL))
#define ENCOUNTER_SORTS (ONLY(ENCOUNTER) | ONLY(TEST))
#define HOLDER_SORTS (UNIT_SORTS | ONLY(KIND) | ONLY(ITEM) | ONLY(STATUS) | ONLY(TERRAIN) | ONLY(SKILL))

static inline bool is_of(const Declaration *declaration, Sorts sorts) {
  return declaration && sorts >> declaration->sort & 1;
}

/* The declaration's own, or else its nearest ancestor's; NULL if none sets it. */
const Node *find_property(const Declaration *declaration, Property property);
const Node *own_property(const Declaration *declaration, Property property);
int32_t property_number(const Declaration *declaration, Property property, int32_t otherwise);
Declaration *property_declaration(const Declaration *declaration, Property property);
/* Whether a child's value is added to its parent's, rather than replacing it. */
bool property_adds_up(Property property);
/* The value that a class or unit starts a stat with. */
int32_t starting_value(const Declaration *unit, const Declaration *stat);
/* Whether a list property of the declaration or of an ancestor holds `entry`, or an ancestor of it. */
bool lists(const Declaration *declaration, Property property, const Declaration *entry);
/* Whether it is `ancestor`, or descends from it. An item descends from its kind. */
bool descends_from(const Declaration *declaration, const Declaration *ancestor);
/* NULL if the item has none. */
Declaration *kind_of(const Declaration *item);
/* The nearest name, going through parents: a placed unit's own properties have none. */
const char *name_of(const Declaration *declaration);
Declaration *terrain_at(const Model *model, const Board *board, int32_t cell);
const char *event_word(Event event);
bool event_has(Event event, EventFlag flag);
/* As a host sees it. */
sk_type public_type(Type type);
static inline bool is_coordinate(const Declaration *stat) { return stat->builtin == STAT_X || stat->builtin == STAT_Y; }
const char *describe_type(Type type);
/* A built-in function's parameters, such as "UNIT, STATUS"; NULL if there is none of that name. */
const char *describe_parameters(Arena *arena, const char *function);
/* Such as "skill fireball" or "on turn_start in status poison". */
const char *describe_declaration(Session *session, const Declaration *declaration);

#endif
