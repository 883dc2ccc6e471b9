/* Reads numbers off the checked program. Names are looked up as check/settings.c does it. */
#include "cli/answers/numbers.h"

#include "check/model.h"
#include "compiler/compiler.h"
#include "report/formats/json.h"
#include "report/formats/memory.h"

#include <stdlib.h>
#include <string.h>

static bool is_named(const Declaration *declaration, const char *name) {
  return declaration && declaration->name && strcmp(declaration->name->text, name) == 0;
}

static bool evaluate(const Node *node, Fraction *value) {
  Fraction left, right = whole_fraction(node->kind == NODE_NEGATE ? -1 : 100);
  switch (node->kind) {
  case NODE_NUMBER: *value = node->number; return true;
  case NODE_NAME:
    if (!is_of(node->declaration, ONLY(CONST)) || node->declaration->type != TYPE_NUMBER) return false;
    *value = node->declaration->value;
    return true;
  case NODE_NEGATE:
  case NODE_PERCENT:
    return evaluate(node->left, &left) && sk_fraction_apply(OPERATION_DIVIDE, left, right, value) == ARITHMETIC_OK;
  case NODE_ARITHMETIC:
    return evaluate(node->left, &left) && evaluate(node->right, &right) &&
           sk_fraction_apply((Operation)node->variant, left, right, value) == ARITHMETIC_OK;
  default: return false;
  }
}

static bool is_percent(const Node *node) {
  while (node->kind == NODE_NEGATE || (node->kind == NODE_NAME && is_of(node->declaration, ONLY(CONST))))
    node = node->kind == NODE_NEGATE ? node->left : node->declaration->body;
  return node->kind == NODE_PERCENT;
}

static ScriptNumber number_at(const Model *model, const Node *value) {
  const bool has_unit = value->kind == NODE_PHRASE && !value->extra;
  const Node *amount = has_unit ? value->left : value;
  ScriptNumber number = {.is_percent = is_percent(amount),
                         .unit = has_unit ? value->right->name->text : "",
                         .file = &model->session->files.items[amount->span.file],
                         .offset = amount->span.offset,
                         .length = amount->span.length};
  number.is_constant = !value->next && evaluate(amount, &number.value);
  return number;
}

static ScriptNumber number_of_const(const Model *model, const Declaration *constant) {
  ScriptNumber number = number_at(model, constant->body);
  number.is_constant = constant->type == TYPE_NUMBER;
  number.value = constant->value;
  return number;
}

static ScriptNumber number_of_line(const Model *model, const Node *line) {
  ScriptNumber number = number_at(model, line->right);
  if (number.is_constant || line->right->type != TYPE_NUMBER) return number;
  /* It calls a func, so only the checker knows its value. */
  if (line->variant == PROPERTY_STAT) number.value = whole_fraction(line->low);
  if (is_of(line->declaration, ONLY(FORMULA))) number.value = line->declaration->value;
  number.is_constant = number.value.denominator != 0;
  return number;
}

/* Takes over the name. */
static void add_number(ScriptNumbers *numbers, ScriptNumber number, char *name) {
  numbers->items = must_grow(numbers->items, (size_t)numbers->count, &numbers->capacity, sizeof number);
  number.name = name;
  numbers->items[numbers->count++] = number;
}

static const char *holder_name(const Declaration *declaration) {
  if (declaration->sort == SORT_RULES) return "rules";
  return declaration->name && is_of(declaration, HOLDER_SORTS | ONLY(ENCOUNTER)) ? declaration->name->text : NULL;
}

/* ---- All of them ---- */

typedef struct {
  const Model *model;
  ScriptNumbers numbers;
  json_t *names;
} Inventory;

static void keep(Inventory *inventory, ScriptNumber number, char *name) {
  if (!number.is_constant || json_object_get(inventory->names, name)) {
    free(name);
    return;
  }
  json_put(inventory->names, name, json_true());
  add_number(&inventory->numbers, number, name);
}

static void keep_properties(Inventory *inventory, const Declaration *holder, const char *name) {
  for (int32_t i = 0; name && i < holder->properties.count; i++) {
    const Node *line = holder->properties.items[i];
    keep(inventory, number_of_line(inventory->model, line), format_text("%s.%s", name, line->left->name->text));
  }
}

ScriptNumbers list_numbers(const sk_compilation *compilation) {
  const Model *model = compilation_model(compilation);
  Inventory inventory = {model, .names = must_exist(json_object())};
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *declaration = model->declarations.items[i];
    if (declaration->sort == SORT_CONST)
      keep(&inventory, number_of_const(model, declaration), format_text("%s", declaration->name->text));
    keep_properties(&inventory, declaration, holder_name(declaration));
  }
  for (int32_t i = 0; i < model->chosen->placed.count; i++) {
    const Placed *placed = &model->chosen->placed.items[i];
    if (placed->node->variant && placed->node->extra) keep_properties(&inventory, placed->unit, placed->name->text);
  }
  json_decref(inventory.names);
  return inventory.numbers;
}

/* ---- One by name ---- */

static bool is_stat_named(const Declaration *stat, const char *key) {
  return is_of(stat, STAT_SORTS) && (is_named(stat, key) || is_named(stat->partner, key));
}

static ScriptNumber default_of_stat(const Model *model, const Declaration *unit, const char *key) {
  for (int32_t i = 0; is_of(unit, UNIT_SORTS) && i < BUILTIN_STAT_END + model->declarations.count; i++) {
    const Declaration *stat = i < BUILTIN_STAT_END ? model->stats[i] : model->declarations.items[i - BUILTIN_STAT_END];
    if (is_stat_named(stat, key) && stat->sort == SORT_STAT)
      return (ScriptNumber){.is_constant = true, .value = whole_fraction(starting_value(unit, stat)), .unit = ""};
  }
  return (ScriptNumber){.unit = ""};
}

static ScriptNumber property_of(const Model *model, const Declaration *holder, const char *holder_name,
                                const char *key) {
  for (const Declaration *from = holder; from; from = from->parent) {
    for (int32_t i = 0; i < from->properties.count; i++) {
      const Node *line = from->properties.items[i];
      if (strcmp(line->left->name->text, key) != 0 && !is_stat_named(line->declaration, key)) continue;
      ScriptNumber number = number_of_line(model, line);
      if (from->name && !is_named(from, holder_name)) number.ancestor = from->name->text;
      return number;
    }
  }
  return default_of_stat(model, holder, key);
}

static void find_on_declarations(const Model *model, const char *holder, const char *key, ScriptNumbers *found) {
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *declaration = model->declarations.items[i];
    if (!holder_name(declaration) || strcmp(holder_name(declaration), holder) != 0) continue;
    const ScriptNumber number = property_of(model, declaration, holder, key);
    /* A skill may share its name with a status or an item, which then comes first. */
    if (found->count > 0 && (!number.file || (found->items[0].file && declaration->sort == SORT_SKILL))) continue;
    numbers_free(found);
    add_number(found, number, NULL);
  }
}

static void find_on_placed_units(const Model *model, const char *holder, const char *key, ScriptNumbers *found) {
  for (int32_t i = 0; i < model->declarations.count; i++) {
    const Declaration *encounter = model->declarations.items[i];
    for (int32_t j = 0; encounter->sort == SORT_ENCOUNTER && j < encounter->placed.count; j++) {
      const Placed *placed = &encounter->placed.items[j];
      if (!placed->node->variant || strcmp(placed->name->text, holder) != 0) continue;
      add_number(found, property_of(model, placed->unit, holder, key), NULL);
      if (encounter != model->chosen) continue;
      const ScriptNumber first = found->items[0];
      found->items[0] = found->items[found->count - 1];
      found->items[found->count - 1] = first;
    }
  }
}

ScriptNumbers find_numbers(const sk_compilation *compilation, const char *name) {
  const Model *model = compilation_model(compilation);
  const char *dot = strchr(name, '.');
  ScriptNumbers found = {0};
  if (dot) {
    char *holder = format_text("%.*s", (int)(dot - name), name);
    find_on_declarations(model, holder, dot + 1, &found);
    if (found.count == 0) find_on_placed_units(model, holder, dot + 1, &found);
    free(holder);
  }
  for (int32_t i = 0; !dot && i < model->declarations.count; i++) {
    const Declaration *constant = model->declarations.items[i];
    if (constant->sort != SORT_CONST || !is_named(constant, name)) continue;
    /* The script's own hides one in the standard rules. */
    numbers_free(&found);
    add_number(&found, number_of_const(model, constant), NULL);
  }
  if (found.count == 0) add_number(&found, (ScriptNumber){.unit = ""}, NULL);
  for (int32_t i = 0; i < found.count; i++) found.items[i].name = format_text("%s", name);
  return found;
}

void numbers_free(ScriptNumbers *numbers) {
  for (int32_t i = 0; i < numbers->count; i++) free(numbers->items[i].name);
  free(numbers->items);
  *numbers = (ScriptNumbers){0};
}

Fraction written_value(const ScriptNumber *number) {
  Fraction written = number->value;
  if (number->is_percent) sk_fraction_apply(OPERATION_MULTIPLY, written, whole_fraction(100), &written);
  return written;
}

static const char *unit_for(const char *unit, Fraction count) {
  static const char *const words[][2] = {{"turn", "turns"}, {"round", "rounds"}, {"second", "seconds"}};
  for (int32_t i = 0; i < COUNT_OF(words); i++)
    if (strcmp(unit, words[i][0]) == 0 || strcmp(unit, words[i][1]) == 0)
      return words[i][count.numerator != count.denominator];
  return unit;
}

char *number_label(const ScriptNumber *number, Fraction written) {
  char text[FRACTION_TEXT_SIZE];
  const bool needs_brackets = strchr(sk_fraction_format(written, text), '/') && number->is_percent;
  const char *unit = unit_for(number->unit, written);
  return format_text(needs_brackets ? "(%s)%s%s%s" : "%s%s%s%s", text, number->is_percent ? "%" : "", *unit ? " " : "",
                     unit);
}
