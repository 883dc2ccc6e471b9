/* Within a round the least advanced wave goes first, as in a search, so that paths meet before either goes on. */
#include "analysis/exact/flow.h"

#include "vm/battle.h"

#include <string.h>

enum { EFFORT_PER_EDGE = 2 };

/* What waits at a vertex in this round. Vertices are linked from 1 here, with 0 for none. */
typedef struct {
  double chance;
  uint32_t next;
  uint32_t wave; /* its number, from 1; 0 until it is looked up */
} Pool;

typedef struct {
  double chance;
  uint32_t vertex;
  int32_t round;
} Arrival;

typedef struct {
  uint32_t first;  /* of the vertices that wait in it */
  uint32_t record; /* in the graph's waves */
} WaveQueue;

#define LIST(Element) \
  struct { \
    Element *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
    size_t count, capacity; \
  }

typedef struct {
  Graph *graph;
  Budget *budget;
  const FlowPlan *plan;
  int32_t round;
  LIST(Pool) pools;
  LIST(WaveQueue) waves;
  LIST(uint32_t) heap; /* of the waves in which something waits, the least advanced on top */
  LIST(Arrival) later;
  FlowTotals totals;
} Flow;

/* Returns the array with room for `needed` elements, the new ones zeroed, or else as it was. */
static void *extended(Budget *budget, void *array, size_t needed, size_t *capacity, size_t size) {
  const size_t before = *capacity;
  char *grown = budget_grow(budget, array, needed, capacity, size);
  if (grown) memset(grown + before * size, 0, (*capacity - before) * size);
  return grown ? grown : array;
}

#define RESERVE(flow, list, needed) \
  ((needed) <= (list).capacity || \
   ((list).items = extended((flow)->budget, (list).items, needed, &(list).capacity, sizeof *(list).items), \
    (needed) <= (list).capacity))

static Key progress_at(const Flow *flow, size_t place) {
  const Dictionary *waves = &flow->graph->waves;
  return dictionary_key(waves, waves->store + flow->waves.items[flow->heap.items[place]].record);
}

/* Swaps two places in the heap if the lower is the less advanced. */
static bool lift(Flow *flow, size_t lower, size_t upper) {
  if (key_compare(progress_at(flow, lower), progress_at(flow, upper)) >= 0) return false;
  const uint32_t wave = flow->heap.items[lower];
  flow->heap.items[lower] = flow->heap.items[upper];
  flow->heap.items[upper] = wave;
  return true;
}

static void push_wave(Flow *flow, uint32_t wave) {
  size_t place = flow->heap.count++;
  flow->heap.items[place] = wave;
  while (place > 0 && lift(flow, place, (place - 1) / 2)) place = (place - 1) / 2;
}

static uint32_t pop_wave(Flow *flow) {
  const uint32_t wave = flow->heap.items[0];
  flow->heap.items[0] = flow->heap.items[--flow->heap.count];
  for (size_t place = 0, child = 1; child < flow->heap.count; place = child, child = 2 * place + 1) {
    child += child + 1 < flow->heap.count && key_compare(progress_at(flow, child + 1), progress_at(flow, child)) < 0;
    if (!lift(flow, child, place)) break;
  }
  return wave;
}

static void pour(Flow *flow, uint32_t vertex, double chance) {
  Pool *pool = &flow->pools.items[vertex];
  if (pool->chance == 0) {
    if (!pool->wave) {
      const uint32_t record = flow->graph->vertices[vertex].wave;
      memcpy(&pool->wave, flow->graph->waves.store + record, sizeof pool->wave);
      flow->waves.items[pool->wave++].record = record;
    }
    WaveQueue *wave = &flow->waves.items[pool->wave - 1];
    if (!wave->first) push_wave(flow, pool->wave - 1);
    pool->next = wave->first;
    wave->first = vertex + 1;
  }
  pool->chance += chance;
}

static void follow(Flow *flow, const Edge *edges, size_t count, double chance) {
  const Graph *graph = flow->graph;
  if (!RESERVE(flow, flow->pools, graph->vertex_count) || !RESERVE(flow, flow->waves, graph->waves.count) ||
      !RESERVE(flow, flow->heap, graph->waves.count) || !RESERVE(flow, flow->later, flow->later.count + count))
    return;
  flow->totals.edges += (int64_t)count;
  flow->budget->effort += (int64_t)count * EFFORT_PER_EDGE;
  for (const Edge *edge = edges; edge < edges + count; edge++) {
    const double share = chance * edge->chance;
    if (share < flow->plan->negligible) continue;
    if (edge->rounds == 0)
      pour(flow, edge->vertex, share);
    else
      flow->later.items[flow->later.count++] = (Arrival){share, edge->vertex, flow->round + edge->rounds};
  }
}

static void visit(Flow *flow, uint32_t index, double chance) {
  Graph *graph = flow->graph;
  const FlowPlan *plan = flow->plan;
  const VertexKind kind = graph->vertices[index].kind;
  if (kind >= VERTEX_END) {
    if (!plan->on_end || !budget_spend(flow->budget, EFFORT_PER_STATE)) return;
    graph_restore(graph, index, flow->round);
    const sk_status status = kind == VERTEX_FAULT ? graph->explorer.battle->failure : SK_FINISHED;
    plan->on_end(plan->context, status, &(Paths){.weight.approximate = chance});
    return;
  }
  if (plan->tolerance && tolerance_drops(plan->tolerance, &(Weight){chance})) return;
  const Vertex *vertex = graph_way_on(graph, index, flow->round);
  if (plan->stops_at_faults && graph->fault_count > 0) flow->budget->status = SK_ERROR_LIMIT;
  if (!vertex) return;
  const int32_t option = kind == VERTEX_CHOICE ? plan->choose(plan->chooser, index, flow->round, chance) : 0;
  if (option != SK_NONE)
    follow(flow, graph->edges + vertex->first_edge + option, kind == VERTEX_CHOICE ? 1 : vertex->edge_count, chance);
}

static void drain_wave(Flow *flow) {
  WaveQueue *wave = &flow->waves.items[pop_wave(flow)];
  uint32_t next = wave->first;
  wave->first = 0;
  flow->totals.waves++;
  flow->budget->effort += EFFORT_PER_STATE / 4;
  while (next && flow->budget->status == SK_OK) {
    const uint32_t vertex = next - 1;
    Pool *pool = &flow->pools.items[vertex];
    const double chance = pool->chance;
    next = pool->next;
    pool->chance = 0;
    visit(flow, vertex, chance);
  }
}

static void begin_next_round(Flow *flow) {
  Arrival *later = flow->later.items;
  const size_t count = flow->later.count;
  flow->round = INT32_MAX;
  for (size_t i = 0; i < count; i++) flow->round = (int32_t)lesser(flow->round, later[i].round);
  flow->later.count = 0;
  flow->budget->effort += (int64_t)count;
  for (size_t i = 0; i < count; i++) {
    if (later[i].round == flow->round)
      pour(flow, later[i].vertex, later[i].chance);
    else
      later[flow->later.count++] = later[i];
  }
}

FlowTotals flow_through(Graph *graph, const FlowPlan *plan) {
  Flow flow = {.graph = graph, .budget = &graph->explorer.budget, .plan = plan};
  if (flow.budget->status == SK_OK) follow(&flow, graph->edges, 1, 1);
  while (flow.heap.count + flow.later.count > 0 && budget_allows(flow.budget, 0))
    (flow.heap.count > 0 ? drain_wave : begin_next_round)(&flow);
  budget_release(flow.budget, flow.pools.items, flow.pools.capacity * sizeof(Pool));
  budget_release(flow.budget, flow.waves.items, flow.waves.capacity * sizeof(WaveQueue));
  budget_release(flow.budget, flow.heap.items, flow.heap.capacity * sizeof(uint32_t));
  budget_release(flow.budget, flow.later.items, flow.later.capacity * sizeof(Arrival));
  return flow.totals;
}
