/* Numbers as people read them. Each result is a value, so it can be used in place: percent_text(rate, 1).text. */
#ifndef SKIRMISH_REPORT_FORMATS_NUMBERS_H
#define SKIRMISH_REPORT_FORMATS_NUMBERS_H

#include "base/fraction.h"

typedef struct {
  char text[2 * FRACTION_TEXT_SIZE + 8];
} Phrase;

/* "61.2%". Only 0 and 1 give "0%" and "100%": what merely rounds to them is "<0.1%" or ">99.9%". */
Phrase percent_text(double rate, int32_t decimals);
/* "0.027", "4.25", "114.5", "1,250"; a whole number has no decimals. */
Phrase number_text(double number);
/* To line up in a column: always `decimals` places, and "<0.1" for what would round to 0. */
Phrase column_text(double number, int32_t decimals);
/* "10,000". */
Phrase count_text(uint64_t count);

static inline double fraction_number(Fraction value) { return (double)value.numerator / (double)value.denominator; }
/* The least of 1, 2 or 5 times a power of ten that is at least `size`, which must be above 0. */
double round_step(double size);

#endif
