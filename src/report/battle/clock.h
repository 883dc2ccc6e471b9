/* A battle's rounds count on through every fight and wait, so one fight's must be counted from its events. */
#ifndef SKIRMISH_REPORT_BATTLE_CLOCK_H
#define SKIRMISH_REPORT_BATTLE_CLOCK_H

#include "skirmish.h"

typedef struct {
  int32_t start;  /* the round before the latest fight's first */
  int32_t rounds; /* that it lasted, once it has ended */
} FightClock;

static inline void clock_hear(FightClock *clock, const sk_battle *battle, const sk_event *event) {
  if (event->kind == SK_EVENT_FIGHT) *clock = (FightClock){.start = sk_battle_get(battle, SK_BATTLE_ROUND)};
  if (event->kind == SK_EVENT_FIGHT_END) clock->rounds = sk_battle_get(battle, SK_BATTLE_ROUND) - clock->start;
}

#endif
