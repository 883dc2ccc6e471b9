#include "cli/commands/idlers.h"

#include "report/battle/story.h"

typedef struct {
  const Terminal *terminal;
  const Summary *summary;
  Story story;
} Watch;

static bool is_idler(const Summary *summary, int32_t unit) {
  if (unit >= summary->roster.units.count) return false;
  const Spread *figures = summary->units[unit].figures;
  return figures[FIGURE_DAMAGE_DEALT].mean.value == 0 && figures[FIGURE_HEALING_GIVEN].mean.value == 0;
}

static void hear_line(void *context, sk_battle *battle, const Line *line) {
  (void)battle;
  const Watch *watch = context;
  if (line->kind != LINE_OBSTACLE || !is_idler(watch->summary, line->event->unit)) return;
  terminal_print(watch->terminal, STYLE_WARNING, "note: ");
  sentence_print(&line->sentence, watch->terminal);
  terminal_newline(watch->terminal);
}

static void hear_event(void *context, sk_battle *battle, const sk_event *event) {
  Watch *watch = context;
  story_tell(&watch->story, &(Audience){.hear = hear_line, .context = watch}, battle, event);
}

void remark_on_idlers(Survey *survey, const Summary *summary, uint64_t seed) {
  bool has_idler = false;
  for (int32_t unit = 0; unit < summary->roster.units.count; unit++) has_idler |= is_idler(summary, unit);
  sk_battle *battle = NULL;
  if (!has_idler || script_start(survey->options, &survey->script, seed, &battle) != STATUS_OK) return;
  Watch watch = {.terminal = &survey->errors, .summary = summary};
  sk_battle_listen(battle, hear_event, &watch);
  if (sk_battle_get(battle, SK_BATTLE_WIDTH) > 0) sk_advance(battle);
  sk_battle_free(battle);
}
