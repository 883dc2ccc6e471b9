/* A stage is one encounter being compiled: what it can reach, where each thing lives in a unit's row, and the tables
 * that are gathered for it. Whatever it cannot reach costs it nothing. */
#ifndef SKIRMISH_CODEGEN_STAGE_H
#define SKIRMISH_CODEGEN_STAGE_H

#include "check/model.h"

/* A modifier or handler, with the declaration that makes it work for a unit; that is NULL if it works for all. */
typedef struct {
  const Declaration *code, *holder;
} Passive;

typedef VECTOR(Passive) Passives;

typedef struct Reached {
  bool is_present;   /* itself, and not only as the ancestor of something that is */
  bool is_known;     /* a skill that some unit may know */
  bool is_assigned;  /* a stat */
  int32_t index;     /* among the present ones of its sort, from 0 */
  int32_t field;     /* a stat's base, a skill's level, or a handler's "running" mark; 0 if there is none */
  int32_t kept;      /* a pool maximum's modified value, or a skill's xp */
  int32_t timer;     /* a skill's cooldown */
  int32_t title;     /* in the debug strings, once it is needed */
  int64_t low, high; /* of a stat's base */
  Passives modifiers;
} Reached;

typedef struct {
  bool optimises, explains, strips;
} CodeOptions;

typedef struct {
  Arena *arena; /* lasts as long as the stage */
  Session *session;
  const Model *model;
  Declaration *declaration;
  CodeOptions options;
  Encounter *encounter;

  Declarations reached;
  Declarations present[SORT_COUNT]; /* in declaration order; classes count as units, and pools as stats */
  Passives handlers[EVENT_COUNT];   /* in the order in which they run */
  const Declaration *initiative;
  Sorts sorts_with_pool_modifiers;
  bool summons, has_sources, power_rolls;
  int32_t guard_count;

  VECTOR(char) strings, debug_strings;
  VECTOR(int32_t) numbers;
  VECTOR(ChainRow) chains;
  VECTOR(PlaceRow) places;
  Map string_index, debug_string_index, table_index, chain_index, place_index, placement_slots;
} Stage;

/* reach.c */
void stage_reach(Stage *stage);
/* Forgets what stage_reach noted in the declarations. */
void stage_leave(Stage *stage);

static inline bool is_present(const Declaration *declaration) {
  return declaration->reached && declaration->reached->is_present;
}
static inline bool is_known(const Declaration *skill) { return skill->reached && skill->reached->is_known; }
/* As fields and registers hold it: from 1, and 0 if it is not present. */
static inline int32_t number_of(const Declaration *declaration) {
  return declaration && is_present(declaration) ? declaration->reached->index + 1 : 0;
}
/* The handler that a role or an item has for `combat`, `counter` or `use`, or NULL. */
const Declaration *own_handler(const Declaration *holder, Event event);

/* fields.c */
void stage_lay_out(Stage *stage);
void stage_check_size(Stage *stage);
int32_t stacks_field(const Stage *stage, const Declaration *status);
int32_t item_field(const Stage *stage, const Declaration *item);
/* The field that a pool's maximum, with its modifiers, is read from. */
int32_t maximum_field(const Declaration *maximum);

/* tables.c */
void stage_fill_tables(Stage *stage);
int32_t stage_string(Stage *stage, const char *text);
int32_t stage_table(Stage *stage, const int32_t *numbers, int32_t count);
/* Skills, outermost first. */
int32_t stage_chain(Stage *stage, const int32_t *skills, int32_t count);
int32_t stage_place(Stage *stage, Span span, const Declaration *within, int32_t outer);
int32_t slot_of_placement(const Stage *stage, const Node *placement);
/* Its power if that is a whole constant. */
bool has_fixed_power(const Declaration *item, int32_t *power);

#endif
