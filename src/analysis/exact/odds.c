/* Explores a private copy of a battle, and finds an example of each fault. */
#include "analysis/exact/odds.h"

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
  for (const Paths *paths = NULL; (paths = dictionary_next(&census->failures.paths, paths)); fault++) {
    size_t count;
    int64_t *outcomes = trail_outcomes(trail, paths->step, &count);
    if (!outcomes) return false;
    sk_battle_clone(battle, start);
    fault_retrace(fault, battle, answer_in_turn, &(Answers){outcomes, outcomes + count});
    free(outcomes);
  }
  return true;
}

static sk_status open_battle(const sk_program *program, int32_t index, const OddsOptions *options, sk_battle **battle) {
  const sk_status status = sk_battle_open(program, index, 0, battle);
  if (status != SK_OK) return status;
  sk_battle_ask_draws(*battle, true);
  if (options->max_steps) sk_battle_limit(*battle, options->max_steps);
  return SK_OK;
}

static sk_status copy_battle(const sk_battle *battle, const OddsOptions *options, sk_battle **copy) {
  const int32_t index = (int32_t)(battle->world.encounter - battle->program->encounters.rows);
  const sk_status status = open_battle(battle->program, index, options, copy);
  return status == SK_OK ? sk_battle_clone(*copy, battle) : status;
}

/* The battle has just stopped with `stop`. */
static sk_status explore(sk_battle *battle, sk_status stop, int32_t units, const OddsOptions *options, Odds **odds) {
  sk_battle *start = NULL;
  sk_status status = copy_battle(battle, options, &start);
  if (status != SK_OK) return status;
  Explorer explorer;
  Census census;
  Search search;
  explorer_start(&explorer, battle, options->exact, options->max_states ? options->max_states : DEFAULT_MAX_STATES);
  Shortcuts shortcuts = shortcuts_new(&explorer);
  census_start(&census, &explorer, units);
  search_start(&search, &explorer, stop, census_record, &census);
  while (search_next(&search))
    if (!shortcut_take(&shortcuts, &search)) search_fork(&search);

  status = explorer.budget.status;
  const bool partial = status == SK_ERROR_LIMIT && options->keep_partial && census.values;
  if (status == SK_OK || partial) {
    *odds = find_examples(&census, &search.trail, start) ? census_odds(&census, partial) : NULL;
    status = *odds ? SK_OK : SK_ERROR_MEMORY;
  }
  search_free(&search);
  census_free(&census);
  shortcuts_free(&shortcuts);
  explorer_free(&explorer);
  sk_battle_free(start);
  return status;
}

/* Takes over the battle, whose opening gave `status`. */
static sk_status odds_of(sk_battle *battle, sk_status status, const sk_order *order, const OddsOptions *options,
                         Odds **odds) {
  if (status == SK_OK) {
    const int32_t units = battle->world.state->unit_count;
    status = order ? sk_order_give(battle, order, NULL) : sk_advance(battle);
    /* An order whose checks fail, or run into an error, has not begun. */
    const bool begun = status <= SK_NEEDS_DRAW || battle->world.state->phase == PHASE_FAILED;
    status = begun ? explore(battle, status, units, options, odds) : SK_REFUSED;
  }
  sk_battle_free(battle);
  return status;
}

sk_status odds_of_encounter(const sk_program *program, int32_t index, const OddsOptions *options, Odds **odds) {
  sk_battle *battle = NULL;
  const sk_status status = open_battle(program, index, options, &battle);
  return odds_of(battle, status, NULL, options, odds);
}

sk_status odds_of_order(const sk_battle *battle, const sk_order *order, const OddsOptions *options, Odds **odds) {
  sk_battle *copy = NULL;
  const sk_status status = copy_battle(battle, options, &copy);
  return odds_of(copy, status, order, options, odds);
}

sk_status odds_of_battle(const sk_battle *battle, const OddsOptions *options, Odds **odds) {
  return odds_of_order(battle, NULL, options, odds);
}
