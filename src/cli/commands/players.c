/* Teams and figures are looked up in the battle, since a sweep may change what there is. */
#include "cli/commands/players.h"

#include "analysis/lookahead/lookahead.h"
#include "cli/arguments/suggest.h"
#include "cli/arguments/values.h"
#include "cli/play/orders.h"
#include "report/answers/answer.h"

#include <stdlib.h>
#include <string.h>

static ExitStatus find_team(const Options *options, const sk_battle *battle, const char *flag, const char *name,
                            int32_t *team) {
  *team = sk_name_find(battle, SK_SORT_TEAM, name);
  if (*team != SK_NONE) return STATUS_OK;
  fail(options, STATUS_USAGE, "--%s %s: the encounter has no team of that name", flag, name);
  TextBuilder choices;
  builder_start(&choices);
  for (int32_t i = 0; i < sk_name_count(battle, SK_SORT_TEAM); i++)
    fprintf(choices.file, "%s--%s %s", i > 0 ? " or " : "", flag, sk_name(battle, SK_SORT_TEAM, i));
  char *text = builder_finish(&choices);
  if (*text) advise(options, "write %s", text);
  free(text);
  return STATUS_USAGE;
}

static void suggest_figure(const Options *options, const Roster *roster) {
  Suggestion suggestion = {.word = options->maximise};
  char *nearest = NULL;
  for (Figure figure = BEFORE_FIGURES; figure_next(roster, &figure);) {
    char *name = figure_name(roster, figure);
    if (can_be_objective(figure)) suggestion_consider(&suggestion, name);
    const bool is_nearest = suggestion.best == name;
    free(is_nearest ? nearest : name);
    if (is_nearest) nearest = name;
  }
  if (nearest)
    advise(options, "did you mean `%s`?", nearest);
  else
    advise(options, "it takes wins.TEAM, draw, timeout, rounds, survival.UNIT, hp.UNIT or measure.NAME");
  free(nearest);
}

static ExitStatus read_maximised(const Options *options, const sk_battle *battle, Figure *figure) {
  Roster roster;
  if (!roster_of_battle(battle, &roster)) out_of_memory();
  const bool found = figure_find(&roster, options->maximise, figure) && can_be_objective(*figure);
  if (!found) {
    fail(options, STATUS_USAGE, "--maximise %s: the encounter has no such figure to play for", options->maximise);
    suggest_figure(options, &roster);
  }
  roster_free(&roster);
  return found ? STATUS_OK : STATUS_USAGE;
}

ExitStatus read_best_players(const Options *options, const sk_battle *battle, BestPlay *best) {
  if (options->best.count > MAX_BEST_PLAYERS) return fail(options, STATUS_USAGE, "--best can be given at most twice");
  for (; best->player_count < options->best.count; best->player_count++) {
    const char *name = options->best.items[best->player_count];
    BestPlayer *player = &best->players[best->player_count];
    if (find_team(options, battle, "best", name, &player->team) != STATUS_OK) return STATUS_USAGE;
    if (best->player_count > 0 && player->team == best->players[0].team)
      return fail(options, STATUS_USAGE, "--best names `%s` twice; the second is for its opponent", name);
    player->objective = (Objective){.figure = {ASPECT_WINS, sk_team_side(battle, player->team)}};
    if (!options->maximise) continue;
    if (read_maximised(options, battle, &player->objective.figure) != STATUS_OK) return STATUS_USAGE;
    player->objective.is_minimised = sk_team_side(battle, player->team) != sk_team_side(battle, best->players[0].team);
  }
  return STATUS_OK;
}

static ExitStatus read_search(const Options *options, const sk_battle *battle, const char *word, int64_t *efforts) {
  const size_t length = strcspn(word, "=");
  char *name = format_text("%.*s", (int)length, word);
  int32_t team = SK_NONE;
  uint64_t effort = DEFAULT_LOOKAHEAD_EFFORT;
  const char *rest = word[length] ? read_whole(word + length + 1, &effort) : "";
  ExitStatus status = find_team(options, battle, "search", name, &team);
  if (status == STATUS_OK && (!rest || *rest || effort < 1 || effort > MAX_LOOKAHEAD_EFFORT)) {
    status = fail(options, STATUS_USAGE, "--search %s: the effort is a whole number from 1 to %d", word,
                  MAX_LOOKAHEAD_EFFORT);
    advise(options, "it counts the roll-outs for each choice, as in the default, --search %s=%d", name,
           DEFAULT_LOOKAHEAD_EFFORT);
  }
  if (status == STATUS_OK && efforts[team] > 0) status = fail(options, STATUS_USAGE, "--search names `%s` twice", name);
  if (status == STATUS_OK) efforts[team] = (int64_t)effort;
  free(name);
  return status;
}

ExitStatus read_search_efforts(const Options *options, const sk_battle *battle, int64_t **efforts) {
  *efforts =
      options->searches.count ? must_allocate((size_t)sk_name_count(battle, SK_SORT_TEAM) + 1, sizeof **efforts) : NULL;
  ExitStatus status = STATUS_OK;
  for (int32_t i = 0; i < options->searches.count && status == STATUS_OK; i++)
    status = read_search(options, battle, options->searches.items[i], *efforts);
  return status;
}

char *option_text(const Choice *choice, sk_battle *battle, int32_t option) {
  switch (option_kind(choice, option)) {
  case OPTION_ORDER: return order_text(battle, &choice->orders[option]);
  case OPTION_END_TURN: return format_text("end");
  case OPTION_DECISION: return format_text("%s", sk_decision_text(battle, option));
  default: return format_text("auto");
  }
}
