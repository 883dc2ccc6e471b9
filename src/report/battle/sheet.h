/* Everything about one unit, drawn for the terminal. */
#ifndef SKIRMISH_REPORT_BATTLE_SHEET_H
#define SKIRMISH_REPORT_BATTLE_SHEET_H

#include "report/formats/terminal.h"
#include "skirmish.h"

/* Its team and role, its stats with their modifiers, and its items, skills, statuses and piles. */
void draw_sheet(const Terminal *terminal, sk_battle *battle, int32_t unit);

#endif
