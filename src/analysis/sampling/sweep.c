/* Reads sweeps. Their values are exact fractions, so 0.1..0.3:0.1 ends on 0.3. */
#include "analysis/sampling/sweep.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Small enough that no value between the ends can overflow. */
static const int64_t LARGEST_NUMBER = 1000000000000, LARGEST_DENOMINATOR = 1000000;

static const char BAD_FORM[] =
    "write it as NAME=LO..HI[:STEP] or NAME=A,B,C, such as iron_axe.power=10..30:2 or lyn.hp=30,60,120";

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

static bool skip(const char **at, const char *expected) {
  const char *start = *at + strspn(*at, " ");
  if (strncmp(start, expected, strlen(expected)) != 0) return false;
  *at = start + strlen(expected);
  return true;
}

/* Appends digits to `number`, and multiplies `scale` by ten for each. */
static bool read_digits(const char **at, int64_t *number, int64_t *scale) {
  if (!is_digit(**at)) return false;
  for (; is_digit(**at) || **at == '_'; ++*at) {
    if (**at == '_') continue;
    if (*number > LARGEST_NUMBER || *scale > LARGEST_NUMBER) return false;
    *number = *number * 10 + (**at - '0');
    *scale *= 10;
  }
  return true;
}

/* Reads 12, -1.5 or 1/3. */
static bool read_number(const char **at, Fraction *value) {
  int64_t sign = skip(at, "-") ? -1 : 1, numerator = 0, denominator = 1, unused = 0;
  skip(at, "");
  if (!read_digits(at, &numerator, &unused)) return false;
  if (**at == '.' && is_digit((*at)[1])) {
    ++*at;
    if (!read_digits(at, &numerator, &denominator)) return false;
  } else if (skip(at, "/")) {
    denominator = 0;
    if (!read_digits(at, &denominator, &unused)) return false;
  }
  return denominator <= LARGEST_DENOMINATOR && sk_fraction_make(sign * numerator, denominator, value) == ARITHMETIC_OK;
}

/* Reads a number and its unit. The unit may be written after any of a sweep's numbers, but must not differ. */
static bool read_quantity(const char **at, Fraction *value, char unit[SWEEP_UNIT_SIZE]) {
  if (!read_number(at, value)) return false;
  char written[SWEEP_UNIT_SIZE] = "%";
  if (!skip(at, "%")) {
    skip(at, "");
    size_t length = 0;
    while ((*at)[length] && !strchr(" .:,;", (*at)[length])) length++;
    if (length == 0) return true;
    char first = **at;
    bool is_word = first == '_' || (first & 0x80) || ((first | 0x20) >= 'a' && (first | 0x20) <= 'z');
    if (!is_word || length + 2 > sizeof written) return false;
    snprintf(written, sizeof written, " %.*s", (int)length, *at);
    *at += length;
  }
  if (*unit && strcmp(unit, written) != 0) return false;
  memcpy(unit, written, sizeof written);
  return true;
}

static bool value_at(const Sweep *sweep, int32_t position, Fraction *value) {
  return sk_fraction_apply(OPERATION_MULTIPLY, sweep->step, whole_fraction(position), value) == ARITHMETIC_OK &&
         sk_fraction_apply(OPERATION_ADD, sweep->first, *value, value) == ARITHMETIC_OK;
}

static const char *count_values(Sweep *sweep, Fraction last, bool has_step) {
  if (sweep->step.numerator <= 0) return "its step must be above 0";
  int32_t order = sk_fraction_compare(sweep->first, last);
  if (order > 0) return "its lower end must come first";
  for (Fraction value; sweep->count <= MAX_POINTS; sweep->count++) {
    if (!value_at(sweep, sweep->count, &value)) return "its numbers have too many digits";
    if (sk_fraction_compare(value, last) > 0) break;
  }
  if (sweep->count == 1 && order < 0 && !has_step)
    return "it is narrower than the usual step of 1: add one, as in :0.1";
  return NULL;
}

bool list_next(const char **list, ListItem *item) {
  const char *start = *list + strspn(*list, " "), *end = start;
  for (int32_t depth = 0; *end && (*end != ',' || depth > 0); end++) depth += (*end == '(') - (*end == ')');
  *list = end + (*end == ',');
  while (end > start && end[-1] == ' ') end--;
  *item = (ListItem){start, (int)(end - start)};
  return *start != '\0';
}

int32_t sweep_find(const Sweep *sweep, const char *label) {
  const char *list = sweep->list;
  ListItem item;
  for (int32_t position = 0; list_next(&list, &item); position++)
    if (strncmp(label, item.text, (size_t)item.length) == 0 && !label[item.length]) return position;
  return -1;
}

/* Whether a list's value is a number, in `unit` or in none. Dice, such as 2d6, are not. */
static bool read_listed(const char *label, char unit[SWEEP_UNIT_SIZE], Fraction *value) {
  const char *at = label;
  if (!read_number(&at, value) || (*at && *at != ' ' && *at != '%')) return false;
  at = label;
  return read_quantity(&at, value, unit) && !*at;
}

static double listed_number(const Sweep *sweep, int32_t position) {
  char label[SWEEP_LABEL_SIZE], unit[SWEEP_UNIT_SIZE] = "";
  Fraction value = {0, 1};
  read_listed(sweep_label(sweep, position, label), unit, &value);
  return (double)value.numerator * (*sweep->unit == '%' && !*unit ? 100 : 1) / (double)value.denominator;
}

static bool is_monotonic(const Sweep *sweep) {
  bool rises = true, falls = true;
  double previous = listed_number(sweep, 0);
  for (int32_t i = 1; i < sweep->count; i++) {
    double number = listed_number(sweep, i);
    rises &= number > previous;
    falls &= number < previous;
    previous = number;
  }
  return rises || falls;
}

static const char *read_list(const char *list, Sweep *sweep) {
  int32_t ranges = 0;
  sweep->list = list;
  for (ListItem item; list_next(&list, &item); sweep->count++) {
    char label[SWEEP_LABEL_SIZE];
    Fraction value;
    if (item.length == 0) return "one of its values is empty";
    if (snprintf(label, sizeof label, "%.*s", item.length, item.text) >= (int)sizeof label)
      return "one of its values is too long";
    if (*label == '0' && is_digit(label[1])) return "a comma parts two values, so write a large number as 1_000";
    if (sweep_find(sweep, label) != sweep->count) return "one of its values is repeated";
    if (sweep->count == MAX_POINTS) return "it has more than 10,000 values";
    ranges += strstr(label, "..") != NULL;
    sweep->has_names |= !read_listed(label, sweep->unit, &value);
  }
  if (sweep->has_names) *sweep->unit = '\0';
  sweep->is_unordered = sweep->has_names || !is_monotonic(sweep);
  /* A list of ranges suits a weapon's `range`, but 0,5..1,5 is a range with decimal commas. */
  return ranges > 0 && ranges < sweep->count ? BAD_FORM : NULL;
}

static const char *read_sweep(const char *text, Sweep *sweep) {
  text += strspn(text, " ");
  size_t length = strcspn(text, " =");
  if (length >= sizeof sweep->name) return "its name is too long";
  memcpy(sweep->name, text, length);
  const char *at = text + length;
  Fraction last;
  if (length == 0 || !skip(&at, "=")) return BAD_FORM;
  if (strchr(at, ',')) return read_list(at, sweep);
  if (!read_quantity(&at, &sweep->first, sweep->unit) || !skip(&at, "..") || !read_quantity(&at, &last, sweep->unit))
    return BAD_FORM;
  bool has_step = skip(&at, ":");
  if (has_step && !read_quantity(&at, &sweep->step, sweep->unit)) return BAD_FORM;
  skip(&at, "");
  return *at ? BAD_FORM : count_values(sweep, last, has_step);
}

const char *grid_add(SweepGrid *grid, const char *text) {
  if (grid->sweep_count == MAX_SWEEPS) return "there can be at most two sweeps";
  Sweep sweep = {.first = {0, 1}, .step = {1, 1}};
  const char *problem = read_sweep(text, &sweep);
  if (problem) return problem;
  if (grid->sweep_count > 0 && strcmp(grid->sweeps[0].name, sweep.name) == 0) return "that name is swept already";
  if (grid_size(grid) * sweep.count > MAX_POINTS)
    return "that makes more than 10,000 points: take a larger step, or fewer values";
  grid->sweeps[grid->sweep_count++] = sweep;
  return NULL;
}

int32_t grid_size(const SweepGrid *grid) {
  int32_t size = 1;
  for (int32_t i = 0; i < grid->sweep_count; i++) size *= grid->sweeps[i].count;
  return size;
}

int32_t grid_position(const SweepGrid *grid, int32_t point, int32_t sweep) {
  for (int32_t later = sweep + 1; later < grid->sweep_count; later++) point /= grid->sweeps[later].count;
  return point % grid->sweeps[sweep].count;
}

const char *sweep_label(const Sweep *sweep, int32_t position, char label[SWEEP_LABEL_SIZE]) {
  if (sweep->list) {
    const char *list = sweep->list;
    ListItem item = {"", 0};
    for (int32_t i = 0; i <= position; i++) list_next(&list, &item);
    snprintf(label, SWEEP_LABEL_SIZE, "%.*s", item.length, item.text);
    return label;
  }
  Fraction value = sweep->first;
  value_at(sweep, position, &value);
  char number[FRACTION_TEXT_SIZE];
  sk_fraction_format(value, number);
  bool needs_brackets = *sweep->unit && strchr(number, '/');
  snprintf(label, SWEEP_LABEL_SIZE, needs_brackets ? "(%s)%s" : "%s%s", number, sweep->unit);
  return label;
}

double sweep_shown(const Sweep *sweep, double position) {
  if (sweep->list) {
    double before = listed_number(sweep, (int32_t)floor(position));
    return before + (position - floor(position)) * (listed_number(sweep, (int32_t)ceil(position)) - before);
  }
  /* One division, so that -0.3 + 3 * 0.1 is 0. */
  double first = (double)sweep->first.numerator * (double)sweep->step.denominator;
  double step = (double)sweep->step.numerator * (double)sweep->first.denominator;
  return (first + position * step) / (double)(sweep->first.denominator * sweep->step.denominator);
}

double sweep_number(const Sweep *sweep, double position) {
  return sweep_shown(sweep, position) / (*sweep->unit == '%' ? 100 : 1);
}

Fraction sweep_value(const Sweep *sweep, int32_t position) {
  char label[SWEEP_LABEL_SIZE], unit[SWEEP_UNIT_SIZE] = "";
  Fraction value = sweep->first;
  if (sweep->list)
    read_listed(sweep_label(sweep, position, label), unit, &value);
  else
    value_at(sweep, position, &value);
  if (*(sweep->list ? unit : sweep->unit) == '%')
    sk_fraction_apply(OPERATION_DIVIDE, value, whole_fraction(100), &value);
  return value;
}
