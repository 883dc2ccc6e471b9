/* Follows the nesting of events, and turns each into no line, one, or several. */
#include "report/battle/story.h"

#include "report/battle/obstacle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Story *story;
  const Audience *audience;
  sk_battle *battle;
  const sk_event *event;
} Telling;

static void tell(const Telling *telling, LineKind kind, Sentence sentence) {
  Story *story = telling->story;
  if (sentence.count == 0) return;
  const int32_t active = telling->event->kind == SK_EVENT_TURN_END
                             ? telling->event->unit
                             : sk_battle_get(telling->battle, SK_BATTLE_ACTIVE_UNIT);
  Line line = {kind, story->depth, active, story->in_turn && !story->turn_told, sentence, telling->event};
  story->turn_told = true;
  telling->audience->hear(telling->audience->context, telling->battle, &line);
  sentence_free(&sentence);
}

static void tell_text(const Telling *telling, LineKind kind, Style style) {
  const char *text = telling->event->text;
  do {
    size_t length = strcspn(text, "\n");
    Sentence sentence = {0};
    sentence_add(&sentence, style, "%.*s", (int)length, text);
    tell(telling, kind, sentence);
    text += length;
  } while (*text++ && *text);
}

static void tell_event(const Telling *telling) {
  Sentence sentence = {0};
  sentence_add_event(&sentence, telling->battle, telling->event);
  tell(telling, LINE_EVENT, sentence);
}

static void tell_obstacle(const Telling *telling) {
  Obstacles *obstacles = &telling->story->obstacles;
  const int32_t unit = telling->event->unit;
  const int32_t movement = sk_name_find(telling->battle, SK_SORT_STAT, "movement");
  bool is_wanted = obstacles->count < MOST_OBSTACLES && obstacles->turns < MOST_IDLE_TURNS &&
                   sk_unit_stat(telling->battle, unit, movement) > 0;
  for (int32_t i = 0; i < obstacles->count; i++) is_wanted &= obstacles->units[i] != unit;
  Sentence sentence = {0};
  obstacles->turns += is_wanted;
  if (!is_wanted || !sentence_add_obstacle(&sentence, telling->battle, unit)) return;
  obstacles->units[obstacles->count++] = unit;
  tell(telling, LINE_OBSTACLE, sentence);
}

/* Without this, a stunned or stranded unit would just be missing from the round. */
static void tell_idle_turn(const Telling *telling) {
  int32_t unit = telling->event->unit;
  bool fighting = sk_battle_get(telling->battle, SK_BATTLE_OUTCOME) == SK_OUTCOME_FIGHTING;
  if (telling->story->acted || !fighting || sk_unit_get(telling->battle, unit, SK_UNIT_HP, 0) == 0 ||
      sk_unit_get(telling->battle, unit, SK_UNIT_BENCHED, 0))
    return;
  Sentence sentence = {0};
  sentence_add_unit(&sentence, telling->battle, unit);
  sentence_add(&sentence, STYLE_DIM,
               telling->story->prevented ? " could not act this turn." : " did nothing this turn.");
  tell(telling, LINE_EVENT, sentence);
  if (!telling->story->prevented) tell_obstacle(telling);
}

/* A skill that has done something before it fails has not come to nothing, and one miss need only be told once. */
static void tell_cast_end(const Telling *telling) {
  const sk_event_kind previous = telling->story->previous;
  if (telling->event->value || (telling->story->just_failed && !telling->audience->explain)) return;
  if (previous == SK_EVENT_CAST || previous == SK_EVENT_PAY || previous == SK_EVENT_REFUSAL ||
      telling->audience->explain) {
    tell_event(telling);
    return;
  }
  Sentence sentence = {0};
  sentence_add(&sentence, STYLE_DIM, "%s goes no further.", telling->event->name);
  tell(telling, LINE_EVENT, sentence);
}

static bool is_deed(sk_event_kind kind) {
  return kind == SK_EVENT_CAST || kind == SK_EVENT_COMBAT || kind == SK_EVENT_USE || kind == SK_EVENT_MOVE ||
         kind == SK_EVENT_TRADE || kind == SK_EVENT_EQUIP || kind == SK_EVENT_UNEQUIP || kind == SK_EVENT_DROP;
}

/* A tactic tries many things each turn, so its refusals would drown the story. */
static void tell_refusal(const Telling *telling) {
  Story *story = telling->story;
  const sk_event *event = telling->event;
  bool is_active = event->unit == sk_battle_get(telling->battle, SK_BATTLE_ACTIVE_UNIT);
  if (is_active && event->value == SK_REASON_PREVENTED) story->prevented = true;
  bool is_routine = event->value == SK_REASON_ACTOR_DEFEATED || event->value == SK_REASON_NO_TARGET ||
                    event->value == SK_REASON_NO_EFFECT || event->value == SK_REASON_ROLE;
  if (telling->audience->explain || !story->in_turn || (story->depth > 0 && !is_routine)) tell_event(telling);
}

static void tell_heading(const Telling *telling) {
  Sentence sentence = {0};
  bool is_round = telling->event->kind == SK_EVENT_ROUND;
  if (is_round)
    sentence_add(&sentence, STYLE_BOLD, "Round %" PRId64, telling->event->value);
  else
    sentence_add_outcome(&sentence, telling->battle, telling->story->clock.rounds);
  tell(telling, is_round ? LINE_ROUND : LINE_OUTCOME, sentence);
}

static void tell_trace(const Telling *telling) {
  const sk_event *event = telling->event;
  if (!telling->audience->explain) return;
  if (event->kind == SK_EVENT_TRACE_CLOSE)
    tell_text(telling, LINE_TRACE_CLOSE, event->value ? STYLE_GOOD : STYLE_BAD);
  else
    tell_text(telling, LINE_TRACE, STYLE_DIM);
}

static char *series_text(const Series *series) {
  TextBuilder text;
  builder_start(&text);
  for (const Mention *one = series->listed; one < series->listed + series->count; one++) {
    if (one > series->listed) fputs(", ", text.file);
    if (one->copies > 1) fprintf(text.file, "%" PRId64 " ", one->copies);
    if (series->first.kind == SK_EVENT_LAY)
      fprintf(text.file, "(%d, %d)", one->cell.x, one->cell.y);
    else
      fputs(one->name, text.file);
  }
  if (series->unlisted > 0) fprintf(text.file, " and %" PRId64 " more", series->unlisted);
  return builder_finish(&text);
}

void story_pause(Story *story, const Audience *audience, sk_battle *battle) {
  if (story->series.count == 0) return;
  char *list = series_text(&story->series);
  sk_event event = story->series.first;
  event.text = list;
  tell_event(&(Telling){story, audience, battle, &event});
  free(list);
  story->series = (Series){0};
}

static bool continues(const sk_event *first, const sk_event *event) {
  if (event->kind != first->kind || event->unit != first->unit || event->other != first->other) return false;
  return event->kind == SK_EVENT_LAY ? event->value == first->value : event->x == first->x && event->y == first->y;
}

static void add_to_series(Series *series, const sk_event *event) {
  const bool is_ground = event->kind == SK_EVENT_LAY;
  const int64_t copies = is_ground ? 1 : event->amount;
  int32_t index = is_ground ? series->count : 0;
  if (series->count == 0) series->first = *event;
  while (index < series->count && strcmp(series->listed[index].name, event->name) != 0) index++;
  if (index == MOST_LISTED)
    series->unlisted += copies;
  else if (index == series->count)
    series->listed[series->count++] = (Mention){event->name, {event->x, event->y}, copies};
  else
    series->listed[index].copies += copies;
}

static bool is_named(const char *name, const sk_event *event) { return name && strcmp(name, event->name) == 0; }

/* That a card leaves the hand as it is played, and lands somewhere afterwards, goes without saying. True if the event
 * is the first of those. */
static bool follow_card(Story *story, const sk_event *event) {
  Series *series = &story->series;
  if (event->kind == SK_EVENT_CAST) story->cast = event->name;
  if (event->kind == SK_EVENT_CAST_END && is_named(story->card, event)) {
    Mention *last = &series->listed[greater(series->count - 1, 0)];
    if (series->first.kind == SK_EVENT_PUT && is_named(last->name, event)) series->count -= --last->copies == 0;
    story->card = NULL;
  }
  const bool is_played = event->kind == SK_EVENT_TAKE && event->amount == 1 && is_named(story->cast, event) &&
                         (story->previous == SK_EVENT_CAST || story->previous == SK_EVENT_PAY) && !story->card;
  if (is_played) story->card = event->name;
  return is_played;
}

void story_tell(Story *story, const Audience *audience, sk_battle *battle, const sk_event *event) {
  const Telling telling = {story, audience, battle, event};
  if (!audience->explain && follow_card(story, event)) return;
  if (!continues(&story->series.first, event)) story_pause(story, audience, battle);
  clock_hear(&story->clock, battle, event);
  if (is_deed(event->kind) && event->unit == sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT)) story->acted = true;
  switch (event->kind) {
  case SK_EVENT_ROUND:
  case SK_EVENT_FIGHT_END: tell_heading(&telling); break;
  case SK_EVENT_TURN:
    *story = (Story){.clock = story->clock, .obstacles = story->obstacles, .depth = story->depth, .in_turn = true};
    break;
  case SK_EVENT_TURN_END:
    if (story->in_turn) tell_idle_turn(&telling);
    story->in_turn = false;
    break;
  case SK_EVENT_SAY: tell_text(&telling, LINE_EVENT, STYLE_SPEECH); break;
  case SK_EVENT_HEAL:
    /* A passive such as lifesteal would say "0 hp" after every blow of an unhurt unit. */
    if (event->amount > 0 || !*event->name || audience->explain) tell_event(&telling);
    break;
  case SK_EVENT_CAST_END: tell_cast_end(&telling); break;
  case SK_EVENT_REFUSAL: tell_refusal(&telling); break;
  case SK_EVENT_TRACE_OPEN:
  case SK_EVENT_TRACE_CLOSE:
  case SK_EVENT_TRACE: tell_trace(&telling); break;
  case SK_EVENT_PUT:
  case SK_EVENT_TAKE:
  case SK_EVENT_DRAW:
  case SK_EVENT_LAY:
    add_to_series(&story->series, event);
    /* An explained line shows its place in the source, which will have moved on. */
    if (audience->explain) story_pause(story, audience, battle);
    break;
  default: tell_event(&telling);
  }
  story->previous = event->kind;
  story->just_failed = event->kind == SK_EVENT_CAST_END && !event->value;
  if (event->kind == SK_EVENT_CAST || event->kind == SK_EVENT_TRACE_OPEN) story->depth++;
  if ((event->kind == SK_EVENT_CAST_END || event->kind == SK_EVENT_TRACE_CLOSE) && story->depth > 0) story->depth--;
}
