/* Explores a private copy of a battle, and finds an example of each fault. */
#include "analysis/exact/odds.h"

#include "analysis/exact/flow.h"
#include "analysis/exact/fractions.h"
#include "analysis/sampling/census.h"
#include "vm/battle.h"
#include "vm/inspect.h"

#include <float.h>
#include <stdlib.h>

enum { SMALL_FIGHT_STATES = 100000 };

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

static bool find_examples(Census *census, const Trail *trail, const sk_battle *start) {
  sk_battle *battle = census->explorer->battle;
  Fault *fault = census->faults;
  Budget spare = budget_for(INT64_MAX); /* the explorer's own may have failed */
  for (const Paths *paths = NULL; (paths = dictionary_next(&census->failures.paths, paths)); fault++) {
    size_t count;
    int64_t *outcomes =
        trail_outcomes(&(Trail){&spare, trail->footprints, trail->count, trail->capacity}, paths->step, &count);
    if (!outcomes) return false;
    sk_battle_clone(battle, start);
    sk_advance(battle);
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

/* What one attempt at the odds has found. It must stay where it is. */
typedef struct {
  const OddsOptions *options;
  Census census;
  Tolerance tolerance;
  Search search; /* unless it is made on a graph */
} Inquiry;

/* Returns its tolerance, or NULL if it has none. */
static Tolerance *inquiry_start(Inquiry *inquiry, Explorer *explorer, int32_t unit_count, const OddsOptions *options) {
  inquiry->options = options;
  tolerance_start(&inquiry->tolerance, explorer->exact, options->tolerance);
  /* A graph's budget may have failed already, and the census is still needed to say so. */
  const Budget budget = explorer->budget;
  explorer->budget = budget_for(0);
  census_start(&inquiry->census, explorer, unit_count, options->given);
  if (explorer->budget.status == SK_OK) explorer->budget = budget;
  if (options->tolerance > 0) inquiry->census.unexplored = &inquiry->tolerance.dropped;
  return options->tolerance > 0 ? &inquiry->tolerance : NULL;
}

static void inquiry_free(Inquiry *inquiry) {
  census_free(&inquiry->census);
  tolerance_free(&inquiry->tolerance);
}

static sk_status conclude(Inquiry *inquiry, Odds **odds) {
  const Explorer *explorer = inquiry->census.explorer;
  const sk_status status = explorer->budget.status;
  const bool partial = status == SK_ERROR_LIMIT && inquiry->options->keep_partial && inquiry->census.values;
  if (status != SK_OK && !partial) return status;
  Odds *found = census_odds(&inquiry->census, partial);
  if (!found || (partial && !find_culprits(explorer, found))) {
    odds_free(found);
    return SK_ERROR_MEMORY;
  }
  *odds = found;
  return SK_OK;
}

static FlowTotals inquire_of_graph(Inquiry *inquiry, Graph *graph, FlowPlan plan, const OddsOptions *options) {
  plan.tolerance = inquiry_start(inquiry, &graph->explorer, graph->unit_count, options);
  plan.on_end = census_record;
  plan.context = &inquiry->census;
  return flow_through(graph, &plan);
}

sk_status odds_of_graph(Graph *graph, const FlowPlan *plan, const OddsOptions *options, Odds **odds) {
  Inquiry inquiry;
  inquire_of_graph(&inquiry, graph, *plan, options);
  const sk_status status = conclude(&inquiry, odds);
  inquiry_free(&inquiry);
  return status;
}

/* False if the search has to go on after all: only it finds examples of faults and holds each path to the work limit,
 * and it needs less memory where states do not come again. `battle` stands at the start. */
static bool try_graph(sk_battle *battle, const OddsOptions *options, Odds **odds, sk_status *status) {
  Graph graph;
  Inquiry inquiry;
  graph_start(&graph, battle, odds_budget(options), false);
  const FlowTotals totals =
      inquire_of_graph(&inquiry, &graph, (FlowPlan){.negligible = DBL_MIN, .stops_at_faults = true}, options);
  const bool settled =
      graph.fault_count == 0 && (graph.explorer.budget.status == SK_OK ? totals.waves * graph.most_work <= battle->limit
                                                                       : totals.edges > odds_max_states(options));
  if (settled) *status = conclude(&inquiry, odds);
  inquiry_free(&inquiry);
  graph_free(&graph);
  return settled;
}

static void record_or_play_on(void *context, sk_status status, const Paths *paths) {
  Inquiry *inquiry = context;
  const OddsOptions *options = inquiry->options;
  if (options->play) status = options->play(options->player, inquiry->search.explorer->battle, status);
  if (status == SK_NEEDS_DRAW)
    search_arrive(&inquiry->search, status);
  else
    census_record(&inquiry->census, status, paths);
}

/* The battles all stand at the start. A large fight goes over to a graph once it shows what a graph does better: a
 * second round, or a roll for initiative. */
static sk_status explore(sk_battle *battle, sk_battle *spare, const sk_battle *start, const OddsOptions *options,
                         Odds **odds) {
  Explorer explorer;
  Inquiry inquiry;
  Search *search = &inquiry.search;
  explorer_start(&explorer, battle, options->exact ? &FRACTIONS : NULL, odds_budget(options));
  Shortcuts shortcuts = shortcuts_new(&explorer);
  const Clock clock = clock_find(battle);
  const Lineups lineups = lineups_find(&explorer);
  search_start(search, &explorer, record_or_play_on, &inquiry);
  search->tolerance = inquiry_start(&inquiry, &explorer, sk_name_count(battle, SK_SORT_UNIT), options);
  search_arrive(search, options->play ? options->play(options->player, battle, SK_OK) : sk_advance(battle));

  sk_status status = SK_OK;
  bool may_try_graph = !options->exact && !options->every_path && !options->play, settled = false;
  while (!settled && search_next(search)) {
    if (may_try_graph && explorer.budget.effort > (int64_t)SMALL_FIGHT_STATES * EFFORT_PER_STATE &&
        (clock_read(&clock, battle) > 1 || is_lining_up(&lineups))) {
      may_try_graph = false;
      settled = try_graph(spare, options, odds, &status);
    }
    if (!shortcut_take(&shortcuts, search)) search_fork(search);
  }
  if (!settled && !options->play && !find_examples(&inquiry.census, &search->trail, start))
    explorer.budget.status = SK_ERROR_MEMORY;
  if (!settled) status = conclude(&inquiry, odds);
  search_free(search);
  inquiry_free(&inquiry);
  shortcuts_free(&shortcuts);
  explorer_free(&explorer);
  return status;
}

static sk_status open_battle(const sk_battle *start, const OddsOptions *options, sk_battle **battle) {
  const sk_status status = explorer_twin(start, battle);
  if (status == SK_OK && options->max_steps) sk_battle_limit(*battle, options->max_steps);
  return status;
}

sk_status odds_of_battle(const sk_battle *start, const OddsOptions *options, Odds **odds) {
  sk_battle *battle = NULL, *spare = NULL;
  sk_status status = open_battle(start, options, &battle);
  if (status == SK_OK) status = open_battle(start, options, &spare);
  if (status == SK_OK) status = explore(battle, spare, start, options, odds);
  sk_battle_free(spare);
  sk_battle_free(battle);
  return status;
}

sk_status odds_of_encounter(const sk_program *program, int32_t index, const OddsOptions *options, Odds **odds) {
  sk_battle *start = NULL;
  sk_status status = sk_battle_open(program, index, 0, &start);
  if (status == SK_OK) status = odds_of_battle(start, options, odds);
  sk_battle_free(start);
  return status;
}
