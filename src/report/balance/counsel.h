/* What a report on best play adds to the odds: what each tactic gives away, and the best first choice. */
#ifndef SKIRMISH_REPORT_BALANCE_COUNSEL_H
#define SKIRMISH_REPORT_BALANCE_COUNSEL_H

#include "analysis/best/best.h"
#include "report/balance/summary.h"

#include <jansson.h>

typedef struct {
  char *text; /* as it would be typed in `play` */
  double figure;
} WeighedOption;

/* It owns its texts. */
typedef struct Counsel {
  BestPlayer players[MAX_BEST_PLAYERS];
  char *figure_names[MAX_BEST_PLAYERS];
  int32_t player_count;
  bool is_narrow;

  WeighedOption *options; /* of the first choice, if there is one; the best first */
  int32_t option_count;
  int32_t chooser, round;
  char *unit;
  bool is_certain;
} Counsel;

/* `option_text` gives a text for the caller to free. */
Counsel *counsel_new(const BestPlay *best, const Roster *roster,
                     char *(*option_text)(const Choice *choice, sk_battle *battle, int32_t option));
/* NULL is ignored. */
void counsel_free(Counsel *counsel);
/* How much better best play does than the tactic; never negative. */
double given_away(const BestPlayer *player);

/* Each is for a summary that has a counsel. */
void print_counsel(const Terminal *terminal, const Summary *summary);
void write_counsel_cards(FILE *file, const Summary *summary);
json_t *counsel_json(const Summary *summary);

#endif
