/* Orders as a player types them: the language's own verbs, such as `cast fireball on grom`. */
#ifndef SKIRMISH_CLI_PLAY_ORDERS_H
#define SKIRMISH_CLI_PLAY_ORDERS_H

#include "cli/terminal/prompt.h"

typedef struct {
  const char *word;
  sk_order_kind kind;
  bool has_subject, has_target, needs_target;
  sk_type subject_type;
  const char *preposition; /* between the subject and the target */
  const char *usage;
} OrderVerb;

/* By sk_order_kind, ending with a row that has no word. */
extern const OrderVerb ORDER_VERBS[];

/* NULL if the word is not one. */
const OrderVerb *find_order_verb(const char *word);

typedef struct {
  sk_order *orders; /* the caller frees them */
  int32_t count;
} OrderList;

OrderList legal_orders(sk_battle *battle);
/* Whether the active unit knows the skill, and it has parameters. Such skills are not among the legal orders. */
bool takes_arguments(const sk_battle *battle, int32_t skill);

bool is_aimed_at_cell(const sk_battle *battle, const sk_order *order);

/* These report what is wrong, if anything. A unit is given by its name or by its letter on the map. */
bool parse_order(const Options *options, sk_battle *battle, const char *text, sk_order *order);
bool parse_unit(const Options *options, const sk_battle *battle, const char *word, int32_t *unit);
/* An option of the decision that is due, by its number from 1 or its words. */
bool parse_option(const Options *options, sk_battle *battle, const char *text, int32_t *option);

/* The words of an order that come before its target or cell, such as "cast fireball on". */
void write_order_start(FILE *file, const sk_battle *battle, const sk_order *order);
/* The caller frees the result. */
char *order_text(const sk_battle *battle, const sk_order *order);

/* Offers what could come next in an offered order that starts with `before`. */
void complete_order(sk_battle *battle, const char *before, Completions *completions);

#endif
