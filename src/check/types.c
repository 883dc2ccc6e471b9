/* The types of values. Those of names come from NAMED_TYPES. */
#include "check/checker.h"

#include <string.h>

#define NAMED_SHAPE(name, word, phrase, sorts, sort, set_type) \
  [TYPE_##name] = {word, phrase, sorts, SORT_##sort, SK_TYPE_##name, .set = TYPE_##set_type},

static const TypeShape shapes[TYPE_COUNT] = {
    [TYPE_UNKNOWN] = {.description = "a value"},
    [TYPE_NUMBER] = {"number", "a number", .public_type = SK_TYPE_NUMBER},
    [TYPE_BOOL] = {"bool", "true or false", .public_type = SK_TYPE_BOOL},
    [TYPE_UNIT] = {"unit", "a unit", .public_type = SK_TYPE_UNIT, .set = TYPE_UNITS},
    [TYPE_CELL] = {"cell", "a cell", .public_type = SK_TYPE_CELL, .set = TYPE_CELLS},
    [TYPE_NOTHING] = {NULL, "`nothing`", .public_type = SK_TYPE_TAG},
    [TYPE_UNITS] = {"units", "a set of units", .public_type = SK_TYPE_UNIT, .member = TYPE_UNIT},
    [TYPE_CELLS] = {"cells", "a set of cells", .public_type = SK_TYPE_CELL, .member = TYPE_CELL},
    [TYPE_TAGS] = {NULL, "a set of tags", .public_type = SK_TYPE_TAG, .member = TYPE_TAG},
    [TYPE_SKILLS] = {NULL, "a set of skills", .public_type = SK_TYPE_SKILL, .member = TYPE_SKILL},
    [TYPE_STATUSES] = {NULL, "a set of statuses", .public_type = SK_TYPE_STATUS, .member = TYPE_STATUS},
    [TYPE_ITEMS] = {NULL, "a set of items", .public_type = SK_TYPE_ITEM, .member = TYPE_ITEM},
    [TYPE_CLASSES] = {NULL, "a set of classes", .public_type = SK_TYPE_CLASS, .member = TYPE_CLASS},
    NAMED_TYPES(NAMED_SHAPE)};

const TypeShape *type_shape(Type type) { return &shapes[type]; }

Type type_of_sort(Sort sort) {
  Type type = TYPE_COUNT - 1;
  while (type != TYPE_UNKNOWN && !(shapes[type].sorts >> sort & 1)) type--;
  return type;
}

bool type_fits(Type type, Type wanted) {
  if (type == wanted || (type == TYPE_NOTHING && (is_name_type(wanted) || wanted == TYPE_CELL || wanted == TYPE_CELLS)))
    return true;
  return (type == TYPE_UNIT && (wanted == TYPE_UNITS || wanted == TYPE_CELL)) ||
         ((type == TYPE_UNIT || type == TYPE_CELL) && wanted == TYPE_CELLS);
}

Type check_type_name(Checker *checker, const Node *name, Types allowed, const char *what) {
  Guess guess = guess_start(checker->session, name->name->text);
  const char *list = "";
  bool is_a_type = false;
  for (Type type = TYPE_NUMBER; type < TYPE_COUNT; type++) {
    const char *word = shapes[type].word;
    is_a_type |= word && strcmp(word, guess.wanted) == 0;
    if (!word || !(allowed >> type & 1)) continue;
    if (strcmp(word, guess.wanted) == 0) return type;
    guess_consider(&guess, word);
    list = arena_format(checker->arena, "%s%s`%s`", list, *list ? ", " : "", word);
  }
  Diagnostic *error =
      is_a_type ? report_error(checker->session, name->span, "%s cannot be of the type `%s`", what, guess.wanted)
                : report_error(checker->session, name->span, "`%s` is not a type", guess.wanted);
  if (is_a_type || !advise_guess(checker->session, error, &guess))
    add_help(checker->session, error, "the type of %s is one of %s", what, list);
  return TYPE_UNKNOWN;
}
