/* Which of the legal orders `play` puts forward. Any legal order is obeyed if it is typed. */
#ifndef SKIRMISH_CLI_PLAY_OFFERS_H
#define SKIRMISH_CLI_PLAY_OFFERS_H

#include "cli/play/orders.h"

/* Leaves out those that can only harm the active unit's team, or that cannot work. */
OrderList offered_orders(sk_battle *battle);

#endif
