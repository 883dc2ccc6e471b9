/* Advice on properties and modifiers: those that change nothing, and those that leave a skill of no use. */
#include "check/adviser.h"

typedef bool Condition(const Adviser *adviser, const Declaration *declaration);

static bool has_one_level(const Adviser *adviser, const Declaration *skill) {
  (void)adviser;
  return !find_property(skill, PROPERTY_MAX_LEVEL);
}

static bool is_passive(const Adviser *adviser, const Declaration *skill) {
  (void)adviser;
  return !steps_of(skill);
}

static bool never_ends(const Adviser *adviser, const Declaration *status) {
  return !own_property(status, PROPERTY_DURATION) && !(facts_of(adviser, status) & FACT_TIMED) &&
         is_whole_game(adviser, status->span);
}

static bool has_no_kind(const Adviser *adviser, const Declaration *item) {
  (void)adviser;
  return !kind_of(item);
}

bool has_use(const Declaration *item) {
  for (; item; item = item->parent) {
    for (int32_t i = 0; i < item->handlers.count; i++) {
      if (item->handlers.items[i]->event == EVENT_USE) return true;
    }
  }
  return false;
}

static bool is_only_carried(const Adviser *adviser, const Declaration *item) {
  return has_no_kind(adviser, item) && !has_use(item);
}

static bool is_solid(const Adviser *adviser, const Declaration *terrain) {
  (void)adviser;
  return property_number(terrain, PROPERTY_SOLID, 0);
}

#define OF(property) (UINT64_C(1) << PROPERTY_##property)

static const struct {
  Sort sort;
  uint64_t properties;
  Condition *is_idle;
  const char *reason, *help;
} idle_settings[] = {
    {SORT_SKILL, OF(MIN_XP) | OF(XP_PER_CAST), has_one_level, "the skill has only one level",
     "give it more, as with `max_level: 3`"},
    {SORT_SKILL, OF(COST) | OF(COOLDOWN) | OF(WHEN) | OF(AIM) | OF(RANGE) | OF(XP_PER_CAST), is_passive,
     "it is about casting, and a skill with no steps is never cast",
     "give the skill steps; or, to limit a handler, start that with a line such as `require self.hp < 10`"},
    {SORT_STATUS, OF(EXPIRES), never_ends, "the status has no duration", "give it one, as with `duration: 1 turn`"},
    {SORT_ITEM, OF(POWER), has_no_kind, "an item with no kind cannot be wielded",
     "give it a kind, as in `item cleaver: axe`; or, for a bonus while it is carried, write `modify power + 2`"},
    {SORT_ITEM, OF(RANGE), is_only_carried, "the item has no kind and no `on use`",
     "give it a kind, as in `item cleaver: axe`, or a handler such as `on use { heal 10 }`"},
    {SORT_TERRAIN, OF(ENTRY_COST), is_solid, "nothing enters a solid terrain", "leave out `solid` or `cost`"},
};

static void advise_on_idle_setting(Adviser *adviser, const Declaration *declaration, const Node *line) {
  for (int32_t i = 0; i < COUNT_OF(idle_settings); i++) {
    if (idle_settings[i].sort != declaration->sort || !(idle_settings[i].properties >> line->variant & 1) ||
        !idle_settings[i].is_idle(adviser, declaration))
      continue;
    HELP(ADVISE(NO_EFFECT, line->left->span, "`%s` changes nothing here: %s", line->left->name->text,
                idle_settings[i].reason),
         "%s", idle_settings[i].help);
  }
}

static void advise_on_cost(Adviser *adviser, const Node *entry) {
  const Declaration *cost = entry->declaration;
  const int32_t most = greatest_value(adviser, cost->stat);
  /* A pool that no unit has is warned of already. */
  if (!cost->value.denominator || most == 0 || !is_whole_game(adviser, entry->span)) return;
  const int64_t needed = sk_fraction_round(cost->value, adviser->model->rounding);
  if (needed <= most - (cost->stat->builtin == STAT_HP) || most == UNLIMITED) return;
  HELP(ADVISE(NEVER_WORKS, entry->span, "no unit can ever pay this: the most `%s` that any has is %d",
              name_of(cost->stat), most),
       "lower the cost, or give a unit more");
}

static void advise_on_need(Adviser *adviser, const Node *entry) {
  const int32_t most = property_number(entry->declaration, PROPERTY_MAX_LEVEL, 1);
  if (entry->variant <= most) return;
  HELP(ADVISE(NEVER_WORKS, entry->span, "this can never be met: `%s` only goes up to level %d",
              name_of(entry->declaration), most),
       "give that skill `max_level: %d`", entry->variant);
}

/* A modifier that names a const is a switch for the designer, so only literals count. */
static void advise_on_modifier(Adviser *adviser, const Declaration *modifier) {
  const Node *literal = modifier->body->kind == NODE_PERCENT ? modifier->body->left : modifier->body;
  if (literal->kind != NODE_NUMBER || modifier->value.denominator != 1 ||
      modifier->value.numerator != (modifier->operation == OPERATION_MULTIPLY))
    return;
  HELP(ADVISE(NO_EFFECT, modifier->node->span, "this leaves `%s` as it is", name_of(modifier->stat)),
       "remove it; to double the stat, write `modify %s * 200%%`", name_of(modifier->stat));
}

static void advise_on_header(Adviser *adviser, const Declaration *table) {
  const SheetCell *header = table->node->sheet->cells;
  if (table->parameters.count != 1 || apparent_type(adviser->session, &header[0]) != table->parameters.items[0]->type ||
      apparent_type(adviser->session, &header[1]) != table->type)
    return;
  HELP(ADVISE(NO_EFFECT, table->span, "the row for `%s` is taken as this table's header, and ignored",
              header->text.bytes),
       "put a header above it, with a word for each of the two columns");
}

static void advise_on_row(Adviser *adviser, const Declaration *row) {
  if (*name_of(row) < '0' || *name_of(row) > '9') return;
  HELP(ADVISE(HIDDEN_NAME, row->node->sheet->import, "no script can name the row `%s`, since `%s` starts with a digit",
              row->display_name, name_of(row)),
       "start the row's name with a letter");
}

void advise_on_settings(Adviser *adviser, const Declaration *declaration) {
  if (declaration->sort == SORT_TABLE) advise_on_header(adviser, declaration);
  if (declaration->display_name) advise_on_row(adviser, declaration);
  for (int32_t i = 0; i < declaration->modifiers.count; i++)
    advise_on_modifier(adviser, declaration->modifiers.items[i]);
  for (int32_t i = 0; i < declaration->properties.count; i++) {
    const Node *line = declaration->properties.items[i];
    if (!(facts_of(adviser, declaration) & FACT_INHERITED)) advise_on_idle_setting(adviser, declaration, line);
    EACH_NODE (entry, line->right) {
      if (line->variant == PROPERTY_COST) advise_on_cost(adviser, entry);
      if (line->variant == PROPERTY_NEEDS) advise_on_need(adviser, entry);
    }
  }
}
