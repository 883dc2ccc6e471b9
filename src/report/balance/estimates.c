/* Formats estimates for the terminal and for the page. */
#include "report/balance/estimates.h"

#include <math.h>

/* From here on a win rate is known to about a quarter of a percent. */
enum { RUNS_FOR_TWO_DECIMALS = 150000 };

static int32_t decimals_of(const Summary *summary) {
  return summary->sampled && summary->runs < RUNS_FOR_TWO_DECIMALS ? 1 : 2;
}

Phrase rate_text(const Summary *summary, double rate) { return percent_text(rate, decimals_of(summary)); }

Phrase estimate_text(const Summary *summary, const Estimate *estimate, bool is_rate) {
  return is_rate ? rate_text(summary, estimate->value) : number_text(estimate->value);
}

Phrase margin_text(const Summary *summary, const Estimate *estimate, bool is_rate) {
  Phrase phrase = {""};
  double margin = (estimate->high - estimate->low) / 2;
  if (margin <= 0) return phrase;
  int32_t decimals = decimals_of(summary);
  if (is_rate)
    snprintf(phrase.text, sizeof phrase.text, "±%.*f", decimals, fmax(100 * margin, pow(10, -decimals)));
  else if (margin >= 0.1 && margin < 100 && fabs(estimate->value) >= 100)
    snprintf(phrase.text, sizeof phrase.text, "±%.1f", margin);
  else if (margin < 0.1 && fabs(estimate->value) >= 0.1)
    snprintf(phrase.text, sizeof phrase.text, "±%.2f", fmax(margin, 0.01));
  else
    snprintf(phrase.text, sizeof phrase.text, "±%.40s", number_text(margin).text);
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
