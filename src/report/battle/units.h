/* What the terminal, the JSON and the replay page all need to know about a battle. */
#ifndef SKIRMISH_REPORT_BATTLE_UNITS_H
#define SKIRMISH_REPORT_BATTLE_UNITS_H

#include <stdio.h>

#include "base/fraction.h"
#include "skirmish.h"

enum { LABEL_SIZE = 16 };

typedef struct {
  char text[LABEL_SIZE];
} Label;

/* A short mark for each unit on a map: G for grom, W2 for wolf#2. No two are alike, none is a terrain's symbol, and a
 * summon changes none of the others. The caller frees the array. */
Label *label_units(const sk_battle *battle);
/* The symbol of a cell's terrain. */
Label cell_symbol(const sk_battle *battle, int32_t x, int32_t y);
/* What to give team_style, so that a team named `red` is red. */
int32_t team_colour(const sk_battle *battle, int32_t team);
/* The name of its encounter. */
const char *battle_name(const sk_battle *battle);
/* Whether a stat is a pool other than hp. Its maximum is the next stat. */
bool is_other_pool(const sk_battle *battle, int32_t stat);
bool are_allies(const sk_battle *battle, int32_t one, int32_t other);
static inline bool aims_at_cell(const sk_battle *battle, int32_t skill) {
  return sk_skill_get(battle, skill, SK_SKILL_AIM) == SK_AIM_CELL;
}
/* Then the event's x and y are that cell. */
bool is_cast_at_cell(const sk_battle *battle, const sk_event *event);
/* Writes "2 strike, bash" unless `file` is NULL, and returns how many copies that is. */
int64_t list_pile(FILE *file, const sk_battle *battle, int32_t unit, int32_t pile);
/* "2.5", "1/3" or "true". False if the measure has not been recorded. */
bool measure_text(const sk_battle *battle, int32_t measure, char text[FRACTION_TEXT_SIZE]);

#endif
