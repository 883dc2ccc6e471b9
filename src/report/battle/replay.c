/* Records each line of the story as a step, with the units that it changed. assets/replay.js plays the steps back, and
 * declares their types. */
#include "report/battle/replay.h"

#include <stdlib.h>

#include "report/battle/events.h"
#include "report/battle/story.h"
#include "report/battle/units.h"
#include "report/formats/html.h"
#include "report/formats/json.h"

extern const unsigned char asset_replay_css[], asset_replay_html[], asset_replay_js[];

/* Past this a page is too heavy to send or to open, and the replay skips to the end. */
enum { MAX_STEPS = 100000 };

struct ReplayPage {
  json_t *page, *steps;
  json_t *units; /* as the steps so far leave them */
  Story story;
  bool explain;
  int64_t skipped;
};

static const char *const STYLE_CLASSES[STYLE_FIRST_TEAM + TEAM_COLOUR_COUNT] = {[STYLE_PLAIN] = "",
                                                                                [STYLE_BOLD] = "bold",
                                                                                [STYLE_DIM] = "muted",
                                                                                [STYLE_ERROR] = "bad bold",
                                                                                [STYLE_WARNING] = "warning",
                                                                                [STYLE_GOOD] = "good",
                                                                                [STYLE_BAD] = "bad",
                                                                                [STYLE_ACCENT] = "accent",
                                                                                [STYLE_STATUS] = "status",
                                                                                [STYLE_SPEECH] = "speech",
                                                                                [STYLE_FIRST_TEAM] = "name team-0",
                                                                                "name team-1",
                                                                                "name team-2",
                                                                                "name team-3",
                                                                                "name team-4",
                                                                                "name team-5"};

ReplayPage *replay_new(sk_battle *battle, uint64_t seed, const char *command, bool explain) {
  ReplayPage *replay = must_allocate(1, sizeof *replay);
  replay->page = start_json(battle, seed);
  replay->steps = must_exist(json_array());
  replay->units = must_exist(json_copy(json_object_get(replay->page, "units")));
  replay->explain = explain;
  json_t *colours = json_array();
  for (int32_t team = 0; team < sk_name_count(battle, SK_SORT_TEAM); team++)
    json_push(colours, json_integer(team_colour(battle, team) % TEAM_COLOUR_COUNT));
  json_put(replay->page, "colours", colours);
  json_put(replay->page, "command", json_text(command));
  return replay;
}

static json_t *phrases_json(const Sentence *sentence) {
  json_t *phrases = json_array();
  for (int32_t i = 0; i < sentence->count; i++) {
    const Phrase *phrase = &sentence->phrases[i];
    json_push(phrases, json_pack("[s o]", STYLE_CLASSES[phrase->style], json_text(phrase->text)));
  }
  return phrases;
}

static void note_change(ReplayPage *replay, sk_battle *battle, int32_t unit, json_t *changes) {
  if (!is_index(unit, sk_name_count(battle, SK_SORT_UNIT))) return;
  while (json_array_size(replay->units) <= (size_t)unit) json_push(replay->units, json_null());
  json_t *now = unit_json(battle, unit);
  if (!json_equal(now, json_array_get(replay->units, (size_t)unit))) {
    json_array_set(replay->units, (size_t)unit, now);
    json_push(changes, json_pack("[i O]", unit, now));
  }
  json_decref(now);
}

/* A step can only change the units that it names, but timers run down unannounced, so each heading looks at all. */
static json_t *changes_json(ReplayPage *replay, sk_battle *battle, const sk_event *event, bool everyone) {
  json_t *changes = json_array();
  for (int32_t unit = 0; everyone && unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    note_change(replay, battle, unit, changes);
  note_change(replay, battle, event->unit, changes);
  note_change(replay, battle, event->other, changes);
  note_change(replay, battle, sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), changes);
  return changes;
}

static void add_step(ReplayPage *replay, sk_battle *battle, const Line *line, const char *kind) {
  const sk_event *event = line->event;
  bool is_heading = line->kind == LINE_ROUND || line->kind == LINE_OUTCOME;
  json_push(replay->steps,
            json_pack("{ss si si sb si si si sI so so}", "kind", kind, "round", sk_battle_get(battle, SK_BATTLE_ROUND),
                      "depth", line->depth, "opens", line->opens_turn, "active",
                      sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), "unit", event->unit, "other", event->other,
                      "amount", (json_int_t)event->amount, "phrases", phrases_json(&line->sentence), "changes",
                      changes_json(replay, battle, event, is_heading)));
}

static void hear_line(void *context, sk_battle *battle, const Line *line) {
  ReplayPage *replay = context;
  if (json_array_size(replay->steps) < MAX_STEPS)
    add_step(replay, battle, line, event_name(line->event->kind));
  else
    replay->skipped++;
}

void replay_record(ReplayPage *replay, sk_battle *battle, const sk_event *event) {
  story_tell(&replay->story, &(Audience){hear_line, replay, replay->explain}, battle, event);
}

static void add_last_step(ReplayPage *replay, sk_battle *battle, bool failed) {
  const sk_event nothing = {.unit = SK_NONE, .other = SK_NONE};
  Line line = {.kind = LINE_OUTCOME, .event = &nothing};
  sk_place place;
  if (replay->skipped > 0)
    sentence_add(&line.sentence, STYLE_WARNING, "%lld more steps are left out. ", (long long)replay->skipped);
  if (failed && sk_battle_place(battle, 0, &place))
    sentence_add(&line.sentence, STYLE_BAD, "%s:%d:%d: ", place.file, place.line, place.column);
  if (failed)
    sentence_add(&line.sentence, STYLE_ERROR, "error: %s", sk_battle_error(battle));
  else
    sentence_add(&line.sentence, STYLE_DIM, "The end.");
  add_step(replay, battle, &line, "end");
  sentence_free(&line.sentence);
}

static json_t *verdict_json(const sk_battle *battle, bool failed) {
  Sentence sentence = {0};
  if (failed)
    sentence_add(&sentence, STYLE_ERROR, "Stopped by an error.");
  else
    sentence_add_outcome(&sentence, battle);
  json_t *phrases = phrases_json(&sentence);
  sentence_free(&sentence);
  return phrases;
}

static json_t *labels_json(const sk_battle *battle) {
  json_t *texts = json_array();
  Label *labels = label_units(battle);
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    json_push(texts, json_text(labels[unit].text));
  free(labels);
  return texts;
}

static json_t *measure_texts_json(const sk_battle *battle) {
  json_t *measures = json_array();
  for (int32_t measure = 0; measure < sk_name_count(battle, SK_SORT_MEASURE); measure++) {
    char text[FRACTION_TEXT_SIZE];
    if (measure_text(battle, measure, text))
      json_push(measures, json_pack("[o s]", json_text(sk_name(battle, SK_SORT_MEASURE, measure)), text));
  }
  return measures;
}

void replay_finish(ReplayPage *replay, sk_battle *battle, bool failed, FILE *file) {
  add_last_step(replay, battle, failed);
  json_put(replay->page, "labels", labels_json(battle));
  json_put(replay->page, "verdict", verdict_json(battle, failed));
  json_put(replay->page, "measures", measure_texts_json(battle));
  json_put(replay->page, "steps", replay->steps);

  char *title = format_text("%s: a Skirmish replay", battle_name(battle));
  html_begin(file, title, (const char *)asset_replay_css);
  fputs((const char *)asset_replay_html, file);
  html_data(file, "battle", replay->page);
  html_end(file, (const char *)asset_replay_js);
  free(title);
  json_decref(replay->page);
  json_decref(replay->units);
  free(replay);
}
