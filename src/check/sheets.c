/* From the cells of an imported spreadsheet to the properties that a script would have written. This waits until all
 * declarations have their names, since a name that is declared as typed is kept. */
#include "check/checker.h"
#include "syntax/source.h"

#include <string.h>

static Text text_between(const char *start, const char *end) {
  while (start < end && (uint8_t)*start <= ' ') start++;
  while (end > start && (uint8_t)end[-1] <= ' ') end--;
  return (Text){start, (int32_t)(end - start)};
}

/* `space` may be NAMESPACE_COUNT, for any. */
static Name *name_as_meant(Checker *checker, Text text, Namespace space) {
  const Text typed = text_normalise(checker->session, text);
  Name *name = intern(checker->session, typed.bytes, (size_t)typed.length);
  for (Namespace each = 0; each < NAMESPACE_COUNT; each++) {
    if ((space == each || space == NAMESPACE_COUNT) && (name->user[each] || name->standard[each])) return name;
  }
  Name *plain = sheet_name(checker->session, text);
  return *plain->text ? plain : name;
}

/* `part` lies within the cell's text. */
static Span span_of_part(const SheetCell *cell, Text part) {
  if (cell->span.length != cell->text.length) return cell->span;
  return (Span){cell->span.file, cell->span.offset + (int32_t)(part.bytes - cell->text.bytes), part.length};
}

Node *name_in_cell(Checker *checker, const SheetCell *cell, Text part, Namespace space) {
  Node *node = node_make(checker->session, NODE_NAME, 0, span_of_part(cell, part), NULL);
  node->name = name_as_meant(checker, part, space);
  return node;
}

static void mend_names(Checker *checker, Node *node) {
  Session *session = checker->session;
  if (node->kind == NODE_PHRASE && node->extra && node->extra->kind == NODE_NAME) {
    /* `2 Action Points` */
    node->right->span = span_between(node->right->span, node->extra->span);
    node->right->name = intern_text(session, span_text(session, node->right->span));
    node->extra = NULL;
  }
  for (int32_t i = 0; i < CHILD_COUNT; i++) {
    EACH_NODE (child, node->children[i]) mend_names(checker, child);
  }
  if (node->kind != NODE_NAME) return;
  node->name = name_as_meant(checker, (Text){node->name->text, (int32_t)strlen(node->name->text)}, NAMESPACE_COUNT);
  const Keyword *keyword = node->name->keyword;
  if (keyword && keyword_is_boolean(keyword))
    *node = (Node){
        .kind = NODE_BOOLEAN, .span = node->span, .next = node->next, .number = whole_fraction(keyword->variant)};
  if (keyword && keyword_is_pronoun(keyword)) node->kind = (NodeKind)keyword->variant;
}

Node *value_in_cell(Checker *checker, const Sheet *sheet, const SheetCell *cell) {
  Node *values = sheet_value(checker->session, sheet, cell);
  EACH_NODE (value, values) mend_names(checker, value);
  return values;
}

static Node *number_in_part(Checker *checker, const Sheet *sheet, const SheetCell *cell, Text part) {
  const SheetCell piece = {{arena_copy_text(checker->arena, part.bytes, (size_t)part.length), part.length},
                           span_of_part(cell, part)};
  return value_in_cell(checker, sheet, &piece);
}

/* `5 Iron Sword` in a pile, `Flame Lash level 2` among skills, or else a name alone. */
static Node *read_entry(Checker *checker, const Sheet *sheet, const SheetCell *cell, Text entry, ColumnShape shape) {
  static const char level[] = "level";
  const char *end = entry.bytes + entry.length;
  const char *digits = end;
  while (digits > entry.bytes && digits[-1] >= '0' && digits[-1] <= '9') digits--;
  const Text before = text_between(entry.bytes, digits);
  const Text word = {before.bytes + before.length - strlen(level), (int32_t)strlen(level)};
  const size_t count = strspn(entry.bytes, "0123456789");
  Node *children[CHILD_COUNT] = {0};
  if (shape.has_levels && digits < end && before.length > word.length && word.bytes[-1] == ' ' &&
      strcmp(sheet_name(checker->session, word)->text, level) == 0) {
    children[0] = name_in_cell(checker, cell, text_between(entry.bytes, word.bytes), shape.space);
    children[1] = name_in_cell(checker, cell, word, shape.space);
    children[2] = number_in_part(checker, sheet, cell, text_between(digits, end));
  } else if (shape.has_counts && count > 0 && (int32_t)count < entry.length && entry.bytes[count] == ' ') {
    children[0] = number_in_part(checker, sheet, cell, (Text){entry.bytes, (int32_t)count});
    children[1] = name_in_cell(checker, cell, text_between(entry.bytes + count, end), shape.space);
  }
  return children[0] ? node_make(checker->session, NODE_PHRASE, 0, span_of_part(cell, entry), children)
                     : name_in_cell(checker, cell, entry, shape.space);
}

static Node *read_names(Checker *checker, const Sheet *sheet, const SheetCell *cell, ColumnShape shape) {
  NodeList names = {0};
  for (const char *at = cell->text.bytes; *at; at += *at != '\0') {
    const size_t length = shape.is_list ? strcspn(at, ",;\n") : strlen(at);
    const Text entry = text_between(at, at + length);
    if (entry.length > 0) names = node_append(names, read_entry(checker, sheet, cell, entry, shape));
    at += length;
  }
  return names.first;
}

static Node *read_property(Checker *checker, const Sheet *sheet, const SheetCell *cell, ColumnShape shape) {
  if (shape.holds == COLUMN_OF_NAMES) return read_names(checker, sheet, cell, shape);
  if (shape.holds == COLUMN_OF_VALUES) {
    Node *value = value_in_cell(checker, sheet, cell);
    return value && !value->next && value->kind == NODE_PERCENT && value->left->kind == NODE_NUMBER ? value->left
                                                                                                    : value;
  }
  Text text = cell->text;
  if (text.length > 2 && text.bytes[0] == '"' && strchr(text.bytes + 1, '"') == text.bytes + text.length - 1)
    text = (Text){arena_copy_text(checker->arena, text.bytes + 1, (size_t)text.length - 2), text.length - 2};
  Node *node = node_make(checker->session, NODE_STRING, 0, cell->span, NULL);
  node->text = text_normalise(checker->session, text);
  return node;
}

/* NULL if the column is to be left out. */
static Node *read_header(Checker *checker, const Sheet *sheet, int32_t column, Map *seen, const Declaration *first) {
  Session *session = checker->session;
  const SheetCell *cell = sheet_cell(sheet, 0, column);
  if (*cell->text.bytes == '#' || !sheet_check_encoding(session, cell)) return NULL;
  if (cell->text.length == 0) {
    int32_t row = 1;
    while (sheet_cell(sheet, row, column)->text.length == 0) row++;
    add_help(
        session,
        report_error(session, sheet_cell(sheet, row, column)->span, "this cell is in a column that has no header"),
        "name the column, or start its header with `#` to leave it out; a list in one cell needs quotes around it");
    return NULL;
  }
  Node *header = name_in_cell(checker, cell, cell->text, NAMESPACE_STAT);
  const Declaration *stat = look_up(header, NAMESPACE_STAT);
  const void *setting = stat && stat->sort == SORT_POOL ? stat->partner->name : header->name;
  if (map_entry(checker->arena, seen, (const void *)&setting, sizeof setting)->number++ > 0) {
    report_error(session, header->span, "there is already a column for `%s`", header->name->text);
    return NULL;
  }
  if (takes_property(header, first->sort) || strcmp(header->name->text, "parent") == 0) return header;
  report_unknown_property(checker, first, header);
  return NULL;
}

static Node *copy_of(Checker *checker, const Node *node) {
  return memcpy(NEW(checker->arena, Node), node, sizeof *node);
}

static void fill_row(Checker *checker, Node *row, Node *const *headers) {
  const Sheet *sheet = row->sheet;
  NodeList lines = {0};
  for (int32_t column = 1; column < sheet->width; column++) {
    const SheetCell *cell = sheet_cell(sheet, row->row, column);
    if (!headers[column] || cell->text.length == 0) continue;
    const bool is_sound = sheet_check_encoding(checker->session, cell);
    if (!takes_property(headers[column], (Sort)row->variant)) {
      row->extra = name_in_cell(checker, cell, cell->text, namespace_of((Sort)row->variant));
      continue;
    }
    Node *value =
        is_sound ? read_property(checker, sheet, cell, column_shape(headers[column], (Sort)row->variant)) : NULL;
    if (value)
      lines = node_append(lines, node_make(checker->session, NODE_PROPERTY, 0, cell->span,
                                           (Node *[CHILD_COUNT]){copy_of(checker, headers[column]), value}));
  }
  row->last = node_make(checker->session, NODE_BLOCK, BLOCK_PLAIN, row->span, (Node *[CHILD_COUNT]){NULL, lines.first});
}

void fill_imported_rows(Checker *checker) {
  const Sheet *current = NULL;
  Node **headers = NULL;
  for (int32_t i = 0; i < checker->model->declarations.count; i++) {
    Declaration *declaration = checker->model->declarations.items[i];
    Node *row = declaration->node;
    if (!row || row->kind != NODE_DECLARATION || !row->sheet || row->row == 0) continue;
    if (row->sheet != current) {
      Map seen = {0};
      current = row->sheet;
      headers = NEW_ARRAY(checker->arena, Node *, current->width);
      for (int32_t column = 1; column < current->width; column++)
        headers[column] = read_header(checker, current, column, &seen, declaration);
    }
    declaration->display_name = sheet_cell(current, row->row, 0)->text.bytes;
    fill_row(checker, row, headers);
  }
}
