/* What all verbs have in common, and the few that need no file of their own. */
#include "codegen/verbs.h"

Value lower_object(Coder *coder, const Verb *verb) {
  const Value object = pin(coder, lower_value(coder, verb->object));
  return object.type == TYPE_UNIT ? hold(coder, object) : object;
}

Value lower_turns(Coder *coder, const Node *duration) {
  return pin(coder, extreme(coder, false, at_least(coder, round_as(coder, lower_value(coder, duration), ROUND_UP), 0),
                            whole_value(INT32_MAX - 1)));
}

Each each_unit(Coder *coder, Attempt *attempt, Value objects) {
  const Each each =
      each_begin(coder, objects, attempt->wants_result || objects.type == TYPE_UNIT ? attempt->fail : NO_LABEL);
  attempt->fail = each.skip;
  check_able(coder, attempt);
  return each;
}

Each each_object(Coder *coder, Attempt *attempt, Value objects) {
  const Each each = each_unit(coder, attempt, objects);
  check_alive(coder, attempt, each.member);
  return each;
}

void emit_attempt(Coder *coder, const Attempt *attempt, Op op, sk_reason reason, const char *message) {
  const Label passed = LABEL();
  op.j = LABEL();
  emit(coder->function, op);
  JUMP(passed);
  PLACE(op.j);
  refuse_plainly(coder, attempt, passed, reason, message);
}

enum { HAS_ACTOR = 1, IS_ORDER = 2, SPENDS = 4, IS_LOUD = 8, IS_IN_SKILL = 16, IS_IN_HANDLER = 32, VERB_SHIFT = 6 };

/* The subject is the last argument. */
static Value subject_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const int32_t flags = routine->variant;
  const Value subject = inputs->arguments[inputs->argument_count - 1];
  const char *word = verb_shape((VerbKind)(flags >> VERB_SHIFT))->word;
  Attempt attempt = {.actor = unit_value(in_register(coder, inputs->self), !(flags & HAS_ACTOR)),
                     .has_actor = flags & HAS_ACTOR,
                     .is_order = flags & IS_ORDER,
                     .spends = flags & SPENDS,
                     .is_loud = flags & IS_LOUD,
                     .is_in_skill = flags & IS_IN_SKILL,
                     .is_in_handler = flags & IS_IN_HANDLER,
                     .what = word,
                     .fail = fail,
                     .wants_result = true};
  EACH_CASE(cases, subject, all_of_type(coder, subject.type), fail) {
    if (attempt.is_loud) attempt.what = arena_format(coder->function->arena, "%s %s", word, name_of(cases.subject));
    routine->deed(coder, &attempt, cases.subject, inputs);
  }
  return whole_value(0);
}

void do_to_subject(Coder *coder, const Attempt *attempt, Subject subject, Deed deed, Inputs inputs) {
  inputs.self = attempt->actor;
  if (subject.declaration) {
    deed(coder, attempt, subject.declaration, &inputs);
    return;
  }
  check_that(coder, attempt, subject.value, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_EFFECT,
             "it is given `nothing`");
  Value *arguments = NEW_ARRAY(coder->function->arena, Value, inputs.argument_count + 1);
  for (int32_t i = 0; i < inputs.argument_count; i++) arguments[i] = inputs.arguments[i];
  arguments[inputs.argument_count++] = subject.value;
  inputs.arguments = arguments;
  const int32_t flags = attempt->has_actor * HAS_ACTOR + attempt->is_order * IS_ORDER + attempt->spends * SPENDS +
                        attempt->is_loud * IS_LOUD + attempt->is_in_skill * IS_IN_SKILL +
                        attempt->is_in_handler * IS_IN_HANDLER;
  /* With one case for each name it is worth a call, and it is then the same code wherever it is called from. */
  invoke(coder,
         (Routine){.body = subject_body,
                   .deed = deed,
                   .variant = flags | (int32_t)attempt->verb << VERB_SHIFT,
                   .is_too_big = true,
                   .has_one_caller = attempt->spends && coder->stage->options.is_unattended,
                   .is_nested = attempt->verb == VERB_CAST},
         inputs, attempt->fail);
}

void lower_become(Coder *coder, const Verb *verb, Attempt *attempt) {
  check_able(coder, attempt);
  EMIT(BECOME, .a = in_register(coder, attempt->actor), .k = number_of(coder->stage, verb->subject));
}

static Value tactic_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Visit *visit = enter(coder, routine->subject, inputs->self, slot_value(0));
  lower_body(coder, fail);
  leave(coder, visit);
  return whole_value(0);
}

void run_tactic(Coder *coder, const Declaration *tactic, Value unit, Label fail) {
  const Routine routine = {.body = tactic_body,
                           .subject = tactic,
                           .is_nested = true,
                           .has_one_caller = reached(coder->stage, tactic)->callers <= (fail != NO_LABEL)};
  if (tactic->body) invoke(coder, routine, (Inputs){.self = unit}, fail);
}

static void stop_if_cut_short(Coder *coder) {
  const Label goes_on = LABEL();
  jump_if_field(coder, coder->frame->self, FIELD_IN_TURN, true, goes_on);
  leave_for(coder, coder->frame->stop);
  PLACE(goes_on);
}

/* A tactic whose turn is cut short fails, so only a failure needs a look at why. */
void lower_follow(Coder *coder, const Verb *verb, Attempt *attempt) {
  const Label failed = LABEL();
  const Label end = LABEL();
  run_tactic(coder, verb->subject, attempt->actor, failed);
  JUMP(end);
  PLACE(failed);
  stop_if_cut_short(coder);
  JUMP(attempt->fail);
  PLACE(end);
}

#define VERB_FUNCTION(name, word, ...) lower_##word,

void lower_verb(Coder *coder, const Node *node, Label fail) {
  static void (*const lowerers[])(Coder *, const Verb *, Attempt *) = {VERBS(VERB_FUNCTION)};
  const Verb *verb = node->verb;
  const char *word = verb_shape((VerbKind)node->variant)->word;
  const Label end = fail ? fail : LABEL();
  Attempt attempt = {.actor =
                         hold(coder, verb->actor ? pin(coder, lower_value(coder, verb->actor)) : coder->frame->self),
                     .is_order = verb->is_order,
                     .verb = (VerbKind)node->variant,
                     .is_in_skill = coder->frame->routine->sort == SORT_SKILL,
                     .is_in_handler = coder->frame->routine->sort == SORT_HANDLER,
                     .fail = end};
  attempt.has_actor = verb->actor || !is_constant(attempt.actor);
  attempt.spends = coder->frame->routine->sort == SORT_TACTIC;
  attempt.is_loud = coder->stage->options.explains || (verb->is_order && !attempt.spends);
  attempt.wants_result = fail != NO_LABEL;
  attempt.what = attempt.is_loud && verb->subject
                     ? arena_format(coder->function->arena, "%s %s", word, name_of(verb->subject))
                     : word;
  lowerers[node->variant](coder, verb, &attempt);
  if (attempt.spends && node->variant != VERB_FOLLOW) stop_if_cut_short(coder);
  if (!fail) PLACE(end);
}
