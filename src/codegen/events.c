/* Events. Raising one is the handlers themselves, in a row, each behind a test of whether it works for the unit. An
 * event with no handler is no code at all. */
#include "codegen/verbs.h"

static void mark_running(Coder *coder, const Declaration *handler, Value unit, bool is_running) {
  if (reached(coder->stage, handler)->field)
    store_field(coder, unit, reached(coder->stage, handler)->field, whole_value(is_running));
}

/* Where something that ends the handler early should go, so that the mark is cleared on the way to `label`. */
static Label way_out(Coder *coder, const Declaration *handler, Label label) {
  return reached(coder->stage, handler)->field ? LABEL() : label;
}

static void finish_way_out(Coder *coder, const Declaration *handler, Value unit, Label way, Label label, Label end) {
  if (way == label) return;
  JUMP(end);
  PLACE(way);
  mark_running(coder, handler, unit, false);
  JUMP(label);
}

static void run_passive(Coder *coder, const Happening *happening, Passive passive) {
  const Declaration *handler = passive.code;
  const Value unit = happening->unit;
  const bool has_unit = event_has(happening->event, EVENT_HAS_UNIT);
  const Classes holders = possible_holders(coder, unit, passive.holder);
  if (!holders && has_unit) return;
  const Mark start = mark_of(coder->function);
  const Label skip = LABEL();
  branch_holds(coder, unit, passive.holder, false, skip);
  const Identity identity = suppose_classes(coder, unit, holders);
  if (happening->spares_other) jump_if(coder, unit, COMPARE_EQUAL, happening->other, skip);
  if (happening->event == EVENT_SPAWNED) {
    jump_if_some(coder, hp_of_unit(coder, unit), false, skip);
  } else if (has_unit && happening->event != EVENT_DEFEAT) {
    jump_if_field(coder, unit, FIELD_HP, false, skip);
  }
  if (reached(coder->stage, handler)->field)
    jump_if_field(coder, unit, reached(coder->stage, handler)->field, true, skip);
  mark_running(coder, handler, unit, true);

  const Visit *visit = enter_passive(coder, passive, unit, happening->other);
  const Label cancelled = happening->cancel ? way_out(coder, handler, happening->cancel) : NO_LABEL;
  coder->frame->amount = happening->amount;
  coder->frame->cause = happening->cause;
  coder->frame->source = happening->source;
  coder->frame->cancel = cancelled;
  coder->frame->cause_values = happening->cause_values;
  coder->frame->next = happening->next;
  coder->frame->redirection = happening->redirection;
  const Label redirected = coder->frame->redirected =
      handler->redirects ? way_out(coder, handler, happening->redirection->label) : NO_LABEL;
  const Mark body = mark_of(coder->function);
  lower_body(coder, NO_LABEL);
  leave(coder, visit);
  identified(coder, unit, identity);
  if (coder->function->ops.count == body.op_count) {
    roll_back(coder->function, start);
    return;
  }
  mark_running(coder, handler, unit, false);
  finish_way_out(coder, handler, unit, cancelled, happening->cancel, skip);
  if (redirected) finish_way_out(coder, handler, unit, redirected, happening->redirection->label, skip);
  PLACE(skip);
}

static const Passives *handlers_of(Coder *coder, const Happening *happening) {
  const Declaration *status = happening->status;
  if (!status) return &coder->stage->handlers[happening->event];
  Passives *own = NEW(coder->function->arena, Passives);
  for (Timing timing = TIMING_EARLY; timing <= TIMING_LATE; timing++) {
    for (int32_t i = 0; i < status->handlers.count; i++) {
      const Declaration *handler = status->handlers.items[i];
      if (handler->event == happening->event && handler->timing == timing)
        PUSH(coder->function->arena, *own, (Passive){handler, happening->event == EVENT_REMOVED ? NULL : status});
    }
  }
  return own;
}

void raise_event(Coder *coder, const Happening *happening) {
  EACH_HELD(held, happening->unit, handlers_of(coder, happening)) run_passive(coder, happening, held.passive);
}

static Value plain_event(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  (void)fail;
  const Value unit = event_has((Event)routine->variant, EVENT_HAS_UNIT)
                         ? unit_value(in_register(coder, inputs->self), false)
                         : slot_value(0);
  raise_event(coder, &(Happening){.event = (Event)routine->variant, .unit = unit, .other = unit});
  return whole_value(0);
}

void raise_plain(Coder *coder, Event event, Value unit) {
  if (coder->stage->handlers[event].count > 0)
    invoke(coder, (Routine){.body = plain_event, .variant = (int32_t)event, .is_too_big = coder->is_resumable},
           (Inputs){.self = unit}, NO_LABEL);
}

static Value verb_handler(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *handler = routine->subject;
  const Label failed = way_out(coder, handler, fail);
  const Label end = LABEL();
  mark_running(coder, handler, inputs->self, true);
  const Visit *visit = enter(coder, handler, inputs->self, unit_value(in_register(coder, inputs->target), false));
  if (routine->holder) coder->frame->holder = routine->holder;
  lower_body(coder, failed);
  leave(coder, visit);
  mark_running(coder, handler, inputs->self, false);
  finish_way_out(coder, handler, inputs->self, failed, fail, end);
  PLACE(end);
  return whole_value(0);
}

void run_handler(Coder *coder, const Declaration *holder, Event event, Value self, Value target, Label fail) {
  const Declaration *handler = own_handler(holder, event);
  invoke(coder,
         (Routine){
             .body = verb_handler, .subject = handler, .holder = handler->uses_this ? holder : NULL, .is_nested = true},
         (Inputs){.self = self, .target = target}, fail);
}

const Cause *cause_of(Coder *coder, Listed tags, int32_t value_count) {
  Arena *arena = coder->stage->arena;
  int32_t *key = NEW_ARRAY(coder->function->arena, int32_t, tags.count + 1);
  for (int32_t i = 0; i < tags.count; i++) key[i] = tags.items[i]->order;
  key[tags.count] = value_count;
  MapEntry *entry = map_entry(arena, &coder->causes, key, (size_t)(tags.count + 1) * sizeof *key);
  if (entry->pointer) return entry->pointer;
  Cause *cause = entry->pointer = NEW(arena, Cause);
  const char *text = "";
  for (int32_t i = 0; i < tags.count; i++) {
    PUSH(arena, cause->tags, tags.items[i]);
    if (tags.items[i]->sort == SORT_TAG)
      text = arena_format(arena, "%.1000s%s%s", text, *text ? ", " : "", name_of(tags.items[i]));
  }
  cause->text = stage_string(coder->stage, text);
  cause->value_count = value_count;
  return cause;
}

static bool any_uses_amount(const Passives *handlers) {
  for (int32_t i = 0; i < handlers->count; i++) {
    if (handlers->items[i].code->uses_amount) return true;
  }
  return false;
}

Value negotiate(Coder *coder, const void *identity, Value amount, Happening happening) {
  Slot slot = {.value = amount};
  const Mark start = mark_of(coder->function);
  /* An amount that has been through one event's handlers is a variable already, and may be below 0. */
  const bool is_reused = amount.is_borrowed && !(happening.redirection && happening.redirection->label);
  if (any_uses_amount(&coder->stage->handlers[happening.event]))
    slot = is_reused ? (Slot){amount, identity, coder->loop_depth}
                     : slot_make(coder, amount.is_borrowed ? amount : at_least(coder, amount, 0), identity, true);
  const Mark handlers = mark_of(coder->function);
  happening.amount = &slot;
  raise_event(coder, &happening);
  if (coder->function->ops.count > handlers.op_count) return slot.value;
  roll_back(coder->function, start);
  return amount;
}

Value settle_amount(Coder *coder, Value amount) {
  const Value whole = rounded(coder, amount);
  trace(coder, SK_EVENT_TRACE,
        denominator_of(amount) == 1 ? "the amount is $v" : "the amount is $v, which rounds to $v", amount, whole);
  return whole;
}

bool can_defeat(const Coder *coder, const Happening *happenings, int32_t count) {
  for (int32_t at = 0; at < count; at++) {
    const Passives *handlers = &coder->stage->handlers[happenings[at].event];
    for (int32_t i = 0; i < handlers->count; i++) {
      if (handlers->items[i].code->raises) return true;
    }
  }
  return false;
}
