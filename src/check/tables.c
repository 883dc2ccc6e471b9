/* Tables: their keys and cells, from a spreadsheet. */
#include "check/checker.h"

#include <string.h>

enum { MAX_TABLE_CELLS = 1 << 20 };

static Namespace namespace_of_type(Type type) {
  return is_name_type(type) ? namespace_of(type_shape(type)->sort) : NAMESPACE_COUNT;
}

static Node *read_table_cell(Checker *checker, const Sheet *sheet, const SheetCell *cell, Type type) {
  if (cell->text.length == 0 || !sheet_check_encoding(checker->session, cell)) return NULL;
  return is_name_type(type) ? name_in_cell(checker, cell, cell->text, namespace_of_type(type))
                            : value_in_cell(checker, sheet, cell);
}

Type apparent_type(Session *session, const SheetCell *cell) {
  const char *text = cell->text.bytes;
  if (!text[strspn(text, "0123456789+-.,/% ")]) return strpbrk(text, "0123456789") ? TYPE_NUMBER : TYPE_UNKNOWN;
  Name *const spellings[] = {intern_text(session, text), sheet_name(session, cell->text)};
  for (int32_t i = 0; i < COUNT_OF(spellings) && !strpbrk(text, "+-*/("); i++) {
    const Node name = {.span = cell->span, .name = spellings[i]};
    const Declaration *found = look_up(&name, look_up(&name, NAMESPACE_SHARED) ? NAMESPACE_SHARED : NAMESPACE_SKILL);
    if (found) return is_of(found, VALUE_SORTS) ? type_of_sort(found->sort) : TYPE_UNKNOWN;
  }
  return TYPE_UNKNOWN;
}

/* For keys or values that are names, where no type was given. Going on with theirs makes one error do for all. */
static Type type_as_meant(Checker *checker, const SheetCell *first, const Variable *parameter, Type type) {
  Session *session = checker->session;
  const Type meant = apparent_type(session, first);
  if (type != TYPE_NUMBER || !is_name_type(meant)) return type;
  Diagnostic *error =
      report_error(session, first->span, "`%s` is %s, but a table's %s are numbers unless it says otherwise",
                   first->text.bytes, describe_type(meant), parameter ? "keys" : "values");
  if (parameter)
    add_help(session, error, "declare the parameter as `%s: %s`", parameter->name->text, type_shape(meant)->word);
  if (!parameter) add_help(session, error, "add `: %s` after the `)` of its parameters", type_shape(meant)->word);
  return meant;
}

static bool has_sound_shape(Checker *checker, const Declaration *declaration) {
  const Sheet *sheet = declaration->node->sheet;
  const int32_t keys = declaration->parameters.count;
  if (keys < 1 || keys > TABLE_KEYS) {
    add_help(checker->session,
             report_error(checker->session, declaration->span,
                          "a table has one parameter, for its rows, or two, for its rows and columns"),
             "write the parameters like `attack: tag, defence: tag`");
    return false;
  }
  if (!sheet) return false;
  if ((int64_t)sheet->width * sheet->height > MAX_TABLE_CELLS)
    report_fatal(checker->session, declaration->span, "this is past the limit of 1,048,576 cells in a table");
  if (sheet->width > 1 && (keys == TABLE_KEYS || sheet->width == 2)) return true;
  const Span span = sheet_cell(sheet, 0, sheet->width - 1)->span;
  if (keys == TABLE_KEYS)
    report_error(checker->session, span, "this table needs a column of keys, and then its values");
  if (keys < TABLE_KEYS)
    report_error(checker->session, span,
                 "with one parameter, a table has two columns: the keys and the values; this has %d", sheet->width);
  return false;
}

/* The cells hang in the tree, where the walk for consts and an editor find them. */
void read_table(Checker *checker, Declaration *declaration) {
  Node *node = declaration->node;
  const Sheet *sheet = node->sheet;
  Table *table = declaration->table = NEW(checker->arena, Table);
  declaration->type =
      node->extra ? check_type_name(checker, node->extra, NAME_TYPES | TYPE_BIT(NUMBER) | TYPE_BIT(BOOL), "a table")
                  : TYPE_NUMBER;
  declaration->is_broken = !has_sound_shape(checker, declaration) || declaration->type == TYPE_UNKNOWN;
  for (int32_t i = 0; i < declaration->parameters.count; i++)
    declaration->is_broken |= declaration->parameters.items[i]->type == TYPE_UNKNOWN;
  if (declaration->is_broken) return;
  for (int32_t axis = 0; axis < declaration->parameters.count && sheet->height > 1; axis++) {
    Variable *key = declaration->parameters.items[axis];
    key->type = type_as_meant(checker, sheet_cell(sheet, 1 - axis, axis), key, key->type);
  }
  if (sheet->height > 1) declaration->type = type_as_meant(checker, sheet_cell(sheet, 1, 1), NULL, declaration->type);
  NodeList all = {0};
  table->nodes = NEW_ARRAY(checker->arena, Node *, (ptrdiff_t)sheet->width * sheet->height);
  for (int32_t i = declaration->parameters.count == 1 ? sheet->width : 1; i < sheet->width * sheet->height; i++) {
    const Type type = i % sheet->width == 0 ? declaration->parameters.items[0]->type
                      : i < sheet->width    ? declaration->parameters.items[1]->type
                                            : declaration->type;
    Node *cell = read_table_cell(checker, sheet, &sheet->cells[i], type);
    if (cell && has_one_value(checker, cell, "a cell")) all = node_append(all, table->nodes[i] = cell);
  }
  node->last->extra = all.first;
}

/* Leaves the denominator 0 for a blank cell, and after an error. */
static Fraction check_entry(Checker *checker, Node *cell, Type type) {
  Fraction value = {0};
  if (!cell || !check_constant(checker, cell, type, &value)) return (Fraction){0};
  if (fits_32_bits(value.numerator) && value.numerator != INT32_MIN && fits_32_bits(value.denominator)) return value;
  report_error(checker->session, cell->span, "overflow: this does not fit the limit of 32 bits for a table");
  return (Fraction){0};
}

static void check_keys(Checker *checker, const Declaration *declaration, int32_t axis) {
  const Sheet *sheet = declaration->node->sheet;
  const Type type = declaration->parameters.items[axis]->type;
  Table *table = declaration->table;
  table->keys[axis] = NEW_ARRAY(checker->arena, int32_t, table->counts[axis]);
  for (int32_t i = 0; i < table->counts[axis]; i++) {
    const int32_t place = axis == 0 ? (i + 1) * sheet->width : i + 1;
    Node *cell = table->nodes[place];
    int32_t *key = &table->keys[axis][i];
    if (sheet->cells[place].text.length == 0) {
      Diagnostic *error = report_error(checker->session, sheet->cells[place].span, "%s of the table has no key",
                                       axis == 0 ? "this row" : "a column");
      if (place == sheet->width - 1 && sheet->cells[0].text.length > 0)
        add_help(checker->session, error,
                 "the header's first cell is the corner, above the rows' keys: if it is missing, start the header with "
                 "a comma");
    }
    if (!cell || (is_name_type(type) ? !resolve(checker, cell, type_shape(type)->sorts)
                                     : !check_whole_constant(checker, cell, INT32_MIN, INT32_MAX, key)))
      continue;
    if (is_name_type(type)) *key = cell->declaration->order + 1;
    MapEntry *entry = map_entry(checker->arena, &table->places[axis], key, sizeof *key);
    if (entry->number)
      report_error(checker->session, cell->span, "the table already has a %s for `%s`", axis == 0 ? "row" : "column",
                   span_text(checker->session, cell->span));
    entry->number = i + 1;
  }
}

static void check_table_properties(Checker *checker, Declaration *declaration) {
  check_properties(checker, declaration);
  const Node *fallback = own_property(declaration, PROPERTY_DEFAULT);
  checker->scope = (Scope){.routine = declaration, .where = "a table"};
  if (fallback) declaration->table->fallback = check_entry(checker, fallback->right, declaration->type);
  if (!own_property(declaration, PROPERTY_ROWS) == !own_property(declaration, PROPERTY_FILE)) {
    add_help(checker->session,
             report_error(checker->session, declaration->span, "a table needs either `rows` or `file`"),
             "put its rows between two `\"\"\"` after `rows:`, or name a spreadsheet after `file:`");
  }
}

void check_table(Checker *checker, Declaration *declaration) {
  const int32_t errors = checker->session->error_count;
  const Sheet *sheet = declaration->node->sheet;
  Table *table = declaration->table;
  check_table_properties(checker, declaration);
  if (declaration->is_broken) return;
  table->counts[0] = sheet->height - 1;
  table->counts[1] = sheet->width - 1;
  for (int32_t axis = 0; axis < declaration->parameters.count; axis++) check_keys(checker, declaration, axis);
  table->cells = NEW_ARRAY(checker->arena, Fraction, (ptrdiff_t)table->counts[0] * table->counts[1]);
  for (int32_t i = 0; i < table->counts[0] * table->counts[1]; i++)
    table->cells[i] = check_entry(
        checker, table->nodes[(i / table->counts[1] + 1) * sheet->width + i % table->counts[1] + 1], declaration->type);
  declaration->is_broken = checker->session->error_count > errors;
}

int32_t table_place(const Table *table, int32_t axis, int64_t key) {
  const int32_t whole = (int32_t)key;
  const MapEntry *entry = fits_32_bits(key) ? map_find(&table->places[axis], &whole, sizeof whole) : NULL;
  return entry ? entry->number : 0;
}

Fraction table_entry(const Table *table, int32_t row, int32_t column) {
  const Fraction entry = row && column ? table->cells[(row - 1) * table->counts[1] + column - 1] : table->fallback;
  return entry.denominator ? entry : table->fallback;
}
