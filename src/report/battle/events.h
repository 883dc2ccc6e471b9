/* A battle as JSON: the lines of `run --json`, which the replay page builds on. skirmish(1) documents the keys. */
#ifndef SKIRMISH_REPORT_BATTLE_EVENTS_H
#define SKIRMISH_REPORT_BATTLE_EVENTS_H

#include <jansson.h>

#include "skirmish.h"

/* The first line: the encounter, the seed, the map and the units as placed. */
json_t *start_json(sk_battle *battle, uint64_t seed);
json_t *event_json(const sk_battle *battle, const sk_event *event);
/* The last line: the outcome, the measures and the units; or the error, if `failed`. */
json_t *end_json(sk_battle *battle, bool failed);

json_t *unit_json(sk_battle *battle, int32_t unit);
json_t *terrain_json(const sk_battle *battle, int32_t x, int32_t y);
const char *event_name(sk_event_kind kind);
/* NULL for a number that is no sk_reason. */
const char *reason_name(int64_t reason);

#endif
