/* Damage, healing and defeat. */
#include "codegen/verbs.h"

static bool has_handlers(const Coder *coder, Event event) { return coder->stage->handlers[event].count > 0; }

/* The name of the passive whose handler this is, for the log. */
static Value passive_name(Coder *coder) {
  const Declaration *owner = coder->frame->routine->sort == SORT_HANDLER ? coder->frame->holder : NULL;
  const bool is_passive = is_of(owner, HOLDER_SORTS & ~UNIT_SORTS) && coder->frame->routine->event != EVENT_USE;
  return whole_value(is_passive ? stage_string(coder->stage, name_of(owner)) : 0);
}

static void emit_with_passive(Coder *coder, Op op, Value passive) {
  op.j = is_constant(passive) ? (int32_t)passive.constant.numerator : -1;
  op.e = is_constant(passive) ? op.c : in_register(coder, passive);
  emit(coder->function, op);
}

static int32_t spared_by(const Coder *coder, Value victim, Value dealer) {
  return !is_constant(dealer) && are_different(coder, victim, dealer) ? dealer.base + 1 : 0;
}

static Value defeat_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  if (has_handlers(coder, EVENT_DEFEAT)) store_field(coder, inputs->self, FIELD_ABLE, whole_value(1));
  raise_event(coder, &(Happening){.event = EVENT_DEFEAT,
                                  .unit = inputs->self,
                                  .other = inputs->target,
                                  .cause = routine->cause,
                                  .cause_values = inputs->arguments});
  EMIT(BURY, .a = in_register(coder, inputs->self), .spared = spared_by(coder, inputs->self, inputs->target));
  settle_pools(coder, inputs->self, ONLY(STATUS));
  return whole_value(0);
}

void finish_defeat(Coder *coder, Value unit, Value dealer, const Cause *cause, const Value *cause_values) {
  if (!coder->stage->rules->settings.defers_burial) return;
  invoke(
      coder, (Routine){.body = defeat_body, .cause = cause},
      (Inputs){
          .self = unit, .target = dealer, .arguments = cause_values, .argument_count = cause ? cause->value_count : 0},
      NO_LABEL);
}

static Value dealer_of(Coder *coder, Value actor, Value victim) {
  if (is_constant(actor) || actor.base == victim.base) return slot_value(0);
  if (are_different(coder, actor, victim)) return actor;
  const Value dealer = unit_value(REGISTER(), true);
  EMIT(OTHER, .a = dealer.base, .b = actor.base, .c = victim.base);
  return identified(coder, dealer, (Identity){classes_of(coder, actor), victim.base});
}

/* Damage that has once been aimed at its own dealer has none, wherever it goes from there. */
static Value dealer_after(Coder *coder, Value actor, const Redirection *redirection) {
  if (is_constant(actor)) return slot_value(0);
  const Label came_back = LABEL();
  branch_is_member(coder, redirection->visited, actor, true, came_back);
  return either(coder, actor, came_back, slot_value(0));
}

/* The dealer's own handlers ask first whether they work for the actor, which mostly settles it. */
static Happening to_dealer(Happening happening, Value actor, Value dealer) {
  happening.spares_other = !is_constant(dealer) && actor.type == TYPE_UNIT;
  happening.unit = happening.spares_other ? actor : dealer;
  return happening;
}

/* The actor is left out if the damage may have been sent on. */
static void after_damage(Coder *coder, const Cause *cause, const Value *values, Value actor, Value dealer, Value victim,
                         Value lost) {
  const Happening hit = to_dealer((Happening){.other = victim, .cause = cause, .cause_values = values}, actor, dealer);
  Slot amount = {.value = lost};
  const Label fell = LABEL();
  const Label end = LABEL();
  Value left = count_in(coder, victim, FIELD_HP);
  const Mark start = mark_of(coder->function);
  const Value noted = pin(coder, left);
  const Mark dealt = mark_of(coder->function);
  Happening dealing = hit;
  dealing.event = EVENT_DAMAGE_DEALT;
  dealing.amount = &amount;
  raise_event(coder, &dealing);
  if (coder->function->ops.count == dealt.op_count) {
    roll_back(coder->function, start);
  } else {
    left = noted;
  }
  jump_if(coder, left, COMPARE_LESS, whole_value(1), fell);
  raise_event(coder, &(Happening){.event = EVENT_DAMAGE_TAKEN,
                                  .unit = victim,
                                  .other = dealer,
                                  .amount = &amount,
                                  .cause = cause,
                                  .cause_values = values});
  JUMP(end);
  PLACE(fell);
  finish_defeat(coder, victim, dealer, cause, values);
  Happening kill = hit;
  kill.event = EVENT_KILL;
  raise_event(coder, &kill);
  PLACE(end);
}

/* DAMAGE takes its tags from the line if there is one. */
static void spell_tags(Coder *coder, const Cause *cause, const Value *values) {
  const Label unheard = LABEL();
  EMIT(IF_UNHEARD, .j = unheard);
  const Value has_any = register_value(duplicate(coder, bool_value(cause->tags.count > 0)).base, 0, 1);
  EMIT(TEXT, .k = cause->text);
  for (int32_t i = 0; i < cause->value_count; i++) {
    const Label is_nothing = LABEL();
    jump_if_some(coder, values[i], false, is_nothing);
    add_listed(coder, values[i], has_any);
    PLACE(is_nothing);
  }
  PLACE(unheard);
}

/* The arguments are the amount and then the cause's values. The variant says that the actor has been checked for hp. */
static Value damage_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Value actor = hold(coder, inputs->self);
  const Value *values = inputs->arguments + 1;
  Value victim = unit_value(in_register(coder, inputs->target), false);
  Value dealer = dealer_of(coder, actor, victim);
  Happening before[] = {
      {.event = EVENT_DEALING_DAMAGE, .other = victim, .cause = routine->cause, .cause_values = values, .cancel = fail},
      {.event = EVENT_TAKING_DAMAGE, .cause = routine->cause, .cause_values = values, .cancel = fail}};
  Value offered = negotiate(coder, routine, pin(coder, inputs->arguments[0]), to_dealer(before[0], actor, dealer));
  const Redirection redirection = redirection_begin(coder, EVENT_TAKING_DAMAGE, victim);
  victim = redirection.unit;
  if (redirection.label) dealer = dealer_after(coder, actor, &redirection);
  before[1].unit = victim;
  before[1].other = dealer;
  before[1].redirection = &redirection;
  offered = negotiate(coder, routine, offered, before[1]);
  redirection_end(coder, &redirection);
  const Register amount = in_register(coder, settle_amount(coder, offered));
  if (can_defeat(coder, before, COUNT_OF(before))) jump_if_field(coder, victim, FIELD_HP, false, fail);
  const Value lost = register_value(REGISTER(), 0, INT32_MAX);
  const bool both_live = routine->variant && !can_defeat(coder, before, COUNT_OF(before)) &&
                         is_constant(inputs->extra) && inputs->extra.constant.numerator == 0;
  if (routine->cause->value_count > 0) spell_tags(coder, routine->cause, values);
  emit_with_passive(coder,
                    (Op){.opcode = OP_DAMAGE,
                         .a = lost.base,
                         .b = in_register(coder, actor),
                         .c = victim.base,
                         .d = amount,
                         .k = routine->cause->text,
                         .is_vouched_for = both_live,
                         .spared = spared_by(coder, victim, actor)},
                    inputs->extra);
  if (has_handlers(coder, EVENT_DAMAGE_TAKEN) || has_handlers(coder, EVENT_KILL) ||
      coder->stage->rules->settings.defers_burial)
    after_damage(coder, routine->cause, values, redirection.label ? (Value){0} : actor, dealer, victim, lost);
  return lost;
}

/* Puts the tags that are only known as it runs in `values`. */
static const Cause *lower_cause(Coder *coder, const Node *list, Value *values) {
  Listed tags = {0};
  int32_t count = 0;
  for (; list; list = list->next) {
    const Subject tag = lower_subject(coder, list);
    if (tag.declaration) PUSH(coder->function->arena, tags, tag.declaration);
    if (!is_constant(tag.value)) values[count++] = tag.value;
  }
  return cause_of(coder, tags, count);
}

void lower_damage(Coder *coder, const Verb *verb, Attempt *attempt) {
  Value *arguments = NEW_ARRAY(coder->function->arena, Value, 1 + node_count(verb->list));
  arguments[0] = pin(coder, lower_value(coder, verb->amount));
  const Cause *cause = lower_cause(coder, verb->list, arguments + 1);
  const Value victims = lower_object(coder, verb);
  const bool actor_lives = attempt->has_actor && !has_handlers(coder, EVENT_DEFEAT);
  const Routine routine = {.body = damage_body,
                           .cause = cause,
                           .variant = actor_lives,
                           .premise = actor_lives ? PREMISE_BOTH_LIVE : PREMISE_TARGET_LIVES,
                           .result = TYPE_NUMBER};
  const Value *dealt = coder->frame->routine->uses_dealt ? &coder->frame->dealt.value : NULL;
  if (dealt) copy_value(coder, *dealt, whole_value(0));
  const Each each = each_object(coder, attempt, victims);
  const Inputs inputs = {attempt->actor, each.member, passive_name(coder), arguments, 1 + cause->value_count};
  const Value lost = invoke(coder, routine, inputs, each.skip);
  if (dealt && each.is_loop) add_to(coder, *dealt, lost);
  if (dealt && !each.is_loop) copy_value(coder, *dealt, lost);
  each_end(coder, &each);
}

static Value heal_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Value unit = unit_value(in_register(coder, inputs->target), false);
  Happening before = {.event = EVENT_BEING_HEALED, .unit = unit, .other = inputs->self, .cancel = fail};
  const Register amount =
      in_register(coder, settle_amount(coder, negotiate(coder, routine, pin(coder, inputs->arguments[0]), before)));
  if (can_defeat(coder, &before, 1)) jump_if_field(coder, unit, FIELD_HP, false, fail);
  emit_with_passive(coder, (Op){.opcode = OP_HEAL, .b = in_register(coder, inputs->self), .c = unit.base, .d = amount},
                    inputs->extra);
  return whole_value(0);
}

void lower_heal(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value amount = pin(coder, lower_value(coder, verb->amount));
  const Each each = each_object(coder, attempt, lower_object(coder, verb));
  invoke(coder, (Routine){.body = heal_body}, (Inputs){attempt->actor, each.member, passive_name(coder), &amount, 1},
         each.skip);
  each_end(coder, &each);
}
