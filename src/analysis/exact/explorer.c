/* The explorer runs the game's own bytecode on the game's own VM, so its odds cannot disagree with a fight. */
#include "analysis/exact/explorer.h"

#include "vm/battle.h"

#include <float.h>
#include <string.h>

sk_status explorer_twin(const sk_battle *battle, sk_battle **twin) {
  sk_status status = sk_battle_copy(battle, twin);
  if (status != SK_OK) return status;
  sk_battle_ask_draws(*twin, true);
  sk_battle_reseed(*twin, 0);
  return status;
}

void explorer_start(Explorer *explorer, sk_battle *battle, const Fractions *exact, Budget budget) {
  *explorer = (Explorer){.battle = battle, .exact = exact, .budget = budget, .ranking.budget = &explorer->budget};
  explorer->dice = dice_cache_new(&explorer->budget, exact);
  explorer->blames = dictionary_new(&explorer->budget, sizeof(Blame));
}

void explorer_free(Explorer *explorer) {
  liveness_free(&explorer->liveness, &explorer->budget);
  ranking_free(&explorer->ranking);
  camera_free(&explorer->camera, &explorer->budget);
  dice_cache_free(&explorer->dice);
  dictionary_clear(&explorer->blames);
  budget_free(&explorer->budget, explorer->paused_code);
}

bool explorer_prepare(Explorer *explorer) {
  if (!explorer->camera.battle) {
    const Encounter *encounter = explorer->battle->world.encounter;
    liveness_analyse(&explorer->liveness, encounter, &explorer->budget);
    ranking_analyse(&explorer->ranking, encounter, &explorer->budget);
    camera_start(&explorer->camera, explorer->battle, &explorer->liveness, &explorer->budget);
  }
  return explorer->budget.status == SK_OK;
}

bool explorer_pause_at(Explorer *explorer, const int32_t *positions, int32_t count) {
  sk_battle *battle = explorer->battle;
  if (!explorer->paused_code) {
    const size_t size = (size_t)explorer->liveness.encounter->rules.code.count * sizeof(Instruction);
    explorer->paused_code = budget_allocate(&explorer->budget, size);
    if (!explorer->paused_code) return false;
    memcpy(explorer->paused_code, battle->code, size);
  }
  for (int32_t i = 0; i < count; i++) explorer->paused_code[positions[i]].opcode = OP_PAUSE;
  explorer->steps = battle->steps;
  battle->code = explorer->paused_code;
  battle->steps = NULL;
  return true;
}

void explorer_unpause(Explorer *explorer, const int32_t *positions, int32_t count) {
  sk_battle *battle = explorer->battle;
  battle->code = explorer->liveness.encounter->rules.code.rows;
  battle->steps = explorer->steps;
  for (int32_t i = 0; i < count; i++) explorer->paused_code[positions[i]] = battle->code[positions[i]];
}

void explorer_blame(Explorer *explorer, int32_t position, const sk_draw *draw, int64_t states) {
  bool added;
  Blame *blame = dictionary_get(&explorer->blames, (Key){&(uint64_t){(uint64_t)position}, 1}, &added);
  if (!blame) return;
  if (draw) blame->draw = *draw;
  blame->states += (double)states;
}

void search_arrive(Search *search, sk_status status) {
  Explorer *explorer = search->explorer;
  search->child.work = explorer->battle->limit - explorer->battle->world.work;
  if (status != SK_NEEDS_DRAW) {
    search->on_end(search->context, status, &search->child);
  } else if (explorer_prepare(explorer) && (!search->on_draw || search->on_draw(search->context, &search->child))) {
    frontier_add(&search->frontier, progress_of(&explorer->ranking, explorer->battle), snapshot_take(&explorer->camera),
                 &search->child);
  }
}

void search_start(Search *search, Explorer *explorer, Ending on_end, void *context) {
  *search = (Search){.explorer = explorer,
                     .on_end = on_end,
                     .context = context,
                     .frontier = {.exact = explorer->exact, .budget = &explorer->budget},
                     .trail = {.budget = &explorer->budget},
                     .wave = merger_new(&explorer->budget, explorer->exact)};
  weight_init(explorer->exact, &search->child.weight);
  weight_set_ratio(explorer->exact, &search->child.weight, 1, 1);
}

int32_t outermost_position(const sk_battle *battle) {
  return battle->world.state->call_count ? battle->calls[0] : battle->world.state->position;
}

void search_enter(Search *search, Key snapshot, Paths *parent) {
  search->parent = parent;
  search->snapshot = snapshot;
  snapshot_restore(&search->explorer->camera, snapshot);
  search->parent_position = outermost_position(search->explorer->battle);
}

static bool take_parent(Search *search) {
  Explorer *explorer = search->explorer;
  search->parent = search->parent ? dictionary_next(&search->wave.paths, search->parent) : NULL;
  if (!search->parent) {
    merger_clear(&search->wave);
    if (explorer->budget.status != SK_OK || !frontier_take(&search->frontier, &search->wave)) return false;
    search->parent = dictionary_next(&search->wave.paths, NULL);
    /* Where all paths have met, their fraction may have grown long and yet be simple. */
    if (search->wave.paths.count == 1) weight_reduce(explorer->exact, &search->parent->weight);
  }
  return true;
}

/* A loop that ends by luck can always go round once more, so it is followed until a double can hold no less. */
static bool is_left_out(Search *search) {
  const Weight *weight = &search->parent->weight;
  if (search->tolerance) return tolerance_drops(search->tolerance, weight);
  return search->frontier.has_looped && !search->explorer->exact && weight->approximate < DBL_MIN;
}

bool search_next(Search *search) {
  Explorer *explorer = search->explorer;
  do {
    if (!take_parent(search)) return false;
  } while (is_left_out(search));
  /* Every state that waits will be visited on from, so a fight that is too large can be given up early. */
  if (!budget_allows(&explorer->budget, (search->frontier.count + 1) * EFFORT_PER_STATE)) return false;
  search->parent_step = trail_add(&search->trail, search->parent->step);
  search_enter(search, dictionary_key(&search->wave.paths, search->parent), search->parent);
  return explorer->budget.status == SK_OK;
}

/* The VM counts no work for the straight code of the steps, so the distance gone there stands in for it. */
static int64_t effort_of_visit(const Search *search, int64_t work) {
  const sk_battle *battle = search->explorer->battle;
  const int64_t distance = greater(outermost_position(battle) - search->parent_position, 0);
  const size_t words = used_state_size(battle, battle->world.state) / sizeof(uint64_t) / 4 + search->snapshot.length;
  return greater(EFFORT_PER_STATE, (int64_t)words + work * EFFORT_PER_WORK + distance / 16);
}

void search_follow(Search *search, const Weight *chance, Footprint step, int64_t work) {
  Explorer *explorer = search->explorer;
  sk_battle *battle = explorer->battle;
  weight_multiply(explorer->exact, &search->child.weight, &search->parent->weight, chance);
  search->child.step = step;
  search->child.step.previous = search->parent_step;
  const int64_t work_left = battle->world.work = battle->limit - search->parent->work - work;
  const sk_status status = sk_advance(battle);
  explorer->budget.effort += effort_of_visit(search, work_left - battle->world.work);
  search_arrive(search, status);
}

static void answer_restored(Search *search, int64_t outcome, const Weight *chance) {
  sk_draw_answer(search->explorer->battle, outcome);
  search_follow(search, chance, (Footprint){.count = 1, .outcome = outcome}, 0);
}

static void answer(Search *search, int64_t outcome, const Weight *chance) {
  if (!budget_allows(&search->explorer->budget, 0)) return;
  snapshot_restore(&search->explorer->camera, search->snapshot);
  answer_restored(search, outcome, chance);
}

/* Past what any budget allows, it gives some number that is too. */
static int64_t count_outcomes(const sk_draw *draw) {
  if (draw->kind == SK_DRAW_CHANCE) return 2;
  if (draw->kind == SK_DRAW_DICE) return draw->first * (draw->second - 1) + 1;
  const uint64_t span = (uint64_t)draw->second - (uint64_t)draw->first;
  return span < INT64_MAX / EFFORT_PER_STATE ? (int64_t)span + 1 : INT64_MAX / EFFORT_PER_STATE;
}

static void fork_range(Search *search, int64_t low, int64_t count, Weight *chance) {
  Budget *budget = &search->explorer->budget;
  if (!budget_allows(budget, count * EFFORT_PER_STATE)) return;
  /* The copies of one card are one outcome. */
  for (int64_t done = 0, alike = 0; done < count && budget_allows(budget, 0); done += alike) {
    const int64_t outcome = low + done, before = alike;
    snapshot_restore(&search->explorer->camera, search->snapshot);
    alike = sk_draw_last_alike(search->explorer->battle, outcome) - outcome + 1;
    if (alike != before) weight_set_ratio(search->explorer->exact, chance, alike, count);
    answer_restored(search, outcome, chance);
  }
}

static void fork_dice(Search *search, int64_t count, int64_t sides) {
  DiceSum sum;
  if (!dice_sum(&search->explorer->dice, count, sides, &sum)) return;
  for (int64_t i = 0; i < sum.outcomes; i++) answer(search, count + i, dice_weight(&sum, i));
}

int64_t search_fork(Search *search) {
  const Fractions *exact = search->explorer->exact;
  sk_draw draw;
  sk_draw_get(search->explorer->battle, &draw);
  const int64_t outcomes = count_outcomes(&draw);
  explorer_blame(search->explorer, search->explorer->battle->world.state->position, &draw, outcomes);
  Weight chance;
  weight_init(exact, &chance);
  if (draw.kind == SK_DRAW_CHANCE) {
    weight_set_ratio(exact, &chance, draw.first, draw.second);
    answer(search, 1, &chance);
    weight_set_ratio(exact, &chance, draw.second - draw.first, draw.second);
    answer(search, 0, &chance);
  } else if (draw.kind == SK_DRAW_RANGE || draw.first == 1) {
    fork_range(search, draw.first, outcomes, &chance);
  } else {
    fork_dice(search, draw.first, draw.second);
  }
  weight_clear(exact, &chance);
  return outcomes;
}

void search_free(Search *search) {
  do merger_clear(&search->wave);
  while (frontier_take(&search->frontier, &search->wave));
  trail_free(&search->trail);
  weight_clear(search->explorer->exact, &search->child.weight);
}
