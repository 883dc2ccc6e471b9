/* The stages of a tuning: a guided search, a pass through every point that could still be better if those are few, a
 * look at the bounds if a goal is missed, and the confirmation. */
#include "analysis/tuning/tuning.h"

#include "analysis/tuning/guide.h"
#include "base/common.h"

#include <math.h>
#include <stdlib.h>

enum {
  SMALL_GRID = 12,
  ALWAYS_AFFORDABLE = 64,
  MOST_CONFIRMATIONS = 4,
  /* In multiples of the problem's runs. */
  FIRST_SEARCH_BUDGET = 56,
  LATER_SEARCH_BUDGET = 12,
  REVIEW_BUDGET = 6,
  LONGEST_CONFIRMATION = 16,
  WHOLE_BUDGET = 120
};

/* Each confirmation starts this much further on in the battles, far past any that came before. */
static const uint64_t FRESH_BATTLES = UINT64_C(1) << 48;
/* In standard errors: Pocock's boundary for five looks, with 2.5% on each side. */
static const double CONFIRMED = 2.413;
static const double WORSE = 2, DOUBT = 1.5, WARINESS = 1;

double problem_size(const Problem *problem) {
  double size = 1;
  for (int32_t i = 0; i < problem->dial_count; i++) size *= problem->dials[i].count;
  return size;
}

/* ---- Going through the rest ---- */

typedef struct {
  Point point;
  double change;
  int32_t order;
} Entry;

typedef struct {
  const Race *race;
  double bound; /* on the change */
  Entry *entries;
  int32_t count, capacity;
} Listing;

/* Lists the points that differ from this one only in `dial` and those after it. False if there are too many. */
static bool list_points(Listing *listing, Point point, int32_t dial, double change) {
  const Race *race = listing->race;
  if (dial == race->problem->dial_count) {
    if (listing->count == listing->capacity) return false;
    listing->entries[listing->count] = (Entry){point, change, listing->count};
    listing->count++;
    return true;
  }
  for (int32_t way = 1; way >= -1; way -= 2) {
    for (int32_t at = race->home.at[dial] - (way < 0); is_index(at, race->problem->dials[dial].count); at += way) {
      const double total = change + dial_change(race, dial, at);
      if (!is_less_change(total, listing->bound)) break;
      point.at[dial] = (int16_t)at;
      if (!list_points(listing, point, dial + 1, total)) return false;
    }
  }
  return true;
}

static int by_change(const void *left, const void *right) {
  const Entry *one = left, *other = right;
  return one->change != other->change ? (one->change < other->change ? -1 : 1) : one->order - other->order;
}

static double change_to_beat(const Race *race) { return race_is_satisfied(race) ? race->choice->change : INFINITY; }

static bool try_the_rest(Race *race, Solution *solution) {
  /* A guess at how many there is time for, from what the points so far have cost. */
  const double affordable = fmax(ALWAYS_AFFORDABLE, 2 * race->count * race->budget / race->effort);
  Listing listing = {race, change_to_beat(race), .capacity = (int32_t)fmin(affordable, MAX_TRIALS)};
  listing.entries = calloc((size_t)listing.capacity, sizeof(Entry));
  if (!listing.entries) return false;
  solution->is_thorough = list_points(&listing, race->home, 0, 0);
  qsort(listing.entries, (size_t)listing.count, sizeof(Entry), by_change);
  for (const Entry *entry = listing.entries; solution->is_thorough && entry < listing.entries + listing.count; entry++)
    if (is_less_change(entry->change, change_to_beat(race)))
      solution->is_thorough = race_enter(race, &entry->point) != NULL;
  free(listing.entries);
  return true;
}

/* ---- What is in the way ---- */

static Point at_bound(const Race *race, Point point, int32_t dial, int32_t way) {
  point.at[dial] = (int16_t)(way < 0 ? 0 : race->problem->dials[dial].count - 1);
  return point;
}

static void try_bounds(Race *race) {
  for (const Trial *from = NULL; race->choice != from && !race_is_satisfied(race);) {
    from = race->choice;
    for (int32_t i = 0; i < 2 * race->problem->dial_count; i++) {
      const Point point = at_bound(race, from->point, i / 2, i % 2 ? 1 : -1);
      race_enter(race, &point);
    }
  }
}

/* A bound is in the way if the dial does as well there as anywhere, and worse at its other end. */
static int32_t obstacle(const Race *race, const Trial *answer, int32_t dial) {
  const Point lowest = at_bound(race, answer->point, dial, -1), highest = at_bound(race, answer->point, dial, 1);
  const Trial *low = race_find(race, &lowest), *high = race_find(race, &highest);
  if (!low || !high) return 0;
  if (low->twin) low = low->twin;
  if (high->twin) high = high->twin;
  return (trial_order(race, low, answer, WORSE) > 0) - (trial_order(race, high, answer, WORSE) > 0);
}

static void explain_misses(const Race *race, const Trial *answer, Solution *solution) {
  const Problem *problem = race->problem;
  bool is_short = false;
  for (int32_t i = 0; i < problem->goal_count; i++) {
    const Goal *goal = &problem->goals[i];
    if (goal_miss(goal, &solution->readings[i], WORSE).low == 0) continue;
    const bool is_below = solution->readings[i].value < goal->low;
    for (const Trial *trial = race->trials; trial < race->trials + race->count; trial++) {
      const double value = trial->readings[i].value;
      solution->is_passed[i] |= !trial->is_unusable && (is_below ? value >= goal->low : value <= goal->high);
    }
    is_short |= !goal->is_target || !solution->is_passed[i];
  }
  for (int32_t i = 0; is_short && i < problem->dial_count; i++) solution->obstacles[i] = obstacle(race, answer, i);
}

/* ---- Confirming ---- */

/* Returns whether more battles could not make it met, or unmet. */
static bool judge(const Problem *problem, Solution *solution) {
  bool is_missed = false;
  solution->is_met = true;
  for (int32_t i = 0; i < problem->goal_count; i++) {
    const Goal *goal = &problem->goals[i];
    const Interval miss = goal_miss(goal, &solution->readings[i], CONFIRMED);
    const GoalVerdict side = solution->readings[i].value < goal->low ? GOAL_BELOW : GOAL_ABOVE;
    solution->verdicts[i] = goal->is_target || miss.high == 0 ? GOAL_MET : miss.low > 0 ? side : GOAL_UNSURE;
    solution->is_met &= solution->verdicts[i] == GOAL_MET;
    is_missed |= solution->verdicts[i] == side;
  }
  return solution->is_met || is_missed;
}

static void take_readings(const Problem *problem, const Trial *trial, bool only_exact, Solution *solution) {
  solution->point = trial->point;
  for (int32_t i = 0; i < problem->goal_count; i++)
    solution->readings[i] = only_exact && !trial->readings[i].is_exact ? (Reading){0} : trial->readings[i];
  judge(problem, solution);
}

/* The search favours points that were lucky, so only battles that it never saw can vouch for one. */
static void confirm(Race *race, Trial *trial, uint64_t first, Solution *solution) {
  const Problem *problem = race->problem;
  const uint64_t longest = LONGEST_CONFIRMATION * problem->runs;
  take_readings(problem, trial, true, solution);
  for (uint64_t done = 0, end = problem->runs; !trial->is_exact; done = end, end *= 2) {
    const ProbeResult result = race_probe(race, &trial->point, first + done, first + end, solution->readings);
    trial->is_unusable = result == PROBE_UNUSABLE;
    if (result != PROBE_READ) {
      solution->is_met = false;
      return;
    }
    const double needed = CONFIRMED * sqrt((double)end / (double)longest);
    if (judge(problem, solution) || end == longest || !is_inside_by(race, solution->readings, needed - DOUBT)) return;
  }
}

static bool search(Race *race, double budget, Solution *solution) {
  const double runs = (double)race->problem->runs;
  race->budget = race->effort + budget * runs;
  race_enter(race, &race->home);
  if (race->wariness > 0) race_review(race);
  const bool is_large = problem_size(race->problem) > SMALL_GRID;
  if (is_large && change_to_beat(race) > 0 && !guide_race(race)) return false;
  if (!race->is_stopped && !try_the_rest(race, solution)) return false;
  race_persevere(race);
  race->budget = race->effort + REVIEW_BUDGET * runs;
  if (race->choice) try_bounds(race);
  if (race->leader && !is_inside_by(race, race->leader->readings, 0)) race->outside_runs = race->problem->runs;
  race_review(race);
  return true;
}

/* Confirms the choice. If that fails, goes on searching with more care. Sets the trial that the solution describes. */
static bool solve(Race *race, Solution *solution, const Trial **answer) {
  const Problem *problem = race->problem;
  if (!search(race, FIRST_SEARCH_BUDGET, solution)) return false;
  for (uint64_t attempt = 1; race->choice && race->choice != *answer && !race->is_stopped; attempt++) {
    Trial *trial = race->choice;
    const bool seemed_inside = is_inside_by(race, trial->readings, 0);
    const bool was_inside = trial_is_inside(race, trial);
    confirm(race, trial, attempt * FRESH_BATTLES, solution);
    *answer = trial->is_unusable ? NULL : trial;
    const double spare = WHOLE_BUDGET - REVIEW_BUDGET - LONGEST_CONFIRMATION - race->effort / (double)problem->runs;
    if (solution->is_met || (!seemed_inside && *answer) || attempt == MOST_CONFIRMATIONS || spare < 0) break;
    trial->is_refuted = true;
    for (int32_t i = 0; i < problem->goal_count; i++) reading_add(&trial->readings[i], &solution->readings[i]);
    /* All the points share their seeds, so the luck that flattered this one flatters its neighbours too. */
    race->wariness += was_inside ? WARINESS : 0;
    if (!search(race, fmin(spare, LATER_SEARCH_BUDGET), solution)) return false;
  }
  return true;
}

bool tune(const Problem *problem, Solution *solution) {
  *solution = (Solution){0};
  Race race;
  const Trial *answer = NULL;
  const bool has_memory = race_start(&race, problem) && solve(&race, solution, &answer);
  solution->is_stopped = race.is_stopped;
  if (race.is_stopped) {
    answer = race.choice;
    if (answer) take_readings(problem, answer, false, solution);
    solution->is_met = solution->is_thorough = false;
  } else if (answer) {
    explain_misses(&race, answer, solution);
  }
  solution->exists = answer != NULL;
  solution->tried = race.count;
  for (int32_t i = 0; i < race.count; i++) solution->unusable += race.trials[i].is_unusable;
  race_free(&race);
  return has_memory;
}
