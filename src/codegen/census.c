#include "codegen/census.h"

/* Past either of these it assumes that anything can happen, and so needs no more tries. */
enum { MOST_TRIES = 5, MOST_DECLARATIONS = 1000 };

static int32_t last_side(const Census *census) { return census->stage->present[SORT_TEAM].count; }

static void open_sides(Census *census) {
  for (int32_t side = 1; side <= last_side(census); side++) census->sides[side] = census->all;
}

static void give_up(Census *census) {
  open_sides(census);
  for (int32_t field = 0; field < census->stage->fields.count; field++) census->changers[field] = census->all;
}

Census *census_begin(Stage *stage) {
  const int32_t count = stage->present[SORT_UNIT].count;
  if (!stage->sealed || !stage->options.optimises || count < 1 || count > MOST_CLASSES) return NULL;
  Census *census = NEW(stage->arena, Census);
  *census = (Census){.stage = stage,
                     .all = ANY_CLASS >> (MOST_CLASSES - count),
                     .sides = NEW_ARRAY(stage->arena, Classes, stage->present[SORT_TEAM].count + 1),
                     .changers = NEW_ARRAY(stage->arena, Classes, stage->fields.count)};
  for (int32_t i = 0; i < stage->sealed->placed.count; i++) {
    const Placed *placed = &stage->sealed->placed.items[i];
    census->sides[number_of(stage, placed->team)] |= class_bit(stage, placed->unit);
  }
  if (stage->features & FEATURE_SIDES) open_sides(census);
  if (stage->reached.count > MOST_DECLARATIONS) give_up(census);
  return census;
}

bool census_needs_retry(Census *census) {
  if (!census || !census->has_grown) return false;
  census->has_grown = false;
  if (++census->tries == MOST_TRIES) give_up(census);
  return true;
}

static void add(Census *census, Classes *list, Classes more) {
  if (census->is_closed) return;
  census->has_grown |= (more & census->all & ~*list) != 0;
  *list |= more & census->all;
}

static int32_t starting_field(const Stage *stage, const Declaration *unit, int32_t field) {
  const TemplateRow *row = &stage->rules->templates.rows[reached(stage, unit)->index];
  const ValueRow *values = stage->rules->values.rows + row->first_value;
  if (field == FIELD_TEMPLATE) return number_of(stage, unit);
  for (int32_t i = 0; i < row->value_count && values[i].field <= field; i++) {
    if (values[i].field == field) return values[i].value;
  }
  return 0;
}

void census_note_change(Census *census, Classes classes, int32_t field) {
  add(census, &census->changers[field], classes);
}

void census_note_loss(Census *census, Classes classes, int32_t field) {
  for (classes &= census->all; classes; classes &= classes - 1) {
    const Declaration *unit = first_class(census->stage, classes);
    if (starting_field(census->stage, unit, field)) census_note_change(census, class_bit(census->stage, unit), field);
  }
}

void census_note_recruit(Census *census, Classes recruit, int64_t first_side, int64_t final_side) {
  for (int64_t side = greater(first_side, 1); side <= lesser(final_side, last_side(census)); side++)
    add(census, &census->sides[side], recruit);
}

Classes census_allies(const Census *census, Classes classes) {
  Classes allies = 0;
  for (int32_t side = 1; side <= last_side(census); side++)
    allies |= census->sides[side] & classes ? census->sides[side] : 0;
  return allies;
}

/* A side is hostile if one of the classes can be on any other. */
Classes census_enemies(const Census *census, Classes classes) {
  int32_t homes = 0;
  for (int32_t side = 1; side <= last_side(census); side++) homes += (census->sides[side] & classes) != 0;
  Classes enemies = 0;
  for (int32_t side = 1; side <= last_side(census); side++)
    enemies |= homes > ((census->sides[side] & classes) != 0) ? census->sides[side] : 0;
  return enemies;
}

static void narrow_side(const Census *census, Classes classes, int64_t *low, int64_t *high) {
  for (int32_t side = 1, found = 0; side <= last_side(census); side++) {
    if (!(census->sides[side] & classes)) continue;
    if (found++ == 0) *low = side;
    *high = side;
  }
}

void census_narrow(const Census *census, Classes classes, int32_t field, int64_t *low, int64_t *high) {
  const Stage *stage = census->stage;
  const Steadiness steadiness = field == FIELD_TEMPLATE ? FIELD_IS_FIXED : stage->steadiness.items[field];
  if (field == FIELD_SIDE) narrow_side(census, classes, low, high);
  if (!classes || steadiness == FIELD_MAY_CHANGE) return;
  if (steadiness == FIELD_IS_WATCHED && classes & census->changers[field]) return;
  int64_t least = INT32_MAX;
  int64_t most = INT32_MIN;
  for (; classes; classes &= classes - 1) {
    const int32_t start = starting_field(stage, first_class(stage, classes), field);
    least = lesser(least, start);
    most = greater(most, steadiness == FIELD_MAY_RISE && start > 0 ? *high : start);
  }
  *low = least;
  *high = most;
}
