/* What `play` shows a player whose order it awaits. */
#ifndef SKIRMISH_CLI_PLAY_VIEW_H
#define SKIRMISH_CLI_PLAY_VIEW_H

#include "report/formats/terminal.h"
#include "skirmish.h"

/* The map, with the cells that the active unit can move to. */
void show_map(const Terminal *terminal, sk_battle *battle);
/* A line for each of its piles that is not empty. */
void show_piles(const Terminal *terminal, const sk_battle *battle, int32_t unit);
/* The likely orders: a forecast for each that hurts an enemy or heals an ally, and the others in groups. */
void show_choices(const Terminal *terminal, sk_battle *battle);
/* Every order that is offered, one a line. At a decision, this and the above show its options. */
void show_orders(const Terminal *terminal, sk_battle *battle);
/* Legal in nearly every turn, and wanted in few. */
bool is_seldom_wanted(const sk_battle *battle, const sk_order *order);
/* The order must be legal. False if there are too many outcomes to go through. */
bool show_forecast(const Terminal *terminal, const sk_battle *battle, const sk_order *order);

#endif
