/* Solves a graph for its policy, and then pours probability through it: once for the first choice, and once for the
 * odds. What a tactic gives away takes another solution, with that team left to itself. */
#include "analysis/best/best.h"

#include "analysis/best/policy.h"
#include "analysis/exact/flow.h"

#include <stdlib.h>

/* Too little to show in any figure. Without it, a high limit on rounds would be played out to no purpose. */
static const double NEGLIGIBLE = 1e-30;

typedef struct {
  const BestPlay *best;
  sk_battle *battle;
  Graph graph;
  Policy policy;
  Choice choice;
  /* The likeliest first choice so far. */
  double chance;
  uint32_t vertex;
  int32_t round;
} Solution;

static int32_t side_of(const void *context, const sk_battle *battle) {
  const BestPlay *best = context;
  return best->player_count > 1 && choice_team(battle) == best->players[1].team;
}

/* `idle` is a player whose team follows its tactics, or SK_NONE. */
static void hand_over(const BestPlay *best, int32_t idle, sk_battle *battle) {
  for (int32_t i = 0; i < best->player_count; i++)
    if (i != idle) choice_control(battle, best->players[i].team, true);
}

/* Free it whatever the status, if it has a battle. */
static sk_status solve(Solution *solution, const BestPlay *best, int32_t idle, const sk_battle *start,
                       const OddsOptions *options) {
  *solution = (Solution){.best = best, .choice.is_narrow = best->is_narrow};
  const sk_status status = explorer_twin(start, &solution->battle);
  if (!solution->battle) return status;
  if (options->max_steps) sk_battle_limit(solution->battle, options->max_steps);
  hand_over(best, idle, solution->battle);
  const Objective second = best->player_count > 1
                               ? best->players[1].objective
                               : (Objective){{ASPECT_WINS, best->players[0].team}, .is_for_rivals = true};
  graph_start(&solution->graph, solution->battle, odds_budget(options), true);
  solution->graph.choice.is_narrow = best->is_narrow;
  policy_solve(&solution->policy, &solution->graph, (Objective[]){best->players[0].objective, second}, side_of, best);
  return solution->graph.explorer.budget.status;
}

static void solution_free(Solution *solution) {
  if (!solution->battle) return;
  choice_free(&solution->choice);
  policy_free(&solution->policy);
  graph_free(&solution->graph);
  sk_battle_free(solution->battle);
}

static double figure_of(const BestPlay *best, int32_t player, Prospect prospect) {
  return objective_gain(best->players[player].objective, prospect.gains[player]);
}

static int32_t choose(void *chooser, uint32_t vertex, int32_t round, double chance) {
  (void)chance;
  return policy_option(&((const Solution *)chooser)->policy, vertex, round);
}

static int32_t stop_at_first_choice(void *chooser, uint32_t index, int32_t round, double chance) {
  Solution *solution = chooser;
  const Vertex *vertex = &solution->graph.vertices[index];
  if (!vertex->is_decision && vertex->edge_count <= OPTIONS_BESIDE_ORDERS) return choose(chooser, index, round, chance);
  if (chance > solution->chance) {
    solution->chance = chance;
    solution->vertex = index;
    solution->round = round;
  }
  return SK_NONE;
}

static void find_opening(Solution *solution, BestPlay *best) {
  Graph *graph = &solution->graph;
  Budget *budget = &graph->explorer.budget;
  flow_through(graph, &(FlowPlan){.choose = stop_at_first_choice, .chooser = solution, .negligible = NEGLIGIBLE});
  if (solution->chance == 0 || budget->status != SK_OK) return;
  const size_t count = graph->vertices[solution->vertex].edge_count;
  Prospect *prospects = budget_allocate(budget, count * sizeof *prospects);
  if (prospects && policy_weigh(&solution->policy, solution->vertex, solution->round, prospects)) {
    graph_restore(graph, solution->vertex, solution->round);
    best->is_certain = solution->chance > 1 - 1e-12;
    best->chooser = side_of(best, solution->battle);
    best->chosen = policy_option(&solution->policy, solution->vertex, solution->round);
    best->choice.is_narrow = best->is_narrow;
    best->figures = calloc(count, sizeof *best->figures);
    if (!best->figures || explorer_twin(solution->battle, &best->opening) != SK_OK ||
        !choice_list(&best->choice, best->opening))
      budget->status = SK_ERROR_MEMORY;
    /* A prospect counts only the rounds still to come. */
    const int32_t so_far = best->players[best->chooser].objective.figure.aspect == ASPECT_ROUNDS ? solution->round : 0;
    for (size_t i = 0; best->figures && i < count; i++)
      best->figures[i] = figure_of(best, best->chooser, prospects[i]) + so_far;
  }
  budget_free(budget, prospects);
}

/* For odds in fractions, which a search of its own works out. */
static sk_status play_best(void *player, sk_battle *battle, sk_status status) {
  Solution *solution = player;
  if (status == SK_OK) hand_over(solution->best, SK_NONE, battle);
  for (; status == SK_OK || is_choice(status); status = sk_advance(battle)) {
    if (status == SK_OK) continue;
    sk_battle_clone(solution->battle, battle);
    const int32_t round = clock_read(&solution->graph.clock, battle);
    const uint32_t vertex = graph_find(&solution->graph);
    /* The graph lacks only a path whose probability is too small for a double. */
    if (!choice_list(&solution->choice, battle) || vertex >= solution->policy.vertex_count) {
      solution->graph.explorer.budget.status = SK_ERROR_LIMIT;
      break;
    }
    choice_take(&solution->choice, battle, policy_option(&solution->policy, vertex, round));
  }
  return status;
}

static sk_status find_odds(Solution *solution, const sk_battle *start, const OddsOptions *options, Odds **odds) {
  const Budget *budget = &solution->graph.explorer.budget;
  if (!options->exact || budget->status != SK_OK)
    return odds_of_graph(&solution->graph, &(FlowPlan){.choose = choose, .chooser = solution, .negligible = NEGLIGIBLE},
                         options, odds);
  OddsOptions played = *options;
  played.play = play_best;
  played.player = solution;
  const sk_status status = odds_of_battle(start, &played, odds);
  return status == SK_OK ? budget->status : status;
}

static sk_status work_out(BestPlay *best, const sk_battle *start, const OddsOptions *options) {
  Solution solution;
  sk_status status = solve(&solution, best, SK_NONE, start, options);
  for (int32_t i = 0; status == SK_OK && i < best->player_count; i++)
    best->players[i].figure = figure_of(best, i, policy_prospect(&solution.policy));
  if (status == SK_OK) find_opening(&solution, best);
  if (solution.battle) status = find_odds(&solution, start, options, &best->odds);
  best->is_narrow = solution.graph.choice.has_left_out;
  solution_free(&solution);
  return status;
}

static bool is_solved(const BestPlay *best, sk_status status) { return status == SK_OK && !best->odds->partial; }

/* The usual orders go first, since they make far fewer states: if they are too many, there is no more to try. */
sk_status best_play(BestPlay *best, const sk_battle *start, const OddsOptions *options) {
  BestPlay whole = *best;
  best->is_narrow = true;
  const sk_status status = work_out(best, start, options);
  if (is_solved(best, status) && best->is_narrow) {
    const bool fits = is_solved(&whole, work_out(&whole, start, options));
    best_play_free(fits ? best : &whole);
    if (fits) *best = whole;
  }
  for (int32_t i = 0; is_solved(best, status) && i < best->player_count; i++) {
    Solution solution;
    BestPlayer *player = &best->players[i];
    player->knows_tactic_figure = solve(&solution, best, i, start, options) == SK_OK;
    if (player->knows_tactic_figure) player->tactic_figure = figure_of(best, i, policy_prospect(&solution.policy));
    solution_free(&solution);
  }
  return status;
}

void best_play_free(BestPlay *best) {
  odds_free(best->odds);
  choice_free(&best->choice);
  sk_battle_free(best->opening);
  free(best->figures);
}
