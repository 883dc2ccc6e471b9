/* Removes tests whose answer is already known, and sends jumps straight past them. Lowering checks everything afresh at
 * each verb; this is what makes that cheap. Jumps go forward, so one pass sees all that leads to an op before the op.
 */
#include "codegen/ir.h"

#include <string.h>

enum { MOST_FACTS = 18, MOST_HOPS = 16, LONGEST_LOOP_SEEN_THROUGH = 256 };

/* In place of a field. */
enum {
  IN_THE_REGISTER = -1,
  SIZE_OF_SET = -2,
  HP_OF_MEMBERS = -3,
  CHOSEN_FROM = -4, /* the register of a set of the living: the unit is one of them, unless there are none */
  ITS_ALLIES = -5,  /* a register that is written just once, and holds them */
  ITS_ENEMIES = -6
};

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
  Facts **arriving;   /* by op: what holds on all the jumps to it */
  int32_t *loop_ends; /* by op: the last that jumps back to it, or 0 */
  Facts *spare;
  const int32_t *writes; /* by register */
  Register *renamed;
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

/* The oldest, but those about a turn are asked after for as long as it lasts. */
static int32_t least_needed(const Facts *facts) {
  for (int32_t i = 0; i < facts->count; i++) {
    const int32_t field = facts->facts[i].field;
    if (field != FIELD_HP && field != FIELD_IN_TURN && field != FIELD_ACTED && field != FIELD_MOVED &&
        field != ITS_ENEMIES)
      return i;
  }
  return 0;
}

static void learn(Facts *facts, Fact fact) {
  for (int32_t i = facts->count - 1; i >= 0; i--) {
    if (facts->facts[i].holder == fact.holder && facts->facts[i].field == fact.field) forget(facts, i);
  }
  if (fact.holder < 0 || (fact.low == INT64_MIN && fact.high == INT64_MAX)) return;
  if (facts->count == MOST_FACTS) forget(facts, least_needed(facts));
  facts->facts[facts->count++] = fact;
}

static void learn_is_positive(Facts *facts, Register holder, int32_t field) {
  Fact fact = look_up(facts, holder, field);
  fact.low = greater(fact.low, 1);
  learn(facts, fact);
}

static void learn_with_consequences(Facts *facts, Fact fact) {
  learn(facts, fact);
  if (fact.field == FIELD_IN_TURN && fact.low > 0) learn_is_positive(facts, fact.holder, FIELD_HP);
}

static void learn_turn_begins(Facts *facts, Register unit) {
  learn_with_consequences(facts, (Fact){unit, FIELD_IN_TURN, 1, 1});
  learn(facts, (Fact){unit, FIELD_ACTED, 0, 0});
  learn(facts, (Fact){unit, FIELD_MOVED, 0, 0});
}

static bool names_a_set(int32_t field) { return field <= CHOSEN_FROM; }

/* SK_NONE if there is none. */
static Register set_known_as(const Facts *facts, Register unit, int32_t field) {
  const Fact set = look_up(facts, unit, field);
  return set.low == set.high ? (Register)set.low : SK_NONE;
}

static Register set_chosen_from(const Facts *facts, Register unit) { return set_known_as(facts, unit, CHOSEN_FROM); }

static Fact look_up_hp(const Facts *facts, Register unit) {
  Fact hp = look_up(facts, unit, FIELD_HP);
  if (hp.low < 1 && look_up(facts, set_chosen_from(facts, unit), SIZE_OF_SET).low > 0) hp.low = 1;
  return hp;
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
  return (op->opcode >= OP_IF_BELOW && op->opcode <= OP_IF_NOT_FIELD_IS) || tests_emptiness(op);
}

static Fact tested_by(const Facts *facts, const Op *op) {
  if (tests_emptiness(op)) return look_up(facts, op->a, SIZE_OF_SET);
  if (op->opcode < OP_IF_FIELD_BELOW) return look_up(facts, op->a, IN_THE_REGISTER);
  if (op->b == FIELD_ABLE && look_up_hp(facts, op->a).low > 0) return (Fact){op->a, FIELD_ABLE, 1, 1};
  return op->b == FIELD_HP ? look_up_hp(facts, op->a) : look_up(facts, op->a, op->b);
}

/* What is known of the tested value if the test jumps, or if it does not. An empty range means that it cannot. */
static inline Fact assume(Fact fact, const Op *op, bool jumps) {
  const int32_t variant = op->opcode - (tests_emptiness(op) ? OP_IF_EMPTY : OP_IF_BELOW);
  const int64_t bound = tests_emptiness(op) ? 1 : op->k;
  const bool holds = jumps == (variant % 2 == 0);
  const bool is_equality = variant / 2 % 2 == 1;
  if (is_equality && !holds) {
    fact.low += fact.low == bound;
    fact.high -= fact.high == bound;
    return fact;
  }
  if (is_equality || !holds) fact.low = greater(fact.low, bound);
  if (holds) fact.high = lesser(fact.high, bound - !is_equality);
  return fact;
}

static Answer answer(const Facts *facts, const Op *op) {
  if (op->opcode == OP_JUMP) return ANSWER_JUMPS;
  if (op->opcode == OP_SOMEBODY)
    return look_up(facts, op->a, IN_THE_REGISTER).low > 0 || look_up_hp(facts, op->a).low > 0 ? ANSWER_GOES_ON
                                                                                              : ANSWER_UNKNOWN;
  if (!compares_with_constant(op)) return ANSWER_UNKNOWN;
  const Fact tested = tested_by(facts, op);
  const Fact jumping = assume(tested, op, true);
  const Fact staying = assume(tested, op, false);
  if (jumping.low > jumping.high) return ANSWER_GOES_ON;
  return staying.low > staying.high ? ANSWER_JUMPS : ANSWER_UNKNOWN;
}

/* Returns where a jump that knows these facts can really go. */
static int32_t send(Pass *pass, const Facts *facts, int32_t target) {
  for (int32_t hops = 0; hops < MOST_HOPS && !pass->loop_ends[target]; hops++) {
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
  if (field == HP_OF_MEMBERS || names_a_set(field)) return op->opcode != OP_HEAL && may_change(op, FIELD_HP);
  if (field < 0) return false;
  if (effect_of(op) == EFFECT_STORE) return field == op->b && op->opcode != OP_NOTE;
  const bool is_budget = field == FIELD_ACTED || field == FIELD_MOVED;
  const bool is_vital = field == FIELD_HP || field == FIELD_ABLE || field == FIELD_IN_TURN;
  switch (op->opcode) {
  case OP_HEAL: return field == FIELD_HP;
  case OP_DAMAGE:
  case OP_BURY: return !is_budget && field != FIELD_ROLE;
  case OP_PILE_CARD:
  case OP_PILE_CHANGE:
  case OP_PILE_DEAL:
  case OP_PILE_MOVE: return field >= FIELD_FIRST_FREE;
  case OP_APPLY:
  case OP_REMOVE:
  case OP_EXPIRE:
  case OP_WALK: return !is_vital && !is_budget;
  default: return true;
  }
}

static void forget_changed_fields(Facts *facts, const Op *op) {
  for (int32_t i = facts->count - 1; i >= 0; i--) {
    Fact *fact = &facts->facts[i];
    if (!may_change(op, fact->field) || (fact->field >= 0 && op->spared > 0 && fact->holder == op->spared - 1))
      continue;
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
      const Fact *fact = &facts->facts[i];
      if (fact->holder == changed || (names_a_set(fact->field) && fact->low == changed)) forget(facts, i);
    }
  }
}

/* That its result is a set of the living, or one of such a set. Otherwise a fact about no register. */
static Fact fact_about_members(const Facts *facts, const Op *op) {
  const Fact none = {.holder = SK_NONE};
  switch (op->opcode) {
  case OP_LIVING:
  case OP_ALLIES:
  case OP_ENEMIES:
  case OP_TEAM: return (Fact){op->a, HP_OF_MEMBERS, 1, INT64_MAX};
  case OP_SET_COPY:
  case OP_SET_WITHOUT:
  case OP_WHERE:
  case OP_WHERE_SUM:
  case OP_WITHIN:
  case OP_REACHED:
    return look_up(facts, op->b, HP_OF_MEMBERS).low > 0 ? (Fact){op->a, HP_OF_MEMBERS, 1, INT64_MAX} : none;
  case OP_LOWEST:
  case OP_LOWEST_RATIO:
  case OP_PICK: return look_up(facts, op->b, HP_OF_MEMBERS).low > 0 ? (Fact){op->a, CHOSEN_FROM, op->b, op->b} : none;
  default: return none;
  }
}

static void learn_from(Facts *facts, const Op *op) {
  if (op->opcode == OP_CONSTANT) learn(facts, (Fact){op->a, IN_THE_REGISTER, op->k, op->k});
  if (op->opcode == OP_STORE_CONSTANT) learn(facts, (Fact){op->a, op->b, op->k, op->k});
  if (op->opcode == OP_SOMEBODY) learn(facts, (Fact){op->a, IN_THE_REGISTER, 1, INT64_MAX});
  if (op->opcode == OP_TURN) learn_turn_begins(facts, op->a);
  if (compares_with_constant(op)) learn_with_consequences(facts, assume(tested_by(facts, op), op, false));
}

/* A test of the set, rather than of the unit chosen from it, leaves the choice free to wait: see sinking.c. */
static void rewrite(const Facts *facts, Op *op) {
  if ((op->opcode == OP_IF_FIELD_BELOW || op->opcode == OP_IF_NOT_FIELD_BELOW) && op->b == FIELD_HP && op->k == 1 &&
      set_chosen_from(facts, op->a) != SK_NONE) {
    op->opcode = op->opcode == OP_IF_FIELD_BELOW ? OP_IF_EMPTY : OP_IF_NOT_EMPTY;
    op->a = set_chosen_from(facts, op->a);
  }
  if (op->opcode != OP_LOAD && op->opcode != OP_STORE) return;
  const Fact read = op->opcode == OP_LOAD ? look_up(facts, op->b, op->c) : look_up(facts, op->c, IN_THE_REGISTER);
  const int64_t value = op->opcode == OP_LOAD ? weighted(read.low, op->k, op->j, 1) : read.low;
  if (read.low != read.high || !fits_32_bits(value)) return;
  op->opcode = op->opcode == OP_LOAD ? OP_CONSTANT : OP_STORE_CONSTANT;
  op->k = (int32_t)value;
}

/* Each order asks for its candidates afresh, though none can have changed since the last was refused. */
static void reuse_set(Pass *pass, Facts *facts, Op *op) {
  const int32_t field = op->opcode == OP_ALLIES ? ITS_ALLIES : ITS_ENEMIES;
  const Register earlier = set_known_as(facts, op->b, field);
  if (op->a < pass->function->fixed_registers || pass->writes[op->a] > 1) return;
  if (op->opcode == OP_ALLIES && look_up_hp(facts, op->b).low > 0) learn_is_positive(facts, op->a, SIZE_OF_SET);
  if (earlier == SK_NONE) {
    learn(facts, (Fact){op->b, field, op->a, op->a});
    return;
  }
  pass->renamed[op->a] = earlier + 1;
  op->opcode = OP_NOTHING;
}

/* Returns whether the next op can be reached from this one. */
static bool visit(Pass *pass, Facts *facts, Op *op) {
  rename_reads(op, pass->renamed);
  const Answer known = answer(facts, op);
  if (known != ANSWER_UNKNOWN) op->opcode = known == ANSWER_JUMPS ? OP_JUMP : OP_NOTHING;
  rewrite(facts, op);
  const Fact members = fact_about_members(facts, op);
  forget_what_changes(facts, op);
  if (op->opcode == OP_ALLIES || op->opcode == OP_ENEMIES) reuse_set(pass, facts, op);
  if (members.holder != SK_NONE && op->opcode != OP_NOTHING) learn(facts, members);
  for (int32_t position = SMALL_OPERAND_COUNT; position < OPERAND_COUNT; position++) {
    if (operand_kind(op, position) != OPERAND_JUMP) continue;
    Facts jumping;
    copy_facts(&jumping, facts);
    if (compares_with_constant(op)) learn_with_consequences(&jumping, assume(tested_by(facts, op), op, true));
    op->operands[position] = send(pass, &jumping, op->operands[position]);
  }
  learn_from(facts, op);
  return effect_of(op) != EFFECT_LEAVE;
}

/* Keeps what no pass can change. */
static void enter_loop(Facts *facts, const Op *loop, int32_t length) {
  if (length > LONGEST_LOOP_SEEN_THROUGH) facts->count = 0;
  for (int32_t i = 0; i < length && facts->count > 0; i++) forget_what_changes(facts, &loop[i]);
}

static Facts premises_of(const Function *function) {
  Facts facts = {0};
  if (function->premise == PREMISE_TURN_BEGINS) learn_turn_begins(&facts, 0);
  if (function->premise == PREMISE_BOTH_LIVE) learn_is_positive(&facts, 0, FIELD_HP);
  if (function->premise == PREMISE_BOTH_LIVE || function->premise == PREMISE_TARGET_LIVES)
    learn_is_positive(&facts, 1, FIELD_HP);
  return facts;
}

void apply_facts(Function *function) {
  const int32_t count = function->ops.count;
  Pass pass = {function,
               NEW_ARRAY(function->arena, Facts *, count),
               NEW_ARRAY(function->arena, int32_t, count),
               NULL,
               count_writes(function),
               NEW_ARRAY(function->arena, Register, function->widths.count)};
  for (int32_t i = 0; i < count; i++) {
    if (operand_kind(&function->ops.items[i], OPERAND_COUNT - 1) == OPERAND_BACK)
      pass.loop_ends[function->ops.items[i].j] = i;
  }
  Facts facts = premises_of(function);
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
    if (pass.loop_ends[i]) enter_loop(&facts, function->ops.items + i, pass.loop_ends[i] - i + 1);
    if (!is_reached) function->ops.items[i].opcode = OP_NOTHING;
    if (is_reached) is_reached = visit(&pass, &facts, &function->ops.items[i]);
  }
  compact(function);
}
