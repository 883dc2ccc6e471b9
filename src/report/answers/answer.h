/* What the reports of `tune` and `compare` share: their four forms, their wording of figures, and their charts. */
#ifndef SKIRMISH_REPORT_ANSWERS_ANSWER_H
#define SKIRMISH_REPORT_ANSWERS_ANSWER_H

#include "analysis/tuning/figures.h"
#include "report/formats/numbers.h"
#include "report/formats/terminal.h"

#include <jansson.h>

/* Each takes the one sort of answer that it is for. */
typedef struct {
  void (*print)(const Terminal *terminal, const void *answer);
  json_t *(*json)(const void *answer);
  void (*write_csv)(FILE *file, const void *answer);
  void (*write_page)(FILE *file, const void *answer);
} Forms;

/* "wins.horde". The caller frees it. */
char *figure_name(const Roster *roster, Figure figure);
Phrase figure_text(double value, bool is_rate, bool is_exact);
/* "+1.25", or for a rate its points of percentage. */
Phrase difference_text(double difference, bool is_rate, bool is_exact);
/* "±0.4", or "" for 0. */
Phrase noise_text(double margin, bool is_rate);
Phrase seed_text(uint64_t seed);
/* A comma and the number; or the comma alone, if there is none. */
void csv_number(FILE *file, double number, bool exists);
/* Null if there is none. */
json_t *json_number_if(double number, bool exists);

/* Up to the end of the header. */
void begin_answer_page(FILE *file, const char *question, const char *title, const char *method);
void end_answer_page(FILE *file, const char *footnote);
/* A card, up to its table's first row. `headings` ends with NULL. One that starts with ">" is over numbers, and one
 * that is "" over tracks. */
void begin_table_card(FILE *file, const char *title, const char *subtitle, const char *const *headings);
void end_table(FILE *file);
/* A figure, with a smaller word after it. */
void write_number_cell(FILE *file, const char *number, const char *after);

/* A track is a cell that shows places and stretches on a line from `low` to `high`. */
typedef struct {
  FILE *file;
  double low, high;
} Track;

Track begin_track(FILE *file, double low, double high, const char *tint);
/* `part` is a class of assets/answers.css. A mark has no length. */
void track_stretch(const Track *track, const char *part, double from, double to);
void track_mark(const Track *track, const char *part, double at);
/* The labels of its ends, which may be "". */
void end_track(const Track *track, const char *low, const char *high);

#endif
