/* Casting: the checks, aiming, paying, and running a skill's steps. */
#include "base/limits.h"
#include "codegen/verbs.h"
#include "syntax/spelling.h"

typedef struct {
  const Attempt *attempt;
  const Declaration *skill;
  Value target, level;
  const Value *arguments;
  Value hand; /* the pile that it is played from, or 0 */
  Value enclosing_level;
  bool is_by_value, ignores_range;
} Cast;

static Aim aim_of(const Declaration *skill) { return (Aim)property_number(skill, PROPERTY_AIM, AIM_ENEMY); }

static Value level_for(Coder *coder, const Declaration *skill, Value actor, Value enclosing) {
  const int32_t most = property_number(skill, PROPERTY_MAX_LEVEL, 1);
  if (most == 1) return whole_value(1);
  return pin(coder,
             extreme(coder, false, at_least(coder, extreme(coder, true, level_of(coder, actor, skill), enclosing), 1),
                     whole_value(most)));
}

static Value as_aimed(Coder *coder, const Declaration *skill, Value target) {
  return aim_of(skill) == AIM_CELL ? as_type(coder, target, TYPE_CELL) : target;
}

static const Visit *enter_check(Coder *coder, const Cast *cast, const Declaration *formula) {
  const Value target = aim_of(cast->skill) == AIM_CELL || is_constant(cast->target)
                           ? as_aimed(coder, cast->skill, cast->target)
                           : unit_value(cast->target.base, false);
  const Visit *visit = enter_passive(coder, (Passive){formula, cast->skill}, cast->attempt->actor, target);
  coder->frame->level = cast->level;
  bind_parameters(coder, cast->skill, cast->arguments);
  return visit;
}

static void check_range(Coder *coder, const Cast *cast) {
  const Node *range = find_property(cast->skill, PROPERTY_RANGE);
  const Label is_near = LABEL();
  if (range) {
    branch_in_range(coder, cast->attempt->actor, cast->target, whole_value(range->low), whole_value(range->high), true,
                    is_near);
    refuse_range(coder, cast->attempt, is_near, cast->target);
  }
  check_sight(coder, cast->attempt, bool_value(needs_sight(coder->stage->model, cast->skill)), cast->target);
}

static void check_condition(Coder *coder, const Cast *cast) {
  const Declaration *when = property_declaration(cast->skill, PROPERTY_WHEN);
  const Label holds = LABEL();
  if (!when) return;
  const Visit *visit = enter_check(coder, cast, when);
  branch(coder, when->body, true, holds);
  leave(coder, visit);
  const bool quotes = cast->attempt->is_loud && !cast->attempt->is_for_host;
  refuse_plainly(coder, cast->attempt, holds, SK_REASON_CONDITION,
                 quotes ? arena_format(coder->function->arena, "`%s` does not hold",
                                       plain_spelling(coder->stage->session, when->body->span))
                        : "");
}

static void check_cooldown(Coder *coder, const Cast *cast) {
  const Value timer = count_in(coder, cast->attempt->actor, reached(coder->stage, cast->skill)->timer);
  const Label is_ready = LABEL();
  jump_if(coder, timer, COMPARE_LESS, whole_value(1), is_ready);
  refuse(coder, cast->attempt, is_ready, SK_REASON_COOLDOWN, "", (Value){0}, timer);
  const int32_t spent = reached(coder->stage, cast->skill)->spent;
  if (spent)
    check_that(coder, cast->attempt, count_in(coder, cast->attempt->actor, spent), COMPARE_LESS,
               whole_value(property_number(cast->skill, PROPERTY_USES, 0)), SK_REASON_NO_USES, "");
}

static Node *costs_of(const Declaration *skill) {
  return find_property(skill, PROPERTY_COST) ? find_property(skill, PROPERTY_COST)->right : NULL;
}

typedef struct {
  const Declaration *pool;
  Value amount;
} Payment;

/* Gives one payment for each pool, ending with one that has none. */
static const Payment *add_up_costs(Coder *coder, const Cast *cast) {
  Payment *payments = NEW_ARRAY(coder->function->arena, Payment, node_count(costs_of(cast->skill)) + 1);
  EACH_NODE (entry, costs_of(cast->skill)) {
    Payment *payment = payments;
    while (payment->pool && payment->pool != entry->declaration->stat) payment++;
    const Visit *visit = enter_check(coder, cast, entry->declaration);
    const Value cost = at_least(coder, rounded(coder, lower_value(coder, entry->declaration->body)), 0);
    *payment = (Payment){entry->declaration->stat,
                         pin(coder, payment->pool ? calculate(coder, OPERATION_ADD, payment->amount, cost) : cost)};
    leave(coder, visit);
  }
  return payments;
}

Value target_in(Coder *coder, const Declaration *skill, const Inputs *inputs) {
  const Register target = in_register(coder, inputs->target);
  return aim_of(skill) == AIM_CELL ? typed_value(coder, target, TYPE_CELL)
                                   : unit_value(target, inputs->target.may_be_nobody);
}

Value price_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *skill = routine->subject;
  const Attempt attempt = {.actor = unit_value(inputs->self.base, false), .fail = fail};
  Value *arguments = NEW_ARRAY(coder->function->arena, Value, skill->parameters.count);
  for (int32_t i = 0; i < skill->parameters.count; i++) arguments[i] = empty_value(skill->parameters.items[i]->type);
  const Cast cast = {&attempt, skill, target_in(coder, skill, inputs),
                     level_for(coder, skill, attempt.actor, whole_value(1)), .arguments = arguments};
  Value price = whole_value(0);
  for (const Payment *payment = add_up_costs(coder, &cast); payment->pool; payment++) {
    const Label other = LABEL();
    jump_if(coder, inputs->extra, COMPARE_NOT_EQUAL, whole_value(reached(coder->stage, payment->pool)->field), other);
    price = either(coder, extreme(coder, false, payment->amount, whole_value(INT32_MAX)), other, price);
  }
  return price;
}

static const Payment *check_costs(Coder *coder, const Cast *cast) {
  const Payment *payments = add_up_costs(coder, cast);
  for (const Payment *payment = payments; payment->pool; payment++) {
    const bool is_life = payment->pool->builtin == STAT_HP;
    const Value had = read_base(coder, cast->attempt->actor, payment->pool);
    const Label can_pay = LABEL();
    jump_if(coder, had, is_life ? COMPARE_GREATER : COMPARE_AT_LEAST, payment->amount, can_pay);
    refuse(coder, cast->attempt, can_pay, SK_REASON_COST, is_life ? "hp to spare" : name_of(payment->pool),
           payment->amount, is_life ? calculate(coder, OPERATION_SUBTRACT, had, whole_value(1)) : had);
  }
  return payments;
}

static void check_affordable(Coder *coder, const Cast *cast) { check_costs(coder, cast); }

typedef struct {
  const Cast *cast;
  void (*check)(Coder *, const Cast *);
} Screening;

static void screen(Coder *coder, Value unit, const void *detail, Label reject) {
  const Screening *screening = detail;
  const Attempt quiet = {.actor = screening->cast->attempt->actor, .fail = reject};
  Cast cast = *screening->cast;
  cast.attempt = &quiet;
  cast.target = unit;
  screening->check(coder, &cast);
}

static void check_any(Coder *coder, const Cast *cast, Value set, sk_reason reason) {
  check_that(coder, cast->attempt, count_members(coder, set), COMPARE_AT_LEAST, whole_value(1), reason, "");
}

static void reject_strangers(Coder *coder, Value unit, const void *actor, Label reject) {
  const Value team = count_in(coder, unit, FIELD_SIDE);
  jump_if(coder, team, COMPARE_NOT_EQUAL, count_in(coder, *(const Value *)actor, FIELD_SIDE), reject);
}

/* The candidates go through one check at a time, so that a refusal names the check that left none. */
static Value take_aim(Coder *coder, const Cast *cast) {
  const Aim aim = aim_of(cast->skill);
  const Value actor = cast->attempt->actor;
  if (aim == AIM_SELF) return actor;
  Value set = aim == AIM_FALLEN
                  ? filter_set(coder, fallen_units(coder), reject_strangers, &actor)
                  : make_set(coder, (Op){.opcode = aim == AIM_ALLY ? OP_ALLIES : OP_ENEMIES, .b = actor.base});
  const Declaration *when = property_declaration(cast->skill, PROPERTY_WHEN);
  bool cost_varies = false;
  EACH_NODE (entry, costs_of(cast->skill)) cost_varies |= entry->declaration->needs_target;
  const Screening screenings[] = {{cast, check_range}, {cast, check_condition}, {cast, check_affordable}};
  const bool applies[] = {find_property(cast->skill, PROPERTY_RANGE) || needs_sight(coder->stage->model, cast->skill),
                          when && when->needs_target, cost_varies};
  const sk_reason reasons[] = {SK_REASON_OUT_OF_RANGE, SK_REASON_CONDITION, SK_REASON_NO_TARGET};
  if (applies[0] || applies[1]) check_any(coder, cast, set, SK_REASON_NO_TARGET);
  for (int32_t i = 0; i < COUNT_OF(screenings); i++) {
    if (!applies[i]) continue;
    set = filter_set(coder, set, screen, &screenings[i]);
    check_any(coder, cast, set, reasons[i]);
  }
  return lowest_by_fields(coder, set, aim == AIM_FALLEN ? FIELD_ZERO : FIELD_HP,
                          aim == AIM_ALLY ? FIELD_MAX_HP : FIELD_ZERO);
}

static void check_target(Coder *coder, Cast *cast) {
  const Attempt *attempt = cast->attempt;
  const Aim aim = aim_of(cast->skill);
  const Value target = cast->target.type == TYPE_UNKNOWN ? take_aim(coder, cast) : cast->target;
  cast->target = aim == AIM_CELL            ? pin(coder, as_type(coder, target, TYPE_CELL))
                 : target.type == TYPE_UNIT ? hold(coder, target)
                                            : slot_value(0);
  if (aim == AIM_CELL) {
    check_that(coder, attempt, cast->target, COMPARE_AT_LEAST, whole_value(1), SK_REASON_NO_TARGET, "");
  } else if (aim == AIM_FALLEN) {
    check_that(coder, attempt, cast->target, COMPARE_NOT_EQUAL, slot_value(0), SK_REASON_NO_TARGET, "");
    check_that(coder, attempt, hp_of_unit(coder, cast->target), COMPARE_LESS, whole_value(1), SK_REASON_NO_TARGET, "");
  } else {
    check_alive(coder, attempt, cast->target);
  }
}

static const Payment *check_cast(Coder *coder, Cast *cast) {
  const Attempt *attempt = cast->attempt;
  cast->hand = attempt->is_order ? find_card(coder, attempt, cast->skill) : whole_value(0);
  if (attempt->is_order) {
    check_order(coder, attempt, FIELD_ACTED, PREVENT_CAST);
  } else {
    check_able(coder, attempt);
    if (attempt->is_in_handler) check_not_prevented(coder, attempt, PREVENT_CAST);
  }
  if (cast->is_by_value)
    check_that(coder, attempt, count_in(coder, attempt->actor, reached(coder->stage, cast->skill)->running),
               COMPARE_LESS, whole_value(1), SK_REASON_NO_EFFECT, "it is in the middle of that skill already");
  cast->level =
      level_for(coder, cast->skill, attempt->actor, attempt->is_order ? whole_value(1) : cast->enclosing_level);
  /* A target that it finds for itself has passed these, and only a host could answer differently the second time. */
  const bool is_screened = cast->target.type == TYPE_UNKNOWN && aim_of(cast->skill) != AIM_SELF &&
                           aim_of(cast->skill) != AIM_CELL && coder->stage->options.optimises &&
                           coder->stage->rules->host_funcs.count == 0;
  const Declaration *when = property_declaration(cast->skill, PROPERTY_WHEN);
  check_target(coder, cast);
  if (!cast->ignores_range && !is_screened) check_range(coder, cast);
  if (!is_screened || (when && !when->needs_target)) check_condition(coder, cast);
  check_cooldown(coder, cast);
  return check_costs(coder, cast);
}

/* The one argument is the target. */
static void ask_can_cast(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  Cast cast = {.attempt = attempt, .skill = skill, .target = inputs->arguments[0]};
  if (!steps_of(skill) || skill->parameters.count > 0) JUMP(attempt->fail);
  if (!coder->function->is_dead) check_cast(coder, &cast);
}

static void ask_could_cast(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  Cast cast = {.attempt = attempt, .skill = skill, .target = inputs->arguments[0], .ignores_range = true};
  const Aim aim = aim_of(skill);
  if (!steps_of(skill) || skill->parameters.count > 0) JUMP(attempt->fail);
  if (coder->function->is_dead) return;
  if (aim == AIM_SELF) jump_if(coder, cast.target, COMPARE_NOT_EQUAL, attempt->actor, attempt->fail);
  jump_if(coder, count_in(coder, cast.target, FIELD_SIDE),
          aim == AIM_ENEMY || aim == AIM_CELL ? COMPARE_EQUAL : COMPARE_NOT_EQUAL,
          count_in(coder, attempt->actor, FIELD_SIDE), attempt->fail);
  check_cast(coder, &cast);
}

void branch_can_cast(Coder *coder, Value unit, Subject skill, Value target, bool from_here, Label if_not) {
  const Attempt attempt = {
      .actor = hold(coder, unit), .has_actor = true, .is_order = true, .verb = VERB_CAST, .fail = if_not};
  do_to_subject(coder, &attempt, skill, from_here ? ask_can_cast : ask_could_cast,
                (Inputs){.arguments = &target, .argument_count = 1});
}

static Value skill_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Declaration *skill = routine->subject;
  Value target = target_in(coder, skill, inputs);
  target.may_be_nobody = false;
  target.low = 1;
  const Visit *visit = enter_passive(coder, (Passive){steps_of(skill), skill}, inputs->self, target);
  coder->frame->level = inputs->extra.type == TYPE_UNKNOWN ? whole_value(1) : inputs->extra;
  bind_parameters(coder, skill, inputs->arguments);
  lower_body(coder, fail);
  leave(coder, visit);
  return whole_value(0);
}

static Routine skill_routine(const Stage *stage, const Declaration *skill) {
  const int32_t meddlers = stage->handlers[EVENT_CASTING].count + stage->handlers[EVENT_TARGETED].count;
  const bool target_lives = meddlers == 0 && aim_of(skill) != AIM_FALLEN && aim_of(skill) != AIM_CELL;
  const bool actor_lives = stage->sealed && stage->handlers[EVENT_DEFEAT].count == 0;
  /* A host's order is another caller. */
  return (Routine){.body = skill_body,
                   .subject = skill,
                   .is_nested = true,
                   .premise = !target_lives ? PREMISE_NONE
                              : actor_lives ? PREMISE_BOTH_LIVE
                                            : PREMISE_TARGET_LIVES,
                   .has_one_caller = stage->options.is_unattended && reached(stage, skill)->callers <= 1};
}

static bool is_bare(const Stage *stage, const Declaration *skill) {
  static const Property checks[] = {PROPERTY_RANGE,       PROPERTY_COST, PROPERTY_COOLDOWN, PROPERTY_WHEN,
                                    PROPERTY_XP_PER_CAST, PROPERTY_USES, PROPERTY_SIGHT};
  for (int32_t i = 0; i < COUNT_OF(checks); i++) {
    if (find_property(skill, checks[i])) return false;
  }
  return skill->parameters.count == 0 && aim_of(skill) != AIM_FALLEN && aim_of(skill) != AIM_CELL &&
         !reached(stage, skill)->running;
}

/* The cast that is all a skill does, if that cast cannot be refused. */
static const Node *sole_cast(const Stage *stage, const Declaration *skill) {
  const Node *step = skill->body;
  while (step && step->kind == NODE_BLOCK && step->variant != BLOCK_TRY && !step->next) step = step->body;
  if (!step || step->next || step->kind != NODE_VERB || step->variant != VERB_CAST || !is_bare(stage, skill))
    return NULL;
  /* These come between the start of the one cast and that of the other. */
  if (is_card(stage, skill) || stage->handlers[EVENT_CASTING].count + stage->handlers[EVENT_TARGETED].count > 0)
    return NULL;
  const Verb *verb = step->verb;
  return verb->subject && !verb->actor && verb->object && verb->object->kind == NODE_TARGET &&
                 is_bare(stage, verb->subject)
             ? step
             : NULL;
}

static void add_to_field(Coder *coder, Value unit, int32_t field, int32_t change) {
  if (field)
    store_field(coder, unit, field, calculate(coder, OPERATION_ADD, count_in(coder, unit, field), whole_value(change)));
}

typedef enum { CAST_FAILS, CAST_SUCCEEDS, CAST_IS_CANCELLED } Ending;

static void end_cast(Coder *coder, const Cast *cast, int32_t chain, Ending ending, Label next) {
  const Value actor = cast->attempt->actor;
  const int32_t xp = property_number(cast->skill, PROPERTY_XP_PER_CAST, 0);
  const bool has_aftermath =
      ending != CAST_IS_CANCELLED && !cast->attempt->is_in_skill && coder->stage->handlers[EVENT_CAST_DONE].count > 0;
  const Label done = has_aftermath ? LABEL() : next;
  if (xp > 0 && ending != CAST_IS_CANCELLED) add_xp(coder, actor, cast->skill, whole_value(xp));
  move_card(coder, actor, cast->skill, cast->hand, true);
  add_to_field(coder, actor, reached(coder->stage, cast->skill)->running, -1);
  EMIT(CAST_END, .a = actor.base, .b = ending == CAST_SUCCEEDS, .k = chain, .j = done);
  if (!has_aftermath) return;
  PLACE(done);
  raise_cast_done(coder, cast->skill, actor, cast->target);
  JUMP(next);
}

static void pay(Coder *coder, const Cast *cast, const Payment *payments) {
  const Value actor = cast->attempt->actor;
  const Reached *own = reached(coder->stage, cast->skill);
  const int32_t cooldown = property_number(cast->skill, PROPERTY_COOLDOWN, 0);
  for (; payments->pool; payments++) {
    EMIT(PAY, .a = actor.base, .b = reached(coder->stage, payments->pool)->field,
         .c = in_register(coder, payments->amount), .k = stage_name(coder->stage, payments->pool));
  }
  if (own->timer) {
    store_field(coder, actor, own->timer, whole_value(cooldown + 1));
    report_detail(coder, SK_EVENT_COOLDOWN, actor, slot_value(0), name_of(cast->skill), whole_value(cooldown));
  }
  add_to_field(coder, actor, own->spent, 1);
  add_to_field(coder, actor, own->running, 1);
  move_card(coder, actor, cast->skill, cast->hand, false);
}

static void perform(Coder *coder, Cast *cast, const Payment *payments, Label fail) {
  const Value actor = cast->attempt->actor;
  const Span span = coder->function->span;
  VECTOR(int32_t) skills = {0};
  VECTOR(const Visit *) visits = {0};
  const Declaration *skill = cast->skill;
  for (const Declaration *link = skill; link; link = coder->stage->options.optimises && sole_cast(coder->stage, link)
                                                         ? sole_cast(coder->stage, link)->verb->subject
                                                         : NULL) {
    PUSH(coder->function->arena, skills, reached(coder->stage, link)->index);
  }
  const int32_t chain = stage_chain(coder->stage, skills.items, skills.count);
  const bool is_at_the_living = aim_of(skill) != AIM_FALLEN && aim_of(skill) != AIM_CELL;
  EMIT(CAST, .a = actor.base, .b = in_register(coder, cast->target), .k = chain,
       .is_vouched_for = is_at_the_living && coder->stage->handlers[EVENT_DEFEAT].count == 0);
  pay(coder, cast, payments);
  const Label cancelled = LABEL();
  if (!cast->attempt->is_in_skill) cast->target = announce_cast(coder, skill, actor, cast->target, cancelled);

  /* The skills that only pass on are entered just so that an error can name them. */
  Value level = cast->level;
  for (int32_t i = 1; i < skills.count; i++) {
    const Visit *visit = enter(coder, skill, actor, cast->target);
    PUSH(coder->function->arena, visits, visit);
    coder->function->span = sole_cast(coder->stage, skill)->span;
    skill = sole_cast(coder->stage, skill)->verb->subject;
    level = level_for(coder, skill, actor, level);
  }
  const Label failed = LABEL();
  const Label end = LABEL();
  const Inputs inputs = {actor, cast->target, property_number(skill, PROPERTY_MAX_LEVEL, 1) > 1 ? level : (Value){0},
                         cast->arguments, skill->parameters.count};
  invoke(coder, skill_routine(coder->stage, skill), inputs, failed);
  while (visits.count > 0) leave(coder, visits.items[--visits.count]);
  coder->function->span = span;
  end_cast(coder, cast, chain, CAST_SUCCEEDS, end);
  PLACE(failed);
  end_cast(coder, cast, chain, CAST_FAILS, fail ? fail : end);
  PLACE(cancelled);
  end_cast(coder, cast, chain, CAST_IS_CANCELLED, fail ? fail : end);
  PLACE(end);
}

static void try_cast(Coder *coder, Cast cast) {
  const Attempt *attempt = cast.attempt;
  Attempt counted = *attempt;
  cast.attempt = &counted;
  if (attempt->is_order && !attempt->is_for_host) counted.counted_skill = cast.skill;
  const Payment *payments = check_cast(coder, &cast);
  if (!coder->function->is_dead) perform(coder, &cast, payments, commit(coder, attempt, FIELD_ACTED));
}

void order_cast(Coder *coder, const Attempt *attempt, const Declaration *skill, Value target, const Value *arguments) {
  try_cast(coder, (Cast){attempt, skill, target, .arguments = arguments,
                         .enclosing_level = attempt->is_order ? whole_value(1) : current_level(coder)});
}

/* The extra number is the level of what casts it, and any argument before the skill is the target. */
static void cast_by_value(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs,
                          bool is_implied) {
  const bool has_target = inputs->argument_count > 0 && inputs->arguments[0].type != TYPE_SKILL &&
                          !(is_implied && aim_of(skill) == AIM_SELF);
  if (!steps_of(skill) || skill->parameters.count > 0)
    refuse_plainly(coder, attempt, LABEL(), SK_REASON_NO_EFFECT, "it has no steps");
  if (coder->function->is_dead) return;
  try_cast(coder, (Cast){attempt, skill, has_target ? inputs->arguments[0] : (Value){0},
                         .enclosing_level = inputs->extra, .is_by_value = true});
}

static void cast_on_given(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  cast_by_value(coder, attempt, skill, inputs, false);
}

static void cast_on_implied(Coder *coder, const Attempt *attempt, const Declaration *skill, const Inputs *inputs) {
  cast_by_value(coder, attempt, skill, inputs, true);
}

static bool can_be_picked(const Stage *stage, const Declaration *skill, const void *detail) {
  (void)detail;
  return can_be_ordered(stage, skill) && skill->parameters.count == 0;
}

static Value cast_any_body(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail) {
  const Label end = LABEL();
  EACH_HELD(held, inputs->self, present_among(coder, ONLY(SKILL), can_be_picked, NULL)) {
    const Declaration *skill = held.passive.holder;
    const Attempt attempt = {.actor = hold(coder, inputs->self),
                             .has_actor = true,
                             .is_order = true,
                             .spends = routine->variant,
                             .is_loud = coder->stage->options.explains,
                             .what = arena_format(coder->function->arena, "cast %s", name_of(skill)),
                             .counted_skill = skill,
                             .fail = LABEL()};
    Cast cast = {.attempt = &attempt, .skill = skill};
    /* What it does not have is no refusal to explain. */
    if (attempt.is_loud) find_card(coder, &(Attempt){.actor = attempt.actor, .fail = attempt.fail}, skill);
    const Payment *payments = check_cast(coder, &cast);
    if (!coder->function->is_dead)
      perform(coder, &cast, payments, commit(coder, &attempt, FIELD_ACTED) ? fail : NO_LABEL);
    JUMP(end);
    PLACE(attempt.fail);
  }
  JUMP(fail);
  PLACE(end);
  return whole_value(0);
}

static void cast_any(Coder *coder, Value actor, const Declaration *example, const void *detail) {
  const Attempt *attempt = detail;
  const Routine routine = {.body = cast_any_body,
                           .variant = attempt->spends,
                           .has_one_caller = example && coder->stage->options.is_unattended};
  invoke(coder, routine, (Inputs){.self = actor}, attempt->fail);
}

void lower_cast(Coder *coder, const Verb *verb, Attempt *attempt) {
  if (!verb->what) {
    if (!coder->census || !attempt->spends || coder->stage->rules->settings.holdings_field || coder->stage->has_hands ||
        !lower_by_class(coder, attempt->actor, know_the_same_skills, cast_any, attempt))
      cast_any(coder, attempt->actor, NULL, attempt);
    return;
  }
  if (!verb->subject) {
    const Subject skill = lower_subject(coder, verb->what);
    const Value target = verb->object ? lower_object(coder, verb) : (Value){0};
    const Inputs inputs = {.extra = attempt->is_order ? (Value){0} : current_level(coder),
                           .arguments = &target,
                           .argument_count = verb->object != NULL};
    /* Even a skill that is known by now goes through the shared routine, which is what keeps lowering from recurring.
     */
    const Subject unknown = {NULL, skill.value.type == TYPE_SKILL
                                       ? typed_value(coder, in_register(coder, skill.value), TYPE_SKILL)
                                       : skill.value};
    do_to_subject(coder, attempt, unknown, verb->is_object_implied ? cast_on_implied : cast_on_given, inputs);
    return;
  }
  const Value *arguments = lower_arguments(coder, verb->subject, verb->list);
  order_cast(coder, attempt, verb->subject, verb->object ? lower_object(coder, verb) : (Value){0}, arguments);
}
