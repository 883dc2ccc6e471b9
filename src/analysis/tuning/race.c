/* Racing, after Maron and Moore: samples double until confidence intervals part. */
#include "analysis/tuning/race.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  FIRST_LOOK = 128,  /* a point starts with this fraction of the usual battles... */
  FEWEST_RUNS = 100, /* ...or with so many */
  OUTSIDE_SHARE = 8,
  TWIN_SHARE = 4,
  FEWEST_FOR_TWINS = 1000,
  OVERTIME = 4,         /* times the usual battles, for a point that is likely to be inside by a little */
  COMPILE_EFFORT = 200, /* of a new point */
  STATES_IN_A_BATTLE = 40
};

/* In standard errors. An early look is one of many, so it must be surer than a late one. */
static const double EARLY = 3, LATE = 2, APART = 2.5, ALIKE = 0.5;
/* How far a point is given the benefit of the doubt, before and after the usual battles. */
static const double EARLY_DOUBT = 2, LATE_DOUBT = 0.25;
static const double ROUNDING = 1e-11;

typedef struct Standing {
  Trial *trial;
  double keys[TIER_COUNT + 1]; /* its misses, and its change */
} Standing;

static double distance_from_own(const Dial *dial, int32_t position) {
  const double size = dial->own != 0 ? fabs(dial->own) : dial->values[dial->count - 1] - dial->values[0];
  return size > 0 ? fabs(dial->values[position] - dial->own) / size : 0;
}

double dial_change(const Race *race, int32_t dial, int32_t position) {
  const Dial *turned = &race->problem->dials[dial];
  return distance_from_own(turned, position) - distance_from_own(turned, race->home.at[dial]);
}

double point_change(const Race *race, const Point *point) {
  double change = 0;
  for (int32_t i = 0; i < race->problem->dial_count; i++) change += dial_change(race, i, point->at[i]);
  return change;
}

bool race_start(Race *race, const Problem *problem) {
  *race = (Race){problem, .trials = calloc(MAX_TRIALS, sizeof(Trial)),
                 .standings = calloc(MAX_TRIALS, sizeof(Standing)), .outside_runs = problem->runs / OUTSIDE_SHARE};
  for (int32_t i = 0; i < problem->dial_count; i++)
    for (int32_t position = 0; position < problem->dials[i].count; position++)
      if (dial_change(race, i, position) < 0) race->home.at[i] = (int16_t)position;
  return race->trials && race->standings;
}

void race_free(Race *race) {
  free(race->trials);
  free(race->standings);
}

Interval trial_miss(const Race *race, const Trial *trial, Tier tier, double deviations) {
  Interval sum = {0};
  for (int32_t i = 0; i < race->problem->goal_count; i++) {
    const Goal *goal = &race->problem->goals[i];
    if (goal->is_target != (tier == TIER_TARGETS)) continue;
    const Interval miss = goal_miss(goal, &trial->readings[i], deviations);
    sum = (Interval){sum.value + miss.value, sum.low + miss.low, sum.high + miss.high};
  }
  return sum;
}

bool trial_is_inside(const Race *race, const Trial *trial) {
  const double deviations = (trial->battles < race->problem->runs ? EARLY : LATE) + race->wariness;
  return !trial->is_refuted && is_inside_by(race, trial->readings, deviations);
}

static int32_t tier_order(const Race *race, const Trial *one, const Trial *other, Tier tier, double deviations) {
  const Interval first = trial_miss(race, one, tier, deviations), second = trial_miss(race, other, tier, deviations);
  return (first.low > second.high + ROUNDING) - (second.low > first.high + ROUNDING);
}

/* Where a trial seems to be inside but is not known to be, the likelier to be confirmed is the better. */
static int32_t hope_order(const Race *race, const Trial *one, const Trial *other) {
  const Interval first = trial_miss(race, one, TIER_RANGES, EARLY),
                 second = trial_miss(race, other, TIER_RANGES, EARLY);
  if (first.value > 0 && second.value > 0) return 0;
  if (first.value > 0 || second.value > 0) return first.value > 0 ? 1 : -1;
  if (one->is_refuted != other->is_refuted) return one->is_refuted - other->is_refuted;
  return (first.high > second.high) - (first.high < second.high);
}

int32_t trial_order(const Race *race, const Trial *one, const Trial *other, double deviations) {
  if (one->is_unusable || other->is_unusable) return one->is_unusable - other->is_unusable;
  const bool is_inside = trial_is_inside(race, one);
  int32_t order = trial_is_inside(race, other) - is_inside;
  if (order == 0) order = tier_order(race, one, other, TIER_RANGES, deviations);
  if (order == 0 && !is_inside && deviations <= ALIKE) order = hope_order(race, one, other);
  return order != 0 ? order : tier_order(race, one, other, TIER_TARGETS, deviations);
}

bool race_is_satisfied(const Race *race) {
  const Trial *leader = race->leader;
  if (!leader || !trial_is_inside(race, leader)) return false;
  const Interval miss = trial_miss(race, leader, TIER_TARGETS, ALIKE);
  return miss.high == 0 || (miss.low == 0 && leader->battles >= race->problem->runs);
}

ProbeResult race_probe(Race *race, const Point *point, uint64_t first, uint64_t end, Reading *readings) {
  Probe probe = {point, first, end, fmin(0.99, race->effort / race->budget), readings, 0};
  const ProbeResult result = race->problem->prober(race->problem->context, &probe);
  bool is_exact = true;
  for (int32_t i = 0; i < race->problem->goal_count; i++) is_exact &= readings[i].is_exact;
  race->effort += (double)probe.states / STATES_IN_A_BATTLE + (is_exact ? 0 : (double)(end - first));
  race->is_stopped |= result == PROBE_STOP;
  return result;
}

static bool is_running(const Trial *trial) { return !trial->is_unusable && !trial->twin; }

/* Many settings play alike, as when a unit falls to the same blow with 61 hit points as with 64. Only the one with the
 * least change needs the battles. */
static void look_for_twin(const Race *race, Trial *trial, uint64_t earlier) {
  const uint64_t enough = (uint64_t)greater((int64_t)race->problem->runs / TWIN_SHARE, FEWEST_FOR_TWINS);
  if (earlier >= enough) return;
  bool varies = false;
  for (int32_t i = 0; i < race->problem->goal_count; i++) {
    uint64_t bits = 0;
    memcpy(&bits, &trial->readings[i].value, sizeof bits);
    trial->history = hash_step(trial->history, bits);
    varies |= trial->readings[i].scatter > 0;
  }
  for (Trial *other = race->trials; varies && trial->battles >= enough && other < race->trials + race->count; other++)
    if (other != trial && other->history == trial->history && is_running(other) &&
        !is_less_change(trial->change, other->change))
      trial->twin = other;
}

/* Doubles a trial's battles, up to a limit. False if it can have no more. */
static bool grow(Race *race, Trial *trial, uint64_t limit) {
  if (trial->is_exact || !is_running(trial) || trial->battles >= limit || race->is_stopped) return false;
  if (trial->battles > 0 && race->effort >= race->budget) return false;
  const uint64_t wanted = trial->battles ? 2 * trial->battles : race->problem->runs / FIRST_LOOK;
  const uint64_t end = (uint64_t)lesser(greater((int64_t)wanted, FEWEST_RUNS), (int64_t)limit);
  const ProbeResult result = race_probe(race, &trial->point, trial->battles, end, trial->readings);
  trial->is_unusable = result == PROBE_UNUSABLE || (result == PROBE_STOP && trial->battles == 0);
  if (result == PROBE_STOP) return false;
  const uint64_t earlier = trial->battles;
  trial->battles = end;
  look_for_twin(race, trial, earlier);
  trial->is_exact = true;
  for (int32_t i = 0; i < race->problem->goal_count; i++) trial->is_exact &= trial->readings[i].is_exact;
  return true;
}

bool is_inside_by(const Race *race, const Reading *readings, double deviations) {
  for (int32_t i = 0; i < race->problem->goal_count; i++) {
    const Goal *goal = &race->problem->goals[i];
    const Interval miss = goal_miss(goal, &readings[i], fabs(deviations));
    if (!goal->is_target && (deviations > 0 ? miss.high : miss.low) > 0) return false;
  }
  return true;
}

/* Plays on while the trial is not known to be inside the ranges, and the most battles that it may have could show it.
 */
static void settle(Race *race, Trial *trial) {
  const uint64_t usual = race->problem->runs;
  while (!trial->is_refuted && !trial_is_inside(race, trial)) {
    const double needed = (LATE + race->wariness) * sqrt((double)trial->battles / (double)(OVERTIME * usual));
    const double doubt = trial->battles < usual ? EARLY_DOUBT : LATE_DOUBT;
    if (!is_inside_by(race, trial->readings, needed - doubt) || !grow(race, trial, OVERTIME * usual)) return;
  }
}

double race_margin(const Race *race, int32_t goal) {
  const Reading *reading = &race->leader->readings[goal];
  const Interval known = reading_interval(reading, race->problem->goals[goal].is_rate, LATE + race->wariness);
  return (known.high - known.low) / 2 * sqrt((double)reading->count / (double)(OVERTIME * race->problem->runs));
}

static uint64_t runs_to_compare(const Race *race, const Trial *trial) {
  if (!trial_is_inside(race, trial)) return race->outside_runs;
  return trial_miss(race, trial, TIER_TARGETS, APART).high > 0 ? race->problem->runs : 0;
}

/* One that has dropped out early is like the leader only in that little is known of it. */
static bool has_finished(const Race *race, const Trial *trial) {
  return trial->is_exact || trial->battles >= runs_to_compare(race, trial);
}

static void challenge(Race *race, Trial *trial) {
  settle(race, trial);
  Trial *leader = race->leader;
  while (leader && leader != trial && trial_order(race, trial, leader, APART) == 0) {
    const bool leader_lags = !leader->is_exact && (trial->is_exact || leader->battles < trial->battles);
    Trial *lagging = leader_lags ? leader : trial;
    if (!grow(race, lagging, runs_to_compare(race, lagging))) break;
    settle(race, lagging);
    if (leader->twin) race->leader = leader = leader->twin;
  }
  if (is_running(trial) && (!leader || trial_order(race, trial, leader, has_finished(race, trial) ? 0 : APART) < 0))
    race->leader = trial;
}

static void choose(Race *race) {
  Trial *leader = race->leader;
  race->choice = leader;
  for (Trial *trial = race->trials; leader && trial < race->trials + race->count; trial++) {
    if (is_less_change(trial->change, race->choice->change) && has_finished(race, trial) && is_running(trial) &&
        trial_order(race, trial, leader, ALIKE) <= 0)
      race->choice = trial;
  }
}

static int by_standing(const void *left, const void *right) {
  const Standing *one = left, *other = right;
  for (int32_t i = 0; i < COUNT_OF(one->keys); i++)
    if (one->keys[i] != other->keys[i]) return one->keys[i] < other->keys[i] ? -1 : 1;
  return (one->trial > other->trial) - (one->trial < other->trial);
}

void race_review(Race *race) {
  /* Starting from the best spares the others many battles, and the budget may not reach to all of them. */
  size_t count = 0;
  for (Trial *trial = race->trials; trial < race->trials + race->count; trial++)
    if (is_running(trial))
      race->standings[count++] = (Standing){trial,
                                            {trial_miss(race, trial, TIER_RANGES, 0).value,
                                             trial_miss(race, trial, TIER_TARGETS, 0).value, trial->change}};
  qsort(race->standings, count, sizeof(Standing), by_standing);
  race->leader = NULL;
  for (size_t i = 0; i < count; i++) {
    Trial *trial = race->standings[i].trial;
    if (!race->leader || trial_is_inside(race, trial) > trial_is_inside(race, race->leader)) race->leader = trial;
  }
  for (size_t i = 0; i < count; i++) challenge(race, race->standings[i].trial);
  if (race->leader && !is_running(race->leader))
    race_review(race);
  else
    choose(race);
}

/* The trial whose estimates lie furthest inside the ranges, allowing a little for what is not yet known; or NULL. */
static Trial *most_hopeful(const Race *race, uint64_t limit) {
  Trial *best = NULL;
  double best_depth = 0;
  for (Trial *trial = race->trials; trial < race->trials + race->count; trial++) {
    if (trial->is_exact || !is_running(trial) || trial->is_refuted || trial->battles >= limit) continue;
    double depth = INFINITY;
    for (int32_t i = 0; i < race->problem->goal_count; i++) {
      const Goal *goal = &race->problem->goals[i];
      const Interval known = reading_interval(&trial->readings[i], goal->is_rate, 1);
      const double room = fmin(known.high - goal->low, goal->high - known.low) / goal_scale(goal);
      if (!goal->is_target && goal_miss(goal, &trial->readings[i], EARLY).high > 0) depth = fmin(depth, room);
    }
    if (depth > best_depth || (best && depth == best_depth && is_less_change(trial->change, best->change))) {
      best = trial;
      best_depth = depth;
    }
  }
  return best;
}

void race_persevere(Race *race) {
  if (!race->leader || trial_is_inside(race, race->leader)) return;
  const uint64_t limit = OVERTIME * OVERTIME * race->problem->runs;
  Trial *trial = most_hopeful(race, limit);
  /* Each is taken as far as it stays hopeful, since many points may play alike and none tells more than another. */
  while (trial && !trial_is_inside(race, trial) && grow(race, trial, limit))
    if (!is_running(trial) || trial->battles >= limit || !is_inside_by(race, trial->readings, -ALIKE))
      trial = most_hopeful(race, limit);
  race_review(race);
}

Trial *race_find(const Race *race, const Point *point) {
  for (Trial *trial = race->trials; trial < race->trials + race->count; trial++)
    if (memcmp(&trial->point, point, sizeof *point) == 0) return trial;
  return NULL;
}

Trial *race_enter(Race *race, const Point *point) {
  Trial *trial = race_find(race, point);
  if (trial || race_is_over(race)) return trial;
  trial = &race->trials[race->count++];
  trial->point = *point;
  trial->change = point_change(race, point);
  race->effort += COMPILE_EFFORT * (double)race->problem->runs / USUAL_TUNING_RUNS;
  grow(race, trial, race->problem->runs);
  if (race->is_stopped) {
    race->count--;
    return NULL;
  }
  challenge(race, trial);
  /* More battles can bring a rare error or a twin to light. */
  if (race->leader && !is_running(race->leader)) race_review(race);
  choose(race);
  return trial;
}
