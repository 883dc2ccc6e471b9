/* Damage, healing and defeat. */
#include "codegen/verbs.h"

static bool has_handlers(const Coder *coder, Event event) { return coder->stage->handlers[event].count > 0; }

/* The name of the passive whose handler this is, for the log. */
static Value passive_name(Coder *coder) {
  const Declaration *owner = coder->frame->routine->owner;
  const bool is_passive = is_of(owner, HOLDER_SORTS & ~UNIT_SORTS) && coder->frame->routine->event != EVENT_USE;
  return whole_value(is_passive ? stage_string(coder->stage, name_of(owner)) : 0);
}

static void emit_with_passive(Coder *coder, Op op, Value passive) {
  op.j = is_constant(passive) ? (int32_t)passive.constant.numerator : -1;
  op.e = is_constant(passive) ? op.c : in_register(coder, passive);
  emit(coder->function, op);
}

static Value defeat_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  if (has_handlers(coder, EVENT_DEFEAT)) store_field(coder, inputs->self, FIELD_ABLE, whole_value(1));
  raise_event(
      coder,
      &(Happening){.event = EVENT_DEFEAT, .unit = inputs->self, .other = inputs->target, .cause = routine->cause});
  EMIT(BURY, .a = in_register(coder, inputs->self));
  settle_pools(coder, inputs->self, ONLY(STATUS));
  return whole_value(0);
}

void finish_defeat(Coder *coder, Value unit, Value dealer, const Cause *cause) {
  if (!coder->stage->rules->settings.defers_burial) return;
  invoke(coder, (Routine){.body = defeat_body, .cause = cause}, (Inputs){.self = unit, .target = dealer}, NO_LABEL);
}

static Value dealer_of(Coder *coder, Value actor, Value victim) {
  if (is_constant(actor) || actor.base == victim.base) return slot_value(0);
  const Value dealer = unit_value(REGISTER(), true);
  EMIT(OTHER, .a = dealer.base, .b = actor.base, .c = victim.base);
  return dealer;
}

static void after_damage(Coder *coder, const Cause *cause, Value dealer, Value victim, Value lost) {
  Slot amount = {.value = lost};
  const Label fell = LABEL();
  const Label end = LABEL();
  Value left = count_in(coder, victim, FIELD_HP);
  const Mark start = mark_of(coder->function);
  const Value noted = pin(coder, left);
  const Mark dealt = mark_of(coder->function);
  raise_event(
      coder,
      &(Happening){.event = EVENT_DAMAGE_DEALT, .unit = dealer, .other = victim, .amount = &amount, .cause = cause});
  if (coder->function->ops.count == dealt.op_count) {
    roll_back(coder->function, start);
  } else {
    left = noted;
  }
  jump_if(coder, left, COMPARE_LESS, whole_value(1), fell);
  raise_event(
      coder,
      &(Happening){.event = EVENT_DAMAGE_TAKEN, .unit = victim, .other = dealer, .amount = &amount, .cause = cause});
  JUMP(end);
  PLACE(fell);
  finish_defeat(coder, victim, dealer, cause);
  raise_event(coder, &(Happening){.event = EVENT_KILL, .unit = dealer, .other = victim, .cause = cause});
  PLACE(end);
}

/* The variant says that the actor has been checked for hp. */
static Value damage_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Value actor = hold(coder, inputs->self);
  const Value victim = unit_value(in_register(coder, inputs->target), false);
  const Value dealer = dealer_of(coder, actor, victim);
  Happening before[] = {
      {.event = EVENT_DEALING_DAMAGE, .unit = dealer, .other = victim, .cause = routine->cause, .cancel = fail},
      {.event = EVENT_TAKING_DAMAGE, .unit = victim, .other = dealer, .cause = routine->cause, .cancel = fail}};
  const Register amount = in_register(coder, negotiate(coder, routine, inputs->arguments[0], before, COUNT_OF(before)));
  if (can_defeat(coder, before, COUNT_OF(before))) jump_if_field(coder, victim, FIELD_HP, false, fail);
  const Value lost = register_value(REGISTER(), 0, INT32_MAX);
  const bool both_live = routine->variant && !can_defeat(coder, before, COUNT_OF(before)) &&
                         is_constant(inputs->extra) && inputs->extra.constant.numerator == 0;
  emit_with_passive(coder,
                    (Op){.opcode = OP_DAMAGE,
                         .a = lost.base,
                         .b = in_register(coder, actor),
                         .c = victim.base,
                         .d = amount,
                         .k = routine->cause->text,
                         .is_vouched_for = both_live},
                    inputs->extra);
  if (has_handlers(coder, EVENT_DAMAGE_TAKEN) || has_handlers(coder, EVENT_KILL) ||
      coder->stage->rules->settings.defers_burial)
    after_damage(coder, routine->cause, dealer, victim, lost);
  return lost;
}

void lower_damage(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value amount = pin(coder, lower_value(coder, verb->amount));
  const Value victims = lower_object(coder, verb);
  const Routine routine = {.body = damage_body,
                           .cause = cause_of(coder, verb->list, NULL),
                           .variant = attempt->has_actor && !has_handlers(coder, EVENT_DEFEAT),
                           .result = TYPE_NUMBER};
  const Value *dealt = coder->frame->routine->uses_dealt ? &coder->frame->dealt.value : NULL;
  if (dealt) copy_value(coder, *dealt, whole_value(0));
  const Each each = each_object(coder, attempt, victims);
  const Inputs inputs = {attempt->actor, each.unit, passive_name(coder), &amount, 1};
  const Value lost = invoke(coder, routine, inputs, each.skip);
  if (dealt && each.is_loop)
    EMIT(SUM, .a = dealt->base, .b = dealt->base, .c = in_register(coder, lost), .k = 1, .j = 1);
  if (dealt && !each.is_loop) copy_value(coder, *dealt, lost);
  each_end(coder, &each);
}

static Value heal_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Value unit = unit_value(in_register(coder, inputs->target), false);
  Happening before = {.event = EVENT_BEING_HEALED, .unit = unit, .other = inputs->self, .cancel = fail};
  const Register amount = in_register(coder, negotiate(coder, routine, inputs->arguments[0], &before, 1));
  if (can_defeat(coder, &before, 1)) jump_if_field(coder, unit, FIELD_HP, false, fail);
  emit_with_passive(coder, (Op){.opcode = OP_HEAL, .b = in_register(coder, inputs->self), .c = unit.base, .d = amount},
                    inputs->extra);
  return whole_value(0);
}

void lower_heal(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Value amount = pin(coder, lower_value(coder, verb->amount));
  const Each each = each_object(coder, attempt, lower_object(coder, verb));
  invoke(coder, (Routine){.body = heal_body}, (Inputs){attempt->actor, each.unit, passive_name(coder), &amount, 1},
         each.skip);
  each_end(coder, &each);
}
