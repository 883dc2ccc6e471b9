/* Removes tests whose answer is already known, and sends jumps straight past them. Lowering checks everything afresh at
 * each verb; this is what makes that cheap. Jumps go forward, so one pass sees all that leads to an op before the op.
 */
#include "codegen/ir.h"

#include <string.h>

enum { MOST_FACTS = 14, IN_THE_REGISTER = -1, MOST_HOPS = 16 };

/* That a register, or a field of the unit in it, lies in a range. */
typedef struct {
  Register holder;
  int32_t field;
  int64_t low, high;
} Fact;

typedef struct Facts {
  int32_t count;
  Fact facts[MOST_FACTS];
  struct Facts *next_spare;
} Facts;

typedef struct {
  Function *function;
  Facts **arriving; /* by op: what holds on all the jumps to it */
  bool *is_loop_head;
  Facts *spare;
} Pass;

typedef enum { ANSWER_UNKNOWN, ANSWER_JUMPS, ANSWER_GOES_ON } Answer;

static Fact look_up(const Facts *facts, Register holder, int32_t field) {
  for (int32_t i = 0; i < facts->count; i++) {
    if (facts->facts[i].holder == holder && facts->facts[i].field == field) return facts->facts[i];
  }
  return (Fact){holder, field, INT64_MIN, INT64_MAX};
}

static void copy_facts(Facts *copy, const Facts *facts) {
  copy->count = facts->count;
  memcpy(copy->facts, facts->facts, (size_t)facts->count * sizeof(Fact));
}

static void forget(Facts *facts, int32_t index) {
  for (facts->count--; index < facts->count; index++) facts->facts[index] = facts->facts[index + 1];
}

static void learn(Facts *facts, Fact fact) {
  for (int32_t i = facts->count - 1; i >= 0; i--) {
    if (facts->facts[i].holder == fact.holder && facts->facts[i].field == fact.field) forget(facts, i);
  }
  if (fact.holder < 0 || (fact.low == INT64_MIN && fact.high == INT64_MAX)) return;
  if (facts->count == MOST_FACTS) forget(facts, 0);
  facts->facts[facts->count++] = fact;
}

static void keep_common(Facts *facts, const Facts *others) {
  for (int32_t i = facts->count - 1; i >= 0; i--) {
    Fact *fact = &facts->facts[i];
    const Fact other = look_up(others, fact->holder, fact->field);
    fact->low = lesser(fact->low, other.low);
    fact->high = greater(fact->high, other.high);
    if (fact->low == INT64_MIN && fact->high == INT64_MAX) forget(facts, i);
  }
}

static bool compares_with_constant(const Op *op) {
  return op->opcode >= OP_IF_BELOW && op->opcode <= OP_IF_NOT_FIELD_IS;
}

static Fact tested_by(const Facts *facts, const Op *op) {
  return look_up(facts, op->a, op->opcode >= OP_IF_FIELD_BELOW ? op->b : IN_THE_REGISTER);
}

/* What is known of the tested value if the test jumps, or if it does not. An empty range means that it cannot. */
static inline Fact assume(Fact fact, const Op *op, bool jumps) {
  const int32_t variant = op->opcode - OP_IF_BELOW;
  const bool holds = jumps == (variant % 2 == 0);
  const bool is_equality = variant / 2 % 2 == 1;
  if (is_equality && !holds) {
    fact.low += fact.low == op->k;
    fact.high -= fact.high == op->k;
    return fact;
  }
  if (is_equality || !holds) fact.low = greater(fact.low, op->k);
  if (holds) fact.high = lesser(fact.high, (int64_t)op->k - !is_equality);
  return fact;
}

static Answer answer(const Facts *facts, const Op *op) {
  if (op->opcode == OP_JUMP) return ANSWER_JUMPS;
  if (op->opcode == OP_SOMEBODY)
    return look_up(facts, op->a, IN_THE_REGISTER).low > 0 ? ANSWER_GOES_ON : ANSWER_UNKNOWN;
  if (!compares_with_constant(op)) return ANSWER_UNKNOWN;
  const Fact tested = tested_by(facts, op);
  const Fact jumping = assume(tested, op, true);
  const Fact staying = assume(tested, op, false);
  if (jumping.low > jumping.high) return ANSWER_GOES_ON;
  return staying.low > staying.high ? ANSWER_JUMPS : ANSWER_UNKNOWN;
}

/* Returns where a jump that knows these facts can really go. */
static int32_t send(Pass *pass, const Facts *facts, int32_t target) {
  for (int32_t hops = 0; hops < MOST_HOPS && !pass->is_loop_head[target]; hops++) {
    const Op *op = &pass->function->ops.items[target];
    const Answer known = answer(facts, op);
    if (known == ANSWER_UNKNOWN) break;
    target = known == ANSWER_JUMPS ? op->j : target + 1;
  }
  if (pass->arriving[target]) {
    keep_common(pass->arriving[target], facts);
    return target;
  }
  Facts *copy = pass->spare ? pass->spare : NEW(pass->function->arena, Facts);
  pass->spare = copy->next_spare;
  copy_facts(copy, facts);
  pass->arriving[target] = copy;
  return target;
}

static bool may_change(const Op *op, int32_t field) {
  if (effect_of(op) == EFFECT_STORE) return field == op->b && op->opcode != OP_NOTE;
  if (effect_of(op) != EFFECT_CHANGE) return false;
  const bool is_vital = field == FIELD_HP || field == FIELD_ABLE || field == FIELD_IN_TURN || field == FIELD_ACTED;
  switch (op->opcode) {
  case OP_HEAL: return field == FIELD_HP;
  case OP_DAMAGE: return field != FIELD_ACTED && field != FIELD_ROLE;
  case OP_APPLY:
  case OP_REMOVE:
  case OP_EXPIRE:
  case OP_WALK: return !is_vital;
  default: return true;
  }
}

static void forget_changed_fields(Facts *facts, const Op *op) {
  for (int32_t i = facts->count - 1; i >= 0; i--) {
    Fact *fact = &facts->facts[i];
    if (fact->field == IN_THE_REGISTER || !may_change(op, fact->field)) continue;
    if (op->opcode == OP_HEAL && fact->low > 0) {
      fact->high = INT64_MAX;
    } else {
      forget(facts, i);
    }
  }
}

static void forget_what_changes(Facts *facts, const Op *op) {
  if (effect_of(op) == EFFECT_STORE || effect_of(op) == EFFECT_CHANGE) forget_changed_fields(facts, op);
  for (uint32_t written = written_operands(op); written; written &= written - 1) {
    const Register changed = op->operands[lowest_bit(written)];
    for (int32_t i = facts->count - 1; i >= 0; i--) {
      if (facts->facts[i].holder == changed) forget(facts, i);
    }
  }
}

static void learn_from(Facts *facts, const Op *op) {
  if (op->opcode == OP_CONSTANT) learn(facts, (Fact){op->a, IN_THE_REGISTER, op->k, op->k});
  if (op->opcode == OP_STORE_CONSTANT) learn(facts, (Fact){op->a, op->b, op->k, op->k});
  if (op->opcode == OP_SOMEBODY) learn(facts, (Fact){op->a, IN_THE_REGISTER, 1, INT64_MAX});
  if (compares_with_constant(op)) learn(facts, assume(tested_by(facts, op), op, false));
}

/* Returns whether the next op can be reached from this one. */
static bool visit(Pass *pass, Facts *facts, Op *op) {
  const Answer known = answer(facts, op);
  if (known != ANSWER_UNKNOWN) op->opcode = known == ANSWER_JUMPS ? OP_JUMP : OP_NOTHING;
  forget_what_changes(facts, op);
  for (int32_t position = SMALL_OPERAND_COUNT; position < OPERAND_COUNT; position++) {
    if (operand_kind(op, position) != OPERAND_JUMP) continue;
    Facts jumping;
    copy_facts(&jumping, facts);
    if (compares_with_constant(op)) learn(&jumping, assume(tested_by(facts, op), op, true));
    op->operands[position] = send(pass, &jumping, op->operands[position]);
  }
  learn_from(facts, op);
  return effect_of(op) != EFFECT_LEAVE;
}

void apply_facts(Function *function) {
  const int32_t count = function->ops.count;
  Pass pass = {function, NEW_ARRAY(function->arena, Facts *, count), NEW_ARRAY(function->arena, bool, count), NULL};
  for (int32_t i = 0; i < count; i++) {
    if (operand_kind(&function->ops.items[i], OPERAND_COUNT - 1) == OPERAND_BACK)
      pass.is_loop_head[function->ops.items[i].j] = true;
  }
  Facts facts = {0};
  bool is_reached = true;
  for (int32_t i = 0; i < count; i++) {
    Facts *arriving = pass.arriving[i];
    if (arriving) {
      if (is_reached) keep_common(arriving, &facts);
      copy_facts(&facts, arriving);
      is_reached = true;
      arriving->next_spare = pass.spare;
      pass.spare = arriving;
    }
    if (pass.is_loop_head[i]) facts.count = 0;
    if (!is_reached) function->ops.items[i].opcode = OP_NOTHING;
    if (is_reached) is_reached = visit(&pass, &facts, &function->ops.items[i]);
  }
  compact(function);
}
