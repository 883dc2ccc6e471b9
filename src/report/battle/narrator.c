/* Lays the story out for the terminal. A bullet opens each turn; when explaining, rails join each block to its result,
 * and the source line stands on the right. */
#include "report/battle/narrator.h"

#include <inttypes.h>
#include <string.h>

#include "report/battle/board.h"
#include "report/battle/units.h"
#include "report/script/excerpt.h"

enum { DEEPEST_INDENT = 32, PLACE_COLUMN = 76, MAX_REDRAWN_WIDTH = 32, MAX_REDRAWN_HEIGHT = 24 };

static int32_t print_margin(const Narrator *narrator, const sk_battle *battle, const Line *line) {
  const Terminal *terminal = narrator->terminal;
  int32_t width = narrator->in_round || narrator->story.in_turn ? 2 : 0;
  if (line->opens_turn) {
    int32_t team = sk_unit_get(battle, line->active, SK_UNIT_TEAM, 0);
    terminal_print(terminal, team_style(team_colour(battle, team)), "•");
    terminal_print(terminal, STYLE_PLAIN, " ");
  } else {
    terminal_repeat(terminal, STYLE_PLAIN, " ", width);
  }
  int32_t depth = line->depth < DEEPEST_INDENT ? line->depth : DEEPEST_INDENT;
  bool closes =
      depth > 0 && narrator->explain && (line->kind == LINE_TRACE_CLOSE || line->event->kind == SK_EVENT_CAST_END);
  terminal_repeat(terminal, narrator->explain ? STYLE_DIM : STYLE_PLAIN, narrator->explain ? "│ " : "  ",
                  depth - closes);
  if (closes) terminal_print(terminal, STYLE_DIM, "└ ");
  if (line->depth > depth) terminal_print(terminal, STYLE_DIM, "(%d deep) ", line->depth);
  return width + 2 * depth;
}

static void print_place(const Terminal *terminal, const sk_battle *battle, int32_t column) {
  sk_place place;
  if (!sk_battle_place(battle, 0, &place)) return;
  terminal_repeat(terminal, STYLE_PLAIN, " ", column < PLACE_COLUMN ? PLACE_COLUMN - column : 0);
  terminal_print(terminal, STYLE_DIM, "  %s:%d", short_file_name(&place), place.line);
}

/* A map that fills the screen would crowd out the story. */
static void redraw_map(Narrator *narrator, const sk_battle *battle) {
  bool fits = sk_battle_get(battle, SK_BATTLE_WIDTH) <= MAX_REDRAWN_WIDTH &&
              sk_battle_get(battle, SK_BATTLE_HEIGHT) <= MAX_REDRAWN_HEIGHT;
  if (!narrator->draws_maps || !narrator->map_changed || !fits || sk_battle_get(battle, SK_BATTLE_WIDTH) == 0) return;
  terminal_newline(narrator->terminal);
  draw_map(narrator->terminal, battle);
  narrator->map_changed = false;
}

/* ---- Lines that run on ---- */

enum { RUN_COLUMNS = 80 };

/* A walk that handlers follow comes a step at a time, and a tick of the clock fills every unit's gauge. */
static bool may_run_on(const Narrator *narrator, const Line *line) {
  if (narrator->explain || line->kind != LINE_EVENT) return false;
  if (narrator->story.in_turn) return line->event->kind == SK_EVENT_MOVE;
  return line->event->kind == SK_EVENT_STAT && narrator->rounds_are_ticks;
}

static bool continues_run(const Narrator *narrator, const Line *line) {
  const sk_event *last = &narrator->run, *event = line->event;
  if (!narrator->is_running || !may_run_on(narrator, line) || line->opens_turn || event->kind != last->kind)
    return false;
  if (event->kind == SK_EVENT_MOVE) return event->unit == last->unit;
  return strcmp(event->name, last->name) == 0 && narrator->run_width < RUN_COLUMNS;
}

/* Of a walk, only where it ends is told. */
static void extend_run(Narrator *narrator, const sk_battle *battle, const sk_event *event) {
  Sentence sentence = {0};
  if (!narrator->is_running) narrator->run_width = 0;
  if (event->kind == SK_EVENT_STAT) {
    if (!narrator->is_running) sentence_add(&sentence, STYLE_ACCENT, "%s", event->name);
    sentence_add(&sentence, STYLE_PLAIN, narrator->is_running ? ", " : ": ");
    sentence_add_unit(&sentence, battle, event->unit);
    sentence_add(&sentence, STYLE_PLAIN, " %" PRId64, event->value);
  }
  narrator->run_width += sentence_print(&sentence, narrator->terminal);
  sentence_free(&sentence);
  narrator->run = *event;
  narrator->is_running = true;
}

static void end_run(Narrator *narrator, const sk_battle *battle) {
  if (!narrator->is_running) return;
  Sentence sentence = {0};
  if (narrator->run.kind == SK_EVENT_MOVE) sentence_add_event(&sentence, battle, &narrator->run);
  sentence_print(&sentence, narrator->terminal);
  sentence_free(&sentence);
  terminal_newline(narrator->terminal);
  narrator->is_running = false;
}

/* ---- Telling ---- */

static void print_line(void *context, sk_battle *battle, const Line *line) {
  Narrator *narrator = context;
  const Terminal *terminal = narrator->terminal;
  if (continues_run(narrator, line)) {
    extend_run(narrator, battle, line->event);
    return;
  }
  end_run(narrator, battle);
  bool is_heading = line->kind == LINE_ROUND || line->kind == LINE_OUTCOME;
  if (line->kind == LINE_ROUND) redraw_map(narrator, battle);
  if (is_heading || narrator->outcome_told || (narrator->spaced && !narrator->started)) terminal_newline(terminal);
  if (is_heading) narrator->in_round = line->kind == LINE_ROUND;
  narrator->outcome_told = line->kind == LINE_OUTCOME;
  narrator->started = true;

  int32_t column = is_heading ? 0 : print_margin(narrator, battle, line);
  if (may_run_on(narrator, line)) {
    extend_run(narrator, battle, line->event);
    return;
  }
  column += sentence_print(&line->sentence, terminal);
  bool has_place = !is_heading && line->kind != LINE_TRACE_CLOSE && line->event->kind != SK_EVENT_CAST_END &&
                   line->event->kind != SK_EVENT_TURN_END;
  if (narrator->explain && has_place) print_place(terminal, battle, column);
  terminal_newline(terminal);
}

static bool changes_map(sk_event_kind kind) {
  static const sk_event_kind kinds[] = {SK_EVENT_MOVE,   SK_EVENT_PUSH,  SK_EVENT_SUMMON, SK_EVENT_REVIVE,
                                        SK_EVENT_DEFEAT, SK_EVENT_PLACE, SK_EVENT_LAY,    SK_EVENT_JOIN,
                                        SK_EVENT_BENCH,  SK_EVENT_DEPLOY};
  for (int32_t i = 0; i < COUNT_OF(kinds); i++)
    if (kinds[i] == kind) return true;
  return false;
}

void narrate(void *context, sk_battle *battle, const sk_event *event) {
  Narrator *narrator = context;
  narrator->map_changed |= changes_map(event->kind);
  if (event->kind == SK_EVENT_ROUND) narrator->rounds_are_ticks |= narrator->awaits_turn;
  if (event->kind == SK_EVENT_ROUND || event->kind == SK_EVENT_TURN || event->kind == SK_EVENT_FIGHT_END)
    narrator->awaits_turn = event->kind == SK_EVENT_ROUND;
  story_tell(&narrator->story, &(Audience){print_line, narrator, narrator->explain}, battle, event);
}

void narrator_pause(Narrator *narrator, sk_battle *battle) {
  story_pause(&narrator->story, &(Audience){print_line, narrator, narrator->explain}, battle);
  end_run(narrator, battle);
}
