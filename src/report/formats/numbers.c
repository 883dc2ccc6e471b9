/* Formats numbers without the locale, so that a report reads the same everywhere. */
#include "report/formats/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Odds in doubles can miss 1 by a few roundings. */
static const double CERTAIN = 1 - 1e-13;

Phrase percent_text(double rate, int32_t decimals) {
  if (rate <= 0) return (Phrase){"0%"};
  if (rate >= CERTAIN) return (Phrase){"100%"};
  double percent = 100 * rate, least = pow(10, -decimals);
  const char *bound = percent < least / 2 ? "<" : percent >= 100 - least / 2 ? ">" : "";
  Phrase phrase;
  snprintf(phrase.text, sizeof phrase.text, "%s%.*f%%", bound, decimals, fmin(fmax(percent, least), 100 - least));
  return phrase;
}

static Phrase grouped(const char *sign, uint64_t magnitude) {
  char digits[24];
  int length = snprintf(digits, sizeof digits, "%" PRIu64, magnitude);
  Phrase phrase = {{*sign}};
  char *at = phrase.text + (*sign != '\0');
  for (int i = 0; i < length; i++) {
    if (i > 0 && (length - i) % 3 == 0) *at++ = ',';
    *at++ = digits[i];
  }
  return phrase;
}

Phrase count_text(uint64_t count) { return grouped("", count); }

Phrase number_text(double number) {
  double size = fabs(number);
  bool is_whole = fabs(size - round(size)) <= size * 1e-12;
  if ((is_whole || size >= 1000) && size < 1e19) return grouped(number < 0 ? "-" : "", (uint64_t)round(size));
  Phrase phrase;
  if (size >= 0.1 && size < 1000)
    snprintf(phrase.text, sizeof phrase.text, "%.*f", size < 100 ? 2 : 1, number);
  else
    snprintf(phrase.text, sizeof phrase.text, "%.2g", number);
  return phrase;
}

double round_step(double size) {
  double power = pow(10, floor(log10(size)));
  double factor = size / power - 1e-9;
  return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

Phrase column_text(double number, int32_t decimals) {
  double least = pow(10, -decimals);
  bool vanishes = number > 0 && number < least / 2;
  Phrase phrase;
  snprintf(phrase.text, sizeof phrase.text, "%s%.*f", vanishes ? "<" : "", decimals, vanishes ? least : number);
  return phrase;
}
