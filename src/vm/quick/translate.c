/* What step each instruction becomes. */
#include "base/limits.h"
#include "vm/quick/steps.h"
#include "world/piles.h"
#include "world/statuses.h"

static void of_one(Draft *draft, StepKind kind, uint16_t unit) {
  draft->kind = (uint8_t)kind;
  draft->unit_count = 1;
  draft->units[0] = unit;
}

static void of_two(Draft *draft, StepKind kind, uint16_t unit, uint16_t other) {
  of_one(draft, kind, unit);
  draft->unit_count = 2;
  draft->units[1] = other;
}

static void swap_edges(Draft *draft) {
  const int32_t next = draft->next;
  draft->next = draft->jump;
  draft->jump = next;
}

/* k is the offset with the bias, j the reciprocal and d the divisor. */
static void divide(Draft *draft, Step *step, StepKind kind, int64_t offset, int64_t divisor) {
  if (divisor > MAX_QUICK_DIVISOR) return;
  draft->kind = (uint8_t)kind;
  step->k = offset + divisor * QUOTIENT_BIAS;
  step->j = (((int64_t)1 << RECIPROCAL_BITS) + divisor - 1) / divisor;
  step->d = (uint16_t)divisor;
}

/* k and j are the bounds, and c the offset, signed. */
static void clamp(Draft *draft, Step *step, int64_t low, int64_t high) {
  if (step->j < INT16_MIN || step->j > INT16_MAX) return;
  draft->kind = STEP_CLAMP;
  step->c = (uint16_t)step->j;
  step->k = low;
  step->j = high;
}

typedef enum { JUMPS_BELOW, JUMPS_NOT_BELOW, JUMPS_AT, JUMPS_NOT_AT } Comparison;
_Static_assert(OP_IF_NOT_IS - OP_IF_BELOW == JUMPS_NOT_AT && OP_IF_NOT_FIELD_IS - OP_IF_FIELD_BELOW == JUMPS_NOT_AT,
               "comparisons are in the opcodes' order");

/* Any comparison with a constant passes a run of values, which may wrap around: k and the j values after it. */
static void compare(Step *step, Comparison comparison, int64_t least) {
  const uint64_t bound = (uint64_t)step->k;
  const uint64_t firsts[] = {bound, (uint64_t)least, bound + 1, bound};
  const uint64_t lasts[] = {~(uint64_t)least, bound - 1, bound - 1, bound};
  step->k = (int64_t)firsts[comparison];
  step->j = (int64_t)(lasts[comparison] - firsts[comparison]);
}

/* A guard is a check that usually jumps over one instruction, which deals with a refusal or a defeat. */
static void check_field(Draft *draft, Step *step, const Instruction *at) {
  const bool guards = at->j == 2 && (at[1].opcode == OP_DENY || at[1].opcode == OP_BURY);
  if (at->k == INT32_MIN) return;
  of_one(draft, guards ? STEP_GUARD : STEP_CHECK, at->a);
  compare(step, (Comparison)((at->opcode - OP_IF_FIELD_BELOW) ^ guards), INT32_MIN);
  if (guards) swap_edges(draft);
}

static void swap(uint16_t *left, uint16_t *right) {
  const uint16_t was = *left;
  *left = *right;
  *right = was;
}

static void swap_weights(Step *step) {
  const int64_t was = step->k;
  step->k = step->j;
  step->j = was;
}

/* Where the order does not matter, the first unit at hand goes first. */
static void sum_fields(Draft *draft, Step *step) {
  if (step->b == step->d) {
    of_one(draft, STEP_SUM_OWN_FIELDS, step->b);
    return;
  }
  if (step->d == step->first) swap(&step->b, &step->d), swap(&step->c, &step->e), swap_weights(step);
  of_two(draft, STEP_SUM_FIELDS, step->b, step->d);
}

static void test_fields(Draft *draft, Step *step, StepKind of_one_unit, StepKind of_two_units) {
  if (step->a == step->c) {
    of_one(draft, of_one_unit, step->a);
    return;
  }
  if (step->c == step->first)
    swap(&step->a, &step->c), swap(&step->b, &step->d), step->e = (uint16_t)(step->e << 8 | step->e >> 8);
  of_two(draft, of_two_units, step->a, step->c);
}

/* Likewise, the value taken is the one that the instruction before has made. */
static void combine(Draft *draft, Step *step, StepKind kind, const Instruction *before) {
  draft->kind = (uint8_t)kind;
  if (before->a == step->c) swap(&step->input, &step->c), swap_weights(step);
}

/* k is how many numbers there are from the table's start on. */
static void find_table(Step *step, const Ruleset *rules) {
  step->table = rules->numbers.rows + step->k;
  step->k = rules->numbers.count - step->k;
}

static void test_listing(Draft *draft, Step *step, const Ruleset *rules) {
  find_table(step, rules);
  if (step->e == 0) {
    of_one(draft, STEP_OWN_LISTED, step->a);
    return;
  }
  of_two(draft, STEP_LISTED, step->c, step->a);
}

static void translate_number(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  const Instruction *before = at > rules->code.rows ? at - 1 : at;
  step->input = at->b;
  switch (at->opcode) {
  case OP_CONSTANT: draft->kind = STEP_CONSTANT; break;
  case OP_UNIT:
    draft->kind = STEP_CONSTANT;
    step->k = (int64_t)(at->k & (2 * MAX_UNITS - 1)) << rules->unit_shift;
    break;
  case OP_MOVE: draft->kind = STEP_MOVE; break;
  case OP_AFFINE: draft->kind = STEP_AFFINE; break;
  case OP_LOAD: of_one(draft, STEP_LOAD, at->b); break;
  case OP_SUM: combine(draft, step, STEP_SUM, before); break;
  case OP_SUM_FIELD: of_one(draft, STEP_SUM_FIELD, at->c); break;
  case OP_SUM_FIELDS: sum_fields(draft, step); break;
  case OP_QUOTIENT: divide(draft, step, STEP_DIVIDE, at->k, at->j); break;
  case OP_SHIFT: divide(draft, step, STEP_DIVIDE, at->k, (int64_t)1 << lesser(at->d, 32)); break;
  case OP_MODULO: divide(draft, step, STEP_MODULO, at->j, at->k); break;
  case OP_AT_MOST: clamp(draft, step, INT64_MIN, at->k); break;
  case OP_AT_LEAST: clamp(draft, step, at->k, INT64_MAX); break;
  /* k is the sign of the second operand. */
  case OP_ADD: draft->kind = STEP_CHECKED, step->k = 1; break;
  case OP_SUBTRACT: draft->kind = STEP_CHECKED, step->k = -1; break;
  case OP_MULTIPLY: combine(draft, step, STEP_MULTIPLY, before); break;
  case OP_MODIFY:
    of_one(draft, STEP_MODIFY, at->c);
    step->factors[0] = at->j, step->addends[0] = 0;
    step->factors[1] = at->k, step->addends[1] = (int16_t)at->e;
    break;
  case OP_MINIMUM: combine(draft, step, STEP_MINIMUM, before); break;
  case OP_MAXIMUM: combine(draft, step, STEP_MAXIMUM, before); break;
  case OP_OTHER: draft->kind = STEP_OTHER; break;
  case OP_ROUND: draft->kind = STEP_ROUND; break;
  case OP_VARIABLE: draft->kind = STEP_VARIABLE; break;
  case OP_LOOKUP: draft->kind = STEP_LOOKUP, find_table(step, rules); break;
  case OP_LOAD_AT: draft->kind = STEP_LOAD_AT, step->input = at->c, step->k = rules->settings.field_count; break;
  case OP_FRACTION: draft->kind = STEP_FRACTION; break;
  case OP_FRACTION_ADD: draft->kind = STEP_FRACTION_ADD; break;
  case OP_FRACTION_SUBTRACT: draft->kind = STEP_FRACTION_SUBTRACT; break;
  case OP_FRACTION_MULTIPLY: draft->kind = STEP_FRACTION_MULTIPLY; break;
  case OP_FRACTION_DIVIDE: draft->kind = STEP_FRACTION_DIVIDE; break;
  case OP_FRACTION_SCALE: draft->kind = STEP_FRACTION_SCALE; break;
  case OP_FRACTION_COMPARE: draft->kind = STEP_FRACTION_COMPARE; break;
  case OP_FRACTION_ROUND: draft->kind = STEP_FRACTION_ROUND; break;
  /* A word of the generator passes if it is below k, or below j for each chance in k. */
  case OP_CHANCE_CONSTANT:
    draft->kind = STEP_CHANCE;
    step->k = (int64_t)wide_low(wide_quotient(wide_join(at->b, 0), wide_from((uint32_t)at->k)));
    break;
  case OP_CHANCE_OVER:
    draft->kind = STEP_CHANCE_OVER;
    step->j = (int64_t)(UINT64_MAX / (uint32_t)at->k);
    break;
  case OP_RANDOM: draft->kind = STEP_RANDOM; break;
  case OP_DICE: draft->kind = at->b == 1 ? STEP_DIE : STEP_DICE; break;
  default: break;
  }
}

/* A unit seldom has any one status or passive skill, so the usual way is past what that guards. */
static bool guards_a_passive(const Instruction *at, const Ruleset *rules) {
  if (at->opcode == OP_IF_EITHER_LACKS) return at->a == at->c && at->d == FIELD_HP && at->b >= FIELD_FIRST_FREE;
  return at->opcode == OP_IF_FIELD_BELOW && at->k == 1 &&
         is_index(at->b - rules->settings.stacks_field, rules->statuses.count);
}

static void translate_test(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  step->input = at->a;
  if (guards_a_passive(at, rules)) {
    if (at->opcode == OP_IF_FIELD_BELOW) step->d = at->b;
    of_one(draft, STEP_LACKS, at->a);
    swap_edges(draft);
    return;
  }
  switch (at->opcode) {
  /* k and the j values after it are those that pass. */
  case OP_SOMEBODY: draft->kind = STEP_ENSURE, step->k = 1, step->j = -2; break;
  case OP_FITS: draft->kind = STEP_ENSURE, step->k = INT32_MIN, step->j = UINT32_MAX; break;
  case OP_SWITCH:
    draft->kind = (int64_t)at[at->b - 1].k - at->k == at->b - 1 ? STEP_DENSE_SWITCH : STEP_SWITCH;
    compare(step, JUMPS_AT, INT64_MIN);
    break;
  case OP_NEXT_HELD: draft->kind = STEP_NEXT_HELD, find_table(step, rules); break;
  case OP_IF_LESS: swap_edges(draft); /* fall through */
  case OP_IF_NOT_LESS: draft->kind = STEP_LESS; break;
  case OP_IF_EQUAL: swap_edges(draft); /* fall through */
  case OP_IF_NOT_EQUAL: draft->kind = STEP_EQUAL; break;
  case OP_IF_BELOW:
  case OP_IF_NOT_BELOW:
  case OP_IF_IS:
  case OP_IF_NOT_IS:
    draft->kind = STEP_TEST;
    compare(step, (Comparison)(at->opcode - OP_IF_BELOW), INT64_MIN);
    break;
  case OP_IF_FIELD_BELOW:
  case OP_IF_NOT_FIELD_BELOW:
  case OP_IF_FIELD_IS:
  case OP_IF_NOT_FIELD_IS: check_field(draft, step, at); break;
  case OP_IF_EITHER_LACKS: test_fields(draft, step, STEP_HAS_BOTH, STEP_BOTH_HAVE); break;
  case OP_IF_SUM_BELOW: swap_edges(draft); /* fall through */
  case OP_IF_NOT_SUM_BELOW: test_fields(draft, step, STEP_OWN_SUM_BELOW, STEP_SUM_BELOW); break;
  case OP_IF_LISTED: swap_edges(draft); /* fall through */
  case OP_IF_NOT_LISTED: test_listing(draft, step, rules); break;
  case OP_IF_REACHES: swap_edges(draft); /* fall through */
  case OP_IF_NOT_REACHES: of_two(draft, STEP_REACHES, at->a, at->b); break;
  case OP_IF_IN_RANGE: swap_edges(draft); /* fall through */
  case OP_IF_NOT_IN_RANGE: draft->kind = STEP_IN_RANGE; break;
  case OP_IF_DECIDED: draft->kind = STEP_UNDECIDED; break;
  default: break;
  }
}

static void translate_control(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  switch (at->opcode) {
  case OP_JUMP:
  case OP_IF_UNHEARD: swap_edges(draft); /* fall through */
  case OP_COMMIT:
  case OP_RESUMES:
  case OP_KEEP:
  case OP_KEEP_UNITS:
  case OP_KEEP_BAG:
  case OP_KEEP_CELLS:
  case OP_REPORT: draft->kind = STEP_SKIP; break;
  case OP_LOOP: draft->kind = STEP_LOOP, swap_edges(draft); break;
  case OP_REPEAT: draft->kind = STEP_REPEAT; break;
  case OP_CALL: of_two(draft, STEP_CALL, at->b, at->c), step->k = at - rules->code.rows; break;
  case OP_RETURN: draft->kind = STEP_RETURN; break;
  case OP_FAIL: draft->kind = STEP_FAIL; break;
  /* An order returns to its AWAIT as a function does to its CALL. */
  case OP_AWAIT: draft->kind = STEP_AWAIT, draft->next = draft->jump, step->c = at->b; break;
  case OP_ENQUEUE: draft->kind = STEP_ENQUEUE, step->input = at->b; break;
  case OP_NEW_ROUND: draft->kind = STEP_NEW_ROUND; break;
  case OP_TURN: draft->kind = rules->settings.holdings_field ? STEP_TURN_WITH_HOLDINGS : STEP_TURN; break;
  case OP_TURN_END: draft->kind = STEP_TURN_END; break;
  default: break;
  }
}

/* Only for sets that fit one register. */
static void translate_set(Draft *draft, Step *step, const Instruction *at) {
  step->input = at->b;
  switch (at->opcode) {
  case OP_FIRST: draft->kind = STEP_FIRST; break;
  case OP_NEXT: draft->kind = STEP_NEXT, swap_edges(draft); break;
  case OP_SET_COPY: draft->kind = STEP_MOVE; break;
  case OP_SET_WITHOUT: draft->kind = STEP_WITHOUT; break;
  case OP_LIVING: draft->kind = STEP_LIVING; break;
  case OP_ALLIES: of_one(draft, STEP_ALLIES, at->b); break;
  case OP_ENEMIES: of_one(draft, STEP_ENEMIES, at->b); break;
  case OP_COUNT: draft->kind = STEP_COUNT; break;
  case OP_WHERE: draft->kind = STEP_WHERE; break;
  case OP_WHERE_SUM: draft->kind = STEP_WHERE_SUM; break;
  case OP_WITHIN: draft->kind = STEP_WITHIN; break;
  case OP_LOWEST_RATIO: draft->kind = STEP_LOWEST_RATIO, step->k = at->e ? -1 : 1; break;
  case OP_REACHED: draft->kind = STEP_REACHED; break;
  case OP_PICK: draft->kind = STEP_PICK; break;
  case OP_LOWEST:
    if (at->k == (int16_t)at->k && at->j == (int16_t)at->j)
      draft->kind = at->d == FIELD_ZERO ? STEP_LOWEST_FIELD : STEP_LOWEST;
    break;
  case OP_NEAREST: draft->kind = STEP_NEAREST; break;
  default: break;
  }
}

static void find_pile(Draft *draft, Step *step, StepKind kind, Pile pile) {
  draft->kind = (uint8_t)kind;
  step->k = pile.first_field;
  step->e = (uint16_t)pile.names;
}

static void translate_pile(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  step->input = at->c;
  switch (at->opcode) {
  case OP_BAG_FIELDS: draft->kind = STEP_BAG_FIELDS, find_table(step, rules); break;
  case OP_BAG_TAKE: draft->kind = STEP_BAG_TAKE; break;
  case OP_PILE_SIZE: find_pile(draft, step, STEP_PILE_SIZE, pile_at(rules, at->k)); break;
  case OP_PILE_PICK: find_pile(draft, step, STEP_PILE_PICK, pile_at(rules, at->k)); break;
  case OP_PILE_CHANGE: find_pile(draft, step, STEP_PILE_CHANGE, pile_at(rules, at->k)); break;
  case OP_PILE_MOVE:
    find_pile(draft, step, STEP_PILE_MOVE, pile_at(rules, at->d));
    step->j = pile_at(rules, at->e).first_field;
    break;
  default: break;
  }
}

/* e is the work, and b, c, d, k and j are the Timers. */
static void expire(Draft *draft, Step *step, const Ruleset *rules) {
  draft->kind = STEP_EXPIRE_HOLDINGS;
  if (rules->settings.holdings_field) return;
  of_one(draft, STEP_EXPIRE, step->a);
  const Timers run = timers_from(&rules->settings, rules->statuses.count, step->b, step->c);
  step->b = (uint16_t)run.first_field;
  step->d = (uint16_t)run.statuses;
  step->e = step->c / TIMERS_IN_A_STEP;
  step->k = run.to_stacks;
  step->j = run.to_source;
}

static void translate_change(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  step->input = at->c;
  switch (at->opcode) {
  case OP_STORE:
  case OP_ASSIGN: of_one(draft, STEP_STORE, at->a); break;
  case OP_STORE_CONSTANT: of_one(draft, STEP_SET, at->a); break;
  case OP_ASSIGN_POOL: of_one(draft, STEP_ASSIGN_POOL, at->a); break;
  /* Hit points are tallied too. */
  case OP_SETTLE:
  case OP_PAY:
    if (at->b != FIELD_HP) of_one(draft, at->opcode == OP_PAY ? STEP_PAY : STEP_STORE, at->a);
    break;
  case OP_DAMAGE: of_two(draft, STEP_DAMAGE, at->b, at->c), step->input = at->d; break;
  case OP_DAMAGE_IF_ALIVE: of_two(draft, STEP_STRIKE, at->b, at->c), step->input = at->d; break;
  case OP_HEAL: draft->kind = STEP_HEAL, step->input = at->d; break;
  case OP_APPLY: draft->kind = STEP_APPLY; break;
  case OP_PLAN_TOWARD: draft->kind = STEP_PLAN_TOWARD; break;
  case OP_TERRAIN_COST: draft->kind = STEP_TERRAIN_COST, step->input = at->a; break;
  case OP_WALK: draft->kind = STEP_WALK; break;
  case OP_EXPIRE: expire(draft, step, rules); break;
  default: break;
  }
}

/* k is where the tally lies, in bytes from the start of the battle. j is the bits of register c that are kept. */
static void translate_cast(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  switch (at->opcode) {
  case OP_CAST: of_one(draft, STEP_CAST, at->a); break;
  case OP_CAST_IF_ALIVE: of_two(draft, STEP_CAST_IF_ALIVE, at->a, at->b); break;
  case OP_CAST_END: of_one(draft, STEP_CAST_END, at->a), swap_edges(draft); break;
  case OP_CAST_END_FLAG:
    if (at->a != at->c) of_one(draft, STEP_CAST_END_FLAG, at->a);
    swap_edges(draft);
    break;
  case OP_DENY: draft->kind = STEP_DENY, swap_edges(draft); break;
  default: return;
  }
  step->j = at->opcode == OP_CAST_END_FLAG ? 0 : -1;
  const size_t ending = (size_t)at->k * 2 + (sk_opcode_shape(at->opcode)->effect == EFFECT_LEAVE && at->b);
  const size_t refusal = (size_t)at->k * REASON_COUNT + at->a;
  step->k = (int64_t)(at->opcode == OP_DENY ? refusal_tallies_at(rules) + refusal * sizeof(uint64_t)
                                            : chain_tallies_at() + ending * sizeof(EndingTally));
}

/* k is the position. */
static void translate_rest(Draft *draft, Step *step, const Instruction *at, int32_t position) {
  if (needs_true_calls((Opcode)at->opcode) || sk_opcode_shape(at->opcode)->effect == EFFECT_LEAVE) return;
  draft->kind = is_decision((Opcode)at->opcode) ? STEP_DECIDE : STEP_PERFORM;
  step->k = position;
}

/* Being cold has it compiled for size. */
RARELY_RUN Draft sk_translate(const Ruleset *rules, int32_t position, uint16_t first, Step *step) {
  const Instruction *at = &rules->code.rows[position];
  const OpcodeShape *shape = sk_opcode_shape(at->opcode);
  const OperandKind last = shape->operands[OPERAND_COUNT - 1];
  Draft draft = {.kind = STEP_HAND_OVER,
                 .next = shape->effect == EFFECT_LEAVE ? SK_NONE : position + 1,
                 .jump = last == OPERAND_JUMP || last == OPERAND_BACK ? position + at->j : SK_NONE};
  *step = (Step){.a = at->a, .b = at->b, .c = at->c, .d = at->d, .e = at->e, .k = at->k, .j = at->j, .first = first};
  translate_number(&draft, step, at, rules);
  if (draft.kind == STEP_HAND_OVER) translate_test(&draft, step, at, rules);
  if (draft.kind == STEP_HAND_OVER) translate_control(&draft, step, at, rules);
  if (draft.kind == STEP_HAND_OVER && rules->set_words == 1) translate_set(&draft, step, at);
  if (draft.kind == STEP_HAND_OVER) translate_pile(&draft, step, at, rules);
  if (draft.kind == STEP_HAND_OVER) translate_change(&draft, step, at, rules);
  if (draft.kind == STEP_HAND_OVER) translate_cast(&draft, step, at, rules);
  if (draft.kind == STEP_HAND_OVER) translate_rest(&draft, step, at, position);
  return draft;
}
