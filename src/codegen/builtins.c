/* The built-in functions that give anything but true or false. */
#include "base/limits.h"
#include "codegen/verbs.h"

Value lower_random(Coder *coder, Value low, Value high) {
  const Value drawn =
      register_value(REGISTER(), lowest_numerator(low), greater(highest_numerator(high), lowest_numerator(low)));
  const Register first = in_register(coder, low);
  EMIT(RANDOM, .a = drawn.base, .b = first, .c = in_register(coder, high));
  return drawn;
}

static Value lower_power(Coder *coder, Value base, Value exponent) {
  const Value whole = pin(coder, round_as(coder, exponent, ROUND_DOWN));
  const Label is_whole = LABEL();
  Fraction result;
  if (denominator_of(exponent) != 1) {
    jump_if(coder, whole, COMPARE_EQUAL, exponent, is_whole);
    add_text(coder, "a power must be a whole number, but this is $v", exponent);
    EMIT(FAULT);
    PLACE(is_whole);
  }
  if (is_constant(base) && is_constant(whole) &&
      sk_fraction_power(base.constant, whole.constant.numerator, &result) == ARITHMETIC_OK)
    return number_value(result);
  if (is_constant(whole) && whole.constant.numerator == 2) return calculate(coder, OPERATION_MULTIPLY, base, base);
  base = as_pair(coder, base);
  const Register times = in_register(coder, whole);
  const Register top = REGISTER();
  const Value power = pair_value(top, REGISTER());
  EMIT(POWER, .a = top, .b = power.bottom, .c = base.base, .d = base.bottom, .e = times);
  return power;
}

static Value lower_root(Coder *coder, Value value) {
  Value root = register_value(REGISTER(), 0, (int64_t)1 << 52);
  int64_t folded;
  if (is_constant(value) && sk_fraction_root(value.constant, &folded) == ARITHMETIC_OK) {
    root = whole_value(folded);
  } else {
    value = as_pair(coder, value);
    EMIT(ROOT, .a = root.base, .c = value.base, .d = value.bottom);
  }
  return calculate(coder, OPERATION_DIVIDE, root, whole_value(MILLION));
}

static Value lower_numeric(Coder *coder, const Node *node) {
  const Node *second = node->right->next;
  Value value = lower_value(coder, node->right);
  switch (node->variant) {
  case BUILTIN_ABS:
    return at_least(coder, extreme(coder, true, value, calculate(coder, OPERATION_MULTIPLY, value, whole_value(-1))),
                    0);
  case BUILTIN_POW: return lower_power(coder, value, lower_value(coder, second));
  case BUILTIN_SQRT: return lower_root(coder, value);
  case BUILTIN_FLOOR: return round_as(coder, value, ROUND_DOWN);
  case BUILTIN_CEIL: return round_as(coder, value, ROUND_UP);
  case BUILTIN_NEAREST: return round_as(coder, value, ROUND_NEAREST);
  case BUILTIN_MOD: return calculate(coder, OPERATION_MODULO, value, lower_value(coder, second));
  default: break;
  }
  for (const Node *argument = second; argument; argument = argument->next) {
    value = extreme(coder, node->variant == BUILTIN_MAX || (node->variant == BUILTIN_CLAMP && argument->next), value,
                    lower_value(coder, argument));
  }
  return value;
}

static Value lower_roll(Coder *coder, const Node *node) {
  Value drawn;
  if (node->variant == BUILTIN_PICK) {
    drawn = is_pile(node->right)
                ? ask_pile(coder, OP_PILE_PICK, lower_somebody(coder, node->right->left), node->right->declaration)
                : pick_member(coder, lower_set(coder, node->right));
  } else {
    const Value first = rounded(coder, lower_value(coder, node->right));
    const Value second = rounded(coder, lower_value(coder, node->right->next));
    drawn = node->variant == BUILTIN_RANDOM ? lower_random(coder, first, second)
                                            : register_value(REGISTER(), 0, (int64_t)MAX_DICE * MAX_SIDES);
    if (node->variant == BUILTIN_ROLL) {
      const Register count = in_register(coder, first);
      EMIT(ROLL, .a = drawn.base, .b = count, .c = in_register(coder, second));
    }
  }
  trace(coder, SK_EVENT_TRACE, "$s gives $v", source_of(coder, node), drawn);
  return drawn;
}

static Value count_carried(Coder *coder, Value unit, Subject what) {
  if (!is_of(what.declaration, ONLY(KIND))) return trait_of(coder, unit, what.value, TRAIT_CARRIED);
  Value count = whole_value(0);
  const Passives *items = present_among(coder, ONLY(ITEM), answers_to, what.declaration);
  for (int32_t i = 0; i < items->count; i++)
    count =
        calculate(coder, OPERATION_ADD, count, count_in(coder, unit, item_field(coder->stage, items->items[i].holder)));
  return count;
}

static void reject_non_carriers(Coder *coder, Value unit, const void *item, Label reject) {
  jump_if_some(coder, count_carried(coder, unit, *(const Subject *)item), false, reject);
}

static int32_t uses_of(Stage *stage, const Declaration *declaration, const void *detail) {
  (void)stage;
  (void)detail;
  return property_number(declaration, PROPERTY_USES, 0);
}

static Value uses_left(Coder *coder, Value unit, Value name) {
  const Label lacks_it = LABEL();
  jump_if_some(coder, trait_of(coder, unit, name, name.type == TYPE_SKILL ? TRAIT_LEVEL : TRAIT_CARRIED), false,
               lacks_it);
  const Value uses = fact_about(coder, name, type_shape(name.type)->sort, uses_of, NULL);
  return either(coder, calculate(coder, OPERATION_SUBTRACT, uses, trait_of(coder, unit, name, TRAIT_SPENT)), lacks_it,
                whole_value(0));
}

static int32_t level_of_value(Stage *stage, const Declaration *skill, const void *detail) {
  (void)detail;
  return skill->parameters.count > 0 ? FIELD_ZERO : reached(stage, skill)->field;
}

static Value ask_about_unit(Coder *coder, const Node *node) {
  const Value unit = hold(coder, lower_somebody(coder, node->right));
  const Subject subject = node->right->next ? lower_subject(coder, node->right->next) : (Subject){0};
  switch (node->variant) {
  case BUILTIN_STACKS_OF: return trait_of(coder, unit, subject.value, TRAIT_STACKS);
  case BUILTIN_SOURCE_OF:
    return unit_value(duplicate(coder, trait_of(coder, unit, subject.value, TRAIT_SOURCE)).base, true);
  case BUILTIN_LEVEL_OF: return trait_of(coder, unit, subject.value, TRAIT_LEVEL);
  case BUILTIN_XP_OF: return trait_of(coder, unit, subject.value, TRAIT_XP);
  case BUILTIN_CARRIED:
    return node->right->next ? count_carried(coder, unit, subject) : count_in(coder, unit, FIELD_CARRIED);
  case BUILTIN_USES_LEFT: return uses_left(coder, unit, subject.value);
  case BUILTIN_STATUSES_OF: return bag_of_fields(coder, unit, node->type, field_for, lasting_trait(TRAIT_STACKS), true);
  case BUILTIN_ITEMS_OF: return bag_of_fields(coder, unit, node->type, field_for, lasting_trait(TRAIT_CARRIED), false);
  case BUILTIN_SKILLS_OF: return bag_of_fields(coder, unit, node->type, level_of_value, NULL, true);
  case BUILTIN_DESTINATIONS: return lower_destinations(coder, unit);
  default:
    return at_least(
        coder, calculate(coder, OPERATION_SUBTRACT, trait_of(coder, unit, subject.value, TRAIT_TURNS), whole_value(1)),
        0);
  }
}

static Value ask_about_two(Coder *coder, const Node *node) {
  const bool are_units =
      node->variant == BUILTIN_DISTANCE && node->right->type == TYPE_UNIT && node->right->next->type == TYPE_UNIT;
  Value (*const lower)(Coder *, const Node *) = are_units                       ? lower_somebody
                                                : node->variant == BUILTIN_LINE ? lower_spot
                                                                                : lower_somewhere;
  const Value from = lower(coder, node->right);
  const Value to = lower(coder, node->right->next);
  if (node->variant == BUILTIN_DISTANCE) return distance_between(coder, from, to);
  const Register start = in_register(coder, from);
  return make_set_of(coder, TYPE_CELLS, (Op){.opcode = OP_LINE, .b = start, .c = in_register(coder, to)});
}

static Value lower_owner(Coder *coder, const Node *node) {
  const Subject item = lower_subject(coder, node->right);
  return lowest_by_fields(coder,
                          filter_set(coder, make_set(coder, (Op){.opcode = OP_EVERYONE}), reject_non_carriers, &item),
                          FIELD_ZERO, FIELD_ZERO);
}

Value lower_builtin(Coder *coder, const Node *node) {
  const Node *first = node->right;
  if (builtin_has(node->variant, BUILTIN_IS_CONSTANT)) return lower_numeric(coder, node);
  if (builtin_has(node->variant, BUILTIN_ROLLS)) return lower_roll(coder, node);
  if (builtin_has(node->variant, BUILTIN_GIVES_MEMBER)) return lower_best(coder, node);
  switch (node->variant) {
  case BUILTIN_COUNT:
    return is_pile(first) ? ask_pile(coder, OP_PILE_SIZE, lower_somebody(coder, first->left), first->declaration)
                          : count_members(coder, lower_set(coder, first));
  case BUILTIN_SUM:
  case BUILTIN_PRODUCT: return lower_total(coder, node);
  case BUILTIN_BASE: return read_base(coder, lower_somebody(coder, first->left), first->declaration);
  case BUILTIN_OWNER_OF: return lower_owner(coder, node);
  case BUILTIN_TAGS_OF:
    return first->type == TYPE_UNKNOWN ? tags_of_cause(coder) : tags_of_name(coder, lower_tagged(coder, first));
  case BUILTIN_DISTANCE:
  case BUILTIN_LINE: return ask_about_two(coder, node);
  default: return ask_about_unit(coder, node);
  }
}
