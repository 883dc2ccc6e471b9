/* Names as values: what they stand for, and what can be read from them. A name that lowering knows is a constant, and
 * every question about it folds; any other costs one look-up in a table. */
#include "codegen/verbs.h"

Value name_value(const Coder *coder, const Declaration *declaration) {
  return (Value){.type = type_of_sort(declaration->sort),
                 .constant = whole_fraction(number_of(coder->stage, declaration))};
}

Value cell_at_key(Coder *coder, Value key) {
  if (is_constant(key) && key.constant.numerator == 0) return empty_value(TYPE_CELL);
  const Value place = calculate(coder, OPERATION_SUBTRACT, key, whole_value(1));
  const Value x = calculate(coder, OPERATION_MODULO, place, whole_value(CELL_KEY_STRIDE));
  return cell_of_coordinates(
      coder, x, round_as(coder, calculate(coder, OPERATION_DIVIDE, place, whole_value(CELL_KEY_STRIDE)), ROUND_DOWN));
}

/* From a number as tables and fields hold it. */
static Value typed_as(Coder *coder, Value number, Type type) {
  if (type == TYPE_UNIT) return is_constant(number) ? empty_value(type) : unit_value(in_register(coder, number), true);
  number.type = type;
  return number;
}

Value constant_value(Coder *coder, Type type, Fraction constant) {
  if (type == TYPE_CELL) return cell_at_key(coder, number_value(constant));
  if (type == TYPE_NUMBER) return number_value(constant);
  return typed_as(coder, whole_value(stage_number(coder->stage, type, constant.numerator)), type);
}

Value read_typed_field(Coder *coder, Value unit, int32_t field, Type type) {
  return typed_as(coder, field_value(coder, unit, field, 0, highest_of_type(coder->stage, type)), type);
}

Subject lower_subject(Coder *coder, const Node *node) {
  if (named_by(node)) return (Subject){named_by(node), name_value(coder, named_by(node))};
  return subject_of(coder, pin(coder, lower_value(coder, node)));
}

Subject subject_of(const Coder *coder, Value value) {
  const int64_t number = is_constant(value) && is_name_type(value.type) ? value.constant.numerator : 0;
  return (Subject){number > 0 ? listed_as(coder->stage, value.type)->items[number - 1] : NULL, value};
}

bool is_anything(const Stage *stage, const Declaration *declaration, const void *detail) {
  (void)stage;
  (void)declaration;
  (void)detail;
  return true;
}

const Passives *all_of_type(Coder *coder, Type type) {
  return present_among(coder, type_shape(type)->sorts, is_anything, NULL);
}

Value field_about(Coder *coder, Value unit, Value name, FactFinder field, const void *detail) {
  const Value found = fact_about(coder, name, type_shape(name.type)->sort, field, detail);
  if (is_constant(found) && is_constant(name)) {
    const FieldRow *row = &coder->stage->fields.items[found.constant.numerator];
    return field_value(coder, unit, (int32_t)found.constant.numerator, 0, row->high);
  }
  const Value value = register_value(REGISTER(), 0, INT32_MAX);
  const Register holder = in_register(coder, unit);
  EMIT(LOAD_AT, .a = value.base, .b = holder, .c = in_register(coder, found));
  return value;
}

int32_t field_for(Stage *stage, const Declaration *declaration, const void *trait) {
  const Settings *settings = &stage->rules->settings;
  const Reached *own = reached(stage, declaration);
  switch (*(const Trait *)trait) {
  case TRAIT_STACKS: return stacks_field(stage, declaration);
  case TRAIT_SOURCE: return settings->source_field ? settings->source_field + own->index : FIELD_ZERO;
  case TRAIT_TURNS: return settings->timer_field + own->index;
  case TRAIT_LEVEL: return own->field;
  case TRAIT_XP: return own->kept;
  case TRAIT_CARRIED: return item_field(stage, declaration);
  default: return own->spent;
  }
}

#define TRAIT_ITSELF(name, word) TRAIT_##name,

const Trait *lasting_trait(Trait trait) {
  static const Trait traits[] = {TRAITS(TRAIT_ITSELF)};
  return &traits[trait];
}

Value trait_of(Coder *coder, Value unit, Value name, Trait trait) {
  return name.type == TYPE_NOTHING ? whole_value(0) : field_about(coder, unit, name, field_for, lasting_trait(trait));
}

static int32_t declared_stat(Stage *stage, const Declaration *declaration, const void *detail) {
  const Declaration *stat = detail;
  const Node *range = find_property(declaration, PROPERTY_RANGE);
  int32_t power = 0;
  const bool is_skill = declaration->sort == SORT_SKILL;
  if (stat->builtin == STAT_MIN_RANGE) return range ? range->low : !is_skill;
  if (stat->builtin == STAT_MAX_RANGE) return range ? range->high : is_skill ? UNLIMITED : 1;
  if (stat->builtin == STAT_POWER && declaration->sort == SORT_ITEM)
    return has_fixed_power(declaration, &power) ? power : 0;
  bool is_number;
  const Property property = stat->builtin == STAT_DECLARED && !is_of(declaration, UNIT_SORTS)
                                ? property_called(name_of(stat), declaration->sort, &is_number)
                                : PROPERTY_NONE;
  if (property)
    return property_number(declaration, property, property == PROPERTY_MAX_STACKS || property == PROPERTY_MAX_LEVEL);
  return stage_number(stage, stat->type, starting_value(declaration, stat->sort == SORT_POOL ? stat->partner : stat));
}

static Value item_power_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  const Value item = inputs->arguments[0];
  return add_power_formulas(coder, inputs->self, item,
                            fact_about(coder, item, SORT_ITEM, declared_stat, coder->stage->model->stats[STAT_POWER]),
                            routine);
}

static Value read_declared_stat(Coder *coder, Value name, const Declaration *stat) {
  if (name.type == TYPE_ITEM && stat->builtin == STAT_POWER)
    return invoke(coder, (Routine){.body = item_power_body, .result = TYPE_NUMBER, .gives_pair = true},
                  (Inputs){.self = coder->frame->self, .arguments = &name, .argument_count = 1}, NO_LABEL);
  const Value number = fact_about(coder, name, type_shape(name.type)->sort, declared_stat, stat);
  return stat->type == TYPE_CELL ? cell_at_key(coder, number) : typed_as(coder, number, stat->type);
}

static int32_t class_number(Stage *stage, const Declaration *unit, const void *detail) {
  (void)detail;
  return number_of(stage, unit->name ? unit : unit->parent);
}

Value template_of(Coder *coder, Value unit) { return read_typed_field(coder, unit, FIELD_TEMPLATE, TYPE_CLASS); }

static Value read_unit_part(Coder *coder, Value unit, UnitPart part) {
  switch (part) {
  case PART_TEAM: return typed_as(coder, team_of_unit(coder, unit), TYPE_TEAM);
  case PART_CLASS:
    return typed_as(coder, fact_about(coder, template_of(coder, unit), SORT_UNIT, class_number, NULL), TYPE_CLASS);
  case PART_WIELDED: return read_typed_field(coder, unit, FIELD_EQUIPPED, TYPE_ITEM);
  default: return as_type(coder, unit, TYPE_CELL);
  }
}

static Value read_from_cell(Coder *coder, Value cell, const Node *node) {
  const Declaration *stat = node->declaration;
  if (stat && is_coordinate(stat)) return cell_fact(coder, cell, stat->builtin == STAT_X ? CELL_COLUMN : CELL_ROW);
  const Value part = cell_fact(coder, cell, node->variant == PART_UNIT ? CELL_OCCUPANT : CELL_TERRAIN);
  return stat ? read_declared_stat(coder, part, stat) : part;
}

Value lower_dot(Coder *coder, const Node *node) {
  const Declaration *stat = node->declaration;
  if (node->left->type == TYPE_CELL) return read_from_cell(coder, lower_somewhere(coder, node->left), node);
  if (node->left->type != TYPE_UNIT) {
    const Value value = read_declared_stat(coder, lower_value(coder, node->left), stat);
    trace(coder, SK_EVENT_TRACE, "$s is $v", source_of(coder, node), value);
    return value;
  }
  const Value unit = lower_somebody(coder, node->left);
  if (!stat) return read_unit_part(coder, unit, (UnitPart)node->variant);
  if (stat->sort == SORT_PILE) return bag_of_fields(coder, unit, node->type, copies_field, stat, false);
  const Value value = stat->type == TYPE_NUMBER ? read_stat(coder, unit, stat)
                                                : typed_as(coder, read_base(coder, unit, stat), stat->type);
  trace(coder, SK_EVENT_TRACE, "$v.$s is $v", unit, name_of(stat), value);
  return value;
}

int32_t list_tags(Stage *stage, const Declaration *declaration, const void *detail) {
  (void)detail;
  Reached *own = reached(stage, declaration);
  if (own->tags) return own->tags - 1;
  VECTOR(int32_t) tags = {0};
  for (const Declaration *from = declaration; from; from = from->parent) {
    const Node *line = own_property(from, PROPERTY_TAGS);
    EACH_NODE (tag, line ? line->right : NULL) {
      int32_t at = 0;
      while (at < tags.count && tags.items[at] != number_of(stage, tag->declaration)) at++;
      if (at == tags.count) PUSH(stage->arena, tags, number_of(stage, tag->declaration));
    }
  }
  PUSH(stage->arena, tags, 0);
  own->tags = stage_table(stage, tags.items, tags.count) + 1;
  return own->tags - 1;
}

Value lower_tagged(Coder *coder, const Node *node) {
  if (node->type == TYPE_UNIT) return template_of(coder, lower_somebody(coder, node));
  return node->type == TYPE_CELL ? cell_fact(coder, lower_somewhere(coder, node), CELL_TERRAIN)
                                 : lower_value(coder, node);
}

/* Plus 1, so that nothing has no list. */
static int32_t place_of_tags(Stage *stage, const Declaration *declaration, const void *detail) {
  return list_tags(stage, declaration, detail) + 1;
}

Value tags_of_name(Coder *coder, Value name) {
  if (coder->stage->present[SORT_TAG].count == 0 || (is_constant(name) && name.constant.numerator == 0))
    return empty_value(TYPE_TAGS);
  const Value list =
      calculate(coder, OPERATION_SUBTRACT, fact_about(coder, name, type_shape(name.type)->sort, place_of_tags, NULL),
                whole_value(1));
  return make_set_of(coder, TYPE_TAGS, (Op){.opcode = OP_BAG_LIST, .b = in_register(coder, list)});
}
