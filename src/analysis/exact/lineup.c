/* A formula changes nothing, so the units' initiatives are independent. A search of its own runs up to the sort, and
 * takes each initiative out of the state as it comes, so that its paths merge again after every unit. The chance of
 * each order then follows from the units' distributions, and the VM's own sort is left to settle the ties. */
#include "analysis/exact/lineup.h"

#include "vm/battle.h"

#include <stdlib.h>

enum { MOST_LINED_UP = 8, MAX_STATES_IN_ONE = 1 << 16 };

typedef struct {
  Fraction value;
  int32_t unit; /* by its place in the queue */
  uint32_t arrival;
  double chance;
} Initiative;

typedef struct {
  Search *outer;
  Initiative *initiatives;
  size_t count, capacity;
  Dictionary ends; /* the states at the sort, of which there should be one */
  int64_t work;
  bool failed;

  int32_t unit_count, ranks[MOST_LINED_UP];
  size_t levels;   /* the different values, from the highest */
  double *chances; /* a row of levels for each unit, and then one for each rank */
} Lineup;

Lineups lineups_find(Explorer *explorer) {
  const Encounter *encounter = explorer->battle->world.encounter;
  Lineups lineups = {.explorer = explorer};
  int32_t enqueue = SK_NONE;
  for (int32_t position = 0; position < encounter->rules.code.count; position++) {
    const Instruction *at = &encounter->rules.code.rows[position];
    if (at->opcode == OP_ENQUEUE) enqueue = position;
    if (at->opcode == OP_SORT_TURNS && at->a != LINE_AS_PLACED) {
      /* Where ties are drawn for, the order alone does not say which units tie. */
      if (lineups.sort_count == LINEUP_MAX_LOOPS || at->a == LINE_KEEPING_KEYS) return (Lineups){.explorer = explorer};
      lineups.sorts[lineups.sort_count++] = position;
    }
    if (at->opcode != OP_NEXT || position + at->j > enqueue || lineups.loop_count == LINEUP_MAX_LOOPS) continue;
    lineups.starts[lineups.loop_count] = position + at->j;
    lineups.ends[lineups.loop_count++] = position;
    enqueue = SK_NONE;
  }
  return lineups;
}

bool is_lining_up(const Lineups *lineups) {
  const sk_battle *battle = lineups->explorer->battle;
  const State *state = battle->world.state;
  for (int32_t loop = 0; loop < lineups->loop_count; loop++)
    for (int32_t frame = 0; frame <= state->call_count; frame++) {
      const int32_t position = frame < state->call_count ? battle->calls[frame] : state->position;
      if (position >= lineups->starts[loop] && position <= lineups->ends[loop]) return true;
    }
  return false;
}

static bool take_initiatives(void *context, const Paths *paths) {
  Lineup *lineup = context;
  Explorer *explorer = lineup->outer->explorer;
  const World *world = &explorer->battle->world;
  lineup->failed |= world->state->queue_length > MOST_LINED_UP;
  for (int32_t unit = 0; unit < world->state->queue_length && !lineup->failed; unit++) {
    if (world->keys[unit].denominator == 0) continue;
    Initiative *grown =
        budget_grow(&explorer->budget, lineup->initiatives, lineup->count + 1, &lineup->capacity, sizeof *grown);
    if (!grown) return false;
    lineup->initiatives = grown;
    grown[lineup->count] = (Initiative){world->keys[unit], unit, (uint32_t)lineup->count, paths->weight.approximate};
    lineup->count++;
    world->keys[unit] = (Fraction){0, 0};
  }
  return true;
}

static void reach_sort(void *context, sk_status status, const Paths *paths) {
  Lineup *lineup = context;
  Explorer *explorer = lineup->outer->explorer;
  lineup->failed |= status != SK_OK;
  if (lineup->failed) return;
  take_initiatives(lineup, paths);
  explorer->battle->world.state->position--;
  lineup->unit_count = explorer->battle->world.state->queue_length;
  lineup->work = greater(lineup->work, paths->work);
  dictionary_get(&lineup->ends, snapshot_take(&explorer->camera), &(bool){false});
  lineup->failed |= lineup->ends.count != 1;
}

static bool roll_initiatives(const Lineups *lineups, Lineup *lineup) {
  Explorer *explorer = lineups->explorer;
  if (!explorer_pause_at(explorer, lineups->sorts, lineups->sort_count)) return false;
  const int64_t deadline = explorer->budget.effort + (int64_t)MAX_STATES_IN_ONE * EFFORT_PER_STATE;
  explorer->battle->world.work = explorer->battle->limit;
  Search search;
  search_start(&search, explorer, reach_sort, lineup);
  search.on_draw = take_initiatives;
  search_arrive(&search, SK_NEEDS_DRAW);
  while (!lineup->failed && search_next(&search)) {
    search_fork(&search);
    lineup->failed |= explorer->budget.effort > deadline;
  }
  search_free(&search);
  explorer_unpause(explorer, lineups->sorts, lineups->sort_count);
  return !lineup->failed && lineup->count > 0 && explorer->budget.status == SK_OK;
}

/* The order of arrival decides the rest, so that chances are added up alike with any qsort. */
static int compare_initiatives(const void *left, const void *right) {
  const Initiative *first = left, *second = right;
  const int order = sk_fraction_compare(second->value, first->value);
  return order ? order : first->arrival < second->arrival ? -1 : 1;
}

static double *row_of(const Lineup *lineup, int32_t row) { return lineup->chances + (size_t)row * lineup->count; }

static void tabulate(Lineup *lineup) {
  const Initiative *all = lineup->initiatives;
  qsort(lineup->initiatives, lineup->count, sizeof *all, compare_initiatives);
  for (size_t i = 0; i < lineup->count; i++) {
    lineup->levels += i == 0 || sk_fraction_compare(all[i].value, all[i - 1].value) != 0;
    row_of(lineup, all[i].unit)[lineup->levels - 1] += all[i].chance;
  }
  for (size_t level = 0; level < lineup->levels; level++) row_of(lineup, lineup->unit_count)[level] = 1;
}

static void follow_order(const Lineup *lineup, double chance) {
  Explorer *explorer = lineup->outer->explorer;
  snapshot_restore(&explorer->camera, dictionary_key(&lineup->ends, dictionary_next(&lineup->ends, NULL)));
  for (int32_t unit = 0; unit < lineup->unit_count; unit++)
    explorer->battle->world.keys[unit] = whole_fraction(-lineup->ranks[unit]);
  search_follow(lineup->outer, &(Weight){chance}, (Footprint){0}, lineup->work);
}

/* Gives this rank to each group of the units that are left in turn. The rank's row holds, for each level, the chance
 * that the earlier ranks fell as they did and all lie above it. */
static void deal_rank(Lineup *lineup, int32_t rank, uint32_t left) {
  Budget *budget = &lineup->outer->explorer->budget;
  const double *above = row_of(lineup, lineup->unit_count + rank);
  double *next = row_of(lineup, lineup->unit_count + rank + 1);
  for (uint32_t group = left; group && budget_spend(budget, (int64_t)lineup->levels); group = (group - 1) & left) {
    double sum = 0;
    for (size_t level = 0; level < lineup->levels; level++) {
      double chance = above[level];
      for (uint32_t units = group; units; units &= units - 1) chance *= row_of(lineup, lowest_bit(units))[level];
      next[level] = sum;
      sum += chance;
    }
    if (sum == 0) continue;
    for (uint32_t units = group; units; units &= units - 1) lineup->ranks[lowest_bit(units)] = rank;
    if (group == left)
      follow_order(lineup, sum);
    else
      deal_rank(lineup, rank + 1, left & ~group);
  }
}

bool lineup_take(Lineups *lineups, Search *search) {
  if (!is_lining_up(lineups)) return false;
  Explorer *explorer = lineups->explorer;
  Budget *budget = &explorer->budget;
  Lineup lineup = {.outer = search, .ends = dictionary_new(budget, 0)};
  const bool rolled = roll_initiatives(lineups, &lineup);
  if (rolled) {
    const size_t size = (size_t)(2 * lineup.unit_count + 1) * lineup.count * sizeof(double);
    lineup.chances = budget_allocate(budget, size);
    if (lineup.chances) {
      tabulate(&lineup);
      deal_rank(&lineup, 0, (1U << lineup.unit_count) - 1);
    }
    budget_release(budget, lineup.chances, size);
  } else {
    lineups->loop_count = 0;
    snapshot_restore(&explorer->camera, search->snapshot);
  }
  budget_release(budget, lineup.initiatives, lineup.capacity * sizeof(Initiative));
  dictionary_clear(&lineup.ends);
  return rolled;
}
