/* What step each instruction becomes, where that takes more than its row of STEP_KINDS. */
#include "vm/quick/steps.h"
#include "world/piles.h"
#include "world/statuses.h"

#include <string.h>

/* clang-format off */
#define KIND_FACTS(name, action, where, other_where, opcode, input, traits, unit, other) {IN_##input, (traits), {IN_##unit, IN_##other}},
#define KIND_OPCODE(name, action, where, other_where, opcode, ...) OP_##opcode,
/* clang-format on */
const StepFacts sk_step_facts[STEP_KIND_COUNT] = {{IN_no, PLAIN, {IN_no, IN_no}}, STEP_KINDS(KIND_FACTS)};

static uint8_t kind_for(int32_t opcode) {
  static const uint8_t opcodes[STEP_KIND_COUNT] = {OP_NO, STEP_KINDS(KIND_OPCODE)};
  const uint8_t *found = memchr(opcodes, opcode, sizeof opcodes);
  return (uint8_t)(found ? found - opcodes : STEP_HAND_OVER);
}

static void swap_edges(Draft *draft) {
  const int32_t next = draft->next;
  draft->next = draft->jump;
  draft->jump = next;
}

/* The offset has the bias in it, `wide` is the reciprocal and d the divisor. */
static void divide(Draft *draft, Step *step, StepKind kind, int64_t offset, int64_t divisor) {
  offset += divisor * QUOTIENT_BIAS;
  draft->kind = (uint8_t)(divisor > MAX_QUICK_DIVISOR || !fits_32_bits(offset) ? STEP_HAND_OVER : kind);
  step->offset = (int32_t)offset, step->d = (uint16_t)divisor;
  step->wide = (uint64_t)((((int64_t)1 << RECIPROCAL_BITS) + divisor - 1) / divisor);
}

/* Where the order does not matter, the value taken is the one that the instruction before has made. */
static void commute(Step *step, const Instruction *at, const Ruleset *rules) {
  if (at == rules->code.rows || at[-1].a != at->c) return;
  *step = (Step){.a = at->a, .b = at->c, .c = at->b, .k = at->j, .j = at->k};
}

/* The offset is how many numbers there are from the table's start on. */
static void find_table(Step *step, const Ruleset *rules) {
  step->offset = rules->numbers.count - step->k;
  step->table = rules->numbers.rows + step->k;
}

static void translate_number(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  switch (at->opcode) {
  case OP_UNIT: draft->kind = STEP_CONSTANT, step->k = (at->k & (2 * MAX_UNITS - 1)) << rules->unit_shift; break;
  case OP_LOAD: draft->kind = at->k == 1 && at->j == 0 ? STEP_READ : STEP_LOAD; break;
  case OP_SUM:
  case OP_MULTIPLY:
  case OP_MINIMUM:
  case OP_MAXIMUM: commute(step, at, rules); break;
  case OP_QUOTIENT: divide(draft, step, STEP_DIVIDE, at->k, at->j); break;
  case OP_SHIFT: divide(draft, step, STEP_DIVIDE, at->k, (int64_t)1 << lesser(at->d, 32)); break;
  case OP_MODULO: divide(draft, step, STEP_MODULO, at->j, at->k); break;
  case OP_KEEP_LOWEST: step->k = at->e ? -1 : 0; break;
  case OP_ADD: step->k = 1; break;
  case OP_SUBTRACT: draft->kind = STEP_ADD, step->k = -1; break;
  /* By whether it holds. */
  case OP_MODIFY: step->factors[0] = at->j, step->factors[1] = at->k, step->addends[1] = (int16_t)at->e; break;
  case OP_LOOKUP_FIELDS:
    step->f = (uint16_t)at->j, draft->kind = at->j > INT16_MAX ? STEP_HAND_OVER : draft->kind; /* fall through */
  case OP_LOOKUP: find_table(step, rules); break;
  /* A word of the generator passes if it is below `wide`, or below that for each chance in c + 1. */
  case OP_CHANCE_CONSTANT: step->wide = wide_low(wide_quotient(wide_join(at->b, 0), wide_from((uint32_t)at->k))); break;
  case OP_CHANCE_OVER:
    if (at->k > UINT16_MAX) draft->kind = STEP_HAND_OVER;
    step->c = (uint16_t)(at->k - 1), step->wide = UINT64_MAX / (uint32_t)at->k;
    break;
  case OP_DICE: draft->kind = at->b == 1 ? STEP_DIE : STEP_DICE; break;
  default: break;
  }
}

typedef enum { JUMPS_BELOW, JUMPS_NOT_BELOW, JUMPS_AT, JUMPS_NOT_AT } Comparison;
_Static_assert(OP_IF_NOT_IS - OP_IF_BELOW == JUMPS_NOT_AT && OP_IF_FIELD_BELOW - OP_IF_BELOW == 4 &&
                   OP_IF_NOT_FIELD_IS - OP_IF_FIELD_BELOW == JUMPS_NOT_AT,
               "comparisons are in the opcodes' order");

/* Any comparison with a constant passes a run of values, which may wrap around: one, and a span of others after it. */
static void compare(Draft *draft, Comparison comparison, int32_t constant, bool is_of_field) {
  const uint64_t bound = (uint64_t)constant, least = (uint64_t)(is_of_field ? INT32_MIN : INT64_MIN);
  const uint64_t first = ((const uint64_t[]){bound, least, bound + 1, bound})[comparison];
  const uint64_t last = ((const uint64_t[]){~least, bound - 1, bound - 1, bound})[comparison];
  if (!is_of_field) draft->kind = STEP_TEST, draft->step.wide = first, draft->step.span = last - first;
  if (!is_of_field || constant == INT32_MIN) return;
  draft->kind = STEP_CHECK, draft->step.k = (int32_t)first, draft->step.j = (int32_t)(last - first);
}

/* Refusals, errors and defeats are unusual, and a unit seldom has any one status or passive skill. */
static bool usually_jumps(const Instruction *at, const Ruleset *rules) {
  /* A switch needs its tests as they are. */
  if (at->opcode == OP_IF_IS) return false;
  if (at[1].opcode == OP_DENY || at[1].opcode == OP_BURY || at[1].opcode == OP_TEXT) return true;
  if (at->opcode != OP_IF_FIELD_BELOW || at->k != 1 || at->b >= rules->settings.field_count) return false;
  const int32_t trait = rules->fields.count > at->b ? rules->fields.rows[at->b].trait : TRAIT_STAT;
  return is_index(at->b - rules->settings.stacks_field, rules->statuses.count) ||
         (at->j < 32 && (trait == TRAIT_LEVEL || trait == TRAIT_CARRIED));
}

/* Tests come in pairs, and each is made the one of its pair that usually goes on. */
static void translate_test(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  const int32_t pairs_from = at->opcode >= OP_IF_EMPTY       ? OP_IF_EMPTY
                             : at->opcode >= OP_IF_SUM_BELOW ? OP_IF_SUM_BELOW
                                                             : OP_IF_LESS;
  if (!is_index(at->opcode - pairs_from, pairs_from == OP_IF_LESS ? OP_IF_EITHER_LACKS - OP_IF_LESS : 2)) return;
  const bool is_turned = usually_jumps(at, rules);
  const int32_t opcode = pairs_from + ((at->opcode - pairs_from) ^ is_turned);
  const bool goes_on_if_so = (opcode - pairs_from) % 2;
  if (is_turned) swap_edges(draft);
  draft->kind = kind_for(opcode + !goes_on_if_so);
  step->f = goes_on_if_so;
  if (opcode >= OP_IF_BELOW && opcode <= OP_IF_NOT_FIELD_IS)
    compare(draft, (Comparison)((opcode - OP_IF_BELOW) % 4), at->k, opcode >= OP_IF_FIELD_BELOW);
  if (pairs_from == OP_IF_EMPTY) compare(draft, goes_on_if_so ? JUMPS_NOT_AT : JUMPS_AT, 0, false);
  if (draft->kind == STEP_LISTED) step->j = rules->numbers.count - at->k;
  if (draft->kind != STEP_SUM_BELOW) return;
  /* e and f are the weights. */
  const int32_t sign = goes_on_if_so ? 1 : -1;
  step->e = (uint16_t)((int8_t)at->e * sign), step->f = (uint16_t)((int8_t)(at->e >> 8) * sign);
  if (at->k <= -INT32_MAX) draft->kind = STEP_HAND_OVER;
  if (at->k > -INT32_MAX && !goes_on_if_so) step->k = 1 - at->k;
}

/* k is where the tally lies, in bytes from the start of the battle. */
static int32_t tally_for(const Instruction *at, const Ruleset *rules) {
  const size_t ending = (size_t)at->k * 2 + (sk_opcode_shape(at->opcode)->effect == EFFECT_LEAVE && at->b);
  const size_t refusal = (size_t)at->k * REASON_COUNT + at->a;
  return (int32_t)(at->opcode == OP_DENY ? refusal_tallies_at(rules) + refusal * sizeof(uint64_t)
                                         : chain_tallies_at() + ending * sizeof(EndingTally));
}

static void translate_control(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  if (is_decision((Opcode)at->opcode)) draft->kind = STEP_DECIDE;
  switch (at->opcode) {
  case OP_JUMP:
  case OP_IF_UNHEARD: draft->next = draft->jump, draft->jump = SK_NONE; /* fall through */
  case OP_COMMIT:
  case OP_RESUMES:
  case OP_KEEP:
  case OP_KEEP_UNITS:
  case OP_KEEP_BAG:
  case OP_KEEP_CELLS:
  case OP_REPORT: draft->kind = STEP_SKIP; break;
  /* f is the count of its tests. */
  case OP_SWITCH:
    compare(draft, JUMPS_AT, at->k, false);
    draft->kind = (int64_t)at[at->b - 1].k - at->k == at->b - 1 ? STEP_DENSE_SWITCH : STEP_SWITCH, step->f = at->b;
    break;
  case OP_LOOP:
  case OP_NEXT: swap_edges(draft); break;
  case OP_CALL: step->k = (int32_t)(at - rules->code.rows); break;
  case OP_AWAIT: draft->next = draft->jump; break;
  case OP_CAST_END:
  case OP_CAST_END_FLAG:
  case OP_DENY: swap_edges(draft); /* fall through */
  case OP_CAST:
  case OP_CAST_IF_ALIVE: step->k = tally_for(at, rules); break;
  default: break;
  }
}

static void find_pile(Step *step, Pile pile) {
  step->k = pile.first_field, step->e = (uint16_t)pile.names, step->d = step->e / NAMES_IN_A_STEP;
}

static void translate_set(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  switch (at->opcode) {
  case OP_WHERE: draft->kind = at->d == FIELD_ZERO ? STEP_WHERE : STEP_HAND_OVER; break;
  case OP_SET_COPY: draft->kind = STEP_MOVE; break;
  case OP_LOWEST_RATIO: step->k = at->e ? -1 : 1; break;
  case OP_LOWEST:
    if (at->d == FIELD_ZERO) draft->kind = STEP_LOWEST_FIELD;
    if (at->k != (int16_t)at->k || at->j != (int16_t)at->j) draft->kind = STEP_HAND_OVER;
    break;
  /* f is the first field, and the offset how many starts have room for all the scores. */
  case OP_PILE_BEST:
    find_pile(step, pile_at(rules, at->e)), step->f = (uint16_t)step->k, step->k = at->k;
    find_table(step, rules), step->offset = (int32_t)greater(step->offset - step->e + 1, 0);
    break;
  case OP_BAG_FIELDS: find_table(step, rules), step->d = at->e / NAMES_IN_A_STEP; break;
  case OP_PILE_SIZE: find_pile(step, pile_at(rules, at->k)); break;
  case OP_PILE_DEAL:
    swap_edges(draft), find_pile(step, pile_at(rules, at->d)), step->j = pile_at(rules, at->e).first_field;
    break;
  /* k is the field, and j the change. */
  case OP_PILE_CARD:
    if (!is_a_name(at->b, pile_at(rules, at->k).names)) draft->kind = STEP_HAND_OVER;
    step->k = pile_at(rules, at->k).first_field + at->b - 1, step->j = at->c == 1 ? 1 : -1;
    break;
  default: break;
  }
}

/* b, c, d, k and j are the Timers. */
static void expire(Step *step, const Ruleset *rules) {
  const Timers run = timers_of(&rules->settings, rules->statuses.count, step->c);
  step->b = (uint16_t)run.first_field;
  step->d = (uint16_t)run.statuses;
  step->k = (int32_t)run.to_stacks;
  step->j = (int32_t)run.to_source;
}

static void translate_change(Draft *draft, Step *step, const Instruction *at, const Ruleset *rules) {
  const Settings *settings = &rules->settings;
  switch (at->opcode) {
  case OP_ASSIGN: draft->kind = STEP_STORE; break;
  /* Hit points are tallied too. */
  case OP_SETTLE: draft->kind = at->b == FIELD_HP ? STEP_HAND_OVER : STEP_STORE; break;
  case OP_PAY: draft->kind = at->b == FIELD_HP ? STEP_HAND_OVER : STEP_PAY; break;
  case OP_EXPIRE:
    if (!expires_at_once(settings, rules->statuses.count, at->b, at->c)) draft->kind = STEP_HAND_OVER;
    expire(step, rules);
    break;
  /* b, c, d and e are the Countdown, with its timers in groups, unless f says that there are holdings. */
  case OP_TURN:
    step->f = settings->holdings_field != 0;
    if (settings->timer_count % TIMERS_IN_A_GROUP && !step->f) draft->kind = STEP_HAND_OVER;
    step->b = (uint16_t)settings->stacks_field, step->c = (uint16_t)rules->statuses.count;
    step->d = (uint16_t)settings->timer_field, step->e = (uint16_t)(settings->timer_count / TIMERS_IN_A_GROUP);
    break;
  default: break;
  }
}

/* Steps hold a set in one register, note no change to a pile, and do not keep to the order in which an instruction
 * writes. */
static bool suits_steps(const Instruction *at, const Ruleset *rules) {
  const uint8_t *operands = sk_opcode_shape(at->opcode)->operands;
  for (int32_t i = 0; i < SMALL_OPERAND_COUNT; i++) {
    if (EACH_USE(SET) >> operands[i] & 1 && rules->set_words > 1) return false;
  }
  if (at->opcode == OP_PILE_CARD || at->opcode == OP_PILE_DEAL) return !rules->settings.holdings_field;
  return operands[1] != OPERAND_OUT || at->a != at->b;
}

/* Being cold has it compiled for size. */
RARELY_RUN Draft sk_translate(const Ruleset *rules, int32_t position) {
  const Instruction *at = &rules->code.rows[position];
  const OpcodeShape *shape = sk_opcode_shape(at->opcode);
  Draft draft = {.kind = kind_for(at->opcode),
                 .next = shape->effect == EFFECT_LEAVE ? SK_NONE : position + 1,
                 .jump = TARGET_KINDS >> shape->operands[OPERAND_COUNT - 1] & 1 ? position + at->j : SK_NONE,
                 .place = SK_NONE,
                 .step = {.a = at->a, .b = at->b, .c = at->c, .d = at->d, .e = at->e, .k = at->k, .j = at->j}};
  Draft general = draft;
  general.kind = STEP_GENERAL, general.step = (Step){.instruction = at, .perform = sk_performers[at->opcode]};
  Step *step = &draft.step;
  translate_number(&draft, step, at, rules);
  translate_test(&draft, step, at, rules);
  translate_control(&draft, step, at, rules);
  translate_set(&draft, step, at, rules);
  translate_change(&draft, step, at, rules);
  if (!suits_steps(at, rules)) draft.kind = STEP_HAND_OVER;
  const bool goes_on =
      shape->effect != EFFECT_LEAVE && !needs_true_calls((Opcode)at->opcode) && !is_decision((Opcode)at->opcode);
  return draft.kind == STEP_HAND_OVER && goes_on ? general : draft;
}
