/* Records each line of the story as a step, with the units that it changed. assets/replay.js plays the steps back, and
 * declares their types. */
#include "report/battle/replay.h"

#include <stdlib.h>
#include <string.h>

#include "report/battle/events.h"
#include "report/battle/story.h"
#include "report/battle/units.h"
#include "report/formats/html.h"
#include "report/formats/json.h"

extern const unsigned char asset_replay_css[], asset_replay_html[], asset_replay_js[];

/* Past these a page is too heavy to send or to open, and the replay skips to the end. */
enum { MAX_STEPS = 100000, MAX_STEP_BYTES = 24 << 20, MAX_LAST_STEP_BYTES = 8 << 20 };

struct ReplayPage {
  json_t *page;
  TextBuilder steps; /* as text, which takes a tenth of the memory */
  size_t step_count, step_bytes;
  json_t *units; /* as the steps so far leave them */
  json_t *laid;  /* the cells that have changed since the latest step, each with its new terrain */
  Story story;
  bool explain;
  int64_t skipped;
  int32_t awaited; /* the unit whose choice the battle has stopped for */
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
  builder_start(&replay->steps);
  replay->units = must_exist(json_copy(json_object_get(replay->page, "units")));
  replay->laid = json_array();
  replay->explain = explain;
  replay->awaited = SK_NONE;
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

/* The caller frees the result. */
static char *page_text(const json_t *value) {
  TextBuilder text;
  builder_start(&text);
  json_write_escaping(text.file, value, JSON_COMPACT, "<>&");
  char *line = builder_finish(&text);
  line[strcspn(line, "\n")] = '\0';
  return line;
}

/* False if it does not fit in `room`. */
static bool add_step(ReplayPage *replay, sk_battle *battle, const Line *line, const char *kind, json_t *changes,
                     size_t room) {
  const sk_event *event = line->event;
  json_t *step = must_exist(json_pack(
      "{ss si si sb si si si sI so so}", "kind", kind, "round", sk_battle_get(battle, SK_BATTLE_ROUND), "depth",
      line->depth, "opens", line->opens_turn, "active", line->active, "unit", event->unit, "other", event->other,
      "amount", (json_int_t)event->amount, "phrases", phrases_json(&line->sentence), "changes", changes));
  if (is_cast_at_cell(battle, event)) json_put(step, "cell", json_pack("{si si}", "x", event->x, "y", event->y));
  if (json_array_size(replay->laid) > 0) {
    json_put(step, "laid", replay->laid);
    replay->laid = json_array();
  }
  char *text = page_text(step);
  const size_t size = strlen(text);
  if (size <= room) {
    fprintf(replay->steps.file, "%s%s", replay->step_count++ > 0 ? "," : "", text);
    replay->step_bytes += size;
  }
  free(text);
  json_decref(step);
  return size <= room;
}

static void hear_line(void *context, sk_battle *battle, const Line *line) {
  ReplayPage *replay = context;
  const bool is_heading = line->kind == LINE_ROUND || line->kind == LINE_OUTCOME;
  if (replay->skipped > 0 || replay->step_count == MAX_STEPS ||
      !add_step(replay, battle, line, event_name(line->event->kind),
                changes_json(replay, battle, line->event, is_heading), MAX_STEP_BYTES - replay->step_bytes))
    replay->skipped++;
}

static void note_ground(ReplayPage *replay, const sk_battle *battle, const sk_event *event) {
  json_t *terrains = json_object_get(json_object_get(replay->page, "map"), "terrains");
  json_t *terrain = terrain_json(battle, event->x, event->y);
  size_t index = 0;
  while (index < json_array_size(terrains) && !json_equal(terrain, json_array_get(terrains, index))) index++;
  if (index == json_array_size(terrains)) json_push(terrains, json_incref(terrain));
  json_decref(terrain);
  json_push(replay->laid, json_pack("[i i i]", event->x, event->y, (int)index));
}

void replay_record(ReplayPage *replay, sk_battle *battle, const sk_event *event) {
  const Audience audience = {hear_line, replay, replay->explain};
  const bool lays = event->kind == SK_EVENT_LAY && replay->skipped == 0;
  /* The cell belongs to the line that tells of it, which is this event's own only when explaining. */
  if (lays && replay->explain) note_ground(replay, battle, event);
  story_tell(&replay->story, &audience, battle, event);
  if (lays && !replay->explain) note_ground(replay, battle, event);
}

void replay_await(ReplayPage *replay, int32_t unit) { replay->awaited = unit; }

static void add_last_step(ReplayPage *replay, sk_battle *battle, bool failed) {
  const sk_event nothing = {.unit = SK_NONE, .other = SK_NONE};
  Line line = {.kind = LINE_OUTCOME, .active = replay->awaited, .event = &nothing};
  sk_place place;
  if (replay->skipped > 0)
    sentence_add(&line.sentence, STYLE_WARNING, "%lld more steps are left out. ", (long long)replay->skipped);
  if (failed && sk_battle_place(battle, 0, &place))
    sentence_add(&line.sentence, STYLE_BAD, "%s:%d:%d: ", place.file, place.line, place.column);
  if (failed)
    sentence_add(&line.sentence, STYLE_ERROR, "error: %s", sk_battle_error(battle));
  else if (replay->awaited != SK_NONE)
    sentence_add(&line.sentence, STYLE_BOLD, "%s to play.", sk_name(battle, SK_SORT_UNIT, replay->awaited));
  else
    sentence_add(&line.sentence, STYLE_DIM, "The end.");
  /* The step that did not fit took its changes with it. */
  if (replay->skipped > 0) json_array_clear(replay->units);
  if (!add_step(replay, battle, &line, "end", changes_json(replay, battle, &nothing, true), MAX_LAST_STEP_BYTES)) {
    sentence_add(&line.sentence, STYLE_WARNING, " There is no room to show how the units ended.");
    add_step(replay, battle, &line, "end", json_array(), SIZE_MAX);
  }
  sentence_free(&line.sentence);
}

static json_t *verdict_json(const ReplayPage *replay, const sk_battle *battle, bool failed) {
  Sentence sentence = {0};
  if (failed)
    sentence_add(&sentence, STYLE_ERROR, "Stopped by an error.");
  else
    sentence_add_outcome(&sentence, battle, replay->story.clock.rounds);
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

/* The steps go in as the last member of the page's object. */
static void write_data(ReplayPage *replay, FILE *file) {
  char *members = page_text(replay->page), *steps = builder_finish(&replay->steps);
  *strrchr(members, '}') = '\0';
  fprintf(file, "<script type=\"application/json\" id=\"battle\">%s,\"steps\":[%s]}\n</script>\n", members, steps);
  free(members);
  free(steps);
}

int64_t replay_finish(ReplayPage *replay, sk_battle *battle, bool failed, FILE *file) {
  story_pause(&replay->story, &(Audience){hear_line, replay, replay->explain}, battle);
  add_last_step(replay, battle, failed);
  json_put(replay->page, "labels", labels_json(battle));
  json_put(replay->page, "verdict", verdict_json(replay, battle, failed));
  json_put(replay->page, "measures", measure_texts_json(battle));

  char *title = format_text("%s: a Skirmish replay", battle_name(battle));
  html_begin(file, title, (const char *)asset_replay_css);
  fputs((const char *)asset_replay_html, file);
  write_data(replay, file);
  html_end(file, (const char *)asset_replay_js);
  free(title);
  json_decref(replay->page);
  json_decref(replay->units);
  json_decref(replay->laid);
  const int64_t skipped = replay->skipped;
  free(replay);
  return skipped;
}
