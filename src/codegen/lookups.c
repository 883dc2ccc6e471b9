/* Calls of a table. Its entries lie in the ruleset's numbers over one denominator, so that using one stays in integers.
 */
#include "codegen/coder.h"

enum { NO_ENTRY = INT32_MIN, GREATEST_SHARED_DENOMINATOR = 1 << 20, MOST_GAPS = 1024, MOST_LOOKED_AT = 1024 };

/* With a row and a column for missing keys. */
typedef struct {
  int32_t numerators, denominators; /* the latter only if they share none */
  int32_t denominator;
  int32_t low, high;
} Entries;

bool share_a_denominator(const Fraction *values, int32_t count, int32_t *numerators, int32_t *denominator) {
  int64_t common = 1;
  for (int32_t i = 0; i < count && common <= GREATEST_SHARED_DENOMINATOR; i++) {
    if (values[i].denominator)
      common = saturated_product(common / (int64_t)sk_common_divisor((uint64_t)common, (uint64_t)values[i].denominator),
                                 values[i].denominator);
  }
  *denominator = (int32_t)lesser(common, INT32_MAX);
  for (int32_t i = 0; i < count && common <= GREATEST_SHARED_DENOMINATOR; i++) {
    const int64_t scaled =
        values[i].denominator ? saturated_product(values[i].numerator, common / values[i].denominator) : NO_ENTRY;
    if (!fits_32_bits(scaled) || (scaled == NO_ENTRY && values[i].denominator)) return false;
    numerators[i] = (int32_t)scaled;
  }
  return common <= GREATEST_SHARED_DENOMINATOR;
}

static Entries make_entries(Coder *coder, const Declaration *declaration) {
  const Table *table = declaration->table;
  const int32_t width = table->counts[1] + 1;
  const int32_t count = (table->counts[0] + 1) * width;
  Fraction *values = NEW_ARRAY(coder->function->arena, Fraction, count);
  int32_t *numbers = NEW_ARRAY(coder->function->arena, int32_t, count);
  for (int32_t i = 0; i < count; i++) {
    values[i] = table_entry(table, i / width, i % width);
    if (is_name_type(declaration->type))
      values[i].numerator = stage_number(coder->stage, declaration->type, values[i].numerator);
  }
  Entries entries = {.low = INT32_MAX, .high = INT32_MIN};
  if (!share_a_denominator(values, count, numbers, &entries.denominator)) {
    for (int32_t i = 0; i < count; i++) numbers[i] = (int32_t)values[i].denominator;
    entries.denominators = stage_table(coder->stage, numbers, count);
    entries.denominator = 0;
    for (int32_t i = 0; i < count; i++) numbers[i] = values[i].denominator ? (int32_t)values[i].numerator : NO_ENTRY;
  }
  for (int32_t i = 0; i < count; i++) {
    if (numbers[i] != NO_ENTRY) entries.low = (int32_t)lesser(entries.low, numbers[i]);
    entries.high = (int32_t)greater(entries.high, numbers[i]);
  }
  entries.low = (int32_t)lesser(entries.low, entries.high);
  entries.numerators = stage_table(coder->stage, numbers, count);
  return entries;
}

static const Entries *entries_of(Coder *coder, const Declaration *table) {
  MapEntry *entry = map_entry(coder->stage->arena, &coder->selections, (const void *)&table, sizeof(Declaration *));
  if (entry->pointer) return entry->pointer;
  Entries *entries = entry->pointer = NEW(coder->stage->arena, Entries);
  *entries = make_entries(coder, table);
  return entries;
}

static int32_t place_of_name(Stage *stage, const Declaration *name, const void *places) {
  (void)stage;
  const int32_t key = name->order + 1;
  const MapEntry *entry = map_find(places, &key, sizeof key);
  return entry ? entry->number : 0;
}

/* Whether each name that the key may be has the place of its own number, as when both follow the declarations. */
static bool lists_in_order(Coder *coder, const Map *places, Value key) {
  const Listed *names = listed_as(coder->stage, key.type);
  if (is_constant(key) || !coder->stage->options.optimises || key.high > lesser(names->count, MOST_LOOKED_AT))
    return false;
  for (int64_t number = greater(key.low, 1); number <= key.high; number++) {
    if (place_of_name(coder->stage, names->items[number - 1], places) != number) return false;
  }
  return true;
}

static bool may_be_missing(const Table *table, Value row, Value column) {
  if (table->fallback.denominator) return false;
  if (lowest_numerator(row) < 1 || lowest_numerator(column) < 1 || highest_numerator(row) > table->counts[0] ||
      highest_numerator(column) > table->counts[1] ||
      highest_numerator(row) * highest_numerator(column) > MOST_LOOKED_AT)
    return true;
  for (int64_t down = lowest_numerator(row); down <= highest_numerator(row); down++) {
    for (int64_t across = lowest_numerator(column); across <= highest_numerator(column); across++) {
      if (!table_entry(table, (int32_t)down, (int32_t)across).denominator) return true;
    }
  }
  return false;
}

/* The subject is the table, and the variant the axis. Keys that lie far apart are tested for one by one. */
static Value number_place_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  const Table *table = routine->subject->table;
  const int32_t *keys = table->keys[routine->variant];
  const int32_t count = table->counts[routine->variant];
  const Value key = pin(coder, inputs->arguments[0]);
  const Value place = register_value(duplicate(coder, whole_value(0)).base, 0, count);
  const Label end = LABEL();
  int64_t low = INT32_MAX;
  int64_t high = INT32_MIN;
  for (int32_t i = 0; i < count; i++) {
    low = lesser(low, keys[i]);
    high = greater(high, keys[i]);
  }
  jump_if(coder, key, COMPARE_LESS, whole_value(low), end);
  jump_if(coder, key, COMPARE_GREATER, whole_value(high), end);
  if (count > 0 && high - low < count + MOST_GAPS) {
    int32_t *places = NEW_ARRAY(coder->function->arena, int32_t, high - low + 1);
    for (int32_t i = 0; i < count; i++) places[keys[i] - low] = i + 1;
    if (!coder->function->is_dead)
      copy_value(coder, place,
                 look_up_number(coder, places, (int32_t)(high - low + 1),
                                calculate(coder, OPERATION_SUBTRACT, key, whole_value(low))));
  } else {
    for (int32_t i = 0; i < count; i++) {
      copy_value(coder, place, whole_value(i + 1));
      jump_if(coder, key, COMPARE_EQUAL, whole_value(keys[i]), end);
    }
    copy_value(coder, place, whole_value(0));
  }
  PLACE(end);
  return place;
}

static Value place_of_key(Coder *coder, const Declaration *declaration, int32_t axis, Value key) {
  const Table *table = declaration->table;
  if (key.type != TYPE_NUMBER && lists_in_order(coder, &table->places[axis], key)) {
    key.type = TYPE_NUMBER;
    return key;
  }
  if (key.type != TYPE_NUMBER)
    return fact_about(coder, key, type_shape(key.type)->sort, place_of_name, &table->places[axis]);
  key = rounded(coder, key);
  if (is_constant(key)) return whole_value(table_place(table, axis, key.constant.numerator));
  const Routine routine = {.body = number_place_body, .subject = declaration, .variant = axis, .result = TYPE_NUMBER};
  return invoke(coder, routine, (Inputs){.self = slot_value(0), .arguments = &key, .argument_count = 1}, NO_LABEL);
}

static void report_no_entry(Coder *coder, const Declaration *table, const Value *keys) {
  add_text(coder, "the table `$s` has no entry for $v", name_of(table), keys[0]);
  if (table->parameters.count > 1) add_text(coder, " and $v", keys[1]);
  add_text(coder, ", and no `default`");
  EMIT(FAULT);
}

Value lower_lookup(Coder *coder, const Node *node) {
  const Declaration *declaration = node->declaration;
  const Table *table = declaration->table;
  const Value *keys = lower_arguments(coder, declaration, node->right);
  const Value row = place_of_key(coder, declaration, 0, keys[0]);
  const Value column =
      declaration->parameters.count > 1 ? place_of_key(coder, declaration, 1, keys[1]) : whole_value(1);
  if (is_constant(row) && is_constant(column)) {
    const Fraction entry = table_entry(table, (int32_t)row.constant.numerator, (int32_t)column.constant.numerator);
    if (!entry.denominator) report_no_entry(coder, declaration, keys);
    return entry.denominator ? constant_value(coder, declaration->type, entry) : empty_value(declaration->type);
  }
  const Entries *entries = entries_of(coder, declaration);
  const Register index = in_register(
      coder, calculate(coder, OPERATION_ADD,
                       calculate(coder, OPERATION_MULTIPLY, row, whole_value(table->counts[1] + 1)), column));
  Value value = register_value(REGISTER(), entries->low, entries->high);
  EMIT(LOOKUP, .a = value.base, .b = index, .k = entries->numerators);
  if (may_be_missing(table, row, column)) {
    const Label is_there = LABEL();
    EMIT(IF_NOT_IS, .a = value.base, .k = NO_ENTRY, .j = is_there);
    report_no_entry(coder, declaration, keys);
    PLACE(is_there);
  }
  value.type = declaration->type;
  value.denominator = entries->denominator;
  if (entries->denominator) return value;
  value = pair_value(value.base, REGISTER());
  EMIT(LOOKUP, .a = value.bottom, .b = index, .k = entries->denominators);
  return value;
}
