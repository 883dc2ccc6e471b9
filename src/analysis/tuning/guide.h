/* Picks the points of a grid that is too large to go through. */
#ifndef SKIRMISH_ANALYSIS_TUNING_GUIDE_H
#define SKIRMISH_ANALYSIS_TUNING_GUIDE_H

#include "analysis/tuning/race.h"

/* Enters points until they stop improving on the choice, or the race is over. False if memory ran out. */
bool guide_race(Race *race);

#endif
