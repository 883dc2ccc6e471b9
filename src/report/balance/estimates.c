/* Formats estimates for the terminal and for the page. */
#include "report/balance/estimates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From here on a win rate is known to about a quarter of a percent. */
enum { RUNS_FOR_TWO_DECIMALS = 150000, MOST_DECIMALS = 4 };

static int32_t decimals_of(const Summary *summary) {
  int32_t usual = summary->sampled && summary->runs < RUNS_FOR_TWO_DECIMALS ? 1 : 2;
  /* A precision such as 0.25% or 0.005% needs its own decimals. */
  double asked = 100 * summary->precision;
  while (usual < MOST_DECIMALS && fabs(remainder(asked * pow(10, usual), 1)) > 1e-9) usual++;
  return usual;
}

Phrase rate_text(const Summary *summary, double rate) { return percent_text(rate, decimals_of(summary)); }

Phrase estimate_text(const Summary *summary, const Estimate *estimate, bool is_rate) {
  return is_rate ? rate_text(summary, estimate->value) : number_text(estimate->value);
}

/* The decimals of a mean's margin, which go with those that number_text gives the mean. */
static int32_t margin_decimals(double mean, double margin) {
  if (fabs(mean) < 0.1 && margin < 0.1) return 1 - (int32_t)floor(log10(margin));
  return margin >= 1000 ? 0 : margin >= 100 || (margin >= 0.1 && fabs(mean) >= 100) ? 1 : 2;
}

/* The number that a reader sees in a text such as "1,250" or "<0.1%". */
static double number_shown(Phrase phrase) {
  char *kept = phrase.text;
  for (const char *at = phrase.text; *at; at++)
    if (!strchr(",<>", *at)) *kept++ = *at;
  *kept = '\0';
  return strtod(phrase.text, NULL);
}

Phrase margin_text(const Summary *summary, const Estimate *estimate, bool is_rate) {
  Phrase phrase = {""};
  if (estimate->high <= estimate->low) return phrase;
  double scale = is_rate ? 100 : 1, shown = number_shown(estimate_text(summary, estimate, is_rate));
  double margin = fmax(scale * estimate->high - shown, shown - scale * estimate->low);
  /* Rounding the rate must not make a precision that was met look missed. */
  if (is_rate && fmax(estimate->high - estimate->value, estimate->value - estimate->low) <= summary->precision)
    margin = fmin(margin, scale * summary->precision);
  int32_t decimals = is_rate ? decimals_of(summary) : margin_decimals(estimate->value, margin);
  double steps = pow(10, decimals), rounded = fmax(1, ceil(margin * steps - 1e-9)) / steps;
  if (decimals == 0)
    snprintf(phrase.text, sizeof phrase.text, "±%.40s", number_text(rounded).text);
  else
    snprintf(phrase.text, sizeof phrase.text, "±%.*f", decimals, rounded);
  return phrase;
}

char *error_frequency(const Summary *summary, const ErrorSummary *error) {
  const Estimate *chance = &error->probability;
  if (summary->sampled)
    return format_text("It stopped %s of %s battle%s.", number_text(round(chance->value * (double)summary->runs)).text,
                       count_text(summary->runs).text, summary->runs == 1 ? "" : "s");
  if (chance->exact) return format_text("Its probability is %s.", chance->exact);
  return format_text("Its probability is %.3g%%.", 100 * chance->value);
}

double per_battle(const Summary *summary, double total) {
  return summary->finished ? total / (double)summary->finished : 0;
}

bool hp_varies(const Summary *summary, int32_t unit) {
  double full = summary->roster.units.members[unit].max_hp;
  return fabs(summary->units[unit].figures[FIGURE_HP].mean.value - full) > 1e-12 * full;
}
