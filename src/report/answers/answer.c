/* Words for figures, and the parts that the pages are made of. */
#include "report/answers/answer.h"

#include "report/formats/html.h"
#include "report/formats/json.h"
#include "report/formats/markup.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

extern const unsigned char asset_report_css[], asset_answers_css[];

char *figure_name(const Roster *roster, Figure figure) {
  const char *member = figure_member(roster, figure);
  return format_text("%s%s%s", figure_word(figure), member ? "." : "", member ? member : "");
}

Phrase figure_text(double value, bool is_rate, bool is_exact) {
  return is_rate ? percent_text(value, is_exact ? 2 : 1) : number_text(value);
}

static Phrase signed_size(const char *sign, double size, bool is_rate, int32_t decimals) {
  if (!is_rate) decimals = size >= 1000 ? 0 : size >= 100 ? 1 : 2;
  const double shown = is_rate ? 100 * size : size;
  Phrase phrase;
  if (shown < pow(10, -decimals))
    snprintf(phrase.text, sizeof phrase.text, "%s%.1g", sign, shown);
  else
    snprintf(phrase.text, sizeof phrase.text, "%s%.*f", sign, decimals, shown);
  return phrase;
}

Phrase difference_text(double difference, bool is_rate, bool is_exact) {
  if (difference == 0) return (Phrase){"0"};
  return signed_size(difference < 0 ? "-" : "+", fabs(difference), is_rate, is_exact ? 2 : 1);
}

Phrase noise_text(double margin, bool is_rate) {
  return margin > 1e-12 ? signed_size("±", margin, is_rate, 1) : (Phrase){""};
}

Phrase seed_text(uint64_t seed) {
  Phrase phrase;
  snprintf(phrase.text, sizeof phrase.text, "%" PRIu64, seed);
  return phrase;
}

void csv_number(FILE *file, double number, bool exists) {
  fputc(',', file);
  if (exists) fprintf(file, "%.15g", number);
}

json_t *json_number_if(double number, bool exists) { return exists ? json_number(number) : json_null(); }

void begin_answer_page(FILE *file, const char *question, const char *title, const char *method) {
  char *style = format_text("%s%s", (const char *)asset_report_css, (const char *)asset_answers_css);
  char *whole_title = format_text("%s: %s", title, question);
  html_begin(file, whole_title, style);
  free(whole_title);
  free(style);
  MARKUP(file, "<header><p class=\"eyebrow\">$</p><h1>$</h1>\n<p class=\"muted\">$</p></header>\n", question, title,
         method);
}

void end_answer_page(FILE *file, const char *footnote) {
  MARKUP(file, "<footer class=\"muted\">$ Made by Skirmish " SK_VERSION ".</footer>\n", footnote);
  html_end(file, NULL);
}

void begin_table_card(FILE *file, const char *title, const char *subtitle, const char *const *headings) {
  MARKUP(file, "<section class=\"card\"><h2>$ <span>$</span></h2>\n<div class=\"scroll\"><table><thead><tr>", title,
         subtitle);
  for (; *headings; headings++) {
    const bool is_number = **headings == '>';
    MARKUP(file, "<th class=\"$\">$</th>", is_number ? "number" : **headings ? "" : "wide", *headings + is_number);
  }
  fputs("</tr></thead><tbody>\n", file);
}

void end_table(FILE *file) { fputs("</tbody></table></div>\n", file); }

void write_number_cell(FILE *file, const char *number, const char *after) {
  MARKUP(file, "<td class=\"number\">$$<small>$</small></td>", number, *after ? " " : "", after);
}

Track begin_track(FILE *file, double low, double high, const char *tint) {
  MARKUP(file, "<td class=\"$\" aria-hidden=\"true\"><div class=\"track\">", tint);
  return (Track){file, low, high};
}

static double percent_along(const Track *track, double at) {
  return track->high > track->low ? 100 * fmin(fmax((at - track->low) / (track->high - track->low), 0), 1) : 50;
}

void track_stretch(const Track *track, const char *part, double from, double to) {
  const double start = percent_along(track, fmin(from, to)), end = percent_along(track, fmax(from, to));
  fprintf(track->file, "<i class=\"%s\" style=\"left:%.2f%%;width:%.2f%%\"></i>", part, start, end - start);
}

void track_mark(const Track *track, const char *part, double at) {
  fprintf(track->file, "<i class=\"%s\" style=\"left:%.2f%%\"></i>", part, percent_along(track, at));
}

void end_track(const Track *track, const char *low, const char *high) {
  fputs("</div>", track->file);
  if (*low) MARKUP(track->file, "<div class=\"ends\"><span>$</span><span>$</span></div>", low, high);
  fputs("</td>", track->file);
}
