/* A self-contained page on which one battle can be stepped through. */
#ifndef SKIRMISH_REPORT_BATTLE_REPLAY_H
#define SKIRMISH_REPORT_BATTLE_REPLAY_H

#include <stdio.h>

#include "skirmish.h"

typedef struct ReplayPage ReplayPage;

/* Call it before the battle advances. `command` is a command line that plays the same battle. */
ReplayPage *replay_new(sk_battle *battle, uint64_t seed, const char *command, bool explain);
void replay_record(ReplayPage *replay, sk_battle *battle, const sk_event *event);
/* For a battle that is not over: the page will end by saying who is to play. */
void replay_await(ReplayPage *replay, int32_t unit);
/* Writes the page and frees the replay. `failed` says that the battle stopped on an error. Returns how many
 * steps there was no room for. */
int64_t replay_finish(ReplayPage *replay, sk_battle *battle, bool failed, FILE *file);

#endif
