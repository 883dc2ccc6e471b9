/* A stage is one ruleset being compiled: what it can reach, where each thing lives in a unit's row, and the tables that
 * are gathered for it. Whatever it cannot reach costs it nothing. */
#ifndef SKIRMISH_CODEGEN_STAGE_H
#define SKIRMISH_CODEGEN_STAGE_H

#include "check/model.h"

/* A modifier or handler, with the declaration that makes it work for a unit; that is NULL if it works for all. */
typedef struct {
  const Declaration *code, *holder;
} Passive;

typedef VECTOR(Passive) Passives;
typedef VECTOR(const Declaration *) Listed;

/* What a stage knows of a declaration. Each field of a unit is 0 where there is none. */
typedef struct {
  bool is_reached;
  bool is_present;   /* itself, and not only as the ancestor of something that is */
  bool is_known;     /* a skill that some unit may know */
  bool is_assigned;  /* a stat */
  bool is_laid;      /* a terrain */
  int32_t index;     /* among the present ones of its sort, from 0; an encounter's scene */
  int32_t field;     /* a stat's base, a pile's first, a skill's level, or a handler's "running" mark */
  int32_t kept;      /* a pool maximum's modified value, or a skill's xp */
  int32_t timer;     /* a skill's cooldown */
  int32_t spent;     /* the uses of a skill, or the wear of an item */
  int32_t running;   /* how many casts of a skill are under way, if a cast by value could meet one */
  int32_t tags;      /* where its list of them is, plus 1, once it is needed */
  int32_t holding;   /* see world/holdings.h */
  int32_t callers;   /* the places that cast or follow it by name */
  int32_t title;     /* in the debug strings, once it is needed */
  int64_t low, high; /* of a stat's base */
  Passives modifiers;
} Reached;

typedef enum {
  BREADTH_SEALED, /* one encounter, exactly as written */
  BREADTH_HOSTED, /* what its encounters reach, in any setup and with any values */
  BREADTH_OPEN    /* likewise, every declaration */
} Breadth;

/* What can become of a field of a unit. One that may rise only does so from 1 or more, and one that is watched
 * changes only where the census says. */
typedef enum { FIELD_MAY_CHANGE, FIELD_MAY_RISE, FIELD_IS_WATCHED, FIELD_IS_FIXED } Steadiness;

typedef struct {
  bool optimises, explains, strips;
  Breadth breadth;
  bool is_unattended;   /* no host will give an order */
  bool keeps_constants; /* see hoisting.c */
} CodeOptions;

typedef struct {
  Arena *arena; /* lasts as long as the stage */
  Session *session;
  const Model *model;
  CodeOptions options;
  Listed scenes;             /* the encounters; unless it is sealed, after a NULL for the plain fight */
  const Declaration *sealed; /* the one encounter, if it is sealed */
  Span span;                 /* to blame for its size */
  Ruleset *rules;

  Reached *table; /* by the order of declaration */
  Listed reached;
  Listed present[SORT_COUNT];     /* in declaration order; classes count as units, and pools as stats */
  Passives handlers[EVENT_COUNT]; /* in the order in which they run */
  Sorts sorts_with_pool_modifiers;
  uint32_t features; /* Feature values */
  bool power_rolls, lays, has_hands, starts_with_cells;
  int32_t unfilled, round_part; /* variables, from 1: see fill_body and RoundPart */
  int32_t turn_field;           /* whether a unit has had its turn in this round, if latecomers act */
  int32_t extra_turns_field;    /* how many a unit has been given in this round */

  VECTOR(char) strings, debug_strings;
  VECTOR(int32_t) numbers;
  VECTOR(ChainRow) chains;
  VECTOR(PlaceRow) places;
  VECTOR(FieldRow) fields, variables;
  VECTOR(Steadiness) steadiness; /* by field */
  Map string_index, debug_string_index, table_index, chain_index, place_index;
} Stage;

#define MAKE_ROWS(table, Row, size) \
  (stage->rules->table.count = (size), stage->rules->table.rows = NEW_ARRAY(stage->arena, Row, size))
#define ADOPT(table, vector) (stage->rules->table.rows = (vector).items, stage->rules->table.count = (vector).count)
#define EACH_PRESENT(name, stage, sort) \
  for (const Declaration *const *name##_at = (stage)->present[sort].items, *name; \
       name##_at - (stage)->present[sort].items < (stage)->present[sort].count && ((name) = *name##_at); name##_at++)

/* reach.c */
void stage_reach(Stage *stage);
/* Leaves the table empty, for the next stage. */
void stage_leave(Stage *stage);

static inline Reached *reached(const Stage *stage, const Declaration *declaration) {
  return &stage->table[declaration->order];
}
static inline bool is_present(const Stage *stage, const Declaration *declaration) {
  return reached(stage, declaration)->is_present;
}
static inline bool is_known(const Stage *stage, const Declaration *skill) { return reached(stage, skill)->is_known; }
/* As fields and registers hold it: from 1, and 0 if it is not present. */
static inline int32_t number_of(const Stage *stage, const Declaration *declaration) {
  return declaration && is_present(stage, declaration) ? reached(stage, declaration)->index + 1 : 0;
}
static inline const Listed *listed_as(const Stage *stage, Type type) { return &stage->present[type_shape(type)->sort]; }
/* From one of the model's constants. A cell stays a key, since its number depends on the map. */
static inline int32_t stage_number(const Stage *stage, Type type, int64_t constant) {
  return is_name_type(type) ? number_of(stage, declaration_of_constant(stage->model, constant)) : (int32_t)constant;
}
/* A setup may have teams that the rules have never heard of. */
static inline int32_t highest_of_type(const Stage *stage, Type type) {
  return type == TYPE_BOOL                                            ? 1
         : is_name_type(type) && (type != TYPE_TEAM || stage->sealed) ? listed_as(stage, type)->count
                                                                      : INT32_MAX;
}
/* Whether some unit may hold it in a pile that it plays from. */
static inline bool is_card(const Stage *stage, const Declaration *skill) {
  return stage->has_hands && is_present(stage, skill) && skill->parameters.count == 0;
}
static inline bool can_be_ordered(const Stage *stage, const Declaration *skill) {
  return (is_known(stage, skill) || is_card(stage, skill)) && steps_of(skill);
}
/* For a skill or an item, or with NULL by the rules alone. */
static inline bool needs_sight(const Model *model, const Declaration *declaration) {
  return property_number(declaration, PROPERTY_SIGHT, property_number(model->rules, PROPERTY_SIGHT, 0));
}
static inline bool may_have_map(const Stage *stage) { return !stage->sealed || stage->sealed->board; }
/* The encounter may be NULL, for a plain fight; and so may the result. */
const Declaration *initiative_of(const Model *model, const Declaration *encounter);
/* The handler that a role or an item has for `combat`, `counter` or `use`, or NULL. */
const Declaration *own_handler(const Declaration *holder, Event event);

/* fields.c */
void stage_lay_out(Stage *stage);
/* A variable that the code keeps for itself. Gives its number, from 1. */
int32_t stage_variable(Stage *stage, const char *name);
int32_t stacks_field(const Stage *stage, const Declaration *status);
int32_t item_field(const Stage *stage, const Declaration *item);
/* The field that a pool's maximum, with its modifiers, is read from. */
int32_t maximum_field(const Stage *stage, const Declaration *maximum);

/* pools.c */
void stage_start_pools(Stage *stage);
int32_t stage_string(Stage *stage, const char *text);
int32_t stage_name(Stage *stage, const Declaration *declaration);
int32_t stage_table(Stage *stage, const int32_t *numbers, int32_t count);
/* Skills, outermost first. */
int32_t stage_chain(Stage *stage, const int32_t *skills, int32_t count);
int32_t stage_place(Stage *stage, Span span, const Declaration *within, int32_t outer);

/* tables.c, details.c */
void stage_fill_tables(Stage *stage);
void stage_fill_details(Stage *stage);
/* Its power if that is a whole constant. */
bool has_fixed_power(const Declaration *item, int32_t *power);

/* setups.c */
void stage_fill_scenes(Stage *stage);
/* It lives in the session's arena. The caller says which ruleset it is of. */
Setup stage_setup(Stage *stage, int32_t scene);

#endif
