/* libskirmish: loads Skirmish bytecode and plays its encounters.
 *
 *   sk_program_load(bytes, size, NULL, &program, &error);
 *   sk_battle_new(program, sk_encounter_find(program, "duel"), seed, &battle);
 *   sk_battle_control(battle, sk_name_find(battle, SK_SORT_TEAM, "guard"), true);
 *   while (sk_advance(battle) == SK_NEEDS_ORDER) {
 *     ... sk_orders, then sk_order_give or sk_end_turn ...
 *   }
 *
 * The library has no global state and never prints or exits. A program is read-only once loaded and may serve many
 * threads; a battle belongs to one thread at a time. Only the calls that make or change a program, a
 * setup or a new battle allocate.
 *
 * Units, teams, stats and the like are indexes from 0, and SK_NONE stands for none. A getter given an index that is
 * out of range returns 0, SK_NONE or NULL. Strings are UTF-8 and live as long as the program unless stated otherwise.
 * They come from the script, so escape them as your display needs. Later releases only append to these enums. */
#ifndef SKIRMISH_H
#define SKIRMISH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Define SK_BUILDING_DLL to make a Windows DLL of the runtime; DLL_EXPORT is libtool's word for it. */
#if defined(_WIN32) && (defined(SK_BUILDING_DLL) || defined(DLL_EXPORT))
#define SK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SK_API __attribute__((visibility("default")))
#else
#define SK_API
#endif

#define SK_VERSION "0.1.0"
#define SK_NONE (-1)

typedef struct sk_program sk_program;
typedef struct sk_setup sk_setup;
typedef struct sk_battle sk_battle;

typedef enum sk_status {
  SK_OK,
  SK_FINISHED,          /* the encounter's steps have all run */
  SK_NEEDS_ORDER,       /* it is the turn of a unit that the host controls */
  SK_NEEDS_DRAW,        /* the host rolls the dice, and one is due */
  SK_REFUSED,           /* the order is not legal; nothing changed */
  SK_ERROR_MEMORY,      /* the allocator failed */
  SK_ERROR_ARGUMENT,    /* an argument is out of range, or the call does not fit the battle's phase */
  SK_ERROR_FORMAT,      /* bytecode or a save is cut short or damaged, or a save is of another encounter */
  SK_ERROR_VERSION,     /* bytecode or a save comes from a later release */
  SK_ERROR_RUNTIME,     /* the script went wrong, for instance by dividing by zero */
  SK_ERROR_LIMIT,       /* the script ran past a limit */
  SK_ERROR_EXPECTATION, /* an `expect` in a test does not hold */
  SK_ERROR_SOURCE,      /* the source does not compile */
  SK_ERROR_FILE,        /* a source file cannot be read */
  SK_NEEDS_DECISION     /* the host has asked to make decisions, and one is due */
} sk_status;

/* Why a load or a restore failed, as a phrase to put after the file's name. */
typedef struct sk_error {
  char message[256];
} sk_error;

/* `resize` works like realloc, and frees the block when `size` is 0. Pass NULL for an allocator to use libc's. */
typedef struct sk_allocator {
  void *(*resize)(void *context, void *block, size_t size);
  void *context;
} sk_allocator;

/* The version of the library that is running, which may be later than SK_VERSION. */
SK_API const char *sk_version(void);

/* A few words for a status, such as "out of memory". */
SK_API const char *sk_status_text(sk_status status);

/* ---- Programs ---- */

/* Verifies and loads a .skb file's bytes, which may be freed afterwards. `error` may be NULL. */
SK_API sk_status sk_program_load(const void *bytes, size_t size, const sk_allocator *allocator, sk_program **program,
                                 sk_error *error);
/* Free its battles first. NULL is ignored. */
SK_API void sk_program_free(sk_program *program);

/* The rules as machine code: `skirmish compile --emit-c` writes a C file that defines one. */
typedef struct sk_native sk_native;
/* Battles that are made afterwards use it while they have no listener, and play the very same fights. Code made from
 * other rules gives SK_ERROR_ARGUMENT, and code from another release SK_ERROR_VERSION; the program still works. */
SK_API sk_status sk_program_attach(sk_program *program, const sk_native *native);

SK_API int32_t sk_encounter_count(const sk_program *program);
SK_API const char *sk_encounter_name(const sk_program *program, int32_t encounter);
/* With a NULL name: the only encounter, or else the one named `main`. */
SK_API int32_t sk_encounter_find(const sk_program *program, const char *name);

/* ---- Setups: a fight made up as the game runs ----
 *
 * A setup is data: a map, teams and units. It may name whatever the program holds, which is what its encounters reach
 * or, compiled with SK_COMPILE_OPEN, every declaration. A call that fails changes nothing, and `error` may be NULL. */

/* A copy of an encounter's setup; or with SK_NONE an empty one, whose steps are one `fight`. Bytecode of format
 * version 1 is tied to its own units, and gives SK_ERROR_VERSION. */
SK_API sk_status sk_setup_new(const sk_program *program, int32_t encounter, sk_setup **setup);
SK_API void sk_setup_free(sk_setup *setup);
/* Open ground, in place of any map. */
SK_API sk_status sk_setup_map(sk_setup *setup, int32_t width, int32_t height, sk_error *error);
SK_API sk_status sk_setup_terrain(sk_setup *setup, int32_t x, int32_t y, const char *terrain, sk_error *error);
/* Places a class or unit, making its team if need be. `name` may be NULL. With no map, x and y are ignored. */
SK_API sk_status sk_setup_unit(sk_setup *setup, const char *team, const char *declaration, const char *name, int32_t x,
                               int32_t y, sk_error *error);
/* The same for a unit that starts on the bench, if the rules have one. */
SK_API sk_status sk_setup_reserve(sk_setup *setup, const char *team, const char *declaration, const char *name,
                                  sk_error *error);
/* Makes a placed unit another class or unit, with the same name, team and cell. Not for one with properties of its own.
 */
SK_API sk_status sk_setup_swap(sk_setup *setup, const char *name, const char *declaration, sk_error *error);
/* Takes a placed unit away, unless the encounter's script names it. */
SK_API sk_status sk_setup_remove(sk_setup *setup, const char *name, sk_error *error);
/* Puts a team on another's side. */
SK_API sk_status sk_setup_side(sk_setup *setup, const char *team, const char *side, sk_error *error);
/* The encounter's `rounds` and `summons`. SK_NONE leaves one as it is. */
SK_API sk_status sk_setup_limits(sk_setup *setup, int32_t rounds, int32_t summons, sk_error *error);

/* ---- Battles ---- */

/* Places the encounter's units. Nothing happens until sk_advance. */
SK_API sk_status sk_battle_new(const sk_program *program, int32_t encounter, uint64_t seed, sk_battle **battle);
/* The setup may be freed afterwards. Units are numbered in the order placed. */
SK_API sk_status sk_battle_from_setup(const sk_setup *setup, uint64_t seed, sk_battle **battle);
/* A new battle that sk_battle_clone has made equal to `original`, with its limit and its host funcs. */
SK_API sk_status sk_battle_copy(const sk_battle *original, sk_battle **copy);
SK_API void sk_battle_free(sk_battle *battle);
/* Goes back to the start, with the units as they were placed. The listener, the limit and who controls what are kept.
 */
SK_API void sk_battle_restart(sk_battle *battle, uint64_t seed);
/* Changes the dice still to come, and nothing else. */
SK_API void sk_battle_reseed(sk_battle *battle, uint64_t seed);
/* Makes `copy`, a battle of the same loaded encounter or setup, equal to `original`: its state, its dice and which
 * teams the host controls. The copy keeps its own listener, limit and host funcs, and what it has asked to be stopped
 * for. */
SK_API sk_status sk_battle_clone(sk_battle *copy, const sk_battle *original);
/* Takes a team over, or hands it back to its tactics. Handed back in mid-turn, a unit's tactic finishes the turn. */
SK_API sk_status sk_battle_control(sk_battle *battle, int32_t team, bool by_host);
/* Sets the work allowed between one order and the next; 100,000,000 unless set. */
SK_API void sk_battle_limit(sk_battle *battle, int64_t steps);
/* While set, sk_advance returns SK_OK after each turn that a tactic played, so that the screen can catch up. */
SK_API void sk_battle_pace(sk_battle *battle, bool pace);

/* Runs on. Returns SK_NEEDS_ORDER, SK_NEEDS_DRAW, SK_NEEDS_DECISION, SK_FINISHED or an error; or SK_OK on completing an
 * order that a draw or a decision interrupted, and for sk_battle_pace. While it waits, or once it has finished, it
 * gives the same status again. After an error the battle can be read, restarted, restored or cloned into, and nothing
 * else. */
SK_API sk_status sk_advance(sk_battle *battle);

/* Returns the size of a save, and writes it if it fits in `capacity`, which may be 0. It holds what a clone would. A
 * battle that has stopped on an error has no save, and gives 0. */
SK_API size_t sk_battle_save(const sk_battle *battle, void *bytes, size_t capacity);
/* Validates a save of the same encounter of the same bytecode and resumes it. On failure nothing changes. */
SK_API sk_status sk_battle_restore(sk_battle *battle, const void *bytes, size_t size, sk_error *error);

/* A save by names, taken while an order or a decision is awaited. Sized and written as by sk_battle_save; 0 at any
 * other moment, and for bytecode of format version 1. */
SK_API size_t sk_battle_checkpoint(const sk_battle *battle, void *bytes, size_t capacity);
/* Makes a battle from a checkpoint, under this program or any later edit of it. What the battle changed is kept, and
 * the rest follows the program. One taken at a `decide` stands in the middle of some steps, so it needs the same rules.
 */
SK_API sk_status sk_battle_resume(const sk_program *program, const void *bytes, size_t size, sk_battle **battle,
                                  sk_error *error);

/* ---- Run-time errors ---- */

typedef struct sk_place {
  const char *file;
  const char *within;   /* such as "skill fireball" */
  int32_t line, column; /* from 1; the column counts characters */
  int32_t length;       /* in bytes */
  const char *text;     /* the start of the source line, which runs to the next line feed or NUL */
} sk_place;

/* The message of the latest error, or "". It lasts until the battle next runs. */
SK_API const char *sk_battle_error(const sk_battle *battle);
/* Where the battle stands: depth 0 is the innermost step, 1 the step that led to it, and so on. False past the last,
 * and for stripped bytecode. A listener can call it to place an event. */
SK_API bool sk_battle_place(const sk_battle *battle, int32_t depth, sk_place *place);

/* ---- Reading a battle ---- */

/* Units, teams and measures are the battle's own. The rest are all that the program holds, so a battle of an empty
 * setup serves as its catalogue. */
typedef enum sk_sort {
  SK_SORT_UNIT, /* grows with each summon; a summoned unit's name lasts until the battle next changes */
  SK_SORT_TEAM,
  SK_SORT_STAT, /* a pool comes right before its maximum: "hp", "max_hp" */
  SK_SORT_SKILL,
  SK_SORT_STATUS,
  SK_SORT_ITEM,
  SK_SORT_ROLE,
  SK_SORT_TERRAIN,
  SK_SORT_MEASURE,
  SK_SORT_CLASS, /* class and unit declarations */
  SK_SORT_TAG,
  SK_SORT_PILE,
  SK_SORT_VARIABLE,
  SK_SORT_HOST_FUNC
} sk_sort;

SK_API int32_t sk_name_count(const sk_battle *battle, sk_sort sort);
SK_API const char *sk_name(const sk_battle *battle, sk_sort sort, int32_t index);
SK_API int32_t sk_name_find(const sk_battle *battle, sk_sort sort, const char *name);

/* What a stat, a pile, a variable or a parameter holds. A bool is 0 or 1, a cell is y * width + x, and the rest are
 * indexes of their sort. SK_NONE is `nothing` or `nobody`. */
typedef enum sk_type {
  SK_TYPE_NUMBER,
  SK_TYPE_BOOL,
  SK_TYPE_UNIT,
  SK_TYPE_CELL,
  SK_TYPE_TEAM,
  SK_TYPE_TAG,
  SK_TYPE_SKILL,
  SK_TYPE_STATUS,
  SK_TYPE_ITEM,
  SK_TYPE_TERRAIN,
  SK_TYPE_CLASS
} sk_type;

/* Of a stat, a pile or a variable; SK_TYPE_NUMBER for all else. */
SK_API sk_type sk_type_of(const sk_battle *battle, sk_sort sort, int32_t index);
/* A value as `say` would put it. The text lasts until the next such call. */
SK_API const char *sk_value_text(sk_battle *battle, sk_type type, int32_t value);

/* For a tooltip, about a skill, status, item, terrain, role or class, or about the class of a unit. */
/* Its `about`, or "". */
SK_API const char *sk_about(const sk_battle *battle, sk_sort sort, int32_t index);
/* Its name for players: as a spreadsheet spelt it, or else `iron_axe` as "Iron Axe". Writes and measures as snprintf
 * does. */
SK_API size_t sk_display_name(const sk_battle *battle, sk_sort sort, int32_t index, char *text, size_t capacity);
SK_API bool sk_has_tag(const sk_battle *battle, sk_sort sort, int32_t index, int32_t tag);
/* The value that it declares or inherits for a stat. False if it has none, and for a power that is a formula. */
SK_API bool sk_declared_stat(const sk_battle *battle, sk_sort sort, int32_t index, int32_t stat, int32_t *value);

typedef enum sk_grid_kind {
  SK_GRID_SQUARE,
  SK_GRID_DIAGONAL,
  SK_GRID_HEX /* odd rows lie half a cell to the right */
} sk_grid_kind;

typedef enum sk_outcome {
  SK_OUTCOME_NONE, /* no fight has begun */
  SK_OUTCOME_FIGHTING,
  SK_OUTCOME_WIN,
  SK_OUTCOME_DRAW,
  SK_OUTCOME_TIMEOUT
} sk_outcome;

typedef enum sk_battle_fact {
  SK_BATTLE_ROUND,
  SK_BATTLE_ACTIVE_UNIT, /* whose turn it is, or SK_NONE */
  SK_BATTLE_OUTCOME,     /* an sk_outcome, of the latest fight */
  SK_BATTLE_WINNER,      /* a team, or SK_NONE */
  SK_BATTLE_WIDTH,       /* of the map; 0 with none */
  SK_BATTLE_HEIGHT,
  SK_BATTLE_ENCOUNTER, /* its index in the program; SK_NONE if its setup began empty */
  SK_BATTLE_GRID       /* an sk_grid_kind */
} sk_battle_fact;

SK_API int32_t sk_battle_get(const sk_battle *battle, sk_battle_fact fact);
/* The team that names its side, which is itself unless it has a `side`. */
SK_API int32_t sk_team_side(const sk_battle *battle, int32_t team);
/* Returns how many turns are still to come in this round, and writes the first `capacity` of their units. */
SK_API int32_t sk_turns(const sk_battle *battle, int32_t *units, int32_t capacity);
SK_API int32_t sk_variable_get(const sk_battle *battle, int32_t variable);

typedef enum sk_unit_fact {
  SK_UNIT_TEAM,
  SK_UNIT_HP, /* 0 when defeated */
  SK_UNIT_MAX_HP,
  SK_UNIT_X,
  SK_UNIT_Y,
  SK_UNIT_ROLE,
  SK_UNIT_EQUIPPED,      /* an item, or SK_NONE */
  SK_UNIT_ACTIONS_TAKEN, /* in this turn */
  SK_UNIT_HAS_MOVED,     /* in this turn */
  /* The rest are about the item, status or skill given as `subject`. */
  SK_UNIT_CARRIED,
  SK_UNIT_STACKS,
  SK_UNIT_TURNS_LEFT, /* SK_NONE if the status is absent or has no duration */
  SK_UNIT_LEVEL,      /* 0 if the skill is not known */
  SK_UNIT_XP,
  SK_UNIT_COOLDOWN,   /* own turns still to sit out after this one; SK_NONE when the skill is ready */
  SK_UNIT_SKILL_USES, /* left; SK_NONE if the skill has no `uses` */
  SK_UNIT_ITEM_USES,  /* left in the copy in use, likewise */
  SK_UNIT_SOURCE,     /* who applied the status; SK_NONE if no script asks */
  /* These take no subject. */
  SK_UNIT_CLASS,
  SK_UNIT_BENCHED
} sk_unit_fact;

SK_API int32_t sk_unit_get(const sk_battle *battle, int32_t unit, sk_unit_fact fact, int32_t subject);
/* A stat with its modifiers. It never changes the battle: a power that rolls dice gives one sample, and a modifier
 * that goes wrong gives the base value. */
SK_API int32_t sk_unit_stat(sk_battle *battle, int32_t unit, int32_t stat);
/* The stat before modifiers, which is what sk_unit_set_stat sets. */
SK_API int32_t sk_unit_base(const sk_battle *battle, int32_t unit, int32_t stat);
/* The copies of a skill, or of whatever the pile holds, that are in a unit's pile. */
SK_API int32_t sk_pile_get(const sk_battle *battle, int32_t unit, int32_t pile, int32_t subject);

/* Setting: before the first sk_advance, or while an order is awaited. These raise no events and keep the state lawful.
 * A pool is held within its maximum, and before the first sk_advance a full one stays full. Setting `hp` to 0 defeats a
 * unit and raising it from 0 revives one. A value that the rules forbid gives SK_ERROR_ARGUMENT, changes nothing, and
 * leaves the cause in sk_battle_error. */
SK_API sk_status sk_unit_set_stat(sk_battle *battle, int32_t unit, int32_t stat, int32_t value);
/* Takes what sk_unit_get gives, for every fact but the class. Stacks come before their turns, a level before its xp,
 * and carrying before equipping. */
SK_API sk_status sk_unit_set(sk_battle *battle, int32_t unit, sk_unit_fact fact, int32_t subject, int32_t value);
SK_API sk_status sk_unit_place(sk_battle *battle, int32_t unit, int32_t x, int32_t y);
SK_API sk_status sk_pile_set(sk_battle *battle, int32_t unit, int32_t pile, int32_t subject, int32_t copies);
SK_API sk_status sk_variable_set(sk_battle *battle, int32_t variable, int32_t value);

typedef enum sk_aim { SK_AIM_ENEMY, SK_AIM_ALLY, SK_AIM_SELF, SK_AIM_FALLEN, SK_AIM_CELL } sk_aim;

typedef enum sk_skill_fact {
  SK_SKILL_CAN_BE_ORDERED, /* 0 for a passive, and for a skill that is only ever part of another */
  SK_SKILL_PARAMETERS,
  SK_SKILL_UNIT_PARAMETERS, /* one bit for each parameter that takes a unit */
  SK_SKILL_AIM,             /* an sk_aim */
  SK_SKILL_MIN_RANGE,
  SK_SKILL_MAX_RANGE, /* INT32_MAX for `any` */
  SK_SKILL_NEEDS_SIGHT,
  SK_SKILL_COOLDOWN, /* SK_NONE if it has none */
  SK_SKILL_USES,     /* likewise */
  SK_SKILL_MAX_LEVEL
} sk_skill_fact;

SK_API int32_t sk_skill_get(const sk_battle *battle, int32_t skill, sk_skill_fact fact);
SK_API sk_type sk_skill_parameter(const sk_battle *battle, int32_t skill, int32_t parameter);
/* What the unit would pay now from a pool, which is a stat. With no target, a cost that reads one sees the unit itself,
 * and parameters are 0 or empty. */
SK_API int32_t sk_skill_cost(sk_battle *battle, int32_t unit, int32_t skill, int32_t target, int32_t pool);

typedef enum sk_item_fact {
  SK_ITEM_ROLE, /* SK_NONE if it has no kind */
  SK_ITEM_MIN_RANGE,
  SK_ITEM_MAX_RANGE,
  SK_ITEM_USES /* SK_NONE if it has none */
} sk_item_fact;

SK_API int32_t sk_item_get(const sk_battle *battle, int32_t item, sk_item_fact fact);

typedef enum sk_cell_fact {
  SK_CELL_TERRAIN,
  SK_CELL_SYMBOL, /* the terrain's symbol, as a Unicode code point */
  SK_CELL_SOLID,
  SK_CELL_UNIT, /* the living unit on it, or SK_NONE */
  SK_CELL_OPAQUE
} sk_cell_fact;

SK_API int32_t sk_cell_get(const sk_battle *battle, int32_t x, int32_t y, sk_cell_fact fact);

typedef struct sk_cell {
  int32_t x, y;
} sk_cell;

/* These ask about any unit, whoever's turn it is, but not from a listener. Each list returns how many there are, and
 * writes the first `capacity`. */
/* The other cells on which a move could end now. */
SK_API int32_t sk_unit_reach(sk_battle *battle, int32_t unit, sk_cell *cells, int32_t capacity);
/* The cells that a move to (x, y) would enter, in order; 0 if it cannot end there. */
SK_API int32_t sk_unit_path(sk_battle *battle, int32_t unit, int32_t x, int32_t y, sk_cell *cells, int32_t capacity);
/* The units that the skill aims at and has in range, whatever it costs. */
SK_API int32_t sk_skill_targets(sk_battle *battle, int32_t unit, int32_t skill, int32_t *units, int32_t capacity);
/* The cells that the skill has in range. */
SK_API int32_t sk_skill_cells(sk_battle *battle, int32_t unit, int32_t skill, sk_cell *cells, int32_t capacity);
/* As the script's `distance` and `sees`. SK_NONE and false off the map. */
SK_API int32_t sk_distance(sk_battle *battle, sk_cell from, sk_cell to);
SK_API bool sk_in_sight(sk_battle *battle, sk_cell from, sk_cell to);

/* A measure as a fraction in lowest terms. False if it has not been recorded yet. */
SK_API bool sk_measure_get(const sk_battle *battle, int32_t measure, int64_t *numerator, int64_t *denominator);

/* ---- Orders: for the active unit, after SK_NEEDS_ORDER ---- */

typedef enum sk_order_kind {
  SK_ORDER_MOVE,    /* x, y */
  SK_ORDER_COMBAT,  /* target */
  SK_ORDER_CAST,    /* subject is a skill; target, or x and y if it aims at a cell and has no target; arguments */
  SK_ORDER_USE,     /* subject is an item; target */
  SK_ORDER_TRADE,   /* subject is an item; target */
  SK_ORDER_EQUIP,   /* subject is an item */
  SK_ORDER_UNEQUIP, /* nothing else */
  SK_ORDER_DROP     /* subject is an item */
} sk_order_kind;

#define SK_MAX_ARGUMENTS 8

/* Fields that the kind does not use are ignored. */
typedef struct sk_order {
  sk_order_kind kind;
  int32_t subject;
  int32_t target; /* with SK_NONE a cast aims by itself (at a cell, if x is SK_NONE too), and an item is used on the
                     actor */
  int32_t x, y;
  int32_t argument_count;
  int32_t arguments[SK_MAX_ARGUMENTS]; /* as sk_type says; one unit stands for a set */
} sk_order;

typedef enum sk_reason {
  SK_REASON_NONE,
  SK_REASON_NOT_NOW, /* no order is awaited */
  SK_REASON_INVALID, /* the order names something that does not exist, or has the wrong number of arguments */
  SK_REASON_NO_ACTIONS,
  SK_REASON_ALREADY_MOVED,
  SK_REASON_ACTOR_DEFEATED,
  SK_REASON_PREVENTED,
  SK_REASON_NO_TARGET,
  SK_REASON_OUT_OF_RANGE,
  SK_REASON_NOT_KNOWN,
  SK_REASON_CONDITION, /* the skill's `when` */
  SK_REASON_COOLDOWN,
  SK_REASON_COST,
  SK_REASON_NOT_CARRIED,
  SK_REASON_CANNOT_WIELD,
  SK_REASON_NOTHING_EQUIPPED,
  SK_REASON_NO_ROOM,
  SK_REASON_ROLE, /* the role has no handler for it, or that handler is already running */
  SK_REASON_NO_WAY,
  SK_REASON_NO_EFFECT, /* anything else, such as removing a status that is not there */
  SK_REASON_NO_USES
} sk_reason;

typedef struct sk_refusal {
  sk_reason reason;
  char message[124]; /* such as "needs 10 mana, has 4" */
} sk_refusal;

/* Returns how many orders are legal and writes the first `capacity` of them, which may be 0. Skills with parameters are
 * left out. */
SK_API int32_t sk_orders(sk_battle *battle, sk_order *orders, int32_t capacity);
/* SK_OK if the order is legal, SK_REFUSED if not, or the error that its checks ran into. Changes nothing.
 * `refusal` may be NULL. */
SK_API sk_status sk_order_check(sk_battle *battle, const sk_order *order, sk_refusal *refusal);
/* Checks an order and carries it out; call sk_advance next. An order that fails its checks changes nothing. */
SK_API sk_status sk_order_give(sk_battle *battle, const sk_order *order, sk_refusal *refusal);
/* Ends the active unit's turn; call sk_advance next. */
SK_API sk_status sk_end_turn(sk_battle *battle);
/* A few words for a reason, such as "out of range". */
SK_API const char *sk_reason_text(sk_reason reason);

/* ---- Events ---- */

/* Each comment says which fields of sk_event the kind fills. */
typedef enum sk_event_kind {
  SK_EVENT_FIGHT,
  SK_EVENT_FIGHT_END, /* value: an sk_outcome; name: the winning team */
  SK_EVENT_ROUND,     /* value */
  SK_EVENT_TURN,      /* unit */
  SK_EVENT_TURN_END,  /* unit */
  SK_EVENT_CAST,      /* unit casts name on other, or on the cell (x, y) */
  SK_EVENT_CAST_END,  /* unit, name; value: 1 if it succeeded */
  SK_EVENT_COMBAT,    /* unit, other */
  SK_EVENT_COUNTER,   /* unit, other */
  SK_EVENT_USE,       /* unit uses name on other */
  SK_EVENT_DAMAGE,    /* unit loses amount to other; value: hp left; text: its tags; name: the passive that did it */
  SK_EVENT_HEAL,      /* unit gains amount from other; value: hp now; name: the passive that did it */
  SK_EVENT_DEFEAT,    /* unit, by other */
  SK_EVENT_REVIVE,    /* unit, by other, at x, y */
  SK_EVENT_SUMMON,    /* unit, by other, at x, y */
  SK_EVENT_APPLY,     /* unit gains the status name from other; amount: turns left or SK_NONE; value: stacks now */
  SK_EVENT_REMOVE,    /* unit loses amount stacks of name; value: stacks left */
  SK_EVENT_EXPIRE,    /* unit, name */
  SK_EVENT_CANCEL,    /* a handler of unit's, in name, cancels what was about to happen */
  SK_EVENT_MOVE,      /* unit, to x, y */
  SK_EVENT_PUSH,      /* unit, by other, to x, y */
  SK_EVENT_GIVE,      /* unit gets the item name */
  SK_EVENT_TRADE,     /* unit hands name to other */
  SK_EVENT_DROP,      /* unit, name */
  SK_EVENT_EQUIP,     /* unit, name */
  SK_EVENT_UNEQUIP,   /* unit, name */
  SK_EVENT_BECOME,    /* unit takes the role name */
  SK_EVENT_LEARN,     /* unit, name */
  SK_EVENT_LEVEL,     /* unit reaches level value in name */
  SK_EVENT_STAT,      /* an assignment changes unit's stat name by amount, to value */
  SK_EVENT_PAY,       /* unit pays amount of the pool name; value: what is left */
  SK_EVENT_WIN,       /* name: the team that a `win` step named */
  SK_EVENT_SAY,       /* text */
  SK_EVENT_REFUSAL,   /* unit cannot do name; value: an sk_reason; text: why */
  /* Only from bytecode compiled to explain itself. Each has a text, and the first two nest. */
  SK_EVENT_TRACE_OPEN,
  SK_EVENT_TRACE_CLOSE, /* value: 1 if the block succeeded */
  SK_EVENT_TRACE,
  /* Only after sk_battle_hear_details. */
  SK_EVENT_MISS, /* a `chance` of unit's, with other as the target, goes against it; name: the skill, item or status */
  SK_EVENT_COMBAT_END, /* unit's combat or counter on other is over */
  SK_EVENT_XP,         /* unit has value xp in name */
  SK_EVENT_STEP,       /* unit enters x, y on its way; SK_EVENT_MOVE follows the last */
  SK_EVENT_POOL, /* unit's maximum name follows its modifiers, or its pool name is cut to fit: by amount, to value */
  SK_EVENT_COOLDOWN, /* unit must sit out value turns for name */
  /* Always, from scripts that do these things. */
  SK_EVENT_SET,      /* the variable name, or unit's stat name that is no number, becomes value; text: that in words */
  SK_EVENT_PUT,      /* amount copies of name go into unit's pile x; value: copies there now */
  SK_EVENT_TAKE,     /* the same, out of it */
  SK_EVENT_DRAW,     /* amount copies of name go from unit's pile x to other's pile y */
  SK_EVENT_WEAR,     /* unit's item name loses amount uses; value: those left, and at 0 the copy is gone */
  SK_EVENT_REFRESH,  /* unit, name */
  SK_EVENT_FORGET,   /* unit, name */
  SK_EVENT_PLACE,    /* unit, by other, at x, y */
  SK_EVENT_LAY,      /* unit lays the terrain name at x, y; value: its index */
  SK_EVENT_COLLIDE,  /* unit is stopped by other, amount cells short */
  SK_EVENT_REDIRECT, /* a handler of unit's, in name, sends a skill (value 0) or damage (1) on to other */
  SK_EVENT_HASTEN,   /* unit, by other */
  SK_EVENT_JOIN,     /* unit joins the team name; value: its index */
  SK_EVENT_BENCH,    /* unit, by other */
  SK_EVENT_DEPLOY,   /* unit, by other, at x, y */
  SK_EVENT_DECIDE    /* unit's player chooses text */
} sk_event_kind;

typedef struct sk_event {
  sk_event_kind kind;
  int32_t unit, other; /* SK_NONE if there is none */
  int32_t x, y;
  int64_t amount, value;
  const char *name; /* never NULL */
  const char *text; /* never NULL; lasts only for the call */
} sk_event;

/* Called just after each thing happens. It may read the battle, and call sk_battle_control, but must not run or
 * otherwise change it. */
typedef void (*sk_listener)(void *context, sk_battle *battle, const sk_event *event);

/* Listening never changes a result. NULL stops it. */
SK_API void sk_battle_listen(sk_battle *battle, sk_listener listener, void *context);
/* Adds the events that only an animation needs. */
SK_API void sk_battle_hear_details(sk_battle *battle, bool hear);

/* ---- Decisions: for the teams that the host controls ---- */

typedef enum sk_decision_kind {
  SK_DECISION_VALUE, /* `decide(SET, KEY)` */
  SK_DECISION_STEP,  /* `decide { }`; the options' values count from 0 */
  SK_DECISION_TURN   /* which unit acts next */
} sk_decision_kind;

typedef struct sk_decision {
  sk_decision_kind kind;
  sk_type type;         /* of the options */
  int32_t team, unit;   /* who decides; there is no unit for a turn */
  int32_t option_count; /* at least 2 */
  int32_t preferred;    /* the option that the script would take */
} sk_decision;

/* While set, each `decide` stops the battle with SK_NEEDS_DECISION. Otherwise the script's preference stands. */
SK_API void sk_battle_ask_decisions(sk_battle *battle, bool ask);
/* While set, so does a turn that several units of one team, standing together in the line, could take. */
SK_API void sk_battle_ask_turns(sk_battle *battle, bool ask);
/* The decision that is due. False if there is none. */
SK_API bool sk_decision_get(const sk_battle *battle, sk_decision *decision);
/* Options count from 0. The text lasts as sk_value_text's does. */
SK_API int32_t sk_decision_option(const sk_battle *battle, int32_t option);
SK_API const char *sk_decision_text(sk_battle *battle, int32_t option);
/* Takes an option; call sk_advance next. */
SK_API sk_status sk_decision_answer(sk_battle *battle, int32_t option);

/* ---- Host funcs: `host func NAME(PARAMETERS) = DEFAULT` ---- */

/* A fraction. For what is no number, the numerator is as sk_type says and the denominator is 1. */
typedef struct sk_value {
  int64_t numerator, denominator;
} sk_value;

/* It may read the battle, as a listener may. `result` starts as 0/1. Returning false leaves it to the default. It is
 * called for checks and forecasts too, so it should have no effect of its own. */
typedef bool (*sk_host_func)(void *context, sk_battle *battle, const sk_value *arguments, int32_t argument_count,
                             sk_value *result);

/* SK_ERROR_ARGUMENT if the program has no host func of that name. NULL brings the default back. */
SK_API sk_status sk_battle_bind(sk_battle *battle, const char *name, sk_host_func function, void *context);

/* ---- Rolling the dice yourself: for exact forecasts, search, or real dice ---- */

typedef enum sk_draw_kind {
  SK_DRAW_CHANCE, /* 1 with probability first / second, which is strictly between 0 and 1; otherwise 0 */
  SK_DRAW_RANGE,  /* uniform from first to second */
  SK_DRAW_DICE    /* the sum of `first` dice with `second` sides */
} sk_draw_kind;

typedef struct sk_draw {
  sk_draw_kind kind;
  int64_t first, second;
} sk_draw;

/* While set, each draw with more than one outcome stops the battle with SK_NEEDS_DRAW. */
SK_API void sk_battle_ask_draws(sk_battle *battle, bool ask);
/* The draw that is due. False if there is none. */
SK_API bool sk_draw_get(const sk_battle *battle, sk_draw *draw);
/* The last of the outcomes from `outcome` on that all lead to the same thing, as the copies of one card do. */
SK_API int64_t sk_draw_last_alike(const sk_battle *battle, int64_t outcome);
/* Gives the draw its outcome; call sk_advance next. */
SK_API sk_status sk_draw_answer(sk_battle *battle, int64_t outcome);

#ifdef __cplusplus
}
#endif

#endif
