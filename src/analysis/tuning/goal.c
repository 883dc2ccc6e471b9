/* Reads a goal, and measures the distance to it. */
#include "analysis/tuning/goal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Odds in doubles can miss an end that they are exactly on. */
static const double ROUNDING = 1e-11;

static const char BAD_FORM[] = "write the goal as LO..HI, LO.., ..HI or one value, as in wins.red=45%..55%";

/* Reads 12, -1.5, 1/3 or 30%, which must fill the text. Leaves `*value` alone if that is blank. */
static bool read_end(const char *text, size_t length, double *value, bool *is_percent) {
  char copy[64], *rest = copy;
  size_t kept = 0;
  for (size_t i = 0; i < length; i++) {
    if (kept + 1 == sizeof copy || !strchr("0123456789.-/% _", text[i])) return false;
    if (text[i] != ' ' && text[i] != '_') copy[kept++] = text[i];
  }
  copy[kept] = '\0';
  if (kept == 0) return true;
  *value = strtod(copy, &rest);
  if (rest == copy) return false;
  if (*rest == '/') *value /= strtod(rest + 1, &rest);
  *is_percent = *rest == '%';
  return !rest[*is_percent] && isfinite(*value);
}

const char *goal_read(const char *text, bool is_rate, Goal *goal) {
  *goal = (Goal){-INFINITY, INFINITY, .is_rate = is_rate};
  const char *dots = strstr(text, ".."), *second = dots ? dots + 2 : text;
  bool low_is_percent = false, high_is_percent = false;
  if (!read_end(text, dots ? (size_t)(dots - text) : strlen(text), &goal->low, &low_is_percent) || *second == '.' ||
      !read_end(second, strlen(second), &goal->high, &high_is_percent) || (isinf(goal->low) && isinf(goal->high)))
    return BAD_FORM;
  goal->is_target = !dots;
  /* In 58..62% the sign stands for both ends, as it does in a sweep. */
  if (low_is_percent || high_is_percent) {
    goal->low /= 100;
    goal->high /= 100;
  }
  if (goal->low > goal->high) return "its lower end must come first";
  if (!is_rate) return NULL;
  if ((isfinite(goal->low) && fabs(goal->low - 0.5) > 0.5) || (isfinite(goal->high) && fabs(goal->high - 0.5) > 0.5))
    return "that figure is a rate, from 0% to 100%: write it with a % sign, as in 45%..55%";
  return NULL;
}

double goal_scale(const Goal *goal) {
  const double size = fmax(isinf(goal->low) ? 0 : fabs(goal->low), isinf(goal->high) ? 0 : fabs(goal->high));
  return goal->is_rate || size == 0 ? 1 : size;
}

static double beyond(const Goal *goal, double below, double above) {
  const double miss = fmax(goal->low - below, above - goal->high) / goal_scale(goal);
  return miss > ROUNDING ? miss : 0;
}

Interval goal_miss(const Goal *goal, const Reading *reading, double deviations) {
  const Interval known = reading_interval(reading, goal->is_rate, deviations);
  Interval miss = {beyond(goal, known.value, known.value), beyond(goal, known.high, known.low),
                   beyond(goal, known.low, known.high)};
  /* No sample can prove "never" or "always", so it is enough that none of some thousands of battles says otherwise. */
  const bool is_absolute = goal->is_rate && (goal->high == 0 || goal->low == 1);
  if (is_absolute && miss.value == 0 && miss.high < 0.001) miss.high = 0;
  return miss;
}
