/* Explores a private copy of a battle, and finds an example of each fault. */
#include "analysis/exact/odds.h"

#include "analysis/exact/fractions.h"
#include "analysis/exact/shortcut.h"
#include "analysis/sampling/census.h"
#include "vm/battle.h"
#include "vm/inspect.h"

#include <stdlib.h>

typedef struct {
  const int64_t *next, *end;
} Answers;

static bool answer_in_turn(void *context, const sk_draw *draw, int64_t *outcome) {
  (void)draw;
  Answers *answers = context;
  if (answers->next == answers->end) return false;
  *outcome = *answers->next++;
  return true;
}

/* `start` awaits the first draw. */
static bool find_examples(Census *census, const Trail *trail, const sk_battle *start) {
  sk_battle *battle = census->explorer->battle;
  Fault *fault = census->faults;
  Budget spare = budget_for(INT64_MAX); /* the explorer's own may have failed */
  for (const Paths *paths = NULL; (paths = dictionary_next(&census->failures.paths, paths)); fault++) {
    size_t count;
    int64_t *outcomes =
        trail_outcomes(&(Trail){&spare, trail->steps, trail->count, trail->capacity}, paths->step, &count);
    if (!outcomes) return false;
    sk_battle_clone(battle, start);
    fault_retrace(fault, battle, answer_in_turn, &(Answers){outcomes, outcomes + count});
    budget_free(&spare, outcomes);
  }
  return true;
}

/* A roll that was inlined in many places counts as one. */
static bool is_same_roll(const Culprit *left, const Culprit *right) {
  return left->place.line == right->place.line && left->place.column == right->place.column &&
         left->place.file == right->place.file &&
         (left->place.line > 0 || (left->draw.first == right->draw.first && left->draw.second == right->draw.second));
}

static int compare_culprits(const void *left, const void *right) {
  const Culprit *first = left, *second = right;
  if (first->share != second->share) return first->share < second->share ? 1 : -1;
  const int32_t lines = first->place.line - second->place.line;
  return lines ? lines : first->place.column - second->place.column;
}

static bool find_culprits(const Explorer *explorer, Odds *odds) {
  const double least_share = 0.02;
  const Dictionary *blames = &explorer->blames;
  Culprit *culprits = calloc(blames->count + 1, sizeof *culprits);
  if (!culprits) return false;
  size_t count = 0;
  double total = 0;
  for (const Blame *blame = NULL; (blame = dictionary_next(blames, blame));) {
    Culprit *same = culprits, *added = &culprits[count];
    *added = (Culprit){.draw = blame->draw};
    describe_position(explorer->battle, (int32_t)dictionary_key(blames, blame).words[0], &added->place);
    while (!is_same_roll(same, added)) same++;
    count += same == added;
    same->share += blame->states;
    total += blame->states;
  }
  qsort(culprits, count, sizeof *culprits, compare_culprits);
  for (size_t i = 0; i < count && i < MAX_CULPRITS && culprits[i].share >= total * least_share; i++) {
    culprits[i].share /= total;
    odds->culprits[odds->culprit_count++] = culprits[i];
  }
  free(culprits);
  return true;
}

/* The battle asks for its draws, and has yet to run. */
static sk_status explore(sk_battle *battle, sk_battle *start, const OddsOptions *options, Odds **odds) {
  const Fractions *exact = options->exact ? &FRACTIONS : NULL;
  Explorer explorer;
  Census census;
  Search search;
  Tolerance tolerance;
  explorer_start(&explorer, battle, exact, budget_for(options->max_states ? options->max_states : DEFAULT_MAX_STATES));
  Shortcuts shortcuts = shortcuts_new(&explorer);
  tolerance_start(&tolerance, exact, options->tolerance);
  census_start(&census, &explorer, sk_name_count(battle, SK_SORT_UNIT), options->given);
  search_start(&search, &explorer, census_record, &census);
  if (options->tolerance > 0) {
    search.tolerance = &tolerance;
    census.unexplored = &tolerance.dropped;
  }
  const sk_status stop = sk_advance(battle);
  sk_battle_clone(start, battle);
  search_arrive(&search, stop);
  while (search_next(&search))
    if (!shortcut_take(&shortcuts, &search)) search_fork(&search);

  sk_status status = explorer.budget.status;
  const bool partial = status == SK_ERROR_LIMIT && options->keep_partial && census.values;
  if (status == SK_OK || partial) {
    *odds = find_examples(&census, &search.trail, start) ? census_odds(&census, partial) : NULL;
    if (*odds && partial && !find_culprits(&explorer, *odds)) {
      odds_free(*odds);
      *odds = NULL;
    }
    status = *odds ? SK_OK : SK_ERROR_MEMORY;
  }
  search_free(&search);
  census_free(&census);
  tolerance_free(&tolerance);
  shortcuts_free(&shortcuts);
  explorer_free(&explorer);
  return status;
}

/* `from` is NULL for the encounter's start. */
static sk_status odds_of(const sk_program *program, int32_t index, const sk_battle *from, const OddsOptions *options,
                         Odds **odds) {
  sk_battle *battle = NULL, *start = NULL;
  sk_status status = sk_battle_open(program, index, 0, &battle);
  if (status == SK_OK) status = sk_battle_open(program, index, 0, &start);
  if (status == SK_OK && from) status = sk_battle_clone(battle, from);
  if (status == SK_OK) {
    sk_battle_ask_draws(battle, true);
    if (options->max_steps) sk_battle_limit(battle, options->max_steps);
    status = explore(battle, start, options, odds);
  }
  sk_battle_free(start);
  sk_battle_free(battle);
  return status;
}

sk_status odds_of_encounter(const sk_program *program, int32_t index, const OddsOptions *options, Odds **odds) {
  return odds_of(program, index, NULL, options, odds);
}

sk_status odds_of_battle(const sk_battle *battle, const OddsOptions *options, Odds **odds) {
  return odds_of(battle->program, sk_battle_get(battle, SK_BATTLE_ENCOUNTER), battle, options, odds);
}
