/* A battle's states as vertices, each expanded once however many rounds it comes in, with edges to the states that
 * follow. A vertex is its state moved to round 1 (see clock.h). It works in doubles, and keeps no example of a path. */
#ifndef SKIRMISH_ANALYSIS_EXACT_GRAPH_H
#define SKIRMISH_ANALYSIS_EXACT_GRAPH_H

#include "analysis/common/choice.h"
#include "analysis/exact/clock.h"
#include "analysis/exact/lineup.h"
#include "analysis/exact/shortcut.h"

typedef enum { VERTEX_DRAW, VERTEX_CHOICE, VERTEX_END, VERTEX_FAULT } VertexKind;

/* A choice has one edge for each option, in order, and each is certain. */
typedef struct {
  double chance;
  uint32_t vertex;
  int32_t rounds; /* by which the clock goes on */
} Edge;

typedef struct {
  uint32_t first_edge, edge_count; /* it has none until it is expanded */
  uint32_t record;                 /* of its state, in `states` */
  uint32_t wave;                   /* of its progress, in `waves` */
  uint32_t latest_edge;            /* that leads to it */
  int32_t last_round;              /* as clock_last_round gives it */
  int32_t span;                    /* the most rounds on any of its edges */
  uint8_t kind;
  bool is_dated; /* it stands in for another, in one round that is too near the last for that one's edges to hold */
  bool is_decision;
} Vertex;

/* It must stay where it is. */
typedef struct Graph {
  Explorer explorer;
  bool has_players;   /* a pause after an order is then no end */
  int32_t unit_count; /* at the start */
  Clock clock;
  Shortcuts shortcuts;
  Lineups lineups;
  Search search;
  Choice choice;

  Dictionary states, waves;
  Vertex *vertices;
  Edge *edges; /* the first leads to the start */
  size_t vertex_count, vertex_capacity, edge_count, edge_capacity;
  sk_battle **faults; /* an example of each */
  size_t fault_count, fault_capacity;
  int64_t most_work; /* on any edge */

  uint32_t parent;      /* the vertex being expanded */
  int32_t parent_round; /* and its clock */
  uint64_t *packed, *unpacked;
} Graph;

/* The battle asks for its draws and has yet to run; every state is restored into it in turn. Whenever the budget fails,
 * the graph can only be freed. */
void graph_start(Graph *graph, sk_battle *battle, Budget budget, bool has_players);
void graph_free(Graph *graph);

/* The vertex whose edges lead on from this one in this round, expanded. It lasts until the graph next grows. NULL if
 * the budget fails. */
const Vertex *graph_expand(Graph *graph, uint32_t vertex, int32_t round);
static inline const Vertex *graph_way_on(Graph *graph, uint32_t vertex, int32_t round) {
  const Vertex *known = &graph->vertices[vertex];
  return known->edge_count && known->span <= known->last_round - round ? known : graph_expand(graph, vertex, round);
}
/* Puts a vertex in the explorer's battle. */
void graph_restore(Graph *graph, uint32_t vertex, int32_t round);
/* The vertex for the state that is in the explorer's battle, which it moves to round 1. Any if the budget fails. */
uint32_t graph_find(Graph *graph);

#endif
