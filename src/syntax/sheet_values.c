/* A cell's value. A spreadsheet saves a number as it shows it, which is not always as a script would write it, and some
 * of what it shows would pass in a script for another number. */
#include "syntax/sheet.h"

#include "syntax/diagnostics.h"
#include "syntax/reader.h"
#include "syntax/source.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { MOST_DIGITS = 18, GROUP = 3, MINUS_SIGN = 0x2212, CURLY_APOSTROPHE = 0x2019 };

typedef struct {
  Text text;
  int32_t at;
  int64_t digits; /* all those so far, as one number */
  int32_t digit_count;
} Numeral;

static int32_t peek(const Numeral *numeral, int32_t *after) {
  *after = numeral->at;
  return numeral->at < numeral->text.length ? text_next(numeral->text, after) : 0;
}

static bool take(Numeral *numeral, int32_t character) {
  int32_t after;
  if (peek(numeral, &after) != character) return false;
  numeral->at = after;
  return true;
}

static int32_t count_digits(const char *text) { return (int32_t)strspn(text, "0123456789"); }

static int32_t take_digits(Numeral *numeral) {
  const int32_t count = count_digits(numeral->text.bytes + numeral->at);
  for (int32_t i = 0; i < count; i++, numeral->at++) {
    if (++numeral->digit_count <= MOST_DIGITS)
      numeral->digits = numeral->digits * 10 + (numeral->text.bytes[numeral->at] - '0');
  }
  return count;
}

/* True for a minus. */
static bool take_sign(Numeral *numeral) {
  return !take(numeral, '+') && (take(numeral, '-') || take(numeral, MINUS_SIGN));
}

/* `1,200`, `1.200.000`, `1 200` or `1'200`, after the first group. */
static void take_groups(Numeral *numeral, char group_mark) {
  int32_t after;
  const int32_t mark = peek(numeral, &after);
  if (mark != group_mark && mark != '\'' && mark != CURLY_APOSTROPHE && !is_blank_character(mark)) return;
  while (peek(numeral, &after) == mark && count_digits(numeral->text.bytes + after) == GROUP) {
    numeral->at = after;
    take_digits(numeral);
  }
}

/* False if the text does not start with a number that fits. */
static bool take_number(Numeral *numeral, bool has_decimal_commas, Fraction *value) {
  const bool is_negative = take_sign(numeral);
  const int32_t first_group = take_digits(numeral);
  if (first_group <= GROUP && numeral->digits > 0) take_groups(numeral, has_decimal_commas ? '.' : ',');
  int64_t power = 0;
  const bool has_mark = (has_decimal_commas && take(numeral, ',')) || take(numeral, '.');
  if (has_mark && (power = -take_digits(numeral)) == 0) return false;
  if (numeral->digit_count == 0 || numeral->digit_count > MOST_DIGITS) return false;
  *value = whole_fraction(is_negative ? -numeral->digits : numeral->digits);
  if (take(numeral, 'E') || take(numeral, 'e')) {
    const bool shrinks = take_sign(numeral);
    numeral->digits = numeral->digit_count = 0;
    if (take_digits(numeral) == 0 || numeral->digit_count > GROUP) return false;
    power += shrinks ? -numeral->digits : numeral->digits;
  }
  Fraction scale;
  return power == 0 || (sk_fraction_power(whole_fraction(10), power, &scale) == ARITHMETIC_OK &&
                        sk_fraction_apply(OPERATION_MULTIPLY, *value, scale, value) == ARITHMETIC_OK);
}

/* NULL unless the whole cell is a number or a percentage. */
static Node *read_numeral(Session *session, const Sheet *sheet, const SheetCell *cell) {
  Numeral numeral = {.text = cell->text};
  Fraction value;
  if (!take_number(&numeral, sheet->has_decimal_commas, &value)) return NULL;
  const Span span = {cell->span.file, cell->span.offset, (int32_t)lesser(numeral.at, cell->span.length)};
  int32_t after;
  if (is_blank_character(peek(&numeral, &after))) numeral.at = after;
  const bool is_percentage = take(&numeral, '%');
  if (numeral.at < cell->text.length) return NULL;
  Node *number = node_make(session, NODE_NUMBER, 0, span, NULL);
  number->number = value;
  return is_percentage ? node_make(session, NODE_PERCENT, 0, cell->span, (Node *[CHILD_COUNT]){number}) : number;
}

/* ---- What only looks like a value ---- */

static bool is_error_or_formula(Text text) {
  return strchr(text.bytes, '#') || *text.bytes == '=' || strncmp(text.bytes, "Err:", strlen("Err:")) == 0;
}

/* Typing `1/2` or `2-3` into a spreadsheet makes one. */
static bool is_date(Text text) {
  char first, second;
  int end = 0;
  const bool has_three = sscanf(text.bytes, "%*4[0-9]%c%*2[0-9]%c%*4[0-9]%n", &first, &second, &end) == 2;
  if (has_three) return end == text.length && first == second && strchr("/-.", first);
  sscanf(text.bytes, "%*2[0-9]-%*1[A-Z]%*1[a-z]%*1[a-z]%n", &end);
  return end == text.length;
}

static bool is_bracketed(Text text) {
  return *text.bytes == '(' && strcmp(text.bytes + 1 + strspn(text.bytes + 1, "0123456789.,% "), ")") == 0;
}

static bool is_money(Text text) {
  for (int32_t offset = 0; offset < text.length;) {
    if (utf8proc_category(text_next(text, &offset)) == UTF8PROC_CATEGORY_SC) return true;
  }
  return false;
}

static bool is_placeholder(Text text) {
  static const char *const placeholders[] = {"-", "--", "–", "—", "?", "n/a", "N/A"};
  for (int32_t i = 0; i < COUNT_OF(placeholders); i++) {
    if (strcmp(text.bytes, placeholders[i]) == 0) return true;
  }
  return false;
}

static bool has_doubtful_point(Text text) {
  Numeral numeral = {.text = text};
  take_sign(&numeral);
  if (take_digits(&numeral) > GROUP || numeral.digits == 0) return false;
  return take(&numeral, '.') && take_digits(&numeral) == GROUP && !strpbrk(text.bytes + numeral.at, ".,");
}

static const struct {
  bool (*fits)(Text text);
  const char *problem, *help;
  bool needs_decimal_commas;
} misfits[] = {{is_error_or_formula, "is not a value",
                "the spreadsheet has saved an error or a formula here, in place of its result", false},
               {is_date, "is a date",
                "a spreadsheet makes one of `1/2` or `2-3`: give the cell the format \"Text\", and type it again",
                false},
               {is_bracketed, "may be a negative number, as accounts show one",
                "take off the brackets, and add `-` if it is", false},
               {is_money, "has a currency sign", "give the column the format of a plain number", false},
               {is_placeholder, "only stands in for a value", "leave the cell blank, or write 0", false},
               {has_doubtful_point, "is unclear in a file separated by semicolons: the point may group thousands",
                "take out the point if it does, or write a comma in its place for a fraction", true}};

Node *sheet_value(Session *session, const Sheet *sheet, const SheetCell *cell) {
  const bool is_digits = count_digits(cell->text.bytes) == cell->text.length;
  for (int32_t i = 0; i < COUNT_OF(misfits) && !is_digits; i++) {
    if ((misfits[i].needs_decimal_commas && !sheet->has_decimal_commas) || !misfits[i].fits(cell->text)) continue;
    add_help(session, report_error(session, cell->span, "this cell %s", misfits[i].problem), "%s", misfits[i].help);
    return NULL;
  }
  Node *value = read_numeral(session, sheet, cell);
  if (value) return value;
  const int32_t errors = session->error_count;
  value = read_cell(session, cell->span, sheet->has_decimal_commas);
  return session->error_count == errors ? value : NULL;
}
