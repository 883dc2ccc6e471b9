/* A modified stat mostly depends only on the unit's class and on a status or two. Then a table has every reading. */
#include "codegen/trials.h"

#include <string.h>

enum { MOST_CASES = 32, MOST_READINGS = 1024, GREATEST_LINEAR = 1 << 20 };
/* For all the tables of a ruleset, since stats that read one another could take any time. */
enum { MOST_EFFORT = 40000 };

/* For one stat in some classes. The index is the three fields, as digits from the lowest up. */
typedef struct {
  int32_t *numbers; /* NULL if there is no such table */
  int32_t count, radix, low, high;
  int32_t fields[MOST_INPUTS];
} Readings;

typedef struct {
  Coder *coder;
  Value unit;
  const Declaration *stat;
  Classes classes;
  Trial trial;
  int32_t (*results)[MOST_CASES]; /* by the index of a class */
} Survey;

static bool try_case(Survey *survey, int32_t *result) {
  Function *function = survey->coder->function;
  const Mark mark = mark_of(function);
  const int64_t effort = survey->coder->effort;
  const Value value = work_out_stat(survey->coder, survey->unit, survey->stat);
  survey->coder->effort_on_readings += survey->coder->effort - effort;
  survey->coder->effort = effort;
  bool is_known = is_constant(value) && !function->is_dead && survey->coder->effort_on_readings < MOST_EFFORT;
  for (int32_t i = mark.op_count; i < function->ops.count; i++) is_known &= function->ops.items[i].opcode == OP_LABEL;
  roll_back(function, mark);
  if (is_known) *result = (int32_t)value.constant.numerator;
  return is_known;
}

static bool try_classes(Survey *survey) {
  Trial *trial = &survey->trial;
  bool is_known = true;
  for (Classes left = survey->classes; left && is_known; left &= left - 1) {
    const Identity before = suppose_classes(survey->coder, survey->unit, left & -left);
    for (trial->current = 0; trial->current < trial->cases && is_known; trial->current++)
      is_known = try_case(survey, &survey->results[lowest_bit(left)][trial->current]);
    identified(survey->coder, survey->unit, before);
  }
  return is_known;
}

static bool differs_by_class(const Survey *survey) {
  for (Classes left = survey->classes; left; left &= left - 1) {
    if (memcmp(survey->results[lowest_bit(left)], survey->results[lowest_bit(survey->classes)],
               (size_t)survey->trial.cases * sizeof(int32_t)) != 0)
      return true;
  }
  return false;
}

static int32_t index_of(const Trial *trial, int32_t radix, int32_t trial_case, int32_t class_number) {
  int32_t index = 0;
  int32_t weight = 1;
  for (int32_t i = 0; i < trial->input_count; trial_case /= count_values(trial->inputs[i++]), weight *= radix)
    index += trial_case % count_values(trial->inputs[i]) * weight;
  return index + class_number * weight;
}

static Readings tabulate(const Survey *survey) {
  const Trial *trial = &survey->trial;
  const bool reads_class = differs_by_class(survey);
  Readings readings = {.radix = 1, .low = INT32_MAX, .high = INT32_MIN};
  if (trial->input_count + reads_class > MOST_INPUTS) return readings;
  for (int32_t i = 0; i < trial->input_count; i++) {
    readings.fields[i] = trial->inputs[i].field;
    readings.radix = (int32_t)greater(readings.radix, count_values(trial->inputs[i]));
  }
  if (reads_class) readings.fields[trial->input_count] = FIELD_TEMPLATE;
  readings.count =
      1 + index_of(trial, readings.radix, trial->cases - 1, reads_class * (highest_bit(survey->classes) + 1));
  if (readings.count > MOST_READINGS) return readings;
  readings.numbers = NEW_ARRAY(survey->coder->stage->arena, int32_t, readings.count);
  for (Classes left = survey->classes; left; left &= left - 1) {
    for (int32_t i = 0; i < trial->cases; i++) {
      const int32_t result = survey->results[lowest_bit(left)][i];
      readings.numbers[index_of(trial, readings.radix, i, reads_class * (lowest_bit(left) + 1))] = result;
      readings.low = (int32_t)lesser(readings.low, result);
      readings.high = (int32_t)greater(readings.high, result);
    }
  }
  return readings;
}

static Readings survey_stat(Coder *coder, Value unit, const Declaration *stat) {
  Survey survey = {coder,
                   unit,
                   stat,
                   classes_of(coder, unit),
                   .trial = {coder->function->widths.count, MOST_CASES, .starts_from_zero = true, .cases = 1},
                   .results = arena_allocate(coder->function->arena, MOST_CLASSES * sizeof *survey.results)};
  bool is_known = coder->effort_on_readings < MOST_EFFORT;
  coder->trial = &survey.trial;
  /* A later class may bring another input, which the earlier ones have yet to be tried with. */
  for (int32_t inputs = -1; is_known && inputs != survey.trial.input_count;) {
    inputs = survey.trial.input_count;
    is_known = try_classes(&survey);
  }
  coder->trial = NULL;
  return is_known ? tabulate(&survey) : (Readings){0};
}

/* As it is where no modifier can apply. */
static bool takes_no_code(Coder *coder, Value unit, const Declaration *stat) {
  const Mark mark = mark_of(coder->function);
  const int64_t effort = coder->effort;
  const bool is_field = work_out_stat(coder, unit, stat).field != FIELD_ZERO;
  const bool is_free = is_field && coder->function->ops.count == mark.op_count;
  roll_back(coder->function, mark);
  coder->effort = effort;
  return is_free;
}

static const Readings *readings_of(Coder *coder, Value unit, const Declaration *stat) {
  const uint64_t key[] = {(uint64_t)stat->order, classes_of(coder, unit)};
  const MapEntry *known = map_find(&coder->readings, key, sizeof key);
  if (known) return known->pointer;
  Readings *readings = NEW(coder->stage->arena, Readings);
  *readings = survey_stat(coder, unit, stat);
  if (readings->numbers && readings->low < readings->high && takes_no_code(coder, unit, stat)) readings->numbers = NULL;
  return map_entry(coder->stage->arena, &coder->readings, key, sizeof key)->pointer = readings;
}

/* In one field, as any is that has just two values. Then it needs no table, and often no instruction of its own. */
static bool is_linear(const Readings *readings) {
  const int32_t *numbers = readings->numbers;
  if (readings->fields[1] != FIELD_ZERO || readings->fields[0] == FIELD_TEMPLATE || readings->low < -GREATEST_LINEAR ||
      readings->high > GREATEST_LINEAR)
    return false;
  for (int32_t i = 2; i < readings->count; i++) {
    if (numbers[i] - numbers[i - 1] != numbers[1] - numbers[0]) return false;
  }
  return true;
}

bool read_from_table(Coder *coder, Value unit, const Declaration *stat, Value *value) {
  if (!coder->census || coder->trial || coder->function->is_dead || !classes_of(coder, unit)) return false;
  const Readings *readings = readings_of(coder, unit, stat);
  if (!readings->numbers) return false;
  if (readings->low == readings->high) {
    *value = whole_value(readings->low);
  } else if (is_linear(readings)) {
    *value = register_value(unit.base, readings->low, readings->high);
    value->field = readings->fields[0];
    value->factor = readings->numbers[1] - readings->numbers[0];
    value->offset = readings->numbers[0];
  } else {
    *value = register_value(REGISTER(), readings->low, readings->high);
    EMIT(LOOKUP_FIELDS, .a = value->base, .b = unit.base, .c = readings->fields[0], .d = readings->fields[1],
         .e = readings->fields[2], .k = stage_table(coder->stage, readings->numbers, readings->count),
         .j = readings->radix);
  }
  return true;
}
