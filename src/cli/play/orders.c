/* Reads, writes and completes orders. Brackets, commas, `to` and `on` may be left out. */
#include "cli/play/orders.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "bytecode/program.h"
#include "cli/arguments/suggest.h"
#include "cli/play/offers.h"
#include "report/battle/units.h"

const OrderVerb ORDER_VERBS[] = {
    {"move", SK_ORDER_MOVE, .usage = "move X Y"},
    {"combat", SK_ORDER_COMBAT, .has_target = true, .needs_target = true, .usage = "combat UNIT"},
    {"cast", SK_ORDER_CAST, true, true, false, SK_TYPE_SKILL, "on", "cast SKILL[(ARGUMENTS)] [on UNIT | X Y]"},
    {"use", SK_ORDER_USE, true, true, false, SK_TYPE_ITEM, "on", "use ITEM [on UNIT]"},
    {"trade", SK_ORDER_TRADE, true, true, true, SK_TYPE_ITEM, "to", "trade ITEM to UNIT"},
    {"equip", SK_ORDER_EQUIP, true, .subject_type = SK_TYPE_ITEM, .usage = "equip ITEM"},
    {"unequip", SK_ORDER_UNEQUIP, .usage = "unequip"},
    {"drop", SK_ORDER_DROP, true, .subject_type = SK_TYPE_ITEM, .usage = "drop ITEM"},
    {0}};

const OrderVerb *find_order_verb(const char *word) {
  if (strcmp(word, "attack") == 0) return &ORDER_VERBS[SK_ORDER_COMBAT];
  for (const OrderVerb *verb = ORDER_VERBS; verb->word; verb++)
    if (strcmp(word, verb->word) == 0) return verb;
  return NULL;
}

OrderList legal_orders(sk_battle *battle) {
  int32_t count = sk_orders(battle, NULL, 0);
  OrderList list = {must_allocate((size_t)count + 1, sizeof(sk_order)), count};
  sk_orders(battle, list.orders, count);
  return list;
}

bool is_aimed_at_cell(const sk_battle *battle, const sk_order *order) {
  return order->kind == SK_ORDER_CAST && order->target == SK_NONE && aims_at_cell(battle, order->subject);
}

/* ---- Reading ---- */

typedef struct {
  const Options *options;
  const sk_battle *battle;
  const OrderVerb *verb;
  char *text, *rest;
  const char *word; /* NULL at the end */
} Reader;

static void next_word(Reader *reader) {
  do reader->word = cut_text(&reader->rest, " \t(),");
  while (reader->word && (!*reader->word || strcmp(reader->word, "to") == 0 || strcmp(reader->word, "on") == 0));
}

/* Names are compared after normalisation, as in source. */
static char *normalised(const char *text) {
  char *result = (char *)utf8proc_NFC((const utf8proc_uint8_t *)text);
  return result ? result : format_text("%s", text);
}

/* Leaves the reader at the word after the verb. The caller frees its text. */
static Reader start_reading(const Options *options, const sk_battle *battle, const char *text) {
  Reader reader = {.options = options, .battle = battle, .text = normalised(text)};
  reader.rest = reader.text;
  next_word(&reader);
  reader.verb = reader.word ? find_order_verb(reader.word) : NULL;
  next_word(&reader);
  return reader;
}

static bool refuse_shape(const Reader *reader, const char *wanted) {
  if (reader->word)
    fail(reader->options, STATUS_USAGE, "expected %s, but found `%s`", wanted, reader->word);
  else
    fail(reader->options, STATUS_USAGE, "the order needs %s", wanted);
  advise(reader->options, "write `%s`", reader->verb->usage);
  return false;
}

static bool find_name(const Options *options, const sk_battle *battle, sk_type type, const char *word, int32_t *index) {
  const sk_sort sort = sk_type_sort(type);
  *index = sk_name_find(battle, sort, word);
  if (*index != SK_NONE) return true;
  fail(options, STATUS_USAGE, "this battle has no %s named `%s`", sk_type_word(type), word);
  Suggestion suggestion = {.word = word};
  for (int32_t i = 0; i < sk_name_count(battle, sort); i++) suggestion_consider(&suggestion, sk_name(battle, sort, i));
  if (suggestion.best) advise(options, "did you mean `%s`?", suggestion.best);
  return false;
}

/* A label in the wrong case will do if no other is meant. */
static int32_t find_label(const sk_battle *battle, const char *word) {
  Label *labels = label_units(battle);
  int32_t found = SK_NONE;
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    if (strcmp(labels[unit].text, word) == 0 || (found == SK_NONE && strcasecmp(labels[unit].text, word) == 0))
      found = unit;
  free(labels);
  return found;
}

bool parse_unit(const Options *options, const sk_battle *battle, const char *word, int32_t *unit) {
  char *name = normalised(word);
  *unit = sk_name_find(battle, SK_SORT_UNIT, name) == SK_NONE ? find_label(battle, name) : SK_NONE;
  bool found = *unit != SK_NONE || find_name(options, battle, SK_TYPE_UNIT, name, unit);
  free(name);
  return found;
}

static bool read_unit(Reader *reader, int32_t *unit) {
  if (!reader->word) return refuse_shape(reader, "a unit");
  if (strcmp(reader->word, "self") == 0)
    *unit = sk_battle_get(reader->battle, SK_BATTLE_ACTIVE_UNIT);
  else if (!parse_unit(reader->options, reader->battle, reader->word, unit))
    return false;
  next_word(reader);
  return true;
}

static bool read_number(Reader *reader, const char *wanted, int32_t *number) {
  if (!reader->word) return refuse_shape(reader, wanted);
  char *end = NULL;
  long long value = strtoll(reader->word, &end, 10);
  if (*end || value < INT32_MIN || value > INT32_MAX) return refuse_shape(reader, wanted);
  *number = (int32_t)value;
  next_word(reader);
  return true;
}

/* A unit stands for its cell. */
static bool read_cell(Reader *reader, int32_t *x, int32_t *y) {
  int32_t unit = SK_NONE;
  if (reader->word && !strchr("-0123456789", *reader->word)) {
    if (!read_unit(reader, &unit)) return false;
    *x = sk_unit_get(reader->battle, unit, SK_UNIT_X, 0);
    *y = sk_unit_get(reader->battle, unit, SK_UNIT_Y, 0);
  } else if (!read_number(reader, "a column", x) || !read_number(reader, "a row", y)) {
    return false;
  }
  if (sk_cell_get(reader->battle, *x, *y, SK_CELL_TERRAIN) != SK_NONE) return true;
  fail(reader->options, STATUS_USAGE, "(%d, %d) is off the map", *x, *y);
  return false;
}

static bool read_argument(Reader *reader, sk_type type, int32_t *argument) {
  const char *word = reader->word;
  if (type == SK_TYPE_UNIT) return read_unit(reader, argument);
  if (type == SK_TYPE_CELL) {
    sk_cell cell = {0};
    const bool is_read = read_cell(reader, &cell.x, &cell.y);
    if (is_read) *argument = cell.y * sk_battle_get(reader->battle, SK_BATTLE_WIDTH) + cell.x;
    return is_read;
  }
  if (type == SK_TYPE_NUMBER || type == SK_TYPE_BOOL) {
    if (!word || (strcmp(word, "true") != 0 && strcmp(word, "false") != 0))
      return read_number(reader, "an argument: a whole number, `true` or `false`", argument);
    *argument = *word == 't';
  } else if (!word) {
    return refuse_shape(reader, "a name as an argument");
  } else if (strcmp(word, "nothing") == 0) {
    *argument = SK_NONE;
  } else if (!find_name(reader->options, reader->battle, type, word, argument)) {
    return false;
  }
  next_word(reader);
  return true;
}

static bool read_arguments(Reader *reader, sk_order *order) {
  order->argument_count = sk_skill_get(reader->battle, order->subject, SK_SKILL_PARAMETERS);
  for (int32_t i = 0; i < order->argument_count && i < SK_MAX_ARGUMENTS; i++)
    if (!read_argument(reader, sk_skill_parameter(reader->battle, order->subject, i), &order->arguments[i]))
      return false;
  return true;
}

static bool read_order(Reader *reader, sk_order *order) {
  const OrderVerb *verb = reader->verb;
  *order = (sk_order){.kind = verb->kind, .subject = SK_NONE, .target = SK_NONE, .x = SK_NONE};
  if (verb->kind == SK_ORDER_MOVE &&
      !(read_number(reader, "a column", &order->x) && read_number(reader, "a row", &order->y)))
    return false;
  if (verb->has_subject) {
    if (!reader->word) return refuse_shape(reader, verb->kind == SK_ORDER_CAST ? "a skill" : "an item");
    if (!find_name(reader->options, reader->battle, verb->subject_type, reader->word, &order->subject)) return false;
    next_word(reader);
  }
  if (verb->kind == SK_ORDER_CAST && !read_arguments(reader, order)) return false;
  if (is_aimed_at_cell(reader->battle, order)) {
    if (reader->word && !read_cell(reader, &order->x, &order->y)) return false;
  } else if ((verb->needs_target || (verb->has_target && reader->word)) && !read_unit(reader, &order->target)) {
    return false;
  }
  return !reader->word || refuse_shape(reader, "the end of the order");
}

bool parse_order(const Options *options, sk_battle *battle, const char *text, sk_order *order) {
  Reader reader = start_reading(options, battle, text);
  if (!reader.verb) fail(options, STATUS_USAGE, "expected an order, such as `combat UNIT` or `cast SKILL on UNIT`");
  bool is_read = reader.verb && read_order(&reader, order);
  free(reader.text);
  return is_read;
}

/* Whether they differ only in spaces, brackets and commas, so that `3 4` is `(3, 4)`. */
static bool have_same_words(const char *one, const char *other) {
  static const char separators[] = " \t(),";
  for (size_t length = 1; length > 0; one += length, other += length) {
    one += strspn(one, separators);
    other += strspn(other, separators);
    length = strcspn(one, separators);
    if (length != strcspn(other, separators) || strncmp(one, other, length) != 0) return false;
  }
  return true;
}

bool parse_option(const Options *options, sk_battle *battle, const char *text, int32_t *option) {
  sk_decision decision;
  if (!sk_decision_get(battle, &decision)) {
    fail(options, STATUS_USAGE, "there is nothing to decide now");
    return false;
  }
  char *words = normalised(text), *end = NULL;
  const long long number = strtoll(words, &end, 10);
  const int32_t unit = decision.type == SK_TYPE_UNIT ? find_label(battle, words) : SK_NONE;
  int32_t found = !*end && number >= 1 && number <= decision.option_count ? (int32_t)number - 1 : SK_NONE;
  for (int32_t i = 0; i < decision.option_count && found == SK_NONE; i++)
    if (have_same_words(words, sk_decision_text(battle, i))) found = i;
  for (int32_t i = 0; i < decision.option_count && found == SK_NONE && unit != SK_NONE; i++)
    if (sk_decision_option(battle, i) == unit) found = i;
  free(words);
  *option = found;
  if (found != SK_NONE) return true;
  fail(options, STATUS_USAGE, *text ? "`%s` is not one of the options" : "`decide` needs an option%s", text);
  advise(options, "write a number from 1 to %d, or the option's name; `orders` lists them", decision.option_count);
  return false;
}

/* ---- Writing ---- */

void write_order_start(FILE *file, const sk_battle *battle, const sk_order *order) {
  const OrderVerb *verb = &ORDER_VERBS[order->kind];
  fputs(verb->word, file);
  if (verb->has_subject) fprintf(file, " %s", sk_name(battle, sk_type_sort(verb->subject_type), order->subject));
  if (verb->preposition) fprintf(file, " %s", verb->preposition);
}

char *order_text(const sk_battle *battle, const sk_order *order) {
  TextBuilder text;
  builder_start(&text);
  write_order_start(text.file, battle, order);
  if (order->kind == SK_ORDER_MOVE || is_aimed_at_cell(battle, order))
    fprintf(text.file, " %d %d", order->x, order->y);
  else if (ORDER_VERBS[order->kind].has_target)
    fprintf(text.file, " %s", sk_name(battle, SK_SORT_UNIT, order->target));
  return builder_finish(&text);
}

/* ---- Completing ---- */

/* Offers the word that follows those of `before`, if the order starts with them. */
static void offer_next_word(const char *before, char *order, Completions *completions) {
  char *typed = format_text("%s", before), *typed_rest = NULL, *order_rest = NULL;
  const char *next = strtok_r(order, " ", &order_rest);
  for (const char *word = strtok_r(typed, " \t", &typed_rest); word && next;
       word = strtok_r(NULL, " \t", &typed_rest)) {
    const OrderVerb *verb = find_order_verb(word);
    bool is_same = strcmp(word, next) == 0 || (next == order && verb && strcmp(verb->word, next) == 0);
    next = is_same ? strtok_r(NULL, " ", &order_rest) : NULL;
  }
  if (next) offer_completion(completions, next);
  free(typed);
  free(order);
}

void complete_order(sk_battle *battle, const char *before, Completions *completions) {
  OrderList list = offered_orders(battle);
  for (int32_t i = 0; i < list.count; i++) offer_next_word(before, order_text(battle, &list.orders[i]), completions);
  free(list.orders);

  /* The list leaves out skills with parameters, whose arguments and target could be any unit. */
  for (int32_t skill = 0; skill < sk_name_count(battle, SK_SORT_SKILL); skill++)
    if (takes_arguments(battle, skill))
      offer_next_word(before, format_text("cast %s", sk_name(battle, SK_SORT_SKILL, skill)), completions);
  for (int32_t unit = 0; strchr(before, '(') && unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    offer_completion(completions, sk_name(battle, SK_SORT_UNIT, unit));
}

bool takes_arguments(const sk_battle *battle, int32_t skill) {
  return sk_unit_get(battle, sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT), SK_UNIT_LEVEL, skill) > 0 &&
         sk_skill_get(battle, skill, SK_SKILL_CAN_BE_ORDERED) && sk_skill_get(battle, skill, SK_SKILL_PARAMETERS) > 0;
}
