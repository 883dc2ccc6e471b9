/* Advice on verbs: those that always fail, and those that do other than they seem to. */
#include "check/adviser.h"

static Aim aim_of(const Declaration *skill) { return (Aim)property_number(skill, PROPERTY_AIM, AIM_ENEMY); }

static bool is_handler_of(const Declaration *routine, Event event) {
  return routine->sort == SORT_HANDLER && routine->event == event;
}

static bool target_is_self(const Declaration *routine) {
  if (routine->sort == SORT_SKILL) return aim_of(routine) == AIM_SELF;
  return routine->sort == SORT_HANDLER && event_has(routine->event, EVENT_HAS_UNIT) &&
         !event_has(routine->event, EVENT_IS_VERB) && !event_has(routine->event, EVENT_HAS_OTHER);
}

static bool object_is_actor(const Adviser *adviser, const Verb *verb) {
  if (verb->actor) return is_spelt_alike(adviser, verb->actor, verb->object);
  return verb->object->kind == NODE_SELF || (verb->object->kind == NODE_TARGET && target_is_self(adviser->routine));
}

static void advise_on_cast(Adviser *adviser, const Node *node) {
  const Verb *verb = node->verb;
  const Declaration *routine = adviser->routine;
  if (!verb->subject) return;
  const char *name = name_of(verb->subject);
  const Declaration *silencer = routine->sort == SORT_HANDLER ? adviser->silencers[routine->event] : NULL;
  /* A skill with a price is a spell, which silence is meant to stop. */
  if (silencer && !own_property(verb->subject, PROPERTY_COST)) {
    HELP(ADVISE(SILENCED_ATTACK, node->span, "`%s` prevents `cast`, so it also stops this, and with it the `%s`",
                name_of(silencer), event_word(routine->event)),
         "write the steps of `%s` here in place of the cast, with a `func` for any amount that they share", name);
  }
  if (verb->object && aim_of(verb->subject) == AIM_SELF && !object_is_actor(adviser, verb)) {
    Diagnostic *advice =
        ADVISE(AIM_IGNORED, verb->object->span, "`%s` has `aim: self`, but `on` overrules that, so it works on `%s`",
               name, span_text(adviser->session, verb->object->span));
    HELP(advice, "leave out the `on`; or, if the skill is for others too, give it `aim: ally`");
    add_fix(advice, span_between(span_after(node->right->span), node->span), "");
  }
  if (verb->is_order && !(facts_of(adviser, verb->subject) & FACT_BROUGHT) && is_whole_game(adviser, node->span)) {
    HELP(ADVISE(NEVER_WORKS, node->span,
                "this always fails: a unit can be ordered to cast only what it knows, and none knows `%s`", name),
         "give a unit `skills: %s`", name);
  }
}

/* Whether a step of the routine may have felled `target` by now. */
static bool may_have_harmed(const Adviser *adviser) { return adviser->routine->raises >> EVENT_DEFEAT & 1; }

static void advise_on_revive(Adviser *adviser, const Node *node) {
  const Node *object = node->verb->object;
  const Declaration *routine = adviser->routine;
  if (is_of_the_living(object)) {
    HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: `%s` is among the living",
                span_text(adviser->session, object->span)),
         "choose among the defeated, as in `revive fallen where it is ally`");
  } else if (object->kind == NODE_SELF && is_handler_of(routine, EVENT_DEFEAT)) {
    HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: a unit cannot be revived while it is in its `on defeat`"),
         "to survive the blow, lessen it: `on taking_damage late { amount = min(amount, self.hp - 1) }`");
  } else if (object->kind != NODE_TARGET || may_have_harmed(adviser)) {
    return;
  } else if (is_handler_of(routine, EVENT_USE)) {
    Diagnostic *advice = ADVISE(NEVER_WORKS, node->span, "this always fails: an item can be used only on the living");
    HELP(advice, "let the item find the unit: `revive pick(fallen where it is ally)`, and `use` it with no `on`");
    add_fix(advice, object->span, "pick(fallen where it is ally)");
  } else if (routine->sort == SORT_SKILL && aim_of(routine) != AIM_FALLEN) {
    HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: `%s` can be cast only on the living", name_of(routine)),
         "give the skill `aim: fallen`");
  }
}

static bool is_of_the_fallen(const Adviser *adviser, const Node *node) {
  const Declaration *routine = adviser->routine;
  if (node->kind == NODE_WHERE || node->kind == NODE_WITHIN) return is_of_the_fallen(adviser, node->left);
  if (node->kind == NODE_SELF) return is_handler_of(routine, EVENT_DEFEAT);
  if (node->kind != NODE_TARGET) return node->kind == NODE_NAME && node->variant == BUILTIN_FALLEN;
  /* A subskill may do the reviving. */
  return routine->sort == SORT_SKILL && aim_of(routine) == AIM_FALLEN && !adviser->has_revived &&
         !holds_verb(routine->body, VERB_CAST);
}

static void advise_on_fallen_object(Adviser *adviser, const Node *node) {
  const Node *object = node->verb->object;
  if (!object || !is_of_the_fallen(adviser, object)) return;
  HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: `%s` does nothing to a defeated unit",
              verb_shape((VerbKind)node->variant)->word),
       object->kind == NODE_SELF
           ? "to survive the blow, lessen it: `on taking_damage late { amount = min(amount, self.hp - 1) }`"
           : "bring the unit back first, as with `revive target`");
}

static void advise_on_remove(Adviser *adviser, const Node *node) {
  const Declaration *subject = node->verb->subject;
  const uint32_t facts = facts_of(adviser, subject);
  advise_on_fallen_object(adviser, node);
  if (subject->sort != SORT_TAG || facts & FACT_ON_STATUS || (!facts && !is_whole_game(adviser, node->span))) return;
  HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: `remove` takes statuses, and none has the tag `%s`",
              name_of(subject)),
       "give a status `tags: %s`", name_of(subject));
}

static void advise_on_item(Adviser *adviser, const Node *node) {
  const Verb *verb = node->verb;
  const Declaration *item = verb->subject;
  const char *name = name_of(item);
  if (node->variant == VERB_EQUIP && !kind_of(item)) {
    HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: `%s` has no kind, so no one can wield it", name),
         "give it one, as in `item %s: sword`; an item with no kind works while it is carried", name);
  } else if (node->variant == VERB_TRADE && verb->object->kind != NODE_TARGET && object_is_actor(adviser, verb)) {
    HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: a unit cannot trade with itself"),
         "name another unit after `to`; to make a new item, write `give %s to self`", name);
  } else if (!(facts_of(adviser, item) & FACT_BROUGHT) && is_whole_game(adviser, node->span)) {
    HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: nothing gives any unit the item `%s`", name),
         "give a unit `items: %s`", name);
  } else if (node->variant == VERB_USE && adviser->routine->sort == SORT_TACTIC && !has_use(item)) {
    HELP(ADVISE(NO_EFFECT, node->span, "`%s` has no `on use`, so this only destroys it", name),
         kind_of(item) ? "to wield it, write `equip %s`" : "give `%s` a handler such as `on use { heal 10 }`", name);
  }
}

static void advise_on_moving(Adviser *adviser, const Node *node) {
  if (!is_of(adviser->routine, ENCOUNTER_SORTS) || adviser->routine->board) return;
  HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: there is no map to move on"),
       "give the encounter one, such as `map: 8, 6`, and each unit a cell");
}

static void advise_on_training(Adviser *adviser, const Node *node) {
  const Declaration *skill = node->verb->subject;
  if (property_number(skill, PROPERTY_MAX_LEVEL, 1) > 1) return;
  HELP(ADVISE(NEVER_WORKS, node->span, "this always fails: `%s` has only one level", name_of(skill)),
       "give the skill more, as with `max_level: 3`");
}

void advise_on_verb(Adviser *adviser, const Trail *trail) {
  static void (*const rules[VERB_COUNT])(Adviser *, const Node *) = {
      [VERB_DAMAGE] = advise_on_fallen_object,
      [VERB_HEAL] = advise_on_fallen_object,
      [VERB_APPLY] = advise_on_fallen_object,
      [VERB_GIVE] = advise_on_fallen_object,
      [VERB_REMOVE] = advise_on_remove,
      [VERB_REVIVE] = advise_on_revive,
      [VERB_CAST] = advise_on_cast,
      [VERB_EQUIP] = advise_on_item,
      [VERB_TRADE] = advise_on_item,
      [VERB_DROP] = advise_on_item,
      [VERB_USE] = advise_on_item,
      [VERB_TRAIN] = advise_on_training,
      [VERB_LEVEL_UP] = advise_on_training,
      [VERB_MOVE] = advise_on_moving,
      [VERB_PUSH] = advise_on_moving,
  };
  const Node *node = trail->node;
  /* A test that expects a verb to fail is right about it, unless the verb goes astray and succeeds. */
  const Trail *expectation = trail;
  while (expectation && expectation->node->kind != NODE_EXPECT_RESULT) expectation = expectation->outer;
  const bool is_misaimed = node->variant == VERB_CAST && node->verb->subject && aim_of(node->verb->subject) == AIM_SELF;
  if (rules[node->variant] && (!node->verb->what || node->verb->subject) &&
      (!expectation || expectation->node->variant || is_misaimed))
    rules[node->variant](adviser, node);
}

typedef bool Spends(const Node *step);

static bool is_move(const Node *step) { return is_verb(step, VERB_MOVE); }

static bool is_action(const Node *step) {
  return is_verb(step, VERB_COMBAT) || is_verb(step, VERB_CAST) || is_verb(step, VERB_USE) || is_verb(step, VERB_TRADE);
}

/* An order that the step may give; or, `surely`, one that it tries whenever it is reached. Only one `follow` is
 * looked into, which keeps the search short. */
static const Node *find_order(const Node *step, Spends *spends, bool surely, bool follows) {
  if (spends(step)) return step;
  if (is_verb(step, VERB_FOLLOW) && follows && step->verb->subject->body)
    return find_order(step->verb->subject->body, spends, surely, false) ? step : NULL;
  if (step->kind >= NODE_VERB || step->kind < NODE_BLOCK || (surely && step->kind != NODE_BLOCK)) return NULL;
  for (int32_t i = 0; i < CHILD_COUNT; i++) {
    EACH_NODE (child, step->children[i]) {
      const Node *found = find_order(child, spends, surely, follows);
      if (found) return found;
      if (surely && (step->variant == BLOCK_FIRST || step->variant == BLOCK_SEQUENTIAL)) return NULL;
    }
  }
  return NULL;
}

static void report_second_move(Adviser *adviser, const Node *order) {
  if (own_property(adviser->model->rules, PROPERTY_SPLIT_MOVE)) return;
  HELP(ADVISE(NEVER_WORKS, order->span, "a unit moves once a turn, so this fails whenever it has moved already"),
       "to try one move and then another, put them in `first { }`; to move again, cast a skill that holds the `move`");
}

static void advise_on_moves(Adviser *adviser, const Node *block) {
  bool has_moved = false;
  EACH_NODE (step, block->body) {
    const Node *again = has_moved ? find_order(step, is_move, false, false) : NULL;
    if (again) report_second_move(adviser, again);
    has_moved = has_moved || find_order(step, is_move, true, true);
  }
}

/* Outside `sequential`, a different action after the first is a fair way to say "or else". */
static void advise_on_actions(Adviser *adviser, const Node *block) {
  const Node *earlier = NULL;
  EACH_NODE (step, block->body) {
    if (!is_action(step)) continue;
    if (earlier &&
        (block->variant == BLOCK_SEQUENTIAL || (step == earlier->next && is_spelt_alike(adviser, earlier, step)))) {
      HELP(ADVISE(NEVER_WORKS, step->span,
                  "this always fails: it is a second action, and no unit has more than one a turn"),
           "give the unit `actions: 2`");
    }
    earlier = step;
  }
}

void advise_on_budget(Adviser *adviser, const Trail *trail) {
  const Node *node = trail->node;
  if (adviser->routine->sort != SORT_TACTIC) return;
  if (node->kind == NODE_REPEAT) {
    const Node *count = node->condition;
    const Node *only = node->body->body;
    if (count->kind == NODE_NUMBER && count->number.numerator >= 2 * count->number.denominator && only && !only->next &&
        is_move(only))
      report_second_move(adviser, only);
    return;
  }
  if (node->variant == BLOCK_FIRST) return;
  advise_on_moves(adviser, node);
  if (is_whole_game(adviser, node->span) && greatest_value(adviser, adviser->model->stats[STAT_ACTIONS]) <= 1)
    advise_on_actions(adviser, node);
}
