/* Quick steps: a ruleset's code, recast for runs that nobody listens to.
 *
 * Each instruction that does anything has a step, so either interpreter can take over from the other at any position. A
 * step does only its instruction's usual case, and for all else changes nothing and hands over to the general
 * interpreter; a rarer instruction has a GENERAL step, which just calls that. Both leave the very same state.
 *
 * Steps are quicker in four ways. Their operands are worked out beforehand. Two units and the latest value are kept at
 * hand, in machine registers. They lie in the order in which they usually run. And common sequences of them run as one
 * piece of code. */
#ifndef SKIRMISH_VM_QUICK_STEPS_H
#define SKIRMISH_VM_QUICK_STEPS_H

#include "vm/battle.h"

typedef union {
  const void *label;
  int32_t number; /* where labels have no addresses */
} StepHandler;

/* The operands are as in the instruction, unless translate.c says otherwise. Ways are in bytes from this step. */
typedef struct {
  StepHandler handler;
  union {
    int32_t jump, offset;
    int16_t addends[2];
  };
  uint16_t a, f;
  union {
    struct {
      uint16_t b, c, d, e;
    };
    uint64_t span;
    const Instruction *instruction;
  };
  union {
    struct {
      int32_t k, j;
    };
    int32_t factors[2];
    uint64_t wide;
    const int32_t *table;
    Performer *perform;
  };
} Step;

/* How to take over at an instruction: its step, and the registers whose units and whose value that has at hand. */
typedef struct {
  const Step *step;
  uint16_t first, second, value;
} StepEntry;

typedef struct Steps {
  const Step *rows;
  const int32_t *positions; /* of each step's instruction */
  StepEntry entries[];      /* by position */
} Steps;

typedef enum { IN_a, IN_b, IN_c, IN_d, IN_e, IN_no } OperandName;

typedef enum {
  PLAIN = 0,
  GIVES = 1,  /* the value at hand, which goes in register a */
  FINDS = 2,  /* a unit, which goes in register a and becomes the second at hand */
  LEAPS = 4,  /* on by the way in j. The others go on to the step after them, which is quicker. */
  CHAINS = 8, /* in a sequence, what it gives need not be stored if the next step CHAINS to the same register */
} StepTraits;

/* Each row has a name, the opcode that becomes it unless translate.c says otherwise, the operand that it takes as the
 * value at hand, its traits, and the operands that are its units. A kind with units comes in several, by where they
 * are: the plain one fetches its last unit as the second, and the rest are named for the units at hand. */
/* clang-format off */
#define OF_NONE(X, name, ...) X(name, name, NO, NO, __VA_ARGS__, no, no)
#define OF_ONE(X, name, ...) \
  X(name, name, FETCHED, NO, __VA_ARGS__, no) X(name##_1, name, FIRST, NO, __VA_ARGS__, no) \
  X(name##_2, name, SECOND, NO, __VA_ARGS__, no)
#define OF_TWO(X, name, ...) \
  X(name, name, STORED, FETCHED, __VA_ARGS__) X(name##_11, name, FIRST, FIRST, __VA_ARGS__) \
  X(name##_12, name, FIRST, SECOND, __VA_ARGS__) X(name##_21, name, SECOND, FIRST, __VA_ARGS__) \
  X(name##_22, name, SECOND, SECOND, __VA_ARGS__)
#define OP_NO OPCODE_COUNT

#define STEP_KINDS(X) \
  OF_NONE(X, HAND_OVER,         NO,                no, PLAIN) \
  OF_NONE(X, GENERAL,           NO,                no, PLAIN) \
  OF_NONE(X, SKIP,              NO,                no, LEAPS) \
  OF_NONE(X, DECIDE,            NO,                no, PLAIN) \
  OF_NONE(X, CONSTANT,          CONSTANT,          no, PLAIN) \
  OF_NONE(X, MOVE,              MOVE,              b,  GIVES) \
  OF_NONE(X, AFFINE,            AFFINE,            b,  GIVES) \
  OF_ONE(X,  LOAD,              LOAD,              no, GIVES, b) \
  OF_ONE(X,  READ,              NO,                no, GIVES | CHAINS, b) \
  OF_NONE(X, SUM,               SUM,               b,  GIVES) \
  OF_ONE(X,  SUM_FIELD,         SUM_FIELD,         b,  GIVES, c) \
  OF_TWO(X,  SUM_FIELDS,        SUM_FIELDS,        no, GIVES, b, d) \
  OF_ONE(X,  MODIFY,            MODIFY,            b,  GIVES | CHAINS, c) \
  OF_NONE(X, DIVIDE,            NO,                b,  GIVES | CHAINS) \
  OF_NONE(X, MODULO,            MODULO,            b,  GIVES) \
  OF_NONE(X, AT_MOST,           AT_MOST,           b,  GIVES) \
  OF_NONE(X, AT_LEAST,          AT_LEAST,          b,  GIVES) \
  OF_NONE(X, ADD,               ADD,               b,  GIVES) \
  OF_NONE(X, MULTIPLY,          MULTIPLY,          b,  GIVES) \
  OF_NONE(X, MINIMUM,           MINIMUM,           b,  GIVES) \
  OF_NONE(X, MAXIMUM,           MAXIMUM,           b,  GIVES) \
  OF_NONE(X, KEEP_LOWEST,       KEEP_LOWEST,       d,  PLAIN) \
  OF_NONE(X, OTHER,             OTHER,             no, PLAIN) \
  OF_NONE(X, ROUND,             ROUND,             no, GIVES) \
  OF_NONE(X, SOMEBODY,          SOMEBODY,          a,  PLAIN) \
  OF_NONE(X, FITS,              FITS,              a,  PLAIN) \
  OF_NONE(X, LOOKUP,            LOOKUP,            b,  GIVES) \
  OF_ONE(X,  LOOKUP_FIELDS,     LOOKUP_FIELDS,     no, GIVES, b) \
  OF_NONE(X, VARIABLE,          VARIABLE,          no, GIVES) \
  OF_NONE(X, FRACTION_SCALE,    FRACTION_SCALE,    c,  GIVES) \
  OF_NONE(X, FRACTION_TIMES,    FRACTION_TIMES,    e,  GIVES) \
  OF_NONE(X, FRACTION_OVER,     FRACTION_OVER,     e,  GIVES) \
  OF_NONE(X, FRACTION_ROUND,    FRACTION_ROUND,    c,  GIVES) \
  OF_NONE(X, CHANCE,            CHANCE_CONSTANT,   no, PLAIN) \
  OF_NONE(X, CHANCE_OVER,       CHANCE_OVER,       b,  PLAIN) \
  OF_NONE(X, DIE,               NO,                no, GIVES) \
  OF_NONE(X, DICE,              DICE,              no, GIVES) \
  OF_NONE(X, RANDOM,            RANDOM,            no, GIVES) \
  OF_NONE(X, PICK,              PICK,              b,  FINDS) \
  OF_NONE(X, TEST,              NO,                a,  PLAIN) \
  OF_NONE(X, SWITCH,            SWITCH,            a,  PLAIN) \
  OF_NONE(X, DENSE_SWITCH,      NO,                a,  PLAIN) \
  OF_NONE(X, LESS,              IF_NOT_LESS,       a,  PLAIN) \
  OF_NONE(X, EQUAL,             IF_NOT_EQUAL,      a,  PLAIN) \
  OF_ONE(X,  CHECK,             NO,                no, PLAIN, a) \
  OF_TWO(X,  BOTH_HAVE,         IF_EITHER_LACKS,   no, PLAIN, a, c) \
  OF_TWO(X,  SUM_BELOW,         IF_NOT_SUM_BELOW,  no, PLAIN, a, c) \
  OF_TWO(X,  LISTED,            IF_NOT_LISTED,     no, PLAIN, a, c) \
  OF_TWO(X,  REACHES,           IF_NOT_REACHES,    no, PLAIN, a, b) \
  OF_TWO(X,  IN_RANGE,          IF_NOT_IN_RANGE,   no, PLAIN, a, b) \
  OF_NONE(X, UNDECIDED,         IF_DECIDED,        no, PLAIN) \
  OF_NONE(X, LOOP,              LOOP,              no, LEAPS) \
  OF_NONE(X, REPEAT,            REPEAT,            no, PLAIN) \
  OF_NONE(X, FIRST,             FIRST,             b,  FINDS) \
  OF_NONE(X, NEXT,              NEXT,              no, FINDS | LEAPS) \
  OF_TWO(X,  CALL,              CALL,              no, LEAPS, b, c) \
  OF_NONE(X, RETURN,            RETURN,            no, PLAIN) \
  OF_NONE(X, FAIL,              FAIL,              no, PLAIN) \
  OF_ONE(X,  AWAIT,             AWAIT,             no, PLAIN, b) \
  OF_NONE(X, LIVING,            LIVING,            no, GIVES) \
  OF_ONE(X,  ALLIES,            ALLIES,            no, GIVES, b) \
  OF_ONE(X,  ENEMIES,           ENEMIES,           no, GIVES, b) \
  OF_ONE(X,  WITHOUT,           SET_WITHOUT,       b,  GIVES, c) \
  OF_NONE(X, COUNT,             COUNT,             b,  GIVES) \
  OF_NONE(X, WHERE,             WHERE,             b,  GIVES) \
  OF_NONE(X, WHERE_SUM,         WHERE_SUM,         b,  GIVES) \
  OF_ONE(X,  WITHIN,            WITHIN,            b,  GIVES, c) \
  OF_ONE(X,  REACHED,           REACHED,           b,  GIVES, c) \
  OF_NONE(X, LOWEST,            LOWEST,            b,  FINDS) \
  OF_NONE(X, LOWEST_FIELD,      NO,                b,  FINDS) \
  OF_NONE(X, LOWEST_RATIO,      LOWEST_RATIO,      b,  FINDS) \
  OF_ONE(X,  NEAREST,           NEAREST,           b,  FINDS, c) \
  OF_ONE(X,  BAG_FIELDS,        BAG_FIELDS,        no, PLAIN, b) \
  OF_ONE(X,  PILE_BEST,         PILE_BEST,         c,  GIVES, b) \
  OF_NONE(X, BAG_ADD,           BAG_ADD,           b,  PLAIN) \
  OF_NONE(X, BAG_TAKE,          BAG_TAKE,          no, GIVES) \
  OF_ONE(X,  PILE_SIZE,         PILE_SIZE,         no, GIVES, b) \
  OF_TWO(X,  PILE_DEAL,         PILE_DEAL,         c,  PLAIN, a, b) \
  OF_ONE(X,  PILE_CARD,         PILE_CARD,         no, PLAIN, a) \
  OF_ONE(X,  STORE,             STORE,             c,  PLAIN, a) \
  OF_ONE(X,  SET,               STORE_CONSTANT,    no, PLAIN, a) \
  OF_ONE(X,  ASSIGN_POOL,       ASSIGN_POOL,       c,  PLAIN, a) \
  OF_ONE(X,  PAY,               PAY,               c,  PLAIN, a) \
  OF_TWO(X,  DAMAGE,            DAMAGE,            d,  GIVES, b, c) \
  OF_TWO(X,  STRIKE,            DAMAGE_IF_ALIVE,   d,  GIVES, b, c) \
  OF_TWO(X,  HEAL,              HEAL,              d,  PLAIN, b, c) \
  OF_ONE(X,  APPLY,             APPLY,             no, PLAIN, b) \
  OF_ONE(X,  ENQUEUE,           ENQUEUE,           b,  PLAIN, a) \
  OF_NONE(X, TURN,              TURN,              no, FINDS) \
  OF_NONE(X, TURN_END,          TURN_END,          no, PLAIN) \
  OF_ONE(X,  EXPIRE,            EXPIRE,            no, PLAIN, a) \
  OF_ONE(X,  CAST,              CAST,              no, PLAIN, a) \
  OF_TWO(X,  CAST_IF_ALIVE,     CAST_IF_ALIVE,     no, PLAIN, a, b) \
  OF_ONE(X,  CAST_END,          CAST_END,          no, PLAIN, a) \
  OF_ONE(X,  CAST_END_FLAG,     CAST_END_FLAG,     no, PLAIN, a) \
  OF_NONE(X, DENY,              DENY,              no, PLAIN)
/* clang-format on */

#define STEP_ENUMERATOR(name, ...) STEP_##name,
typedef enum { STEP_NOTHING, STEP_KINDS(STEP_ENUMERATOR) STEP_KIND_COUNT } StepKind;

typedef struct {
  uint8_t input, traits, units[2];
} StepFacts;
extern const StepFacts sk_step_facts[STEP_KIND_COUNT];

/* Division is by a reciprocal, which is exact within these bounds. The bias lets some negative numbers in. */
enum { RECIPROCAL_BITS = 40, DIVIDEND_BITS = 24, MAX_QUICK_DIVISOR = 1 << 15, QUOTIENT_BIAS = 256 };

/* The registers whose units, and whose value, are at hand; or SK_NONE. */
typedef struct {
  int32_t first, second, value;
} Hand;

/* A step in the making. There is one for each instruction, by position, and after those the leaps that join them up. */
typedef struct {
  Step step;
  uint8_t kind; /* a StepKind; until its units are placed, the plain one */
  bool is_reached, is_loop_head;
  int32_t loop_member; /* the register of the unit that the loop goes through, or SK_NONE */
  Hand hand;
  int32_t next, jump;     /* drafts; SK_NONE for an edge that it lacks */
  int32_t place;          /* among the steps; SK_NONE if it needs none */
  int32_t handlers_ahead; /* how many run from here on, along `next` edges */
} Draft;

/* Both arrays have room for twice the instructions. */
typedef struct {
  const Ruleset *rules;
  Draft *drafts;
  int32_t *order; /* the draft in each place */
  int32_t draft_count, step_count;
} Drafts;

static inline uint16_t operand_named(const Step *step, OperandName name) {
  return ((const uint16_t[]){step->a, step->b, step->c, step->d, step->e, 0})[name];
}

Draft sk_translate(const Ruleset *rules, int32_t position);
/* Handlers are numbered by kind, then by sequence. Each can begin by loading its value, or have that at hand. */
StepHandler sk_step_handler(int32_t number, bool has_value);
/* Makes and places every draft, but gives none a handler. */
void sk_draft_steps(Drafts *all);
/* The draft that could run as one with this, or SK_NONE. */
int32_t sk_follower(const Draft *drafts, const Draft *draft);
void sk_choose_handlers(const Drafts *all);
/* Gives a verified ruleset its steps. False if memory ran out. */
bool sk_quicken(Ruleset *rules, const sk_allocator *allocator);
/* Runs from `from`, and gives the instruction that the general interpreter has to do, or NULL to stop. */
const Instruction *sk_run_steps(sk_battle *battle, const Instruction *from);

#endif
