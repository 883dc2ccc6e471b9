/* Vertices are reached round by round, so one that no fight lasts long enough to meet is never expanded. The order is
 * that of Tarjan's strongly connected components, over the edges that stay within a round. */
#include "analysis/best/sequence.h"

#include "base/common.h"

typedef struct {
  uint32_t *items;
  size_t count, capacity;
} Stack;

static void push(Budget *budget, Stack *stack, uint32_t item) {
  uint32_t *items = budget_grow(budget, stack->items, stack->count + 1, &stack->capacity, sizeof *items);
  if (!items) return;
  stack->items = items;
  items[stack->count++] = item;
}

static void stack_free(Budget *budget, Stack *stack) {
  budget_release(budget, stack->items, stack->capacity * sizeof *stack->items);
}

typedef struct {
  Sequence *sequence;
  Graph *graph;
  int32_t round;
  Stack now, later;
} Reach;

static void reach_edges(Reach *reach, size_t first, size_t count, int32_t round) {
  Sequence *sequence = reach->sequence;
  Graph *graph = reach->graph;
  Budget *budget = &graph->explorer.budget;
  size_t known = sequence->capacity;
  int32_t *rounds =
      budget_grow(budget, sequence->first_rounds, graph->vertex_count, &sequence->capacity, sizeof *rounds);
  if (!rounds) return;
  sequence->first_rounds = rounds;
  for (; known < sequence->capacity; known++) rounds[known] = NEVER;
  for (const Edge *edge = graph->edges + first; edge < graph->edges + first + count; edge++) {
    const int32_t arrival = round + edge->rounds;
    if (arrival >= rounds[edge->vertex]) continue;
    rounds[edge->vertex] = arrival;
    if (graph->vertices[edge->vertex].kind < VERTEX_END)
      push(budget, arrival == reach->round ? &reach->now : &reach->later, edge->vertex);
  }
}

/* In its first round, and in each of the last ones that its own edges do not hold for. */
static void reach_from(Reach *reach, uint32_t index) {
  for (int32_t round = reach->round;;) {
    const Vertex *way = graph_way_on(reach->graph, index, round);
    if (!way) return;
    reach_edges(reach, way->first_edge, way->edge_count, round);
    const Vertex *vertex = &reach->graph->vertices[index];
    if (vertex->span == 0 || round >= vertex->last_round) return;
    round = (int32_t)greater(round + 1, vertex->last_round - vertex->span + 1);
  }
}

static void begin_next_round(Reach *reach) {
  const int32_t *rounds = reach->sequence->first_rounds, before = reach->round;
  Budget *budget = &reach->graph->explorer.budget;
  Stack *later = &reach->later;
  const size_t count = later->count;
  reach->round = NEVER;
  for (size_t i = 0; i < count; i++)
    if (rounds[later->items[i]] > before) reach->round = (int32_t)lesser(reach->round, rounds[later->items[i]]);
  later->count = 0;
  for (size_t i = 0; i < count; i++) {
    const uint32_t vertex = later->items[i];
    if (rounds[vertex] == reach->round) push(budget, &reach->now, vertex);
    if (rounds[vertex] > reach->round) later->items[later->count++] = vertex;
  }
  budget_spend(budget, (int64_t)count);
}

static bool reach_all(Sequence *sequence, Graph *graph) {
  Budget *budget = &graph->explorer.budget;
  Reach reach = {.sequence = sequence, .graph = graph};
  if (budget->status == SK_OK) reach_edges(&reach, 0, 1, 0);
  while (budget->status == SK_OK && reach.now.count + reach.later.count > 0) {
    if (reach.now.count > 0)
      reach_from(&reach, reach.now.items[--reach.now.count]);
    else
      begin_next_round(&reach);
  }
  stack_free(budget, &reach.now);
  stack_free(budget, &reach.later);
  return budget->status == SK_OK;
}

typedef struct {
  uint32_t height; /* on the stack of open vertices, from 1; 0 before it is met, and UINT32_MAX once it is placed */
  uint32_t lowest; /* height that it can lead to */
  uint32_t edges_done;
  bool loops;
} Mark;

typedef struct {
  Sequence *sequence;
  Graph *graph;
  Mark *marks;
  Stack path, open;
} Sorter;

static void enter(Sorter *sorter, uint32_t vertex) {
  push(&sorter->graph->explorer.budget, &sorter->path, vertex);
  push(&sorter->graph->explorer.budget, &sorter->open, vertex);
  sorter->marks[vertex].height = sorter->marks[vertex].lowest = (uint32_t)sorter->open.count;
}

static void place_component(Sorter *sorter, const Mark *root) {
  Sequence *sequence = sorter->sequence;
  const uint32_t size = (uint32_t)sorter->open.count - root->height + 1;
  const uint32_t cycle = size > 1 || root->loops ? size : 0;
  for (uint32_t i = 0; i < size; i++) {
    const uint32_t vertex = sorter->open.items[--sorter->open.count];
    sorter->marks[vertex].height = sorter->marks[vertex].lowest = UINT32_MAX;
    sequence->places[sequence->count++] = (Place){vertex, i == 0 ? cycle : 0};
  }
}

static void sort_from(Sorter *sorter, uint32_t start) {
  const Graph *graph = sorter->graph;
  if (sorter->marks[start].height || sorter->sequence->first_rounds[start] == NEVER) return;
  for (enter(sorter, start); sorter->path.count > 0 && graph->explorer.budget.status == SK_OK;) {
    const uint32_t index = sorter->path.items[sorter->path.count - 1];
    Mark *mark = &sorter->marks[index];
    if (mark->edges_done == graph->vertices[index].edge_count) {
      sorter->path.count--;
      if (mark->lowest == mark->height) place_component(sorter, mark);
      continue;
    }
    const Edge *edge = &graph->edges[graph->vertices[index].first_edge + mark->edges_done];
    const Mark *child = &sorter->marks[edge->vertex];
    const bool counts = edge->rounds == 0 && sorter->sequence->first_rounds[edge->vertex] != NEVER;
    if (counts && !child->height) {
      enter(sorter, edge->vertex);
      continue;
    }
    if (counts && child->lowest < mark->lowest) mark->lowest = child->lowest;
    mark->loops |= counts && child == mark;
    mark->edges_done++;
  }
}

bool sequence_make(Sequence *sequence, Graph *graph) {
  Budget *budget = &graph->explorer.budget;
  *sequence = (Sequence){0};
  if (!reach_all(sequence, graph)) return false;
  const uint32_t count = (uint32_t)graph->vertex_count;
  Sorter sorter = {.sequence = sequence, .graph = graph, .marks = budget_allocate(budget, count * sizeof(Mark))};
  sequence->places = budget_allocate(budget, count * sizeof(Place));
  for (uint32_t vertex = 0; vertex < count && budget->status == SK_OK; vertex++)
    if (graph->vertices[vertex].last_round == NO_LAST_ROUND) sort_from(&sorter, vertex);
  sequence->after_count = sequence->count;
  for (uint32_t vertex = 0; vertex < count && budget->status == SK_OK; vertex++) sort_from(&sorter, vertex);
  stack_free(budget, &sorter.path);
  stack_free(budget, &sorter.open);
  budget_release(budget, sorter.marks, count * sizeof(Mark));
  return budget->status == SK_OK;
}

void sequence_free(Sequence *sequence, Budget *budget) {
  budget_free(budget, sequence->first_rounds);
  budget_free(budget, sequence->places);
}
