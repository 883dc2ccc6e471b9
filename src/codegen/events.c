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
  mark_running(coder, handler, unit, false);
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
  const Mark start = mark_of(coder->function);
  const Label skip = LABEL();
  branch_holds(coder, unit, passive.holder, false, skip);
  if (has_unit && happening->event != EVENT_DEFEAT) jump_if_field(coder, unit, FIELD_HP, false, skip);
  if (reached(coder->stage, handler)->field)
    jump_if_field(coder, unit, reached(coder->stage, handler)->field, true, skip);
  mark_running(coder, handler, unit, true);

  const Visit *visit = enter(coder, handler, unit, happening->other);
  const Label cancelled = happening->cancel ? way_out(coder, handler, happening->cancel) : NO_LABEL;
  coder->frame->amount = happening->amount;
  coder->frame->cause = happening->cause;
  coder->frame->source = happening->source;
  coder->frame->cancel = cancelled;
  const Mark body = mark_of(coder->function);
  lower_body(coder, NO_LABEL);
  leave(coder, visit);
  if (coder->function->ops.count == body.op_count) {
    roll_back(coder->function, start);
    return;
  }
  finish_way_out(coder, handler, unit, cancelled, happening->cancel, skip);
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
  lower_body(coder, failed);
  leave(coder, visit);
  finish_way_out(coder, handler, inputs->self, failed, fail, end);
  PLACE(end);
  return whole_value(0);
}

void run_handler(Coder *coder, const Declaration *handler, Value self, Value target, Label fail) {
  invoke(coder, (Routine){.body = verb_handler, .subject = handler, .is_nested = true},
         (Inputs){.self = self, .target = target}, fail);
}

const Cause *cause_of(Coder *coder, const Node *tags, Declaration *status) {
  Arena *arena = coder->stage->arena;
  Declarations list = {0};
  const char *text = "";
  if (status) PUSH(arena, list, status);
  for (const Node *tag = tags; tag; tag = tag->next) PUSH(arena, list, tag->declaration);
  MapEntry *entry = map_entry(arena, &coder->causes, list.items ? (const void *)list.items : "",
                              (size_t)list.count * sizeof(Declaration *));
  if (entry->pointer) return entry->pointer;
  for (const Node *tag = tags; tag; tag = tag->next)
    text = arena_format(arena, "%.1000s%s%s", text, *text ? ", " : "", tag->name->text);
  Cause *cause = entry->pointer = NEW(arena, Cause);
  *cause = (Cause){list, stage_string(coder->stage, text)};
  return cause;
}

static bool any_uses_amount(const Coder *coder, const Happening *happenings, int32_t count) {
  for (int32_t at = 0; at < count; at++) {
    const Passives *handlers = &coder->stage->handlers[happenings[at].event];
    for (int32_t i = 0; i < handlers->count; i++) {
      if (handlers->items[i].code->uses_amount) return true;
    }
  }
  return false;
}

Value negotiate(Coder *coder, const Routine *routine, Value amount, Happening *happenings, int32_t count) {
  Slot slot = {.value = amount};
  const bool is_open = any_uses_amount(coder, happenings, count);
  const Mark start = mark_of(coder->function);
  if (is_open) slot = slot_make(coder, at_least(coder, amount, 0), routine, true);
  const Mark handlers = mark_of(coder->function);
  for (int32_t i = 0; i < count; i++) {
    happenings[i].amount = &slot;
    raise_event(coder, &happenings[i]);
    happenings[i].amount = NULL;
  }
  if (coder->function->ops.count == handlers.op_count) {
    roll_back(coder->function, start);
    slot.value = amount;
  }
  const Value whole = rounded(coder, slot.value);
  trace(coder, SK_EVENT_TRACE,
        denominator_of(slot.value) == 1 ? "the amount is $v" : "the amount is $v, which rounds to $v", slot.value,
        whole);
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
