/* The intermediate form: the VM's own instructions, with as many registers as are wanted, and labels to jump to. */
#ifndef SKIRMISH_CODEGEN_IR_H
#define SKIRMISH_CODEGEN_IR_H

#include "codegen/census.h"

/* From 0. A negative one is in the frame of the function about to be called: -1 is its register 0. */
typedef int32_t Register;
typedef int32_t Label;

enum { NO_LABEL = 0, OP_LABEL = OPCODE_COUNT, OP_NOTHING };

/* The skill, func or handler that some code belongs to and, if that was inlined, where it was called from. */
typedef struct Context {
  const Declaration *within;
  struct Context *outer;
  Span call;
  int32_t place; /* of the call, plus 1, once it is needed */
} Context;

typedef struct {
  int32_t opcode;
  union {
    int32_t operands[OPERAND_COUNT];
    struct {
      int32_t a, b, c, d, e, k, j;
    };
  };
  /* A SUM_FIELDS whose result fits 32 bits; a CAST or a DAMAGE whose two units are known to have hp; a LOWEST_RATIO
   * that cannot fail. */
  bool is_vouched_for;
  int32_t spared; /* of a DAMAGE or a BURY: a register, plus 1, whose unit is not the victim */
  Span span;
  Context *context;
} Op;

/* Who the unit in a register may be, or each member of the set in it. It may also be nobody. */
typedef struct {
  Classes classes;
  Register other_than; /* one whose unit it is not, or SK_NONE */
} Identity;
#define ANYONE ((Identity){ANY_CLASS, SK_NONE})

/* What every caller of a function has made sure of. */
typedef enum { PREMISE_NONE, PREMISE_TARGET_LIVES, PREMISE_BOTH_LIVE, PREMISE_TURN_BEGINS } Premise;

typedef struct {
  Arena *arena; /* lasts until the function is assembled */
  VECTOR(Op) ops;
  VECTOR(int32_t) label_uses;
  VECTOR(int32_t) widths;      /* of each register */
  VECTOR(Identity) identities; /* likewise; forgotten when it is written */
  int32_t fixed_registers;     /* the parameters and results, which keep their places */
  int32_t outgoing_registers;  /* the most that one of its calls passes or gets back */
  int32_t settled;             /* the ops before the latest mark stay as they are */
  Premise premise;
  bool is_dead; /* nothing leads here, so nothing is emitted */
  Span span;
  Context *context;
} Function;

typedef struct {
  int32_t op_count;
  bool is_dead;
} Mark;

Register new_registers(Function *function, int32_t width);
Label new_label(Function *function);
void emit(Function *function, Op op);
void place_label(Function *function, Label label);
/* A label that is jumped back to. */
Label place_loop_head(Function *function);
Mark mark_of(Function *function);
/* Takes back all that was emitted since. */
void roll_back(Function *function, Mark mark);

/* The two opcodes of its own are pure and have no operands. */
extern const OpcodeShape op_shapes[OP_NOTHING + 1];

static inline OperandKind operand_kind(const Op *op, int32_t position) {
  return op_shapes[op->opcode].operands[position];
}
static inline Effect effect_of(const Op *op) { return op_shapes[op->opcode].effect; }
static inline bool is_register_kind(OperandKind kind) { return REGISTER_KINDS >> kind & 1; }
static inline bool is_read(OperandKind kind) { return READ_KINDS >> kind & 1; }
static inline bool is_written(OperandKind kind) { return WRITTEN_KINDS >> kind & 1; }
static inline bool is_target_kind(OperandKind kind) { return TARGET_KINDS >> kind & 1; }

/* One bit for each operand, by position. */
typedef struct {
  uint8_t read, written, targets;
} OperandRoles;
extern const OperandRoles op_roles[OP_NOTHING + 1];

static inline uint32_t read_operands(const Op *op) { return op_roles[op->opcode].read; }
static inline uint32_t written_operands(const Op *op) { return op_roles[op->opcode].written; }
static inline uint32_t target_operands(const Op *op) { return op_roles[op->opcode].targets; }

static inline bool names_register(const Op *op, uint32_t positions, Register reg) {
  for (; positions; positions &= positions - 1) {
    if (op->operands[lowest_bit(positions)] == reg) return true;
  }
  return false;
}

/* These tests come in pairs in the opcode table, each beside its opposite. */
static inline bool tests_emptiness(const Op *op) { return op->opcode == OP_IF_EMPTY || op->opcode == OP_IF_NOT_EMPTY; }
static inline bool has_opposite(const Op *op) {
  return (op->opcode >= OP_IF_LESS && op->opcode <= OP_IF_NOT_IN_RANGE) || tests_emptiness(op);
}
static inline int32_t opposite_of(int32_t opcode) {
  const int32_t first = opcode >= OP_IF_EMPTY ? OP_IF_EMPTY : OP_IF_LESS;
  return first + ((opcode - first) ^ 1);
}

/* The weights of a SUM_FIELDS, as IF_SUM_BELOW and WHERE_SUM hold them. */
static inline bool has_small_weights(const Op *sum) { return sum->k == (int8_t)sum->k && sum->j == (int8_t)sum->j; }
static inline int32_t packed_weights(const Op *sum) { return (sum->k & 0xFF) | (sum->j & 0xFF) << 8; }

/* After this, a jump holds the index of an op rather than a label. */
void resolve_labels(Function *function);
/* Removes the OP_NOTHING ops. */
void compact(Function *function);

static inline void count_registers(int32_t *counts, const Op *op, uint32_t positions, int32_t change) {
  for (; positions; positions &= positions - 1) {
    const Register named = op->operands[lowest_bit(positions)];
    if (named >= 0) counts[named] += change;
  }
}

/* By register: how many ops write it. */
int32_t *count_writes(const Function *function);
/* `renamed` has, for each register, 0 or the one to read in its place plus 1. */
static inline void rename_reads(Op *op, const Register *renamed) {
  for (uint32_t left = read_operands(op); left; left &= left - 1) {
    Register *read = &op->operands[lowest_bit(left)];
    if (*read >= 0 && renamed[*read]) *read = renamed[*read] - 1;
  }
}

/* optimise.c, facts.c, sinking.c and hoisting.c */
void optimise(Function *function);
void apply_facts(Function *function);
void sink_selections(Function *function);
void hoist_constants(Function *function);
/* Once registers have their places. */
void remove_idle_moves(Function *function);
enum { LEAST_SWITCHED = 3 };
void form_switches(Function *function);

/* registers.c: gives the registers their places. Returns the size of the frame, and raises `*window` to fit it. */
int32_t allocate_registers(Function *function, int32_t *window);

#endif
