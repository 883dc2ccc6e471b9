/* A battle as it stands, drawn for the terminal. Each of these prints nothing if it has nothing to show. */
#ifndef SKIRMISH_REPORT_BATTLE_BOARD_H
#define SKIRMISH_REPORT_BATTLE_BOARD_H

#include "report/formats/terminal.h"
#include "skirmish.h"

/* The map with its coordinates. Each living unit is a letter in its team's colour, which draw_units explains. */
void draw_map(const Terminal *terminal, const sk_battle *battle);
/* Also points out the free cells that are set in `marked`, which is in reading order and may be NULL. */
void draw_map_marked(const Terminal *terminal, const sk_battle *battle, const bool *marked);
/* A row for each unit: its letter, team, hit points, pools, piles, place, item and statuses. Then the variables. */
void draw_units(const Terminal *terminal, sk_battle *battle);
void draw_measures(const Terminal *terminal, const sk_battle *battle);
/* "horde wins after 4 rounds." */
void draw_outcome(const Terminal *terminal, const sk_battle *battle, int32_t rounds);

#endif
