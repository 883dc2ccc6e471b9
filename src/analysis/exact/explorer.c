/* The explorer runs the game's own bytecode on the game's own VM, so its odds cannot disagree with a fight. */
#include "analysis/exact/explorer.h"

#include "vm/battle.h"

void explorer_start(Explorer *explorer, sk_battle *battle, bool exact, int64_t max_states) {
  *explorer = (Explorer){.battle = battle, .exact = exact, .budget = budget_for(max_states)};
  explorer->dice = dice_cache_new(&explorer->budget, exact);
  /* A battle that has come to its end without a draw needs no analysis. */
  if (battle->world.state->phase != PHASE_AWAITING_DRAW) return;
  liveness_analyse(&explorer->liveness, battle->world.encounter, &explorer->budget);
  ranking_analyse(&explorer->ranking, battle->world.encounter, &explorer->budget);
  camera_start(&explorer->camera, battle, &explorer->liveness, &explorer->budget);
}

void explorer_free(Explorer *explorer) {
  liveness_free(&explorer->liveness);
  ranking_free(&explorer->ranking);
  camera_free(&explorer->camera);
  dice_cache_free(&explorer->dice);
}

static void arrive(Search *search, sk_status status) {
  Explorer *explorer = search->explorer;
  search->child.work = explorer->battle->limit - explorer->battle->world.work;
  if (status != SK_NEEDS_DRAW) {
    search->on_end(search->context, status, &search->child);
  } else if (explorer->budget.status == SK_OK) {
    frontier_add(&search->frontier, progress_of(&explorer->ranking, explorer->battle), snapshot_take(&explorer->camera),
                 &search->child);
  }
}

void search_start(Search *search, Explorer *explorer, sk_status status, Ending on_end, void *context) {
  *search = (Search){.explorer = explorer,
                     .on_end = on_end,
                     .context = context,
                     .frontier = {.exact = explorer->exact, .budget = &explorer->budget},
                     .trail = {.budget = &explorer->budget},
                     .stage = merger_new(&explorer->budget, explorer->exact)};
  weight_init(explorer->exact, &search->child.weight);
  weight_set_ratio(explorer->exact, &search->child.weight, 1, 1);
  arrive(search, status);
}

static int32_t outermost_position(const sk_battle *battle) {
  return battle->world.state->call_count ? battle->calls[0] : battle->world.state->position;
}

bool search_next(Search *search) {
  Explorer *explorer = search->explorer;
  search->parent = search->parent ? dictionary_next(&search->stage.paths, search->parent) : NULL;
  if (!search->parent) {
    merger_clear(&search->stage);
    if (explorer->budget.status != SK_OK || !frontier_take(&search->frontier, &search->stage)) return false;
    search->parent = dictionary_next(&search->stage.paths, NULL);
    /* Where all paths have met, their fraction may have grown long and yet be simple. */
    if (search->stage.paths.count == 1) weight_reduce(explorer->exact, &search->parent->weight);
  }
  /* Every state that waits will be visited on from, so a fight that is too large can be given up early. */
  if (!budget_allows(&explorer->budget, (search->frontier.count + 1) * EFFORT_PER_STATE)) return false;
  search->snapshot = dictionary_key(&search->stage.paths, search->parent);
  search->parent_step = trail_add(&search->trail, search->parent->step);
  snapshot_restore(&explorer->camera, search->snapshot);
  search->parent_position = outermost_position(explorer->battle);
  return explorer->budget.status == SK_OK;
}

/* The VM counts no work for the straight code of function 0, so the distance gone there stands in for it. */
static int64_t effort_of_visit(const Search *search, int64_t work) {
  const sk_battle *battle = search->explorer->battle;
  const int64_t distance = greater(outermost_position(battle) - search->parent_position, 0);
  const size_t words = used_state_size(battle, battle->world.state) / sizeof(uint64_t) / 4 + search->snapshot.length;
  return greater(EFFORT_PER_STATE, (int64_t)words + work * 4 + distance / 16);
}

void search_follow(Search *search, const Weight *chance, Step step, int64_t work) {
  Explorer *explorer = search->explorer;
  sk_battle *battle = explorer->battle;
  weight_multiply(explorer->exact, &search->child.weight, &search->parent->weight, chance);
  search->child.step = step;
  search->child.step.previous = search->parent_step;
  const int64_t work_left = battle->world.work = battle->limit - search->parent->work - work;
  const sk_status status = sk_advance(battle);
  explorer->budget.effort += effort_of_visit(search, work_left - battle->world.work);
  arrive(search, status);
}

static void answer(Search *search, int64_t outcome, const Weight *chance) {
  if (!budget_allows(&search->explorer->budget, 0)) return;
  snapshot_restore(&search->explorer->camera, search->snapshot);
  sk_draw_answer(search->explorer->battle, outcome);
  search_follow(search, chance, (Step){.count = 1, .outcome = outcome}, 0);
}

static void fork_range(Search *search, int64_t low, int64_t high, Weight *chance) {
  Budget *budget = &search->explorer->budget;
  const uint64_t span = (uint64_t)high - (uint64_t)low;
  const int64_t count = span < INT64_MAX / EFFORT_PER_STATE ? (int64_t)span + 1 : INT64_MAX / EFFORT_PER_STATE;
  if (!budget_allows(budget, count * EFFORT_PER_STATE)) return;
  weight_set_ratio(search->explorer->exact, chance, 1, count);
  for (int64_t i = 0; i < count && budget->status == SK_OK; i++) answer(search, low + i, chance);
}

static void fork_dice(Search *search, int64_t count, int64_t sides) {
  DiceSum sum;
  if (!dice_sum(&search->explorer->dice, count, sides, &sum)) return;
  for (int64_t i = 0; i < sum.outcomes; i++) answer(search, count + i, dice_weight(&sum, i));
}

void search_fork(Search *search) {
  const bool exact = search->explorer->exact;
  sk_draw draw;
  sk_draw_get(search->explorer->battle, &draw);
  Weight chance;
  weight_init(exact, &chance);
  if (draw.kind == SK_DRAW_CHANCE) {
    weight_set_ratio(exact, &chance, draw.first, draw.second);
    answer(search, 1, &chance);
    weight_set_ratio(exact, &chance, draw.second - draw.first, draw.second);
    answer(search, 0, &chance);
  } else if (draw.kind == SK_DRAW_RANGE || draw.first == 1) {
    fork_range(search, draw.first, draw.second, &chance);
  } else {
    fork_dice(search, draw.first, draw.second);
  }
  weight_clear(exact, &chance);
}

void search_free(Search *search) {
  do merger_clear(&search->stage);
  while (frontier_take(&search->frontier, &search->stage));
  trail_free(&search->trail);
  weight_clear(search->explorer->exact, &search->child.weight);
}
