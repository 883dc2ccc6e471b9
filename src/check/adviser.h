/* What the rules of advice share: facts about the whole program, and the place that the walk has reached. */
#ifndef SKIRMISH_CHECK_ADVISER_H
#define SKIRMISH_CHECK_ADVISER_H

#include "check/checker.h"

/* What the program does with a declaration, anywhere. */
typedef enum {
  FACT_ON_UNIT = 1, /* the first six are of tags */
  FACT_ON_ITEM = 2,
  FACT_ON_STATUS = 4,
  FACT_ON_DAMAGE = 8,
  FACT_ON_SKILL = 16,
  FACT_ON_TERRAIN = 32,
  FACT_BROUGHT = 64, /* a status that is applied, an item that is held or given, a skill that is known or learnt */
  FACT_TIMED = 128,  /* a status that is applied `for` a time */
  FACT_ASSIGNED = 256,
  FACT_INHERITED = 512 /* a skill that is another's parent */
} Fact;

/* A node, and the way to it from the body of its routine. */
typedef struct Trail {
  const Node *node;
  const struct Trail *outer;
} Trail;

typedef struct {
  Session *session;
  Arena *arena;
  const Model *model;
  Map facts, greatest;
  bool has_encounter;
  const Declaration *silencers[EVENT_COUNT]; /* a status that prevents `cast`, but not the verb behind the event */

  const Declaration *routine, *holder; /* the holder is the routine, or what a handler or a formula is part of */
  bool has_damaged, has_revived;       /* so far in the routine */
} Adviser;

/* advice.c */
uint32_t facts_of(const Adviser *adviser, const Declaration *declaration);
/* The most that any unit can have of a stat or a pool; UNLIMITED if there is no telling. */
int32_t greatest_value(const Adviser *adviser, const Declaration *stat);
/* A library may leave it to its importers to bring things in, so an absence counts only in a game's own file. */
bool is_whole_game(const Adviser *adviser, Span span);
bool is_inside(const Trail *trail, NodeKind kind);
bool is_spelt_alike(const Adviser *adviser, const Node *left, const Node *right);

#define ADVISE(name, span, ...) report_warning(adviser->session, WARNING_##name, span, __VA_ARGS__)
#define HELP(advice, ...) add_help(adviser->session, advice, __VA_ARGS__)

/* advice_values.c */
void advise_on_name(Adviser *adviser, const Trail *trail);
void advise_on_variable(Adviser *adviser, const Trail *trail);
void advise_on_relation(Adviser *adviser, const Trail *trail);
void advise_on_comparison(Adviser *adviser, const Trail *trail);
/* Whether the unit, or each of the set, is sure to have been alive when it was chosen. */
bool is_of_the_living(const Node *node);

/* advice_orders.c */
void advise_on_verb(Adviser *adviser, const Trail *trail);
void advise_on_budget(Adviser *adviser, const Trail *trail);

/* advice_settings.c */
void advise_on_settings(Adviser *adviser, const Declaration *declaration);
/* Whether the item has an `on use`, its own or inherited. */
bool has_use(const Declaration *item);

#endif
