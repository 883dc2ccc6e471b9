/* The roll-out algorithm of Tesauro and Galperin, with the script's tactics as its base policy. The roll-outs are
 * shared out by sequential halving (Karnin, Koren and Somekh), and every option meets the same dice. The script's own
 * option is never dropped, since the others are measured against it. */
#include "analysis/lookahead/lookahead.h"

#include "analysis/exact/explorer.h"
#include "base/common.h"

#include <math.h>
#include <stdlib.h>

/* A roll-out that takes more work is judged as it stands. Free orders could otherwise go round for ever. */
enum { ROLLOUT_WORK = 1000000, MOST_CHOICES_IN_TURN = 1000 };

/* With fewer roll-outs than this for each option, none are spent on unusual orders, such as striking a friend. */
enum { EFFORT_FOR_OPTION = 16 };

/* Beside a win, which counts 1. Hit points tell a narrow result from a clear one, and show the way where the tactic
 * never wins. Haste keeps a sure winner from putting it off. */
static const double HEALTH_WEIGHT = 1, HASTE_WEIGHT = 0.001;

void lookahead_start(Lookahead *lookahead, sk_battle *battle, const int64_t *efforts) {
  *lookahead = (Lookahead){.efforts = efforts};
  for (int32_t team = 0; efforts && team < sk_name_count(battle, SK_SORT_TEAM); team++)
    if (efforts[team] > 0) choice_control(battle, team, true);
}

void lookahead_free(Lookahead *lookahead) {
  sk_battle_free(lookahead->scratch);
  choice_free(&lookahead->choice);
  free(lookahead->candidates);
}

static uint64_t seed_for(const sk_battle *battle) {
  static const sk_unit_fact FACTS[] = {SK_UNIT_HP, SK_UNIT_X, SK_UNIT_Y, SK_UNIT_ACTIONS_TAKEN};
  uint64_t seed = hash_step((uint64_t)sk_battle_get(battle, SK_BATTLE_ROUND), (uint64_t)choice_unit(battle));
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    for (int32_t i = 0; i < COUNT_OF(FACTS); i++)
      seed = hash_step(seed, (uint64_t)sk_unit_get(battle, unit, FACTS[i], 0));
  return seed;
}

/* The share of its hit points that the side has left, less that of the others. */
static double lead_in_health(const sk_battle *battle, int32_t side) {
  int64_t left[2] = {0, 0}, full[2] = {0, 0};
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++) {
    const bool is_ours = side_of_unit(battle, unit) == side;
    left[is_ours] += sk_unit_get(battle, unit, SK_UNIT_HP, 0);
    full[is_ours] += sk_unit_get(battle, unit, SK_UNIT_MAX_HP, 0);
  }
  return (double)left[1] / (double)greater(full[1], 1) - (double)left[0] / (double)greater(full[0], 1);
}

/* Returns its score. */
static double roll_out(const Lookahead *lookahead, const sk_battle *battle, uint64_t seed, Candidate *candidate) {
  sk_battle *scratch = lookahead->scratch;
  sk_battle_clone(scratch, battle);
  sk_battle_reseed(scratch, hash_step(seed, (uint64_t)candidate->rollouts++));
  const int32_t side = side_of_unit(battle, lookahead->choice.unit);
  for (int32_t other = 0; other < sk_name_count(battle, SK_SORT_TEAM); other++) choice_control(scratch, other, false);
  choice_take(&lookahead->choice, scratch, candidate->option);
  while (sk_advance(scratch) == SK_OK) continue;

  const double health = HEALTH_WEIGHT * lead_in_health(scratch, side);
  const int32_t winner = sk_battle_get(scratch, SK_BATTLE_WINNER);
  if (winner != side) return health + (winner == SK_NONE ? 0.25 : 0);
  const double rounds = sk_battle_get(scratch, SK_BATTLE_ROUND) - sk_battle_get(battle, SK_BATTLE_ROUND);
  candidate->wins++;
  return health + 1 + HASTE_WEIGHT / (rounds + 1);
}

static int compare_candidates(const void *left, const void *right) {
  const Candidate *first = left, *second = right;
  if (first->gain != second->gain) return first->gain < second->gain ? 1 : -1;
  return first->option - second->option;
}

/* The options are listed in the scratch battle, so that not even a check can meet the real dice. The script's own
 * comes first. NULL without memory. */
static Candidate *list_candidates(Lookahead *lookahead, const sk_battle *battle, int64_t effort) {
  if (!lookahead->scratch) {
    if (explorer_twin(battle, &lookahead->scratch) != SK_OK) return NULL;
    sk_battle_ask_draws(lookahead->scratch, false);
    sk_battle_limit(lookahead->scratch, ROLLOUT_WORK);
    lookahead->stint = stint_start(lookahead->accelerator, lookahead->scratch, 1);
  }
  sk_battle_clone(lookahead->scratch, battle);
  sk_battle_reseed(lookahead->scratch, 0);
  Choice *choice = &lookahead->choice;
  choice->is_narrow = false;
  if (!choice_list(choice, lookahead->scratch)) return NULL;
  choice->is_narrow = choice->count > effort / EFFORT_FOR_OPTION;
  if (choice->is_narrow && !choice_list(choice, lookahead->scratch)) return NULL;
  if (choice->count > lookahead->capacity) {
    free(lookahead->candidates);
    lookahead->candidates = malloc((size_t)choice->count * sizeof(Candidate));
    lookahead->capacity = lookahead->candidates ? choice->count : 0;
  }
  if (!lookahead->candidates) return NULL;
  for (int32_t i = 0; i < choice->count; i++) lookahead->candidates[i] = (Candidate){.option = i};
  lookahead->candidates[choice->usual].option = 0;
  lookahead->candidates[0].option = choice->usual;
  return lookahead->candidates;
}

static bool is_interrupted(const Lookahead *lookahead) {
  return lookahead->interrupted && atomic_load_explicit(lookahead->interrupted, memory_order_relaxed);
}

const Candidate *lookahead_choose(Lookahead *lookahead, const sk_battle *battle, int64_t effort) {
  if (!list_candidates(lookahead, battle, effort)) return NULL;
  const uint64_t seed = seed_for(battle);
  Candidate *usual = lookahead->candidates, *rivals = usual + 1;
  const int32_t count = lookahead->choice.count - 1;
  if (count == 0) return usual;
  const int32_t phases = count > 1 ? highest_bit((uint64_t)count - 1) + 2 : 1;
  for (int32_t phase = 0, left = count; phase < phases; phase++, left = (left + 1) / 2) {
    for (int64_t each = greater(effort / phases / (left + 1), 1); each > 0 && !is_interrupted(lookahead); each--) {
      const double standard = roll_out(lookahead, battle, seed, usual);
      for (int32_t i = 0; i < left; i++) {
        const double gain = roll_out(lookahead, battle, seed, &rivals[i]) - standard;
        rivals[i].gain += gain;
        rivals[i].squares += gain * gain;
      }
    }
    qsort(rivals, (size_t)left, sizeof *rivals, compare_candidates);
    stint_review(&lookahead->stint, lookahead->scratch, 0);
  }
  /* The best of many is partly lucky, and most are worse than the script's own, so it must lead by a standard error. */
  return rivals->gain > sqrt(rivals->squares) ? rivals : usual;
}

static bool has_dithered(Lookahead *lookahead, const sk_battle *battle) {
  const int32_t round = sk_battle_get(battle, SK_BATTLE_ROUND), unit = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT);
  if (round != lookahead->round || unit != lookahead->unit) lookahead->choices_in_turn = 0;
  lookahead->round = round;
  lookahead->unit = unit;
  return ++lookahead->choices_in_turn > MOST_CHOICES_IN_TURN;
}

sk_status lookahead_advance(Lookahead *lookahead, sk_battle *battle) {
  lookahead->choices_in_turn = 0;
  for (;;) {
    const sk_status status = sk_advance(battle);
    if (status == SK_OK) continue;
    if (!is_choice(status) || !lookahead->efforts) return status;
    const int64_t effort = lookahead->efforts[choice_team(battle)];
    if (effort == 0) return status;
    const Candidate *best = has_dithered(lookahead, battle) ? list_candidates(lookahead, battle, effort)
                                                            : lookahead_choose(lookahead, battle, effort);
    if (!best) return SK_ERROR_MEMORY;
    if (is_interrupted(lookahead)) return status;
    choice_take(&lookahead->choice, battle, best->option);
  }
}
