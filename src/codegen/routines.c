/* Calling things. A routine is first tried in place; if that comes out too long it is taken back, and from then on the
 * routine is a function. Trying costs each routine at most one wasted attempt. */
#include "base/limits.h"
#include "codegen/coder.h"

#include <stddef.h>
#include <string.h>

/* Routines with one caller are lowered in place until the ruleset has so many ops. A sealed one also makes copies of
 * other long routines, while that leaves some of the room. */
enum { ROOM_FOR_LONG_ROUTINES = 2500, ROOM_KEPT_FOR_THOSE = 1000, LONGEST_COPY = 500, MOST_SPECIAL_ROUTINES = 400 };
enum { INLINE_OPS = 90, INLINE_EFFORT = 600, INLINE_DEPTH = 24, GREATEST_PASSED_DENOMINATOR = 10000 };
static const int64_t greatest_passed_numerator = (int64_t)1 << 44;

static bool counts_as_nesting(const Declaration *routine) { return !is_of(routine, ONLY(FORMULA) | STEPS_SORTS); }

Visit *enter(Coder *coder, const Declaration *routine, Value self, Value target) {
  Function *function = coder->function;
  Visit *visit = NEW(function->arena, Visit);
  *visit = (Visit){.outer = coder->frame, .context = function->context, .span = function->span};
  /* Nobody never gets as far as running anything. */
  visit->frame = (Frame){.routine = routine,
                         .holder = is_of(routine, ONLY(HANDLER) | ONLY(FORMULA)) ? routine->owner : routine,
                         .self = is_constant(self) ? self : unit_value(in_register(coder, self), false),
                         .target = target};
  /* A skill's `when` and costs see its parameters. */
  const int32_t variables =
      routine->variable_count + (routine->sort == SORT_FORMULA ? routine->owner->parameters.count : 0);
  if (variables > 0) visit->frame.variables = NEW_ARRAY(function->arena, Slot, variables);
  coder->frame = &visit->frame;
  function->context = NEW(function->arena, Context);
  *function->context = (Context){routine, visit->context, visit->span, 0};
  function->span = routine->span;
  coder->nesting += counts_as_nesting(routine);
  return visit;
}

/* What a weapon or its kind does, it does for whichever heir is wielded. */
Visit *enter_passive(Coder *coder, Passive passive, Value self, Value target) {
  const Declaration *holder = passive.holder;
  Visit *visit = enter(coder, passive.code, self, target);
  if (is_of(holder, HOLDER_SORTS)) visit->frame.holder = holder;
  if (passive.code->uses_this && is_of(holder, ONLY(ITEM) | ONLY(KIND)) &&
      (holder->sort == SORT_KIND || kind_of(holder)))
    visit->frame.item = pin(coder, read_typed_field(coder, self, FIELD_EQUIPPED, TYPE_ITEM));
  return visit;
}

void leave(Coder *coder, const Visit *visit) {
  coder->nesting -= counts_as_nesting(visit->frame.routine);
  coder->frame = visit->outer;
  coder->function->context = visit->context;
  coder->function->span = visit->span;
}

void bind_parameters(Coder *coder, const Declaration *declaration, const Value *arguments) {
  for (int32_t i = 0; i < declaration->parameters.count; i++) coder->frame->variables[i].value = arguments[i];
}

Value lower_formula(Coder *coder, const Declaration *formula, Value self) {
  const Visit *visit = enter(coder, formula, self, slot_value(0));
  const Value value = lower_value(coder, formula->body);
  leave(coder, visit);
  return value;
}

static bool are_narrow(const Inputs *inputs) {
  for (int32_t i = 0; i < inputs->argument_count; i++) {
    const Value argument = inputs->arguments[i];
    if (argument.form == FORM_PAIR || lowest_numerator(argument) < -greatest_passed_numerator ||
        highest_numerator(argument) > greatest_passed_numerator)
      return false;
  }
  return true;
}

/* A func or a skill has at most two versions. The machinery of a verb also has one for each small denominator. */
static void choose_version(const Coder *coder, Routine *routine, const Inputs *inputs) {
  routine->is_narrow =
      coder->stage->options.optimises && !is_of(routine->subject, ONLY(FUNC) | ONLY(SKILL)) && are_narrow(inputs);
  routine->denominator = 1;
  for (int32_t i = 0; i < inputs->argument_count; i++) {
    const int64_t denominator = denominator_of(inputs->arguments[i]);
    if (denominator != 1)
      routine->denominator =
          routine->is_narrow && denominator <= GREATEST_PASSED_DENOMINATOR ? (int32_t)denominator : 0;
  }
}

static int32_t spare_room(const Coder *coder) {
  return ROOM_FOR_LONG_ROUTINES - coder->finished_ops - coder->promised_ops -
         (coder->function ? coder->function->ops.count : 0);
}

/* While there is room, a sealed ruleset also has versions for the classes that `self` and the target are of. */
static void choose_classes(const Coder *coder, Routine *routine, const Inputs *inputs) {
  routine->self_classes = routine->target_classes = ANY_CLASS;
  if (!coder->census || !coder->function || !coder->inlines || spare_room(coder) < 0 ||
      coder->special_routines > MOST_SPECIAL_ROUTINES)
    return;
  routine->self_classes = identity_of(coder, inputs->self).classes | ~coder->census->all;
  routine->target_classes = identity_of(coder, inputs->target).classes | ~coder->census->all;
  routine->is_at_another = are_different(coder, inputs->self, inputs->target);
}

Routine *routine_for(Coder *coder, Routine routine, const Inputs *inputs) {
  Arena *arena = coder->stage->arena;
  choose_version(coder, &routine, inputs);
  choose_classes(coder, &routine, inputs);
  routine.signature = inputs->extra.type;
  for (int32_t i = 0; i < inputs->argument_count; i++)
    routine.signature = hash_step(routine.signature, inputs->arguments[i].type);
  MapEntry *entry =
      map_entry(arena, &coder->routine_index, &routine, offsetof(Routine, is_narrow) + sizeof routine.is_narrow);
  if (entry->pointer) return entry->pointer;
  Value *arguments = NEW_ARRAY(arena, Value, inputs->argument_count);
  for (int32_t i = 0; i < inputs->argument_count; i++) arguments[i].type = inputs->arguments[i].type;
  routine.shape =
      (Inputs){.extra.type = inputs->extra.type, .arguments = arguments, .argument_count = inputs->argument_count};
  routine.number = coder->routines.count;
  coder->special_routines += (routine.self_classes & routine.target_classes) != ANY_CLASS;
  entry->pointer = memcpy(NEW(arena, Routine), &routine, sizeof routine);
  return PUSH(arena, coder->routines, entry->pointer);
}

int32_t function_of(Coder *coder, Routine *routine) {
  if (!routine->function) {
    PUSH(coder->stage->arena, coder->functions, routine);
    routine->function = coder->functions.count;
  }
  return routine->function - 1;
}

/* A function's registers are self, target, the extra number, the arguments, then the result. The caller sees them as
 * negative registers, and the callee as its first ones. */
typedef struct {
  Coder *coder;
  bool is_caller;
  int32_t used;
} Window;

static Register next_register(Window *window, int32_t width) {
  window->used += width;
  return window->is_caller ? -1 - (window->used - width) : new_registers(window->coder->function, width);
}

static Value next_value(Window *window, Type type, int32_t denominator, int64_t greatest) {
  const Register reg = next_register(window, width_of(window->coder, type));
  if (type != TYPE_NUMBER) return typed_value(window->coder, reg, type);
  if (denominator == 0) return pair_value(reg, next_register(window, 1));
  Value value = register_value(reg, -greatest - 1, greatest);
  value.denominator = denominator;
  return value;
}

static Value lay_out_window(Window *window, const Routine *routine, Inputs *inputs) {
  Value *arguments = NEW_ARRAY(window->coder->function->arena, Value, routine->shape.argument_count);
  *inputs = routine->shape;
  inputs->self = next_value(window, TYPE_UNIT, 1, 0);
  inputs->target = next_value(window, TYPE_UNIT, 1, 0);
  if (inputs->extra.type != TYPE_UNKNOWN) inputs->extra = next_value(window, TYPE_NUMBER, 1, INT32_MAX);
  for (int32_t i = 0; i < inputs->argument_count; i++) {
    arguments[i] = next_value(window, routine->shape.arguments[i].type, routine->denominator,
                              routine->is_narrow ? greatest_passed_numerator : INT64_MAX);
  }
  inputs->arguments = arguments;
  if (routine->result == TYPE_UNKNOWN || routine->result == TYPE_BOOL) return whole_value(0);
  if (!is_of(routine->subject, ONLY(FUNC))) return next_value(window, routine->result, !routine->gives_pair, INT32_MAX);
  return next_value(window, routine->result, routine->subject->body->is_whole && routine->denominator == 1, INT64_MAX);
}

static void pass(Coder *coder, Value destination, Value value) {
  /* A result that is known to be whole may still have been worked out as a fraction. */
  if (destination.type == TYPE_NUMBER && denominator_of(destination) == 1) value = round_as(coder, value, ROUND_DOWN);
  copy_value(coder, destination, value);
}

static Value call(Coder *coder, const Routine *routine, const Inputs *given, Label fail) {
  Window window = {coder, true, 0};
  Inputs inputs;
  const Value result = lay_out_window(&window, routine, &inputs);
  const Register self = in_register(coder, given->self);
  const Register target = given->target.type == TYPE_UNKNOWN ? self : in_register(coder, given->target);
  if (inputs.extra.type != TYPE_UNKNOWN) pass(coder, inputs.extra, given->extra);
  for (int32_t i = 0; i < inputs.argument_count; i++) pass(coder, inputs.arguments[i], given->arguments[i]);
  EMIT(CALL, .b = self, .c = target, .d = (int32_t)clamped(coder->nesting + routine->is_nested, 0, MAX_NESTING + 1),
       .k = routine->number, .j = fail);
  coder->function->outgoing_registers = (int32_t)greater(coder->function->outgoing_registers, window.used);
  return is_constant(result) ? result : duplicate(coder, result);
}

/* The most ops that it may come to in place; 0 if it is not to be tried. */
static int32_t room_for(const Coder *coder, const Routine *routine, bool has_one_caller) {
  const int32_t depth = routine->subject && routine->subject->node ? routine->subject->node->depth : 0;
  const int32_t spare = spare_room(coder);
  if (!coder->inlines || routine->is_active || coder->inline_depth >= INLINE_DEPTH ||
      coder->depth + depth >= MAX_DEPTH / 4)
    return 0;
  int32_t room = coder->census ? (int32_t)clamped(spare - ROOM_KEPT_FOR_THOSE, INLINE_OPS, LONGEST_COPY) : INLINE_OPS;
  if (routine->is_too_big) room = 0;
  if (has_one_caller && routine->placed_in != coder->drafts && spare > INLINE_OPS) room = spare;
  return routine->length <= room ? room : 0;
}

static bool try_in_place(Coder *coder, Routine *routine, const Inputs *inputs, Label fail, int32_t room,
                         Value *result) {
  const Mark mark = mark_of(coder->function);
  const int64_t effort = coder->effort;
  routine->is_active = true;
  coder->inline_depth++;
  *result = routine->body(coder, routine, inputs, fail);
  coder->inline_depth--;
  routine->is_active = false;
  const int64_t length =
      greater(coder->function->ops.count - mark.op_count, (coder->effort - effort) * INLINE_OPS / INLINE_EFFORT);
  if (length > INLINE_OPS) routine->length = (int32_t)lesser(length, INT32_MAX);
  if (room > INLINE_OPS) routine->placed_in = coder->drafts;
  if (length <= room) return true;
  roll_back(coder->function, mark);
  coder->effort = effort;
  return false;
}

Value invoke(Coder *coder, Routine wanted, Inputs inputs, Label fail) {
  Value result = empty_value(wanted.result);
  if (coder->function->is_dead) return result;
  Routine *routine = routine_for(coder, wanted, &inputs);
  const Label after = fail ? fail : LABEL();
  const int32_t room = room_for(coder, routine, wanted.has_one_caller);
  coder->effort++;
  if (room == 0 || !try_in_place(coder, routine, &inputs, after, room, &result)) {
    if (coder->census && !routine->promised && !routine->function)
      coder->promised_ops += routine->promised = (int32_t)lesser(routine->length, LONGEST_COPY);
    result = call(coder, routine, &inputs, after);
  }
  if (!fail) PLACE(after);
  return result;
}

void lower_function(Coder *coder, Routine *routine) {
  Window window = {coder, false, 0};
  Inputs inputs;
  const Value result = lay_out_window(&window, routine, &inputs);
  const Label fail = LABEL();
  coder->function->fixed_registers = coder->function->widths.count;
  coder->function->premise = routine->premise;
  identified(coder, inputs.self, (Identity){routine->self_classes, SK_NONE});
  identified(coder, inputs.target,
             (Identity){routine->target_classes, routine->is_at_another ? inputs.self.base : SK_NONE});
  coder->drafts++;
  coder->promised_ops -= routine->promised;
  routine->promised = 0;
  /* Its caller has counted it already. */
  coder->nesting = -routine->is_nested;
  routine->is_active = true;
  const Value value = routine->body(coder, routine, &inputs, fail);
  routine->is_active = false;
  if (!is_constant(result)) pass(coder, result, value);
  EMIT(RETURN);
  PLACE(fail);
  EMIT(FAIL);
}
