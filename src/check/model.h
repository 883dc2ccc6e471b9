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
  EVENT_IS_OF_CAST = 256 | EVENT_HAS_OTHER | EVENT_HAS_CAUSE,
  EVENT_CAN_BE_REDIRECTED = 512,
  EVENT_IS_VERB = 128 | EVENT_HAS_UNIT /* its one handler is what the verb does */
} EventFlag;

/* clang-format off */
#define EVENTS(X) \
  X(SPAWNED,        spawned,        EVENT_HAS_UNIT) \
  X(TURN_START,     turn_start,     EVENT_HAS_UNIT) \
  X(TURN_END,       turn_end,       EVENT_HAS_UNIT) \
  X(MOVED,          moved,          EVENT_HAS_UNIT) \
  X(DEALING_DAMAGE, dealing_damage, EVENT_IS_OFFER | EVENT_HAS_CAUSE) \
  X(TAKING_DAMAGE,  taking_damage,  EVENT_IS_OFFER | EVENT_HAS_CAUSE | EVENT_CAN_BE_REDIRECTED) \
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
  X(USE,            use,            EVENT_IS_VERB) \
  X(STEPPING,       stepping,       EVENT_HAS_UNIT | EVENT_CAN_BE_CANCELLED) \
  X(STEPPED,        stepped,        EVENT_HAS_UNIT | EVENT_CAN_BE_CANCELLED) \
  X(COLLIDED,       collided,       EVENT_HAS_OTHER | EVENT_HAS_AMOUNT) \
  X(CASTING,        casting,        EVENT_IS_OF_CAST | EVENT_CAN_BE_CANCELLED) \
  X(TARGETED,       targeted,       EVENT_IS_OF_CAST | EVENT_CAN_BE_CANCELLED | EVENT_CAN_BE_REDIRECTED) \
  X(CAST_DONE,      cast_done,      EVENT_IS_OF_CAST) \
  X(DEPLOYED,       deployed,       EVENT_HAS_UNIT)

/* A function's signature has a letter for each parameter: n number, u unit, c cell or unit, s set, k a number that may
 * use `it`, t something with tags, F a unit's stat, and a Status, a sKill, an Item, a Team, or something with Uses. `+`
 * repeats and `?` makes the last optional. A bare name has no signature. */
#define BUILTINS(X) \
  X(MIN,          min,          NUMBER,   "nn+", BUILTIN_IS_CONSTANT | BUILTIN_KEEPS_FRACTIONS) \
  X(MAX,          max,          NUMBER,   "nn+", BUILTIN_IS_CONSTANT | BUILTIN_KEEPS_FRACTIONS) \
  X(ABS,          abs,          NUMBER,   "n",   BUILTIN_IS_CONSTANT | BUILTIN_KEEPS_FRACTIONS) \
  X(FLOOR,        floor,        NUMBER,   "n",   BUILTIN_IS_CONSTANT) \
  X(CEIL,         ceil,         NUMBER,   "n",   BUILTIN_IS_CONSTANT) \
  X(NEAREST,      round,        NUMBER,   "n",   BUILTIN_IS_CONSTANT) \
  X(MOD,          mod,          NUMBER,   "nn",  BUILTIN_IS_CONSTANT | BUILTIN_KEEPS_FRACTIONS) \
  X(CLAMP,        clamp,        NUMBER,   "nnn", BUILTIN_IS_CONSTANT | BUILTIN_KEEPS_FRACTIONS) \
  X(POW,          pow,          NUMBER,   "nn",  BUILTIN_IS_CONSTANT | BUILTIN_MAKES_FRACTIONS) \
  X(SQRT,         sqrt,         NUMBER,   "n",   BUILTIN_IS_CONSTANT | BUILTIN_MAKES_FRACTIONS) \
  X(RANDOM,       random,       NUMBER,   "nn",  BUILTIN_ROLLS) \
  X(ROLL,         roll,         NUMBER,   "nn",  BUILTIN_ROLLS) \
  X(PICK,         pick,         UNIT,     "s",   BUILTIN_ROLLS | BUILTIN_GIVES_MEMBER) \
  X(COUNT,        count,        NUMBER,   "s",   0) \
  X(SUM,          sum,          NUMBER,   "sk",  BUILTIN_KEEPS_FRACTIONS) \
  X(PRODUCT,      product,      NUMBER,   "sk",  BUILTIN_KEEPS_FRACTIONS) \
  X(LOWEST,       lowest,       UNIT,     "sk",  BUILTIN_GIVES_MEMBER) \
  X(HIGHEST,      highest,      UNIT,     "sk",  BUILTIN_GIVES_MEMBER) \
  X(DECIDE,       decide,       UNIT,     "sk",  BUILTIN_GIVES_MEMBER) \
  X(DISTANCE,     distance,     NUMBER,   "cc",  0) \
  X(REACHES,      reaches,      BOOL,     "uu",  0) \
  X(STRONG,       strong,       BOOL,     "uu",  0) \
  X(WEAK,         weak,         BOOL,     "uu",  0) \
  X(BASE,         base,         NUMBER,   "F",   0) \
  X(STACKS_OF,    stacks_of,    NUMBER,   "uS",  0) \
  X(TURNS_LEFT,   turns_left,   NUMBER,   "uS",  0) \
  X(SOURCE_OF,    source_of,    UNIT,     "uS",  0) \
  X(LEVEL_OF,     level_of,     NUMBER,   "uK",  0) \
  X(XP_OF,        xp_of,        NUMBER,   "uK",  0) \
  X(CAN_CAST,     can_cast,     BOOL,     "uKc", 0) \
  X(COULD_CAST,   could_cast,   BOOL,     "uKu", 0) \
  X(HEALS,        heals,        BOOL,     "K",   0) \
  X(VACANT,       vacant,       BOOL,     "c",   0) \
  X(CARRIED,      carried,      NUMBER,   "uI?", 0) \
  X(USES_LEFT,    uses_left,    NUMBER,   "uU",  0) \
  X(OWNER_OF,     owner_of,     UNIT,     "I",   0) \
  X(WON,          won,          BOOL,     "T",   0) \
  X(TAGS_OF,      tags_of,      TAGS,     "t",   0) \
  X(SKILLS_OF,    skills_of,    SKILLS,   "u",   0) \
  X(STATUSES_OF,  statuses_of,  STATUSES, "u",   0) \
  X(ITEMS_OF,     items_of,     ITEMS,    "u",   0) \
  X(LINE,         line,         CELLS,    "cc",  0) \
  X(SEES,         sees,         BOOL,     "cc",  0) \
  X(DESTINATIONS, destinations, CELLS,    "u",   0) \
  X(UNITS,        units,        UNITS,    NULL,  0) \
  X(ALLIES,       allies,       UNITS,    NULL,  0) \
  X(ENEMIES,      enemies,      UNITS,    NULL,  0) \
  X(FALLEN,       fallen,       UNITS,    NULL,  0) \
  X(BENCHED,      benched,      UNITS,    NULL,  BUILTIN_FOLLOWS_IS | BUILTIN_YIELDS) \
  X(CELLS,        cells,        CELLS,    NULL,  BUILTIN_YIELDS) \
  X(LEVEL,        level,        NUMBER,   NULL,  0) \
  X(STACKS,       stacks,       NUMBER,   NULL,  0) \
  X(SOURCE,       source,       UNIT,     NULL,  0) \
  X(DEALT,        dealt,        NUMBER,   NULL,  0) \
  X(AMOUNT,       amount,       NUMBER,   NULL,  0) \
  X(ROUND,        round,        NUMBER,   NULL,  0) \
  X(NEXT,         next,         CELL,     NULL,  BUILTIN_YIELDS) \
  X(NOTHING,      nothing,      NOTHING,  NULL,  BUILTIN_YIELDS) \
  X(THIS,         this,         UNKNOWN,  NULL,  BUILTIN_YIELDS) \
  X(CAUSE,        cause,        UNKNOWN,  NULL,  0) \
  X(ALIVE,        alive,        UNKNOWN,  NULL,  BUILTIN_FOLLOWS_IS) \
  X(DEFEATED,     defeated,     UNKNOWN,  NULL,  BUILTIN_FOLLOWS_IS) \
  X(ALLY,         ally,         UNKNOWN,  NULL,  BUILTIN_FOLLOWS_IS) \
  X(ENEMY,        enemy,        UNKNOWN,  NULL,  BUILTIN_FOLLOWS_IS)
/* clang-format on */

#define EVENT_ENUMERATOR(name, ...) EVENT_##name,
typedef enum { EVENTS(EVENT_ENUMERATOR) EVENT_COUNT } Event;

#define BUILTIN_ENUMERATOR(name, ...) BUILTIN_##name,
typedef enum { BUILTIN_NONE, BUILTINS(BUILTIN_ENUMERATOR) BUILTIN_END } Builtin;

typedef enum {
  BUILTIN_IS_CONSTANT = 1, /* if its arguments are */
  BUILTIN_KEEPS_FRACTIONS = 2,
  BUILTIN_MAKES_FRACTIONS = 4,
  BUILTIN_ROLLS = 8,
  BUILTIN_GIVES_MEMBER = 16, /* of its set, whatever the type of that */
  BUILTIN_FOLLOWS_IS = 32,
  BUILTIN_YIELDS = 64 /* to a skill of its name */
} BuiltinFlag;

typedef struct {
  const char *word, *signature;
  Type type;
  uint32_t flags;
} BuiltinShape;

/* What may follow a dot though it is no stat. */
typedef enum {
  PART_NONE,
  PART_TEAM,
  PART_CLASS,
  PART_WIELDED,
  PART_CELL,
  PART_TERRAIN,
  PART_UNIT,
  PART_COUNT
} UnitPart;

/* What code may do that a ruleset has to make room for. */
typedef enum {
  FEATURE_SOURCES = 1,
  FEATURE_CLASSES = 2,
  FEATURE_BENCH = 4,
  FEATURE_SIDES = 8,
  FEATURE_HASTE = 16,
  FEATURE_SUMMONS = 32,
  FEATURE_TRAINING = 64,
  /* With a value in place of a name. */
  FEATURE_LEARNS_ANY = 128,
  FEATURE_LAYS_ANY = 256,
  FEATURE_CASTS_ANY = 512
} Feature;

/* Beside the bits for events in Declaration.raises. */
enum { RAISES_ABSENCE = 1 << EVENT_COUNT, RAISES_CAST_BY_VALUE = 2 << EVENT_COUNT };
_Static_assert(EVENT_COUNT + 2 < 32, "a set of events is a uint32_t");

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
  PROPERTY_PILE, /* `declaration` is the pile, and an entry's `variant` its copies */
  PROPERTY_PLAYS_TO,
  PROPERTY_USES,
  PROPERTY_BENCHED,
  PROPERTY_SIGHT,
  PROPERTY_OPAQUE,
  PROPERTY_GRID,
  PROPERTY_ZONE_OF_CONTROL,
  PROPERTY_SPLIT_MOVE,
  PROPERTY_READY,
  PROPERTY_REORDER,
  PROPERTY_TIES,
  PROPERTY_LATECOMERS,
  PROPERTY_DEFAULT,
  PROPERTY_ROWS,
  PROPERTY_FILE,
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

/* As a constant, a name is the `order` of its declaration plus 1, a cell is 1 + x + y * this, and nothing is 0. */
enum { CELL_KEY_STRIDE = 512 };

enum { TABLE_KEYS = 2 };

/* Rows and columns count from 1, with 0 for a key that is missing. With one key there is one column. */
typedef struct {
  int32_t counts[TABLE_KEYS];
  int32_t *keys[TABLE_KEYS];
  Map places[TABLE_KEYS];
  Fraction *cells;
  Fraction fallback; /* its denominator is 0 if there is none */
  Node **nodes;      /* by cell of its sheet */
} Table;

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
  Node *what;           /* the skill, status, item or the like; NULL in `cast any` */
  Declaration *subject; /* the same, if it is given by name */
  Node *team, *piles[2];
  Node *list;     /* a damage's tags, or a cast's arguments */
  Node *duration; /* in turns, not yet rounded up */
  Node *until, *cell, *low, *high;
  enum { MOVE_TO, MOVE_TOWARD, MOVE_AWAY } heading;
  int32_t ordinal; /* of a `fight`, among those of its encounter */
  bool is_order, is_object_implied;
} Verb;

/* What running a declaration can bring into an encounter. Merely asking about something brings nothing. */
typedef enum { USE_PLAIN, USE_ASSIGNS, USE_KNOWS, USE_LAYS, USE_VALUE } UseKind;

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
  int32_t x, y;    /* x is SK_NONE for a benched unit that has no cell */
  bool is_benched;
} Placed;

typedef struct {
  Declaration *team, *side; /* the latter is NULL for a team that names its own side */
} Allegiance;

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
  Name *name;               /* NULL for a test, a handler, a formula, the rules and a placed unit's own properties */
  Span span;                /* of the name */
  const char *display_name; /* as a spreadsheet had it, or NULL */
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
  uint32_t features;               /* Feature values */
  bool needs_self, needs_target, uses_dealt, uses_amount, uses_this, rolls, decides, redirects;
  bool casts_any; /* itself, or by a tactic that it follows */

  Type type; /* of a const, variable, func, table or stat, or of what a pile holds */
  Table *table;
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
  VECTOR(Allegiance) teams; /* in the order written, with its parents' first */

  /* Scratch for the passes that walk the declarations. */
  int32_t mark, chain_length;
};

typedef struct Model {
  Session *session;
  Declarations declarations; /* in order, with those that `override` replaced left out */
  Declarations handlers;     /* those at the top level */
  Declarations everything;   /* by `order`: with handlers, formulas and placed units' own properties */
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
#define OR_SORTS(name, word, phrase, sorts, ...) | (sorts)
#define VALUE_SORTS (0 NAMED_TYPES(OR_SORTS))
#define ENCOUNTER_SORTS (ONLY(ENCOUNTER) | ONLY(TEST))
#define HOLDER_SORTS (UNIT_SORTS | ONLY(KIND) | ONLY(ITEM) | ONLY(STATUS) | ONLY(TERRAIN) | ONLY(SKILL))

static inline bool is_of(const Declaration *declaration, Sorts sorts) {
  return declaration && sorts >> declaration->sort & 1;
}

typedef struct {
  const char *word; /* NULL if a script cannot write it */
  const char *description;
  Sorts sorts; /* of the declarations that are its values */
  Sort sort;   /* under which a ruleset lists those */
  sk_type public_type;
  Type set, member;
} TypeShape;

const TypeShape *type_shape(Type type);
/* TYPE_UNKNOWN for a sort that is no value. */
Type type_of_sort(Sort sort);
static inline bool is_name_type(Type type) { return type_shape(type)->sorts != 0; }
static inline bool is_set_type(Type type) { return type_shape(type)->member != TYPE_UNKNOWN; }
static inline sk_type public_type(Type type) { return type_shape(type)->public_type; }
static inline const char *describe_type(Type type) { return type_shape(type)->description; }

const BuiltinShape *builtin_shape(Builtin builtin);
/* It takes a Builtin or a node's variant, which differ in sign. */
static inline bool builtin_has(int64_t builtin, BuiltinFlag flag) {
  return builtin_shape((Builtin)builtin)->flags & flag;
}

/* The declaration that a checked node is the very name of, or NULL if it is some other expression. */
static inline Declaration *named_by(const Node *node) {
  return node && node->kind == NODE_NAME && !is_of(node->declaration, ONLY(CONST) | ONLY(VARIABLE)) ? node->declaration
                                                                                                    : NULL;
}
/* What a constant of a name type stands for, or NULL for nothing. */
static inline Declaration *declaration_of_constant(const Model *model, int64_t constant) {
  return constant > 0 ? model->everything.items[constant - 1] : NULL;
}
/* The skill whose steps this one runs: itself or an ancestor. NULL if it has none. */
const Declaration *steps_of(const Declaration *skill);
bool is_verb(const Node *node, VerbKind verb);
bool holds_verb(const Node *node, VerbKind verb);

int32_t table_place(const Table *table, int32_t axis, int64_t key);
/* Its denominator is 0 if there is neither an entry nor a default. */
Fraction table_entry(const Table *table, int32_t row, int32_t column);

/* The declaration's own, or else its nearest ancestor's; NULL if none sets it. */
const Node *find_property(const Declaration *declaration, Property property);
const Node *own_property(const Declaration *declaration, Property property);
int32_t property_number(const Declaration *declaration, Property property, int32_t otherwise);
Declaration *property_declaration(const Declaration *declaration, Property property);
/* The built-in property of that word that a sort takes, or PROPERTY_NONE. `*is_number`: it is always one constant. */
Property property_called(const char *word, Sort sort, bool *is_number);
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
static inline bool is_coordinate(const Declaration *stat) { return stat->builtin == STAT_X || stat->builtin == STAT_Y; }
/* A built-in function's parameters, such as "UNIT, STATUS"; NULL if there is none of that name. */
const char *describe_parameters(Arena *arena, const char *function);
/* Such as "skill fireball" or "on turn_start in status poison". */
const char *describe_declaration(Session *session, const Declaration *declaration);

#endif
