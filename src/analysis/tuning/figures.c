/* Finds figures in a roster, and reads them. */
#include "analysis/tuning/figures.h"

#include <math.h>
#include <string.h>

static const Members *members_of(const Roster *roster, Aspect aspect) {
  if (aspect == ASPECT_WINS) return &roster->teams;
  if (aspect == ASPECT_MEASURE) return &roster->measures;
  return aspect >= ASPECT_SURVIVAL ? &roster->units : NULL;
}

bool figure_next(const Roster *roster, Figure *figure) {
  for (figure->member++; figure->aspect < ASPECT_COUNT; *figure = (Figure){figure->aspect + 1, 0}) {
    const Members *members = members_of(roster, figure->aspect);
    while (figure->aspect == ASPECT_WINS && figure->member < members->count && !names_side(roster, figure->member))
      figure->member++;
    if (figure->member < (members ? members->count : 1)) return true;
  }
  return false;
}

const char *figure_word(Figure figure) {
  static const char *const words[ASPECT_HP] = {"wins",       "draw",   "timeout", "no_fight",
                                               "error_rate", "rounds", "measure", "survival"};
  return figure.aspect < ASPECT_HP ? words[figure.aspect] : figure_key((UnitFigure)(figure.aspect - ASPECT_HP));
}

const char *figure_member(const Roster *roster, Figure figure) {
  const Members *members = members_of(roster, figure.aspect);
  return members ? members->members[figure.member].name : NULL;
}

bool figure_find(const Roster *roster, const char *name, Figure *figure) {
  for (*figure = BEFORE_FIGURES; figure_next(roster, figure);) {
    const char *word = figure_word(*figure), *member = figure_member(roster, *figure);
    if (strncmp(name, word, strlen(word)) != 0) continue;
    const char *rest = name + strlen(word);
    if (member ? *rest == '.' && strcmp(rest + 1, member) == 0 : !*rest) return true;
  }
  return false;
}

bool figure_is_rate(const Roster *roster, Figure figure) {
  if (figure.aspect == ASPECT_MEASURE) return roster->measures.members[figure.member].is_bool;
  return figure_is_outcome(figure) || figure.aspect == ASPECT_SURVIVAL;
}

static Reading sampled_rate(uint64_t hits, uint64_t count) {
  if (count == 0) return (Reading){0};
  const double rate = (double)hits / (double)count;
  return (Reading){rate, (double)hits * (1 - rate), count, false};
}

static Reading sampled_mean(const Moments *moments, uint64_t count) {
  const Interval interval = mean_interval_at(moments, count, 1);
  const double error = interval.high - interval.value, trials = (double)count;
  return (Reading){interval.value, error * error * trials * (trials - 1), count, false};
}

Reading reading_of_totals(const Totals *totals, Figure figure) {
  const Histogram *others = totals->endings + totals->ending_count - OTHER_ENDING_COUNT;
  const int32_t member = figure.member;
  switch (figure.aspect) {
  case ASPECT_WINS: return sampled_rate(totals->endings[member].total, totals->battles);
  case ASPECT_DRAW: return sampled_rate(others[ENDING_DRAW].total, totals->battles);
  case ASPECT_TIMEOUT: return sampled_rate(others[ENDING_TIMEOUT].total, totals->battles);
  case ASPECT_NO_FIGHT: return sampled_rate(others[ENDING_NO_FIGHT].total, totals->battles);
  case ASPECT_ERRORS: return sampled_rate(totals->battles - totals->finished, totals->battles);
  case ASPECT_ROUNDS: return sampled_mean(&totals->rounds, totals->finished);
  case ASPECT_MEASURE: return sampled_mean(&totals->measures[member].moments, totals->measures[member].values.total);
  case ASPECT_SURVIVAL: return sampled_rate(totals->units[member].survivals, totals->battles);
  default: return sampled_mean(&totals->units[member].figures[figure.aspect - ASPECT_HP], totals->finished);
  }
}

static Reading exactly(const mpq_t value) { return (Reading){.value = mpq_get_d(value), .is_exact = true}; }

static Reading exact_mean(const Distribution *distribution) {
  return distribution->count > 0 ? exactly(distribution->mean) : (Reading){0};
}

Reading reading_of_odds(const Odds *odds, Figure figure) {
  switch (figure.aspect) {
  case ASPECT_WINS: return exactly(odds->wins[figure.member]);
  case ASPECT_DRAW: return exactly(odds->draw);
  case ASPECT_TIMEOUT: return exactly(odds->timeout);
  case ASPECT_NO_FIGHT: return exactly(odds->undecided);
  case ASPECT_ERRORS: return (Reading){odds->fault_count ? 1 - mpq_get_d(odds->finished) : 0, .is_exact = true};
  case ASPECT_ROUNDS: return exact_mean(&odds->rounds);
  case ASPECT_MEASURE: return exact_mean(&odds->measures[figure.member]);
  case ASPECT_SURVIVAL: return exactly(odds->units[figure.member].survival);
  case ASPECT_HP: return exact_mean(&odds->units[figure.member].hp);
  default: return (Reading){0};
  }
}

void reading_add(Reading *reading, const Reading *more) {
  if (more->count == 0) return;
  const double share = (double)more->count / (double)(reading->count + more->count);
  const double distance = more->value - reading->value;
  reading->scatter += more->scatter + distance * distance * (double)reading->count * share;
  reading->value += distance * share;
  reading->count += more->count;
}

Interval reading_interval(const Reading *reading, bool is_rate, double deviations) {
  const double value = reading->value, count = (double)reading->count;
  if (reading->is_exact) return (Interval){value, value, value};
  if (is_rate) return rate_interval_at((uint64_t)llround(value * count), reading->count, deviations);
  const double margin = count > 1 ? deviations * sqrt(reading->scatter / (count - 1) / count) : 0;
  return (Interval){value, value - margin, value + margin};
}
