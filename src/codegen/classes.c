/* Code for some classes of unit alone. In a sealed ruleset many fields never leave what a unit's class gives them, so
 * once the class is known, so are its skills and most of its stats. */
#include "codegen/coder.h"

enum { MOST_CLASSES = 64 };

static int32_t starting_field(const Stage *stage, const Declaration *unit, int32_t field) {
  const TemplateRow *row = &stage->rules->templates.rows[reached(stage, unit)->index];
  const ValueRow *values = stage->rules->values.rows + row->first_value;
  if (field == FIELD_TEMPLATE) return number_of(stage, unit);
  for (int32_t i = 0; i < row->value_count && values[i].field <= field; i++) {
    if (values[i].field == field) return values[i].value;
  }
  return 0;
}

void narrow_by_class(const Coder *coder, int32_t field, int64_t *low, int64_t *high) {
  const Stage *stage = coder->stage;
  const Steadiness steadiness = field == FIELD_TEMPLATE ? FIELD_IS_FIXED : stage->steadiness.items[field];
  if (steadiness == FIELD_MAY_CHANGE) return;
  int64_t least = INT32_MAX;
  int64_t most = INT32_MIN;
  for (int32_t i = 0; i < coder->own_classes->count; i++) {
    const int32_t start = starting_field(stage, coder->own_classes->items[i], field);
    least = lesser(least, start);
    most = greater(most, steadiness == FIELD_MAY_RISE && start > 0 ? *high : start);
  }
  *low = least;
  *high = most;
}

const Listed *classes_of(const Coder *coder, Value unit) {
  return !is_constant(unit) && !unit.field && unit.base == coder->own_unit ? coder->own_classes : NULL;
}

/* Equal lists get one address, by which the routines for them are told apart. */
static const Listed *lasting_list(Coder *coder, const Declaration *const *classes, int32_t count) {
  Arena *arena = coder->stage->arena;
  MapEntry *entry = map_entry(arena, &coder->class_lists, (const void *)classes, (size_t)count * sizeof(Declaration *));
  if (entry->pointer) return entry->pointer;
  Listed *list = entry->pointer = NEW(arena, Listed);
  for (int32_t i = 0; i < count; i++) PUSH(arena, *list, classes[i]);
  return list;
}

bool lower_by_class(Coder *coder, Value unit, Likeness are_alike, ClassCase lower, const void *detail) {
  const Stage *stage = coder->stage;
  const Listed *all = classes_of(coder, unit) ? classes_of(coder, unit) : &stage->present[SORT_UNIT];
  if (!stage->options.optimises || all->count == 0 || all->count > MOST_CLASSES) return false;
  int32_t leaders[MOST_CLASSES];
  Label labels[MOST_CLASSES];
  int32_t groups = 0;
  for (int32_t i = 0; i < all->count; i++) {
    for (leaders[i] = 0; leaders[i] < i && !are_alike(stage, all->items[leaders[i]], all->items[i]);) leaders[i]++;
    labels[i] = leaders[i] == i ? LABEL() : labels[leaders[i]];
    groups += leaders[i] == i;
  }
  const Register holder = in_register(coder, unit);
  const Register number = groups > 1 ? in_register(coder, count_in(coder, unit, FIELD_TEMPLATE)) : 0;
  for (int32_t i = 0; i < all->count && groups > 1; i++)
    EMIT(IF_IS, .a = number, .k = number_of(stage, all->items[i]), .j = labels[i]);
  const Register outer_unit = coder->own_unit;
  const Listed *outer_classes = coder->own_classes;
  const Label end = LABEL();
  for (int32_t leader = 0; leader < all->count; leader++) {
    const Declaration *members[MOST_CLASSES];
    int32_t count = 0;
    for (int32_t i = leader; i < all->count; i++) {
      if (leaders[i] == leader) members[count++] = all->items[i];
    }
    if (count == 0) continue;
    coder->own_unit = holder;
    coder->own_classes = stage->sealed ? lasting_list(coder, members, count) : NULL;
    PLACE(labels[leader]);
    lower(coder, unit_value(holder, false), members[0], detail);
    JUMP(end);
  }
  PLACE(end);
  coder->own_unit = outer_unit;
  coder->own_classes = outer_classes;
  return true;
}

bool know_the_same_skills(const Stage *stage, const Declaration *one, const Declaration *other) {
  EACH_PRESENT(skill, stage, SORT_SKILL) {
    const int32_t field = reached(stage, skill)->field;
    if (field && stage->steadiness.items[field] != FIELD_MAY_CHANGE &&
        !starting_field(stage, one, field) != !starting_field(stage, other, field))
      return false;
  }
  return true;
}
