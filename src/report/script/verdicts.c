/* Draws a test's failures:
 *
 *   duel.skill:9:10: error: expected dummy.hp == 90, but 80 is not 90
 *     9 |   expect dummy.hp == 90
 *       |          ^^^^^^^^^^^^^^
 *     chance: 25.0% (1/4)
 *     rolls that lead here:
 *       a 25% chance comes up  duel.skill:2  chance 25% { damage 10 }
 */
#include "report/script/verdicts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/exact/fractions.h"
#include "report/formats/json.h"
#include "report/formats/numbers.h"
#include "report/script/diagnostics.h"
#include "report/script/excerpt.h"

enum { MAX_SHOWN_FAULTS = 5, MAX_SHOWN_FRACTION = 40 };

const char *test_title(const TestResult *result) {
  return setup_string(&result->test->setup, result->test->setup.name);
}

static sk_place place_in(const TestResult *result, int32_t index) {
  sk_place place = {.file = result->file};
  sk_place_describe(result->program, &result->test->rules, index, &place);
  return place;
}

static char *fraction_text(const mpq_t value) {
  const size_t size = mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + 3;
  return mpq_get_str(must_allocate(size, 1), 10, value);
}

/* A mean as a designer would write it: "3.5", "51%", or "10/3 (3.33333)" where no decimal is exact. */
static char *mean_text(const mpq_t mean, bool is_rate, bool exact) {
  const double value = mpq_get_d(mean) * (is_rate ? 100 : 1);
  const char *unit = is_rate ? "%" : "";
  if (!exact) return format_text("%.6g%s", value, unit);
  const bool is_decimal = mpz_cmp_ui(mpq_denref(mean), 1000000) <= 0 && 1000000 % mpz_get_ui(mpq_denref(mean)) == 0;
  char *fraction = fraction_text(mean);
  char *text = is_decimal                              ? format_text("%.15g%s", value, unit)
               : strlen(fraction) > MAX_SHOWN_FRACTION ? format_text("about %.12g%s", value, unit)
                                                       : format_text("%s (about %.6g%s)", fraction, value, unit);
  free(fraction);
  return text;
}

static char *bound_text(const MeasureRow *measure, int32_t end) {
  const Fraction bound = sk_measure_bound(measure, end);
  mpq_t value;
  mpq_init(value);
  rational_set(value, bound);
  char *text = mean_text(value, measure->is_bool, true);
  mpq_clear(value);
  return text;
}

static char *miss_message(const TestResult *result, const Miss *miss) {
  const MeasureRow *measure = miss->measure;
  const bool is_range = measure->expectation == EXPECT_BETWEEN;
  char *low = bound_text(measure, 0), *high = bound_text(measure, is_range);
  char *mean = mean_text(miss->mean, measure->is_bool, result->verdict.chances == CHANCES_EXACT);
  TextBuilder text;
  builder_start(&text);
  fprintf(text.file, "expected the %s of `%s` to be ", measure->is_bool ? "chance" : "mean",
          rules_string(&result->test->rules, measure->name));
  if (is_range) fprintf(text.file, "from %s to ", low);
  fprintf(text.file, "%s, but it is %s", high, mean);
  if (result->verdict.runs > 0) {
    const double scale = measure->is_bool ? 100 : 1;
    const char *unit = measure->is_bool ? "%" : "";
    fprintf(text.file, " (99.9%% interval: %.6g%s to %.6g%s)", miss->interval.low * scale, unit,
            miss->interval.high * scale, unit);
  }
  free(low);
  free(high);
  free(mean);
  return builder_finish(&text);
}

static void print_error(const Terminal *terminal, const sk_place *place, const char *message) {
  const sk_span span = {
      .file = place->file, .length = place->length, .line = place->line, .column = place->column, .text = place->text};
  print_diagnostic(terminal, &(sk_diagnostic){.name = "", .message = message, .help = "", .span = span});
}

static void print_chance(const Terminal *terminal, const Verdict *verdict, const Fault *fault) {
  const double chance = mpq_get_d(fault->probability);
  terminal_print(terminal, STYLE_ACCENT, "  chance: ");
  if (verdict->chances == CHANCES_AT_LEAST) terminal_print(terminal, STYLE_PLAIN, "at least ");
  if (chance >= 0.001)
    terminal_print(terminal, STYLE_PLAIN, "%s", percent_text(chance, 1).text);
  else
    terminal_print(terminal, STYLE_PLAIN, chance > 0 ? "%.2g%%" : "above %g%%", chance * 100);
  char *fraction = fraction_text(fault->probability);
  if (verdict->chances == CHANCES_EXACT && strlen(fraction) <= MAX_SHOWN_FRACTION)
    terminal_print(terminal, STYLE_PLAIN, " (%s)", fraction);
  if (verdict->chances == CHANCES_SAMPLED)
    terminal_print(terminal, STYLE_PLAIN, " of %s sampled run%s", count_text(verdict->runs).text,
                   plural((int64_t)verdict->runs));
  terminal_newline(terminal);
  free(fraction);
}

static char *draw_text(const sk_draw *draw) {
  if (draw->kind == SK_DRAW_CHANCE)
    return format_text("a %.4g%% chance", 100 * (double)draw->first / (double)draw->second);
  return format_text(draw->kind == SK_DRAW_DICE ? "%" PRId64 "d%" PRId64 : "%" PRId64 "..%" PRId64, draw->first,
                     draw->second);
}

static char *roll_text(const Roll *roll) {
  char *draw = draw_text(&roll->draw);
  char *text =
      roll->draw.kind == SK_DRAW_CHANCE
          ? format_text("%s %s", draw, roll->outcome ? "comes up" : "does not come up")
          : format_text("%s %s %" PRId64, draw, roll->draw.kind == SK_DRAW_DICE ? "rolls" : "gives", roll->outcome);
  free(draw);
  return text;
}

typedef struct {
  char *text;
  const sk_place *place;
} RollLine;

/* Frees the texts. */
static void print_roll_lines(const Terminal *terminal, const RollLine *lines, int32_t count) {
  int32_t width = 0;
  for (int32_t i = 0; i < count; i++)
    if (text_width(lines[i].text) > width) width = text_width(lines[i].text);
  for (int32_t i = 0; i < count; i++) {
    const sk_place *place = lines[i].place;
    terminal_print(terminal, STYLE_PLAIN, "    %-*s", place->line > 0 ? width : 0, lines[i].text);
    if (place->line > 0) {
      terminal_print(terminal, STYLE_DIM, "  %s:%d  ", place->file, place->line);
      draw_source_line(terminal, place, STYLE_DIM);
    }
    terminal_newline(terminal);
    free(lines[i].text);
  }
}

void print_rolls(const Terminal *terminal, const Fault *fault) {
  if (fault->roll_count == 0) return;
  RollLine lines[FAULT_MAX_ROLLS];
  for (int32_t i = 0; i < fault->roll_count; i++)
    lines[i] = (RollLine){roll_text(&fault->rolls[i]), &fault->rolls[i].place};
  terminal_print(terminal, STYLE_ACCENT, "  rolls that lead here:\n");
  if (fault->earlier_rolls > 0)
    terminal_print(terminal, STYLE_DIM, "    ... %s earlier ...\n", count_text((uint64_t)fault->earlier_rolls).text);
  print_roll_lines(terminal, lines, fault->roll_count);
}

void print_culprits(const Terminal *terminal, const Odds *odds) {
  if (odds->culprit_count == 0) return;
  RollLine lines[MAX_CULPRITS];
  for (int32_t i = 0; i < odds->culprit_count; i++) {
    const Culprit *culprit = &odds->culprits[i];
    char *draw = draw_text(&culprit->draw);
    lines[i] = (RollLine){format_text("%s from %s", percent_text(culprit->share, 0).text, draw), &culprit->place};
    free(draw);
  }
  terminal_print(terminal, STYLE_ACCENT, "  rolls that multiplied the states:\n");
  print_roll_lines(terminal, lines, odds->culprit_count);
}

void print_fault_error(const Terminal *terminal, const Fault *fault, const char *file) {
  print_error(terminal, fault->place_count > 0 ? fault->places : &(sk_place){.file = file}, fault->message);
  for (int32_t depth = 0; depth < fault->place_count && fault->place_count > 1; depth++)
    print_chain_link(terminal, &fault->places[depth], depth);
}

static void print_fault(const Terminal *terminal, const TestResult *result, const Fault *fault) {
  print_fault_error(terminal, fault, result->file);
  if (fault->roll_count > 0) print_chance(terminal, &result->verdict, fault);
  print_rolls(terminal, fault);
}

void print_failures(const Terminal *terminal, const TestResult *result) {
  const Verdict *verdict = &result->verdict;
  for (int32_t i = 0; i < verdict->fault_count && i < MAX_SHOWN_FAULTS; i++)
    print_fault(terminal, result, &verdict->faults[i]);
  if (verdict->fault_count > MAX_SHOWN_FAULTS)
    terminal_print(terminal, STYLE_DIM, "... and %d more; --json lists them all\n",
                   verdict->fault_count - MAX_SHOWN_FAULTS);
  for (int32_t i = 0; i < verdict->miss_count; i++) {
    const sk_place place = place_in(result, verdict->misses[i].measure->place);
    char *message = miss_message(result, &verdict->misses[i]);
    print_error(terminal, &place, message);
    free(message);
  }
}

static json_t *roll_json(const Roll *roll) {
  static const char *const formats[][3] = {[SK_DRAW_CHANCE] = {"chance", "numerator", "denominator"},
                                           [SK_DRAW_RANGE] = {"range", "low", "high"},
                                           [SK_DRAW_DICE] = {"dice", "count", "sides"}};
  const char *const *names = formats[roll->draw.kind];
  return json_pack("{ss sI sI sI so}", "kind", names[0], names[1], (json_int_t)roll->draw.first, names[2],
                   (json_int_t)roll->draw.second, "outcome", (json_int_t)roll->outcome, "place",
                   roll->place.line > 0 ? place_json(&roll->place) : json_null());
}

/* The number under `key`, and as a fraction under `exact_key` if that is known. */
static void put_number(json_t *object, const char *key, const char *exact_key, const mpq_t value, Chances chances) {
  json_put(object, key, json_real(mpq_get_d(value)));
  if (chances != CHANCES_EXACT) return;
  char *fraction = fraction_text(value);
  json_put(object, exact_key, json_text(fraction));
  free(fraction);
}

static json_t *failure_json(const char *kind, const char *message, const sk_place *places, int32_t count) {
  json_t *list = json_array();
  for (int32_t i = 0; i < count; i++) json_push(list, place_json(&places[i]));
  return must_exist(json_pack("{ss so so}", "kind", kind, "message", json_text(message), "places", list));
}

static json_t *fault_json(const Fault *fault, Chances chances) {
  const char *kind = fault->status == SK_ERROR_EXPECTATION ? "expect"
                     : fault->status == SK_ERROR_LIMIT     ? "limit"
                                                           : "error";
  json_t *object = failure_json(kind, fault->message, fault->places, fault->place_count), *rolls = json_array();
  put_number(object, chances == CHANCES_AT_LEAST ? "least_probability" : "probability", "exact_probability",
             fault->probability, chances);
  for (int32_t i = 0; i < fault->roll_count; i++) json_push(rolls, roll_json(&fault->rolls[i]));
  json_put(object, "earlier_rolls", json_integer(fault->earlier_rolls));
  json_put(object, "rolls", rolls);
  return object;
}

static json_t *miss_json(const TestResult *result, const Miss *miss) {
  const sk_place place = place_in(result, miss->measure->place);
  char *message = miss_message(result, miss);
  json_t *object = failure_json("measure", message, &place, place.line > 0);
  free(message);
  json_put(object, "measure", json_text(rules_string(&result->test->rules, miss->measure->name)));
  put_number(object, "mean", "exact_mean", miss->mean, result->verdict.chances);
  if (result->verdict.runs > 0)
    json_put(object, "mean_interval", json_pack("[f f]", miss->interval.low, miss->interval.high));
  return object;
}

json_t *test_result_json(const TestResult *result) {
  const Verdict *verdict = &result->verdict;
  json_t *failures = json_array();
  for (int32_t i = 0; i < verdict->fault_count; i++)
    json_push(failures, fault_json(&verdict->faults[i], verdict->chances));
  for (int32_t i = 0; i < verdict->miss_count; i++) json_push(failures, miss_json(result, &verdict->misses[i]));
  json_t *object =
      must_exist(json_pack("{so si so sb ss}", "file", json_text(result->file), "line",
                           place_in(result, result->test->setup.place).line, "title", json_text(test_title(result)),
                           "passed", verdict_passed(verdict), "method", verdict->runs > 0 ? "sampled" : "proved"));
  if (verdict->runs > 0) json_put(object, "runs", json_integer((json_int_t)verdict->runs));
  if (verdict_is_weak(verdict)) json_put(object, "inconclusive", json_true());
  json_put(object, "failures", failures);
  return object;
}
