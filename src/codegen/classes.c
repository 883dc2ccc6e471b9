/* What is known of who a unit is. In a sealed ruleset many fields never leave what a unit's class gives them, so once
 * its classes are known, so are its skills, most of its stats, and the statuses that it cannot have. */
#include "codegen/coder.h"

static Identity *identity_in(const Coder *coder, Register reg) { return &coder->function->identities.items[reg]; }

static bool is_in_a_register(Value value) { return !is_constant(value) && !value.field && value.base >= 0; }

Identity identity_of(const Coder *coder, Value value) {
  const Stage *stage = coder->stage;
  if (value.type != TYPE_UNIT && value.type != TYPE_UNITS) return ANYONE;
  if (is_in_a_register(value)) return *identity_in(coder, value.base);
  if (!is_constant(value) || !coder->census) return ANYONE;
  const int64_t slot = value.constant.numerator;
  return (Identity){slot > 0 ? class_bit(stage, stage->sealed->placed.items[slot - 1].unit) : 0, SK_NONE};
}

Classes classes_of(const Coder *coder, Value value) {
  return identity_of(coder, value).classes & (coder->census ? coder->census->all : ANY_CLASS);
}

Value identified(Coder *coder, Value value, Identity identity) {
  if (is_in_a_register(value) && coder->stage->options.optimises) *identity_in(coder, value.base) = identity;
  return value;
}

Identity identity_of_result(const Coder *coder, const Op *op) {
  const Census *census = coder->census;
  const Identity source = !is_register_kind(operand_kind(op, 1)) || op->b < 0 ? ANYONE : *identity_in(coder, op->b);
  switch (op->opcode) {
  case OP_ALLIES: return (Identity){census ? census_allies(census, source.classes) : ANY_CLASS, SK_NONE};
  case OP_ENEMIES: return (Identity){census ? census_enemies(census, source.classes) : ANY_CLASS, op->b};
  case OP_TEAM: return (Identity){census ? census->sides[op->k] : ANY_CLASS, SK_NONE};
  case OP_SET_OF:
  case OP_SET_WITHOUT:
  case OP_WHERE:
  case OP_WHERE_SUM:
  case OP_WITHIN:
  case OP_UNITS_WITHIN:
  case OP_REACHED:
  case OP_LOWEST:
  case OP_LOWEST_RATIO:
  case OP_NEAREST: return source;
  default: return ANYONE;
  }
}

bool are_different(const Coder *coder, Value one, Value other) {
  if (one.type != TYPE_UNIT || other.type != TYPE_UNIT || (one.may_be_nobody && other.may_be_nobody)) return false;
  return !(classes_of(coder, one) & classes_of(coder, other)) ||
         (is_in_a_register(other) && identity_of(coder, one).other_than == other.base) ||
         (is_in_a_register(one) && identity_of(coder, other).other_than == one.base);
}

void narrow_by_class(const Coder *coder, Value unit, int32_t field, int64_t *low, int64_t *high) {
  if (!coder->census) return;
  const int64_t least = *low;
  const int64_t most = *high;
  census_narrow(coder->census, classes_of(coder, unit), field, low, high);
  if (!unit.may_be_nobody) return;
  *low = lesser(*low, greater(least, 0));
  *high = greater(*high, lesser(most, 0));
}

void note_change(Coder *coder, Value unit, int32_t field, bool is_loss) {
  if (coder->census && !coder->function->is_dead)
    (is_loss ? census_note_loss : census_note_change)(coder->census, classes_of(coder, unit), field);
}

Identity suppose_classes(Coder *coder, Value unit, Classes classes) {
  const Identity before = identity_of(coder, unit);
  if (coder->census) identified(coder, unit, (Identity){classes, before.other_than});
  return before;
}

Classes possible_holders(Coder *coder, Value unit, const Declaration *holder) {
  Classes holders = classes_of(coder, unit);
  if (!coder->census || !holder || !is_in_a_register(unit) || coder->function->is_dead) return holders;
  for (Classes left = holders; left; left &= left - 1) {
    const Classes one = left & -left;
    const Mark mark = mark_of(coder->function);
    const Identity before = suppose_classes(coder, unit, one);
    branch_holds(coder, unit, holder, false, LABEL());
    if (coder->function->is_dead) holders &= ~one;
    identified(coder, unit, before);
    roll_back(coder->function, mark);
  }
  return holders;
}

/* Those that the unit can be of, leaving out any that no unit ever is. */
static Classes candidates_for(const Coder *coder, Value unit) {
  if (coder->census) return classes_of(coder, unit) & census_allies(coder->census, ANY_CLASS);
  return ANY_CLASS >> (MOST_CLASSES - coder->stage->present[SORT_UNIT].count);
}

bool lower_by_class(Coder *coder, Value unit, Likeness are_alike, ClassCase lower, const void *detail) {
  const Stage *stage = coder->stage;
  const Listed *all = &stage->present[SORT_UNIT];
  if (!stage->options.optimises || all->count == 0 || all->count > MOST_CLASSES) return false;
  const Classes candidates = candidates_for(coder, unit);
  Classes groups[MOST_CLASSES];
  Label labels[MOST_CLASSES];
  int32_t places[MOST_CLASSES];
  int32_t count = 0;
  for (int32_t i = 0; i < all->count; i++) {
    if (!(candidates >> i & 1)) continue;
    for (places[i] = 0; places[i] < count && !are_alike(coder, first_class(stage, groups[places[i]]), all->items[i]);)
      places[i]++;
    if (places[i] == count) groups[count] = 0, labels[count++] = LABEL();
    groups[places[i]] |= (Classes)1 << i;
  }
  if (count == 0) return false;
  unit = unit_value(in_register(coder, unit), false);
  const Register number = count > 1 ? in_register(coder, count_in(coder, unit, FIELD_TEMPLATE)) : 0;
  /* A class that it cannot be of has a test too, so that the numbers have no gaps. */
  for (int32_t i = lowest_bit(candidates); i <= highest_bit(candidates) && count > 1; i++)
    EMIT(IF_IS, .a = number, .k = i + 1, .j = labels[candidates >> i & 1 ? places[i] : 0]);
  const Label end = LABEL();
  for (int32_t group = 0; group < count; group++) {
    PLACE(labels[group]);
    const Identity before = suppose_classes(coder, unit, groups[group]);
    lower(coder, unit, first_class(stage, groups[group]), detail);
    identified(coder, unit, before);
    JUMP(end);
  }
  PLACE(end);
  return true;
}

static bool may_know(const Coder *coder, const Declaration *unit, int32_t field) {
  int64_t low = 0;
  int64_t high = INT32_MAX;
  if (coder->census) census_narrow(coder->census, class_bit(coder->stage, unit), field, &low, &high);
  return high > 0;
}

bool know_the_same_skills(const Coder *coder, const Declaration *one, const Declaration *other) {
  EACH_PRESENT(skill, coder->stage, SORT_SKILL) {
    const int32_t field = reached(coder->stage, skill)->field;
    if (field && may_know(coder, one, field) != may_know(coder, other, field)) return false;
  }
  return true;
}
