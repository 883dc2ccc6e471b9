/* The events around a cast, and sending a skill or damage on to another unit. */
#include "codegen/verbs.h"

static bool may_redirect(const Coder *coder, Event event) {
  const Passives *handlers = &coder->stage->handlers[event];
  for (int32_t i = 0; i < handlers->count; i++) {
    if (handlers->items[i].code->redirects) return true;
  }
  return false;
}

/* Every unit that it goes to joins `visited`, so it ends. */
Redirection redirection_begin(Coder *coder, Event event, Value unit) {
  Redirection redirection = {.unit = unit};
  if (!may_redirect(coder, event)) return redirection;
  redirection.unit = duplicate(coder, unit);
  redirection.visited = duplicate(coder, as_type(coder, unit, TYPE_UNITS));
  redirection.next = REGISTER();
  redirection.label = LABEL();
  redirection.head = place_loop_head(coder->function);
  return redirection;
}

void redirection_end(Coder *coder, const Redirection *redirection) {
  if (!redirection->label) return;
  const Label end = LABEL();
  JUMP(end);
  PLACE(redirection->label);
  EMIT(MOVE, .a = redirection->unit.base, .b = redirection->next);
  EMIT(LOOP, .j = redirection->head);
  PLACE(end);
}

void lower_redirect(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Frame *frame = coder->frame;
  const Value unit = lower_object(coder, verb);
  const Label ignored = LABEL();
  (void)attempt;
  jump_if_field(coder, unit, FIELD_HP, false, ignored);
  branch_is_member(coder, frame->redirection->visited, unit, true, ignored);
  add_member(coder, frame->redirection->visited, unit);
  copy_to(coder, frame->redirection->next, unit);
  report(coder, SK_EVENT_REDIRECT, frame->self, unit, is_of(frame->holder, HOLDER_SORTS) ? name_of(frame->holder) : "",
         whole_value(frame->routine->event == EVENT_TAKING_DAMAGE));
  leave_for(coder, frame->redirected);
  PLACE(ignored);
}

static bool has_handlers(const Coder *coder, Event event) { return coder->stage->handlers[event].count > 0; }

/* It is the skill, which is the one argument. */
static const Cause cast_cause = {.value_count = 1};

static void stop_if_fallen(Coder *coder, Value caster, Value target, bool target_lives, Label fail) {
  jump_if_field(coder, caster, has_handlers(coder, EVENT_DEFEAT) ? FIELD_ABLE : FIELD_HP, false, fail);
  if (target_lives) jump_if_field(coder, target, FIELD_HP, false, fail);
}

/* Gives the unit that the skill ends up aimed at. The variant says that it was aimed at a living one. */
static Value announce_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Value caster = unit_value(in_register(coder, inputs->self), false);
  const Value aimed_at = hold(coder, inputs->target);
  Happening happening = {.event = EVENT_CASTING,
                         .unit = caster,
                         .other = aimed_at,
                         .cause = &cast_cause,
                         .cause_values = inputs->arguments,
                         .cancel = fail};
  raise_event(coder, &happening);
  if (can_defeat(coder, &happening, 1)) stop_if_fallen(coder, caster, aimed_at, routine->variant, fail);
  if (!routine->variant || !has_handlers(coder, EVENT_TARGETED)) return aimed_at;
  const Redirection redirection =
      redirection_begin(coder, EVENT_TARGETED, unit_value(in_register(coder, aimed_at), false));
  const Label is_own = LABEL();
  jump_if(coder, redirection.unit, COMPARE_EQUAL, caster, is_own);
  happening = (Happening){
      EVENT_TARGETED, redirection.unit,           caster, .cause = &cast_cause, .cause_values = inputs->arguments,
      .cancel = fail, .redirection = &redirection};
  raise_event(coder, &happening);
  PLACE(is_own);
  redirection_end(coder, &redirection);
  if (can_defeat(coder, &happening, 1)) stop_if_fallen(coder, caster, redirection.unit, true, fail);
  return redirection.unit;
}

Value announce_cast(Coder *coder, const Declaration *skill, Value caster, Value target, Label cancelled) {
  if (!has_handlers(coder, EVENT_CASTING) && !has_handlers(coder, EVENT_TARGETED)) return target;
  const Value name = name_value(coder, skill);
  const bool is_living = target.type == TYPE_UNIT && property_number(skill, PROPERTY_AIM, AIM_ENEMY) != AIM_FALLEN;
  const Inputs inputs = {caster, target.type == TYPE_UNIT ? target : slot_value(0), .arguments = &name,
                         .argument_count = 1};
  const Value unit =
      invoke(coder, (Routine){.body = announce_body, .variant = is_living, .result = TYPE_UNIT}, inputs, cancelled);
  return is_living ? unit_value(in_register(coder, unit), false) : target;
}

static Value done_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)routine;
  (void)fail;
  const Value caster = unit_value(in_register(coder, inputs->self), false);
  raise_event(coder, &(Happening){EVENT_CAST_DONE, caster, inputs->target, .cause = &cast_cause,
                                  .cause_values = inputs->arguments});
  return whole_value(0);
}

void raise_cast_done(Coder *coder, const Declaration *skill, Value caster, Value target) {
  const Value name = name_value(coder, skill);
  if (has_handlers(coder, EVENT_CAST_DONE))
    invoke(coder, (Routine){.body = done_body},
           (Inputs){caster, target.type == TYPE_UNIT ? target : slot_value(0), .arguments = &name, .argument_count = 1},
           NO_LABEL);
}

static int32_t number_as_value(Stage *stage, const Declaration *skill, const void *detail) {
  (void)detail;
  return skill->parameters.count > 0 ? 0 : number_of(stage, skill);
}

Value cause_value(Coder *coder) {
  const Frame *frame = coder->frame;
  if (frame->cause != &cast_cause) return name_value(coder, frame->cause->tags.items[0]);
  Value skill = fact_about(coder, frame->cause_values[0], SORT_SKILL, number_as_value, NULL);
  skill.type = TYPE_SKILL;
  return skill;
}

static void add_if_new(Coder *coder, Value tags, Value tag) {
  const Label is_there = LABEL();
  branch_is_member(coder, tags, tag, true, is_there);
  add_member(coder, tags, tag);
  PLACE(is_there);
}

Value tags_of_cause(Coder *coder) {
  const Frame *frame = coder->frame;
  if (frame->cause == &cast_cause) return tags_of_name(coder, frame->cause_values[0]);
  if (frame->routine->event == EVENT_GAINING_STATUS) return tags_of_name(coder, cause_value(coder));
  const Value tags = duplicate(coder, empty_value(TYPE_TAGS));
  for (int32_t i = 0; frame->cause && i < frame->cause->tags.count; i++)
    add_if_new(coder, tags, name_value(coder, frame->cause->tags.items[i]));
  for (int32_t i = 0; frame->cause && i < frame->cause->value_count; i++)
    add_if_new(coder, tags, frame->cause_values[i]);
  return tags;
}
