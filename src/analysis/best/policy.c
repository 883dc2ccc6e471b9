/* One sweep values every vertex for one round. Once a few sweeps in a row change nothing, all earlier rounds are alike,
 * so a game such as Pig costs the same with a limit of a hundred rounds or a million. Vertices that can lead to one
 * another within a round are valued over and over, from the worst for the side that chooses, until they settle. */
#include "analysis/best/policy.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

static const double TIE = 1e-12, SETTLED = 1e-15, LENGTH_SETTLED = 1e-7, WORST = 1e18;
/* In rounds. The tactic counts for more than a turn's orders, so that where they do as well it is they that are shown.
 */
static const double STEP_LENGTH = 0.001, TACTIC_LENGTH = 0.1;

static Budget *budget_of(const Policy *policy) { return &policy->graph->explorer.budget; }

static bool differ(double left, double right, double margin) {
  return fabs(left - right) > margin * (fabs(left) > 1 ? fabs(left) : 1);
}

static bool gains_differ(const Prospect *left, const Prospect *right) {
  return differ(left->gains[0], right->gains[0], SETTLED) || differ(left->gains[1], right->gains[1], SETTLED);
}

static bool is_better(const Prospect *left, const Prospect *right, int32_t side) {
  if (differ(left->gains[side], right->gains[side], TIE)) return left->gains[side] > right->gains[side];
  if (differ(left->gains[!side], right->gains[!side], TIE)) return left->gains[!side] < right->gains[!side];
  return differ(left->length, right->length, TIE) && left->length < right->length;
}

static Prospect *history_of(const Policy *policy, int32_t round) {
  return policy->history + (size_t)(round % policy->depth) * policy->entry_count;
}

static inline Prospect along(const Policy *policy, const Edge *edge, int32_t round) {
  if (edge->rounds == 0) return policy->prospects[edge->vertex];
  const uint32_t entry = policy->entries[edge->vertex];
  Prospect prospect = entry ? history_of(policy, round + edge->rounds)[entry - 1] : policy->prospects[edge->vertex];
  prospect.length += edge->rounds;
  for (int32_t side = 0; side < SIDE_COUNT; side++)
    if (policy->objectives[side].figure.aspect == ASPECT_ROUNDS)
      prospect.gains[side] += objective_gain(policy->objectives[side], edge->rounds);
  return prospect;
}

static void value_vertex(Policy *policy, uint32_t index, int32_t round, int32_t *options) {
  const Vertex *way = graph_way_on(policy->graph, index, round);
  if (!way) return;
  const Edge *edges = policy->graph->edges + way->first_edge;
  const uint32_t choice = policy->choices[index];
  Prospect total = {0};
  for (uint32_t i = 0; i < way->edge_count; i++) {
    Prospect prospect = along(policy, &edges[i], round);
    if (!choice) {
      for (int32_t side = 0; side < SIDE_COUNT; side++) total.gains[side] += edges[i].chance * prospect.gains[side];
      total.length += edges[i].chance * prospect.length;
      continue;
    }
    if (!way->is_decision && i == way->edge_count - 1) prospect.length += TACTIC_LENGTH;
    if (i > 0 && !is_better(&prospect, &total, policy->sides[choice - 1])) continue;
    total = prospect;
    options[choice - 1] = (int32_t)i;
  }
  total.length += STEP_LENGTH;
  policy->prospects[index] = total;
  budget_of(policy)->effort += way->edge_count + 1;
}

static bool is_due(const Policy *policy, uint32_t index, int32_t round) {
  const Vertex *vertex = &policy->graph->vertices[index];
  if (vertex->last_round == NO_LAST_ROUND) return vertex->kind < VERTEX_END;
  return round >= policy->sequence.first_rounds[index] && round <= vertex->last_round;
}

static void value_cycle(Policy *policy, const Place *places, int32_t round, int32_t *options) {
  const Place *end = places + places->cycle;
  Prospect worst = {0};
  for (const Place *place = places; place < end; place++) {
    const uint32_t choice = policy->choices[place->vertex];
    if (choice)
      worst = policy->sides[choice - 1] ? (Prospect){{WORST, -WORST}, WORST} : (Prospect){{-WORST, WORST}, WORST};
  }
  for (const Place *place = places; place < end; place++)
    if (is_due(policy, place->vertex, round)) policy->prospects[place->vertex] = worst;
  for (bool changed = true; changed && budget_allows(budget_of(policy), 0);) {
    changed = false;
    for (const Place *place = places; place < end; place++) {
      const Prospect before = policy->prospects[place->vertex], *after = &policy->prospects[place->vertex];
      if (is_due(policy, place->vertex, round)) value_vertex(policy, place->vertex, round, options);
      changed |= gains_differ(&before, after) || differ(before.length, after->length, LENGTH_SETTLED);
    }
  }
}

static void sweep(Policy *policy, size_t first, size_t end, int32_t round, int32_t *options) {
  const Place *places = policy->sequence.places;
  for (size_t i = first; i < end && budget_allows(budget_of(policy), 0); i += places[i].cycle ? places[i].cycle : 1) {
    if (places[i].cycle)
      value_cycle(policy, &places[i], round, options);
    else if (is_due(policy, places[i].vertex, round))
      value_vertex(policy, places[i].vertex, round, options);
  }
  budget_spend(budget_of(policy), (int64_t)(end - first) / 2 + EFFORT_PER_STATE);
}

/* Returns whether any entry's gains differ from the next round's. */
static bool sweep_round(Policy *policy, int32_t round, int32_t *options) {
  const Sequence *sequence = &policy->sequence;
  sweep(policy, sequence->after_count, sequence->count, round, options);
  Prospect *now = history_of(policy, round);
  const Prospect *next = history_of(policy, round + 1);
  bool changed = false;
  for (size_t i = sequence->after_count; i < sequence->count; i++) {
    const uint32_t vertex = sequence->places[i].vertex, entry = policy->entries[vertex];
    if (!entry) continue;
    now[entry - 1] = policy->prospects[vertex];
    changed |= gains_differ(&now[entry - 1], &next[entry - 1]);
  }
  return changed;
}

/* A new row starts as a copy of the one before. */
static int32_t *add_row(Policy *policy) {
  Budget *budget = budget_of(policy);
  int32_t **rows = budget_grow(budget, policy->options, policy->row_count + 1, &policy->row_capacity, sizeof *rows);
  if (!rows) return NULL;
  policy->options = rows;
  int32_t *row = budget_allocate(budget, policy->choice_count * sizeof *row);
  if (row && policy->row_count > 0) memcpy(row, rows[policy->row_count - 1], policy->choice_count * sizeof *row);
  if (row) rows[policy->row_count++] = row;
  return row;
}

/* Shares the latest row with the one before it, if they are equal. */
static void share_row(Policy *policy) {
  int32_t **latest = &policy->options[policy->row_count - 1];
  const size_t size = policy->choice_count * sizeof **latest;
  if (policy->row_count < 2 || memcmp(*latest, latest[-1], size) != 0) return;
  budget_release(budget_of(policy), *latest, size);
  *latest = latest[-1];
}

static void value_end(Policy *policy, uint32_t vertex) {
  const Graph *graph = policy->graph;
  for (int32_t side = 0; side < SIDE_COUNT; side++) {
    const Objective objective = policy->objectives[side];
    /* Rounds that the clock counts are added up along the edges. */
    const double figure = objective.figure.aspect == ASPECT_ROUNDS && graph->clock.runs
                              ? 0
                              : objective_figure(objective, graph->explorer.battle);
    policy->prospects[vertex].gains[side] = objective_gain(objective, figure);
  }
}

static void number_entries(Policy *policy) {
  const Graph *graph = policy->graph;
  policy->depth = 2;
  for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
    if (edge->rounds == 0 || graph->vertices[edge->vertex].last_round == NO_LAST_ROUND) continue;
    if (!policy->entries[edge->vertex]) policy->entries[edge->vertex] = (uint32_t)++policy->entry_count;
    policy->depth = (int32_t)greater(policy->depth, edge->rounds + 1);
  }
}

/* Returns the last round that is far enough from every end of the fight for each vertex's own edges to hold. */
static int32_t survey(Policy *policy, int32_t (*side_of)(const void *, const sk_battle *), const void *context) {
  Graph *graph = policy->graph;
  int32_t plain_until = NO_LAST_ROUND;
  for (size_t i = 0; i < policy->sequence.count; i++) {
    const uint32_t index = policy->sequence.places[i].vertex;
    const Vertex *vertex = &graph->vertices[index];
    if (vertex->kind == VERTEX_END || vertex->kind == VERTEX_CHOICE) graph_restore(graph, index, 1);
    if (vertex->kind == VERTEX_END) value_end(policy, index);
    if (vertex->kind == VERTEX_CHOICE) {
      policy->sides[policy->choice_count] = (uint8_t)side_of(context, graph->explorer.battle);
      policy->choices[index] = (uint32_t)++policy->choice_count;
    }
    if (vertex->last_round == NO_LAST_ROUND || vertex->last_round == 0) continue;
    policy->last_round = (int32_t)greater(policy->last_round, vertex->last_round);
    plain_until = (int32_t)lesser(plain_until, vertex->last_round - vertex->span);
  }
  return plain_until;
}

bool policy_solve(Policy *policy, Graph *graph, const Objective objectives[SIDE_COUNT],
                  int32_t (*side_of)(const void *, const sk_battle *), const void *context) {
  *policy = (Policy){.graph = graph, .objectives = {objectives[0], objectives[1]}};
  Budget *budget = budget_of(policy);
  if (!sequence_make(&policy->sequence, graph)) return false;
  policy->vertex_count = graph->vertex_count;
  policy->prospects = budget_allocate(budget, graph->vertex_count * sizeof(Prospect));
  policy->choices = budget_allocate(budget, graph->vertex_count * sizeof(uint32_t));
  policy->entries = budget_allocate(budget, graph->vertex_count * sizeof(uint32_t));
  policy->sides = budget_allocate(budget, graph->vertex_count);
  if (budget->status != SK_OK) return false;
  number_entries(policy);
  const int32_t plain_until = survey(policy, side_of, context);
  policy->history = budget_allocate(budget, (size_t)policy->depth * policy->entry_count * sizeof(Prospect));

  int32_t *row = add_row(policy);
  if (row) sweep(policy, 0, policy->sequence.after_count, 1, row);
  int32_t steady_rounds = 0;
  for (int32_t round = policy->last_round; row && round > 0 && steady_rounds < policy->depth; round--) {
    steady_rounds = sweep_round(policy, round, row) || round > plain_until ? 0 : steady_rounds + 1;
    policy->steady_until = round;
    share_row(policy);
    row = add_row(policy);
  }
  if (row) sweep(policy, policy->sequence.after_count, policy->sequence.count, 0, row);
  return budget->status == SK_OK;
}

void policy_free(Policy *policy) {
  Budget *budget = budget_of(policy);
  for (size_t i = policy->row_count; i-- > 0;)
    if (i == 0 || policy->options[i] != policy->options[i - 1]) budget_free(budget, policy->options[i]);
  void *blocks[] = {policy->options, policy->history, policy->prospects,
                    policy->choices, policy->entries, policy->sides};
  for (int32_t i = 0; i < COUNT_OF(blocks); i++) budget_free(budget, blocks[i]);
  sequence_free(&policy->sequence, budget);
}

Prospect policy_prospect(const Policy *policy) { return along(policy, policy->graph->edges, 0); }

int32_t policy_option(const Policy *policy, uint32_t vertex, int32_t round) {
  const size_t row =
      round == 0 ? policy->row_count - 1 : (size_t)(policy->last_round - greater(round, policy->steady_until));
  return policy->options[row][policy->choices[vertex] - 1];
}

bool policy_weigh(Policy *policy, uint32_t vertex, int32_t round, Prospect *prospects) {
  Budget *budget = budget_of(policy);
  if (round > policy->steady_until) {
    int32_t *spare = budget_allocate(budget, policy->choice_count * sizeof *spare);
    for (int32_t later = policy->last_round; spare && later >= round; later--) sweep_round(policy, later, spare);
    budget_release(budget, spare, policy->choice_count * sizeof *spare);
  }
  const Vertex *way = budget->status == SK_OK ? graph_way_on(policy->graph, vertex, round) : NULL;
  for (uint32_t i = 0; way && i < way->edge_count; i++)
    prospects[i] = along(policy, &policy->graph->edges[way->first_edge + i], round);
  return way != NULL;
}
