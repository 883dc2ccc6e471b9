/* Advice on expressions: names that hide each other, and questions whose answer is always the same. */
#include "check/adviser.h"

#include <string.h>

static bool grows(const Declaration *holder, Sort sort, Property most) {
  return holder->sort == sort && property_number(holder, most, 1) > 1;
}

/* What the word would mean here if nothing hid it; NULL if nothing of use. */
static const char *builtin_meaning(const Adviser *adviser, const char *word) {
  const Declaration *routine = adviser->routine;
  const bool has_self = is_of(adviser->holder, HOLDER_SORTS | ONLY(TACTIC) | ONLY(ROLE));
  const struct {
    const char *word;
    bool applies;
    const char *meaning;
  } meanings[] = {
      {"level", grows(adviser->holder, SORT_SKILL, PROPERTY_MAX_LEVEL), "the skill's level"},
      {"stacks", grows(adviser->holder, SORT_STATUS, PROPERTY_MAX_STACKS), "the status's stacks"},
      {"amount", routine->sort == SORT_HANDLER && event_has(routine->event, EVENT_HAS_AMOUNT), "the event's amount"},
      {"dealt", adviser->has_damaged, "what the latest `damage` dealt"},
      {"round", routine->sort != SORT_CONST, "the number of the round"},
      {"enemies", has_self, "the enemies of `self`"},
      {"allies", has_self, "the allies of `self`"},
      {"units", true, "all living units"},
      {"fallen", true, "the defeated units"},
  };
  for (int32_t i = 0; i < COUNT_OF(meanings); i++) {
    if (meanings[i].applies && strcmp(meanings[i].word, word) == 0) return meanings[i].meaning;
  }
  return NULL;
}

static void advise_on_hidden_stat(Adviser *adviser, const Node *node) {
  const char *word = node->name->text;
  const bool is_fixed = node->variant == BUILTIN_LEVEL    ? !grows(adviser->holder, SORT_SKILL, PROPERTY_MAX_LEVEL)
                        : node->variant == BUILTIN_STACKS ? !grows(adviser->holder, SORT_STATUS, PROPERTY_MAX_STACKS)
                                                          : node->variant == BUILTIN_ROUND;
  if (!is_fixed || !look_up(node, NAMESPACE_STAT) || is_of(adviser->holder, ENCOUNTER_SORTS)) return;
  Diagnostic *advice =
      node->variant == BUILTIN_ROUND
          ? ADVISE(HIDDEN_NAME, node->span, "`round` alone is the number of the round, not the stat of that name")
          : ADVISE(HIDDEN_NAME, node->span,
                   "`%s` alone is the %s's own, which never passes 1, not the stat of that name", word,
                   sort_word(adviser->holder->sort));
  if (adviser->routine->sort == SORT_HANDLER && !event_has(adviser->routine->event, EVENT_HAS_UNIT)) {
    HELP(advice, "to read the stat, put a unit and a dot before it");
  } else {
    advise_writing(adviser->session, advice, arena_format(adviser->arena, "self.%s", word));
  }
}

void advise_on_name(Adviser *adviser, const Trail *trail) {
  const Node *node = trail->node;
  const char *word = node->name->text;
  if (node->type == TYPE_UNKNOWN || node->variable) return;
  const char *meaning = node->declaration ? builtin_meaning(adviser, word) : NULL;
  if (meaning) {
    const char *sort = sort_word(node->declaration->sort);
    HELP(ADVISE(HIDDEN_NAME, node->span, "`%s` is the %s of that name here, not %s", word, sort, meaning),
         "give the %s another name, such as `the_%s`", sort, word);
  } else if (node->variant == BUILTIN_DEALT && !adviser->has_damaged) {
    HELP(ADVISE(ALWAYS_ZERO, node->span, "`dealt` is always 0 here: it counts only a `damage` written before it in %s",
                describe_declaration(adviser->session, adviser->routine)),
         "to count what a subskill or `combat` takes, put `let before = target.hp` ahead of it, and use "
         "`before - target.hp`");
  } else if (!node->declaration) {
    advise_on_hidden_stat(adviser, node);
  }
}

/* `let x = x * 2` over a `let` or a parameter is an idiom. Over what can be assigned, it is a slip. */
void advise_on_variable(Adviser *adviser, const Trail *trail) {
  const Node *node = trail->node;
  const Variable *variable = node->variable;
  const Variable *hidden = variable->hidden;
  const char *word = variable->name->text;
  const bool is_amount = !hidden && !variable->name->user[NAMESPACE_SHARED] && strcmp(word, "amount") == 0 &&
                         builtin_meaning(adviser, word) && event_has(adviser->routine->event, EVENT_IS_OFFER);
  if (!is_amount && !(hidden && (hidden->is_mutable || hidden->placement))) return;
  Diagnostic *advice =
      ADVISE(HIDDEN_NAME, variable->span, "this makes a new `%s`, which hides %s and leaves it as it was", word,
             is_amount ? "the event's" : (hidden->placement ? "the placed unit" : "the `var`"));
  if (node->kind == NODE_FOR || (hidden && (hidden->placement || hidden->type != variable->type))) {
    HELP(advice, "choose another name, such as `the_%s`", word);
    return;
  }
  HELP(advice, "to change that one, assign to it; otherwise choose another name");
  add_fix(advice, span_between(span_before(node->span), variable->span), word);
}

bool is_of_the_living(const Node *node) {
  if (node->kind == NODE_WHERE || node->kind == NODE_WITHIN) return is_of_the_living(node->left);
  if (node->kind == NODE_CALL) {
    const bool chooses = node->declaration ? node->declaration->is_standard : node->variant != BUILTIN_SOURCE_OF;
    return chooses && node->right && node->right->type == TYPE_UNITS && is_of_the_living(node->right);
  }
  return node->kind == NODE_NAME && node->type == TYPE_UNITS && !node->variable && node->variant != BUILTIN_FALLEN &&
         node->variant != BUILTIN_BENCHED;
}

static const char *carriers_of(uint32_t facts) {
  if (facts & FACT_ON_STATUS) return "a status";
  if (facts & FACT_ON_ITEM) return "an item";
  if (facts & FACT_ON_UNIT) return "a unit";
  if (facts & FACT_ON_SKILL) return "a skill";
  return facts & FACT_ON_TERRAIN ? "a terrain" : "damage";
}

static void advise_on_tag(Adviser *adviser, const Node *node) {
  static const struct {
    uint32_t carriers;
    const char *whom, *remedy;
  } askers[] = {
      [RELATION_IS] = {FACT_ON_UNIT, "no unit", "give a class or a unit `tags: %s`"},
      [RELATION_HAS] = {FACT_ON_ITEM | FACT_ON_STATUS, "no item or status", "give an item or a status `tags: %s`"},
      [RELATION_WIELDS] = {FACT_ON_ITEM, "no item", "give an item or a kind `tags: %s`"},
  };
  const Declaration *tag = node->right->declaration;
  const char *name = name_of(tag);
  const uint32_t facts = facts_of(adviser, tag);
  const bool is_cause = node->left->kind == NODE_NAME && node->left->variant == BUILTIN_CAUSE;
  const bool is_of_damage = is_cause && adviser->routine->event != EVENT_GAINING_STATUS;
  const int32_t asker = node->variant == RELATION_IS_NOT ? RELATION_IS : node->variant;
  const uint32_t carriers = is_cause ? (is_of_damage ? FACT_ON_DAMAGE : FACT_ON_STATUS) : askers[asker].carriers;
  if (facts & carriers || (!facts && !is_whole_game(adviser, node->span))) return;
  Diagnostic *advice = ADVISE(NEVER_TRUE, node->span, "this is %s true: %s has the tag `%s`%s%s%s",
                              node->variant == RELATION_IS_NOT ? "always" : "never",
                              is_cause ? (is_of_damage ? "no damage" : "no status") : askers[asker].whom, name,
                              facts ? ", though " : "", facts ? carriers_of(facts) : "", facts ? " does" : "");
  const char *unit = span_text(adviser->session, node->left->span);
  if (is_of_damage && !tag->is_standard && tag->name->standard[NAMESPACE_SHARED] != tag &&
      is_of(tag->name->standard[NAMESPACE_SHARED], ONLY(TAG))) {
    HELP(advice, "your tag hides the standard one, which the standard rules use; remove its declaration");
  } else if (is_cause) {
    HELP(advice, is_of_damage ? "tag the damage itself: `damage 5 as %s`" : "give a status `tags: %s`", name);
  } else if (facts & (FACT_ON_UNIT | FACT_ON_ITEM | FACT_ON_STATUS)) {
    advise_writing(adviser->session, advice,
                   arena_format(adviser->arena, "%s%s %s %s", node->variant == RELATION_IS_NOT ? "not " : "", unit,
                                facts & (FACT_ON_ITEM | FACT_ON_STATUS) ? "has" : "is", name));
  } else {
    HELP(advice, askers[asker].remedy, name);
  }
}

/* The set that `it` runs through. */
static const Node *set_of_it(const Trail *trail) {
  for (; trail->outer; trail = trail->outer) {
    const Node *outer = trail->outer->node;
    if (outer->kind == NODE_WHERE && outer->right == trail->node) return outer->left;
    const bool takes_key =
        outer->kind == NODE_CALL && outer->variant && strchr(builtin_shape((Builtin)outer->variant)->signature, 'k');
    if (outer->kind == NODE_CALL && takes_key && outer->right != trail->node) return outer->right;
  }
  return NULL;
}

static void advise_on_state(Adviser *adviser, const Trail *trail) {
  const Node *node = trail->node;
  const Node *set = node->left->kind == NODE_IT ? set_of_it(trail) : node->left;
  const int32_t state = node->right->variant;
  if (state != (node->variant == RELATION_IS ? BUILTIN_DEFEATED : BUILTIN_ALIVE) || !set || !is_of_the_living(set) ||
      (set == node->left && state == BUILTIN_ALIVE))
    return;
  HELP(ADVISE(NEVER_TRUE, node->span, "this is never true: `%s` holds only the living",
              span_text(adviser->session, set->span)),
       "look among the defeated, as in `fallen where it is ally`");
}

/* A test may well make sure that something is not so. */
static bool is_expectation(const Trail *trail) { return is_inside(trail, NODE_EXPECT); }

void advise_on_relation(Adviser *adviser, const Trail *trail) {
  const Node *node = trail->node;
  const Declaration *asked = named_by(node->right);
  const bool is_of_a_unit = node->left->type == TYPE_UNIT ||
                            (node->left->type == TYPE_UNKNOWN && !event_has(adviser->routine->event, EVENT_IS_OF_CAST));
  const bool is_denied = node->variant == RELATION_IS_NOT || (trail->outer && trail->outer->node->kind == NODE_NOT);
  if (node->type != TYPE_BOOL || !is_of_a_unit || node->right->type != TYPE_UNKNOWN ||
      (is_denied && is_expectation(trail)))
    return;
  if (!asked) {
    advise_on_state(adviser, trail);
    return;
  }
  const char *name = name_of(asked);
  const char *verdict = node->variant == RELATION_IS_NOT ? "this is always true" : "this is never true";
  if (asked->sort == SORT_TAG) {
    advise_on_tag(adviser, node);
  } else if (node->variant == RELATION_WIELDS && asked->sort == SORT_ITEM && !kind_of(asked)) {
    Diagnostic *advice = ADVISE(NEVER_TRUE, node->span, "%s: `%s` has no kind, so no one can wield it", verdict, name);
    advise_writing(adviser->session, advice,
                   arena_format(adviser->arena, "%s has %s", span_text(adviser->session, node->left->span), name));
  } else if (asked->sort == SORT_TERRAIN && property_number(asked, PROPERTY_SOLID, 0)) {
    HELP(ADVISE(NEVER_TRUE, node->span, "%s: `%s` is solid, so no one stands in it", verdict, name),
         "for ground that is only hard to cross, leave out `solid` and set a `cost: 3`");
  } else if (is_of(asked, ONLY(STATUS) | ONLY(ITEM) | ONLY(SKILL)) && !asked->is_standard &&
             !(facts_of(adviser, asked) & FACT_BROUGHT) && is_whole_game(adviser, node->span)) {
    HELP(
        ADVISE(NEVER_TRUE, node->span, "%s: nothing gives any unit the %s `%s`", verdict, sort_word(asked->sort), name),
        asked->sort == SORT_STATUS
            ? "give it in a step, as in `apply %s to target`"
            : (asked->sort == SORT_ITEM ? "give a unit `items: %s`" : "give a unit `skills: %s`"),
        name);
  }
}

typedef struct {
  int64_t low, high;
  const char *remedy; /* NULL if the bounds are not known */
} Bounds;

static Bounds bounds_of(const Adviser *adviser, const Node *node) {
  static const char more_levels[] = "raise the skill's `max_level`, or compare with a level that it can reach";
  static const char more_stacks[] = "raise the status's `max_stacks`, or compare with a number that it can reach";
  const Declaration *asked =
      node->kind == NODE_CALL && node->right && node->right->next ? named_by(node->right->next) : adviser->holder;
  if (!asked) return (Bounds){0};
  if (node->kind == NODE_DICE && !node->variant) {
    return (Bounds){node->number.numerator, node->number.numerator * node->number.denominator,
                    "compare with a number that the dice can show"};
  }
  if (node->kind == NODE_STAT && is_of(node->declaration, ONLY(POOL)))
    return (Bounds){0, UNLIMITED, "a pool stops at 0, so ask whether it is `== 0`"};
  if (node->kind != NODE_NAME && node->kind != NODE_CALL) return (Bounds){0};
  switch (node->variant) {
  case BUILTIN_LEVEL:
  case BUILTIN_LEVEL_OF: return (Bounds){0, property_number(asked, PROPERTY_MAX_LEVEL, 1), more_levels};
  case BUILTIN_STACKS:
  case BUILTIN_STACKS_OF: return (Bounds){0, property_number(asked, PROPERTY_MAX_STACKS, 1), more_stacks};
  case BUILTIN_COUNT: return (Bounds){0, UNLIMITED, "for an empty set, ask whether it is `== 0`"};
  default: return (Bounds){0};
  }
}

/* A comparison with a const is a switch for the designer, so only literals count. */
void advise_on_comparison(Adviser *adviser, const Trail *trail) {
  const Node *node = trail->node;
  const bool is_reversed = node->left->kind == NODE_NUMBER;
  const Node *literal = is_reversed ? node->left : node->right;
  const Node *value = is_reversed ? node->right : node->left;
  if (literal->kind != NODE_NUMBER || is_expectation(trail)) return;
  const Bounds bounds = bounds_of(adviser, value);
  if (!bounds.remedy) return;
  const int32_t least = sk_fraction_compare(whole_fraction(bounds.low), literal->number);
  const int32_t most = sk_fraction_compare(whole_fraction(bounds.high), literal->number);
  for (int32_t sign = least; sign <= most; sign++) {
    if (comparison_holds((Comparison)node->variant, is_reversed ? -sign : sign)) return;
  }
  const bool is_short = most < 0 || (most == 0 && least < 0);
  HELP(ADVISE(NEVER_TRUE, node->span, "this is never true: `%s` is at %s %lld",
              span_text(adviser->session, value->span), is_short ? "most" : "least",
              (long long)(is_short ? bounds.high : bounds.low)),
       "%s", bounds.remedy);
}
