/* The explorer's own search does each expansion, and hands every child back here. */
#include "analysis/exact/graph.h"

#include "analysis/common/fault.h"
#include "vm/battle.h"

#include <string.h>

/* What `states` holds for each. */
typedef struct {
  uint32_t vertex;
  uint32_t length; /* of its snapshot; for a fault, its place in `faults` */
} Record;

/* Every state is kept to the end, and most bytes of a snapshot are 0. So each word becomes a mask, and those that are
 * not. */
static Key pack(Key snapshot, uint64_t *words) {
  uint8_t *start = (uint8_t *)words, *out = start;
  for (size_t i = 0; i < snapshot.length; i++) {
    uint8_t *mask = out++;
    uint32_t present = 0;
    for (uint64_t rest = snapshot.words[i]; rest;) {
      const int32_t byte = lowest_bit(rest) / 8;
      *out++ = (uint8_t)(rest >> byte * 8);
      present |= 1U << byte;
      rest &= ~((uint64_t)0xFF << byte * 8);
    }
    *mask = (uint8_t)present;
  }
  memset(out, 0, sizeof *words);
  return (Key){words, ((size_t)(out - start) + 7) / 8};
}

static Key unpack(Key packed, size_t length, uint64_t *words) {
  const uint8_t *in = (const uint8_t *)packed.words;
  for (size_t i = 0; i < length; i++) {
    words[i] = 0;
    for (uint32_t mask = *in++; mask; mask &= mask - 1) words[i] |= (uint64_t)*in++ << lowest_bit(mask) * 8;
  }
  return (Key){words, length};
}

static VertexKind kind_of(const sk_battle *battle) {
  switch ((Phase)battle->world.state->phase) {
  case PHASE_AWAITING_DRAW: return VERTEX_DRAW;
  case PHASE_FAILED: return VERTEX_FAULT;
  case PHASE_READY:
  case PHASE_FINISHED: return VERTEX_END;
  default: return VERTEX_CHOICE;
  }
}

static uint32_t place_in(const Dictionary *dictionary, const void *value) {
  return value ? (uint32_t)((const uint64_t *)value - dictionary->store) : 0;
}

static void add_vertex(Graph *graph, Record *record) {
  Explorer *explorer = &graph->explorer;
  Vertex *vertices =
      budget_grow(&explorer->budget, graph->vertices, graph->vertex_count + 1, &graph->vertex_capacity, sizeof(Vertex));
  if (!vertices) return;
  graph->vertices = vertices;
  const Key progress = progress_of(&explorer->ranking, explorer->battle);
  if (explorer->budget.status != SK_OK) return;
  bool added;
  uint32_t *wave = dictionary_get(&graph->waves, progress, &added);
  if (added) *wave = (uint32_t)graph->waves.count - 1;
  const VertexKind kind = kind_of(explorer->battle);
  record->vertex = (uint32_t)graph->vertex_count++;
  vertices[record->vertex] =
      (Vertex){.record = place_in(&graph->states, record),
               .wave = place_in(&graph->waves, wave),
               .last_round = kind >= VERTEX_END ? NO_LAST_ROUND : clock_last_round(&graph->clock, explorer->battle),
               .kind = (uint8_t)kind,
               .is_dated = kind < VERTEX_END && clock_read(&graph->clock, explorer->battle) > 1};
}

static uint32_t find_state(Graph *graph) {
  const Key snapshot = snapshot_take(&graph->explorer.camera);
  bool added;
  Record *record = dictionary_get(&graph->states, pack(snapshot, graph->packed), &added);
  if (added) {
    record->length = (uint32_t)snapshot.length;
    add_vertex(graph, record);
  }
  return record ? record->vertex : 0;
}

uint32_t graph_find(Graph *graph) {
  clock_set(&graph->clock, graph->explorer.battle, 1);
  return find_state(graph);
}

/* No snapshot begins with a 0, which is its length. */
static uint32_t find_fault(Graph *graph, sk_status status) {
  Explorer *explorer = &graph->explorer;
  bool added;
  const uint64_t key[] = {0, fault_identity(explorer->battle, status)};
  Record *record = dictionary_get(&graph->states, (Key){key, 2}, &added);
  if (!added) return record ? record->vertex : 0;
  sk_battle **faults = budget_grow(&explorer->budget, graph->faults, graph->fault_count + 1, &graph->fault_capacity,
                                   sizeof(sk_battle *));
  if (!faults) return 0;
  graph->faults = faults;
  record->length = (uint32_t)graph->fault_count;
  if (explorer_twin(explorer->battle, &faults[graph->fault_count++]) != SK_OK)
    explorer->budget.status = SK_ERROR_MEMORY;
  add_vertex(graph, record);
  return record->vertex;
}

static void add_edge(Graph *graph, Edge edge) {
  Budget *budget = &graph->explorer.budget;
  Vertex *child = &graph->vertices[edge.vertex];
  const Vertex *parent = &graph->vertices[graph->parent];
  if (parent->kind == VERTEX_DRAW && child->latest_edge > 0 && child->latest_edge >= parent->first_edge &&
      graph->edges[child->latest_edge].rounds == edge.rounds) {
    graph->edges[child->latest_edge].chance += edge.chance;
    return;
  }
  if (graph->edge_count == UINT32_MAX) budget->status = SK_ERROR_LIMIT;
  Edge *edges = budget_grow(budget, graph->edges, graph->edge_count + 1, &graph->edge_capacity, sizeof *edges);
  if (!edges) return;
  graph->edges = edges;
  child->latest_edge = (uint32_t)graph->edge_count;
  edges[graph->edge_count++] = edge;
}

static void spend_work(Explorer *explorer, int64_t before) {
  budget_spend(&explorer->budget, (before - explorer->battle->world.work) * EFFORT_PER_WORK);
}

static void arrive(void *context, sk_status status, const Paths *paths) {
  Graph *graph = context;
  Explorer *explorer = &graph->explorer;
  sk_battle *battle = explorer->battle;
  const int64_t work = battle->world.work;
  while (status == SK_OK && graph->has_players) status = sk_advance(battle);
  spend_work(explorer, work);
  if (explorer->budget.status != SK_OK) return;
  graph->most_work = greater(graph->most_work, paths->work);
  const int32_t rounds = clock_read(&graph->clock, battle) - graph->parent_round;
  const uint32_t child = kind_of(battle) == VERTEX_FAULT ? find_fault(graph, status) : graph_find(graph);
  if (explorer->budget.status == SK_OK) add_edge(graph, (Edge){paths->weight.approximate, child, rounds});
}

static bool arrive_at_draw(void *context, const Paths *paths) {
  arrive(context, SK_NEEDS_DRAW, paths);
  return false;
}

void graph_start(Graph *graph, sk_battle *battle, Budget budget, bool has_players) {
  Explorer *explorer = &graph->explorer;
  *graph = (Graph){
      .has_players = has_players, .unit_count = sk_name_count(battle, SK_SORT_UNIT), .clock = clock_find(battle)};
  explorer_start(explorer, battle, NULL, budget);
  graph->shortcuts = shortcuts_new(explorer);
  graph->lineups = lineups_find(explorer);
  graph->states = dictionary_new(&explorer->budget, sizeof(Record));
  graph->waves = dictionary_new(&explorer->budget, sizeof(uint32_t));
  search_start(&graph->search, explorer, arrive, graph);
  graph->search.on_draw = arrive_at_draw;
  const size_t size = camera_room(battle);
  graph->unpacked = budget_allocate(&explorer->budget, size);
  graph->packed = budget_allocate(&explorer->budget, 2 * size);
  const sk_status status = sk_advance(battle);
  if (explorer_prepare(explorer)) search_arrive(&graph->search, status);
}

void graph_free(Graph *graph) {
  Budget *budget = &graph->explorer.budget;
  for (size_t i = 0; i < graph->fault_count; i++) sk_battle_free(graph->faults[i]);
  void *blocks[] = {graph->faults, graph->vertices, graph->edges, graph->packed, graph->unpacked};
  for (int32_t i = 0; i < COUNT_OF(blocks); i++) budget_free(budget, blocks[i]);
  dictionary_clear(&graph->states);
  dictionary_clear(&graph->waves);
  choice_free(&graph->choice);
  search_free(&graph->search);
  shortcuts_free(&graph->shortcuts);
  explorer_free(&graph->explorer);
}

static const Record *record_of(const Graph *graph, uint32_t vertex) {
  return (const void *)(graph->states.store + graph->vertices[vertex].record);
}

static Key snapshot_of(const Graph *graph, uint32_t vertex) {
  const Record *record = record_of(graph, vertex);
  return unpack(dictionary_key(&graph->states, record), record->length, graph->unpacked);
}

void graph_restore(Graph *graph, uint32_t vertex, int32_t round) {
  if (graph->vertices[vertex].kind == VERTEX_FAULT) {
    sk_battle_clone(graph->explorer.battle, graph->faults[record_of(graph, vertex)->length]);
  } else {
    snapshot_restore(&graph->explorer.camera, snapshot_of(graph, vertex));
    clock_set(&graph->clock, graph->explorer.battle, round);
  }
}

static void take_each_option(Graph *graph) {
  Explorer *explorer = &graph->explorer;
  sk_battle *battle = explorer->battle;
  battle->world.work = battle->limit;
  if (!choice_list(&graph->choice, battle)) explorer->budget.status = SK_ERROR_MEMORY;
  graph->vertices[graph->parent].is_decision = graph->choice.is_decision;
  for (int32_t option = 0; option < graph->choice.count && budget_allows(&explorer->budget, 0); option++) {
    snapshot_restore(&explorer->camera, graph->search.snapshot);
    battle->world.work = battle->limit;
    choice_take(&graph->choice, battle, option);
    spend_work(explorer, battle->limit);
    search_follow(&graph->search, &(Weight){1}, (Footprint){0}, 0);
  }
}

static void expand(Graph *graph, uint32_t index) {
  Search *search = &graph->search;
  Paths certain = {.weight.approximate = 1};
  search_enter(search, snapshot_of(graph, index), &certain);
  graph->parent = index;
  graph->parent_round = clock_read(&graph->clock, graph->explorer.battle);
  graph->vertices[index].first_edge = (uint32_t)graph->edge_count;
  if (graph->vertices[index].kind == VERTEX_CHOICE)
    take_each_option(graph);
  else if (!lineup_take(&graph->lineups, search) && !shortcut_take(&graph->shortcuts, search))
    search_fork(search);
  search->parent = NULL;

  Vertex *vertex = &graph->vertices[index];
  vertex->edge_count = (uint32_t)graph->edge_count - vertex->first_edge;
  for (size_t edge = vertex->first_edge; edge < graph->edge_count && graph->parent_round > 0; edge++)
    vertex->span = (int32_t)greater(vertex->span, graph->edges[edge].rounds);
}

const Vertex *graph_expand(Graph *graph, uint32_t vertex, int32_t round) {
  Budget *budget = &graph->explorer.budget;
  if (!graph->vertices[vertex].edge_count) expand(graph, vertex);
  if (graph->vertices[vertex].span > graph->vertices[vertex].last_round - round &&
      budget_spend(budget, EFFORT_PER_STATE)) {
    graph_restore(graph, vertex, round);
    vertex = find_state(graph);
    if (budget->status == SK_OK && !graph->vertices[vertex].edge_count) expand(graph, vertex);
  }
  return budget_allows(budget, 0) ? &graph->vertices[vertex] : NULL;
}
