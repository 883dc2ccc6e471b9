/* Bayesian optimisation under constraints. Each goal's figure is kriged from the trials nearest to the choice. Until
 * the goals are met, the next point is the likeliest to come nearer. After that it is the one with the greatest
 * expected improvement: the change that it would save, times the chance that it meets every goal. */
#include "analysis/tuning/guide.h"

#include "analysis/tuning/kriging.h"
#include "vm/random.h"

#include <math.h>
#include <stdlib.h>

/* How many times as patient it is while a goal is missed. */
enum { PERSISTENCE = 3 };
enum { CANDIDATES = 400, DRAWS_FOR_A_CANDIDATE = 20, LEAST_PATIENCE = 20, PATIENCE_FOR_A_DIAL = 10 };

/* How much of the leader's miss a point may keep. Bold and careful steps take turns. */
static const double KEPT_MISSES[] = {0.1, 0.5, 0.9};
/* Exact rates are flattened beyond this, or the far ends of their scale would drown the middle. */
static const double LEAST_RATE = 1e-5;

typedef struct {
  const Trial *trial;
  double distance;
} Neighbour;

typedef struct {
  Race *race;
  Generator generator;
  Neighbour neighbours[MAX_TRIALS];
  int32_t site_count;
  Site sites[MAX_SITES];
  Likeness likenesses[MAX_SITES * MAX_SITES];
  Kriging models[MAX_GOALS];
  double lows[MAX_GOALS], highs[MAX_GOALS]; /* the heights between which a figure would be an improvement */
  bool is_satisfied;
} Guide;

/* A rate is modelled by its log-odds, which answer to a stat nearly in a straight line. */
static double height_of(const Goal *goal, double value) {
  if (!goal->is_rate) return value / goal_scale(goal);
  const double rate = fmin(fmax(value, LEAST_RATE), 1 - LEAST_RATE);
  return log(rate / (1 - rate));
}

static void observe(const Goal *goal, const Reading *reading, double *height, double *noise) {
  const Interval known = reading_interval(reading, goal->is_rate, 1);
  const double count = (double)reading->count;
  if (goal->is_rate && !reading->is_exact) {
    const double rate = (known.value * count + 0.5) / (count + 1);
    *height = height_of(goal, rate);
    *noise = 1 / ((count + 1) * rate * (1 - rate));
  } else {
    *height = height_of(goal, known.value);
    *noise = pow((known.high - known.value) / goal_scale(goal), 2);
  }
}

static Site site_of(const Race *race, const Point *point) {
  Site site;
  for (int32_t i = 0; i < race->problem->dial_count; i++)
    site.at[i] = (double)(point->at[i] - race->choice->point.at[i]) / race->problem->dials[i].count;
  return site;
}

static int by_distance(const void *left, const void *right) {
  const Neighbour *one = left, *other = right;
  if (one->distance != other->distance) return one->distance < other->distance ? -1 : 1;
  return (one->trial > other->trial) - (one->trial < other->trial);
}

static void find_neighbours(Guide *guide) {
  const Race *race = guide->race;
  int32_t count = 0;
  for (const Trial *trial = race->trials; trial < race->trials + race->count; trial++) {
    if (trial->is_unusable) continue;
    const Site site = site_of(race, &trial->point);
    double distance = 0;
    for (int32_t i = 0; i < race->problem->dial_count; i++) distance += fabs(site.at[i]);
    /* The latest are kept wherever they lie, or the guide would go on making the same mistake. */
    const bool is_recent = race->trials + race->count - trial <= MAX_SITES / 3;
    guide->neighbours[count++] = (Neighbour){trial, is_recent ? distance / MAX_TRIALS : distance};
  }
  qsort(guide->neighbours, (size_t)count, sizeof(Neighbour), by_distance);
  guide->site_count = (int32_t)lesser(count, MAX_SITES);
}

static void fit_models(Guide *guide) {
  const Problem *problem = guide->race->problem;
  find_neighbours(guide);
  for (int32_t i = 0; i < guide->site_count; i++) {
    guide->sites[i] = site_of(guide->race, &guide->neighbours[i].trial->point);
    for (int32_t j = 0; j <= i; j++)
      guide->likenesses[i * MAX_SITES + j] = site_likeness(&guide->sites[i], &guide->sites[j], problem->dial_count);
  }
  for (int32_t goal = 0; goal < problem->goal_count; goal++) {
    Kriging *model = &guide->models[goal];
    model->count = guide->site_count;
    for (int32_t i = 0; i < model->count; i++)
      observe(&problem->goals[goal], &guide->neighbours[i].trial->readings[goal], &model->heights[i],
              &model->noises[i]);
    kriging_fit(model, guide->likenesses);
  }
}

static void set_windows(Guide *guide, double kept) {
  const Race *race = guide->race;
  const bool is_inside = trial_is_inside(race, race->leader);
  const double outside = kept * trial_miss(race, race->leader, TIER_RANGES, 0).value;
  const double off_target = trial_miss(race, race->leader, TIER_TARGETS, 1).high * (guide->is_satisfied ? 1 : kept);
  for (int32_t i = 0; i < race->problem->goal_count; i++) {
    const Goal *goal = &race->problem->goals[i];
    const double margin = fmin(race_margin(race, i), (goal->high - goal->low) / 3) / goal_scale(goal);
    const double slack = !goal->is_target ? outside - margin : is_inside ? fmax(off_target, 1e-6) : INFINITY;
    const double low = goal->low - slack * goal_scale(goal), high = goal->high + slack * goal_scale(goal);
    guide->lows[i] = goal->is_rate && fmin(low, goal->low) <= LEAST_RATE ? -INFINITY : height_of(goal, low);
    guide->highs[i] = goal->is_rate && fmax(high, goal->high) >= 1 - LEAST_RATE ? INFINITY : height_of(goal, high);
  }
}

/* The logarithm of the chance that a standard normal lies between the two. */
static double chance_between(double low, double high) {
  if (high < 0) return chance_between(-high, -low);
  const double chance = (erfc(low * M_SQRT1_2) - erfc(high * M_SQRT1_2)) / 2;
  return chance > 1e-300 ? log(chance) : log(1e-300) - fabs(low);
}

/* Higher is better. Gives up once it is plain that the point falls short of `to_beat`. */
static double promise(const Guide *guide, const Point *point, double change, double to_beat) {
  const Race *race = guide->race;
  const Problem *problem = race->problem;
  double score = guide->is_satisfied ? log(race->choice->change - change) : -log(1 + change);
  if (score <= to_beat) return score;
  const Site site = site_of(race, point);
  Likeness to_known[MAX_SITES];
  for (int32_t i = 0; i < guide->site_count; i++)
    to_known[i] = site_likeness(&site, &guide->sites[i], problem->dial_count);
  const Likeness to_itself = site_likeness(&site, &site, problem->dial_count);
  for (int32_t i = 0; i < problem->goal_count && score > to_beat; i++) {
    const Prediction guess = kriging_predict(&guide->models[i], to_known, to_itself);
    score += chance_between((guide->lows[i] - guess.mean) / guess.deviation,
                            (guide->highs[i] - guess.mean) / guess.deviation);
  }
  return score;
}

static int32_t below(Guide *guide, int32_t count) {
  return (int32_t)generator_below(&guide->generator, (uint64_t)count);
}

/* Turns one dial or a few: back to the script's value, or by a step that is more often short than long. */
static Point nudged(Guide *guide, Point point) {
  const Race *race = guide->race;
  do {
    const int32_t dial = below(guide, race->problem->dial_count), count = race->problem->dials[dial].count;
    const int32_t step = 1 + below(guide, 1 + below(guide, 1 + below(guide, count)));
    const int64_t turned = clamped(point.at[dial] + (below(guide, 2) ? step : -step), 0, count - 1);
    point.at[dial] = (int16_t)(below(guide, 5) == 0 ? race->home.at[dial] : turned);
  } while (below(guide, 5) < 3);
  return point;
}

/* Looks about the choice and the home, and then climbs from the best candidate. False if it finds none that is new. */
static bool propose(Guide *guide, Point *best) {
  const Race *race = guide->race;
  double best_score = -INFINITY;
  *best = race->choice->point;
  for (int32_t draw = 0, scored = 0; scored < CANDIDATES && draw < CANDIDATES * DRAWS_FOR_A_CANDIDATE; draw++) {
    const Point *from = scored >= CANDIDATES / 2 ? best : draw % 3 ? &race->choice->point : &race->home;
    const Point point = nudged(guide, *from);
    const double change = point_change(race, &point);
    if (guide->is_satisfied && !is_less_change(change, race->choice->change)) continue;
    scored++;
    const double score = promise(guide, &point, change, best_score);
    if (score <= best_score || race_find(race, &point)) continue;
    best_score = score;
    *best = point;
  }
  return best_score > -INFINITY;
}

/* The model's first facts: what each dial does alone, half way to either end. */
static void try_each_dial(Race *race) {
  for (int32_t i = 0; i < race->problem->dial_count; i++) {
    Point lower = race->home, higher = race->home;
    lower.at[i] /= 2;
    higher.at[i] = (int16_t)((higher.at[i] + race->problem->dials[i].count) / 2);
    race_enter(race, &lower);
    race_enter(race, &higher);
  }
}

bool guide_race(Race *race) {
  Guide *guide = calloc(1, sizeof *guide);
  if (!guide) return false;
  guide->race = race;
  generator_seed(&guide->generator, 1);
  try_each_dial(race);
  const int32_t patience = LEAST_PATIENCE + PATIENCE_FOR_A_DIAL * race->problem->dial_count;
  for (int32_t idle = 0; idle < patience * (race_is_satisfied(race) ? 1 : PERSISTENCE) && !race_is_over(race); idle++) {
    Point point = nudged(guide, race->home);
    if (race->choice) {
      guide->is_satisfied = race_is_satisfied(race);
      fit_models(guide);
      set_windows(guide, KEPT_MISSES[race->count % COUNT_OF(KEPT_MISSES)]);
      if (!propose(guide, &point)) break;
    }
    const Trial *trial = race_enter(race, &point);
    if (trial && (trial == race->choice || trial == race->leader)) idle = -1;
  }
  free(guide);
  return true;
}
