/* The built-in functions that give a number or a unit. */
#include "base/limits.h"
#include "codegen/coder.h"

Value lower_random(Coder *coder, Value low, Value high) {
  const Value drawn =
      register_value(REGISTER(), lowest_numerator(low), greater(highest_numerator(high), lowest_numerator(low)));
  const Register first = in_register(coder, low);
  EMIT(RANDOM, .a = drawn.base, .b = first, .c = in_register(coder, high));
  return drawn;
}

Value distance_between(Coder *coder, Value from, Value to) {
  const Value distance = register_value(REGISTER(), 0, NO_WAY_THROUGH);
  const Register first = in_register(coder, from);
  EMIT(DISTANCE, .a = distance.base, .b = first, .c = in_register(coder, to));
  return distance;
}

static Value lower_numeric(Coder *coder, const Node *node) {
  const Node *second = node->right->next;
  Value value = lower_value(coder, node->right);
  switch (node->variant) {
  case BUILTIN_ABS:
    return at_least(coder, extreme(coder, true, value, calculate(coder, OPERATION_MULTIPLY, value, whole_value(-1))),
                    0);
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

static Value lower_draw(Coder *coder, const Node *node) {
  Value drawn;
  if (node->variant == BUILTIN_PICK) {
    drawn = unit_value(REGISTER(), true);
    EMIT(PICK, .a = drawn.base, .b = in_register(coder, lower_as(coder, node->right, TYPE_UNITS)));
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

static Value count_carried(Coder *coder, Value unit, const Declaration *what) {
  if (!what) return count_in(coder, unit, FIELD_CARRIED);
  Value count = whole_value(0);
  const Passives *items = present_among(coder, ONLY(ITEM), answers_to, what);
  for (int32_t i = 0; i < items->count; i++)
    count =
        calculate(coder, OPERATION_ADD, count, count_in(coder, unit, item_field(coder->stage, items->items[i].holder)));
  return count;
}

static void reject_non_carriers(Coder *coder, Value unit, const void *item, Label reject) {
  branch_has(coder, unit, item, false, reject);
}

static Value ask_about_unit(Coder *coder, const Node *node) {
  const Value unit = lower_somebody(coder, node->right);
  const Declaration *subject = node->right->next ? node->right->next->declaration : NULL;
  switch (node->variant) {
  case BUILTIN_DISTANCE: return distance_between(coder, unit, lower_somebody(coder, node->right->next));
  case BUILTIN_STACKS_OF: return stacks_of(coder, unit, subject);
  case BUILTIN_SOURCE_OF: return status_source(coder, unit, subject);
  case BUILTIN_LEVEL_OF: return level_of(coder, unit, subject);
  case BUILTIN_XP_OF:
    return count_in(coder, unit,
                    subject && is_known(coder->stage, subject) ? reached(coder->stage, subject)->kept : FIELD_ZERO);
  case BUILTIN_CARRIED: return count_carried(coder, unit, subject);
  default: break;
  }
  if (!number_of(coder->stage, subject)) return whole_value(0);
  const Value timer =
      count_in(coder, unit, coder->stage->rules->settings.timer_field + number_of(coder->stage, subject) - 1);
  return at_least(coder, calculate(coder, OPERATION_SUBTRACT, timer, whole_value(1)), 0);
}

Value lower_builtin(Coder *coder, const Node *node) {
  if (node->variant <= BUILTIN_CLAMP) return lower_numeric(coder, node);
  if (node->variant <= BUILTIN_PICK) return lower_draw(coder, node);
  switch (node->variant) {
  case BUILTIN_COUNT: {
    const Value count = register_value(REGISTER(), 0, MAX_UNITS);
    EMIT(COUNT, .a = count.base, .b = in_register(coder, lower_as(coder, node->right, TYPE_UNITS)));
    return count;
  }
  case BUILTIN_SUM: return lower_sum(coder, node);
  case BUILTIN_LOWEST:
  case BUILTIN_HIGHEST: return lower_best(coder, node);
  case BUILTIN_BASE: return read_base(coder, lower_somebody(coder, node->right->left), node->right->declaration);
  case BUILTIN_OWNER_OF:
    return lowest_by_fields(
        coder,
        filter_set(coder, make_set(coder, (Op){.opcode = OP_EVERYONE}), reject_non_carriers, node->right->declaration),
        FIELD_ZERO, FIELD_ZERO);
  default: return ask_about_unit(coder, node);
  }
}
