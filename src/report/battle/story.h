/* Gives a battle's events the shape of a story: which are worth telling, and how deep in turns, casts and explained
 * blocks each one lies. The narrator and the replay page are its two audiences. */
#ifndef SKIRMISH_REPORT_BATTLE_STORY_H
#define SKIRMISH_REPORT_BATTLE_STORY_H

#include "report/battle/clock.h"
#include "report/battle/sentence.h"

typedef enum {
  LINE_EVENT,
  LINE_OBSTACLE, /* why the unit whose turn is ending stood idle */
  LINE_ROUND,
  LINE_OUTCOME,
  LINE_TRACE,
  LINE_TRACE_CLOSE /* ends the block that was opened one level up */
} LineKind;

typedef struct {
  LineKind kind;
  int32_t depth;
  int32_t active; /* the unit whose turn it tells of, or SK_NONE */
  bool opens_turn;
  Sentence sentence;
  const sk_event *event;
} Line;

typedef struct {
  void (*hear)(void *context, sk_battle *battle, const Line *line);
  void *context;
  bool explain; /* tell traces, and the refusals that tactics run into */
} Audience;

enum { MOST_LISTED = 7 };

typedef struct {
  const char *name; /* of a card */
  sk_cell cell;
  int64_t copies;
} Mention;

enum { MOST_OBSTACLES = 4, MOST_IDLE_TURNS = 64 };

/* An obstacle is told once for a unit. Finding one goes over the whole map, so only so many turns are looked into. */
typedef struct {
  int32_t units[MOST_OBSTACLES];
  int32_t count, turns;
} Obstacles;

/* Events in a row that differ only in their card or cell make one line, which waits until they end. */
typedef struct {
  sk_event first;
  Mention listed[MOST_LISTED];
  int32_t count;
  int64_t unlisted;
} Series;

/* Starts as all zeros. */
typedef struct {
  FightClock clock;
  Obstacles obstacles;
  int32_t depth;
  bool in_turn, turn_told, acted, prevented;
  sk_event_kind previous;
  bool just_failed; /* the previous event was a cast that failed */
  Series series;
  const char *cast, *card; /* the latest skill begun, and the one that was played from a pile */
} Story;

void story_tell(Story *story, const Audience *audience, sk_battle *battle, const sk_event *event);
/* Tells what is waiting. Call it whenever the battle stops. */
void story_pause(Story *story, const Audience *audience, sk_battle *battle);

#endif
