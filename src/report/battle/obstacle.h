/* Why a unit that would go for its nearest enemy gets no nearer. */
#ifndef SKIRMISH_REPORT_BATTLE_OBSTACLE_H
#define SKIRMISH_REPORT_BATTLE_OBSTACLE_H

#include "report/battle/sentence.h"

/* False, with nothing added, if its way is clear. It changes nothing in the battle, so a listener may call it. */
bool sentence_add_obstacle(Sentence *sentence, const sk_battle *battle, int32_t unit);

#endif
