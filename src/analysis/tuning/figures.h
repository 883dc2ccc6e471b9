/* The figures of an encounter, named as the columns of the CSV report are, and their readings from a sample or odds. */
#ifndef SKIRMISH_ANALYSIS_TUNING_FIGURES_H
#define SKIRMISH_ANALYSIS_TUNING_FIGURES_H

#include "analysis/exact/odds.h"
#include "analysis/sampling/totals.h"

typedef enum {
  ASPECT_WINS,
  ASPECT_DRAW,
  ASPECT_TIMEOUT,
  ASPECT_NO_FIGHT,
  ASPECT_ERRORS,
  ASPECT_ROUNDS,
  ASPECT_MEASURE,
  ASPECT_SURVIVAL,
  ASPECT_HP, /* and then each other UnitFigure, which only a sample has */
  ASPECT_COUNT = ASPECT_HP + FIGURE_COUNT
} Aspect;

typedef struct {
  Aspect aspect;
  int32_t member; /* the team, measure or unit, by its place in the roster; otherwise 0 */
} Figure;

/* What is known of a figure. A zeroed reading knows nothing. */
typedef struct {
  double value;
  double scatter; /* the sum of the squares of the battles' distances from the value */
  uint64_t count; /* the battles that gave it; 0 if it is exact */
  bool is_exact;
} Reading;

#define BEFORE_FIGURES ((Figure){ASPECT_WINS, -1})

/* Steps to the next figure; false after the last. */
bool figure_next(const Roster *roster, Figure *figure);
bool figure_find(const Roster *roster, const char *name, Figure *figure);
/* A figure's name is its word and then, if it has one, a dot and its member's name. */
const char *figure_word(Figure figure);
const char *figure_member(const Roster *roster, Figure figure);
bool figure_is_rate(const Roster *roster, Figure figure);
/* A way for the battle to end. */
static inline bool figure_is_outcome(Figure figure) { return figure.aspect <= ASPECT_ERRORS; }
static inline bool figure_is_in_odds(Figure figure) { return figure.aspect <= ASPECT_HP; }

Reading reading_of_totals(const Totals *totals, Figure figure);
Reading reading_of_odds(const Odds *odds, Figure figure);
static inline bool reading_exists(const Reading *reading) { return reading->is_exact || reading->count > 0; }
/* Pools the battles of two sampled readings. */
void reading_add(Reading *reading, const Reading *more);
/* So many standard errors to either side. */
Interval reading_interval(const Reading *reading, bool is_rate, double deviations);

#endif
