/* Quick steps: a ruleset's code, recast for runs that nobody listens to.
 *
 * There is one step for each instruction, so either interpreter can take over from the other at any position. A step
 * does only its instruction's usual case. For all else (an error, a defeat, a pause) it changes nothing and hands over
 * to the general interpreter, which does that one instruction. Both leave the very same state. An opcode that has no
 * step of its own gets PERFORM, which calls the general interpreter's body and goes on.
 *
 * Steps are quicker in three ways. Their operands are worked out beforehand. Two units are kept at hand, in machine
 * registers. And common sequences of steps run as one piece of code. */
#ifndef SKIRMISH_VM_QUICK_STEPS_H
#define SKIRMISH_VM_QUICK_STEPS_H

#include "vm/battle.h"

typedef struct Step Step;

/* Where the quick interpreter is. */
typedef struct {
  sk_battle *battle;
  const Step *at;
  int64_t *registers;
  Unit *first, *second; /* the units in the registers that the step names so */
  int64_t value;        /* what the step takes, or what it gave */
} Cursor;

/* Each handler tail-calls the next, with the cursor as its arguments. Where tail calls cannot be counted on, each moves
 * the cursor and returns NULL to a loop. Either way, what is returned in the end is the step to hand over at. */
#if defined(SK_PORTABLE_DISPATCH) || !defined(TAIL_CALL)
#define STEP_PARAMETERS Cursor *cursor
#else
#define STEPS_TAIL_CALL
#define STEP_PARAMETERS sk_battle *battle, const StepHandler *way_in, int64_t *registers, Unit *first, Unit *second
#endif

/* An edge leads to one of a step's two handlers. */
typedef struct StepHandler StepHandler;
struct StepHandler {
  const Step *(*run)(STEP_PARAMETERS);
};

struct Step {
  StepHandler ready;   /* the right units are at hand */
  StepHandler unready; /* fetches them first */
  const StepHandler *next, *jump;
  union {
    int64_t k;
    int32_t factors[2]; /* of a MODIFY, by whether it holds */
  };
  union {
    int64_t j;
    int32_t addends[2];
    const int32_t *table;
    const StepHandler *back; /* of a call: where success leads. `next` is the function, and `jump` is for failure. */
  };
  uint16_t a, b, c, d, e; /* as in the instruction, unless translate.c says otherwise */
  union {
    uint16_t input; /* the register whose value it takes */
    bool ends_cast; /* of a call: both ways back lead to a CAST_END of the first unit */
  };
  uint16_t first, second; /* the registers of the units at hand */
};

/* Inside a sequence, a step that takes a value has it straight from a step that gives one, in register a. */
enum { PLAIN = 0, TAKES = 1, GIVES = 2, BOTH = TAKES | GIVES };

/* A kind with one unit comes in three, by where the unit is: in a register, or one of those at hand. A kind with two
 * comes in two: both in registers, or both at hand. */
#define OF_ONE(X, name, ...) X(name, __VA_ARGS__) X(name##_1, __VA_ARGS__) X(name##_2, __VA_ARGS__)
#define OF_TWO(X, name, ...) X(name, __VA_ARGS__) X(name##_12, __VA_ARGS__)

/* The last column is how far on the next step lies, or 0 if it is wherever `next` leads. Going a fixed way is quicker,
 * since nothing has to be loaded first. */
/* clang-format off */
#define STEP_KINDS(X) \
  X(HAND_OVER, PLAIN, 0) \
  X(SKIP, PLAIN, 0) \
  X(PERFORM, PLAIN, 0) \
  X(DECIDE, PLAIN, 1) \
  X(CONSTANT, PLAIN, 1) \
  X(MOVE, BOTH, 1) \
  X(AFFINE, BOTH, 1) \
  OF_ONE(X, LOAD, GIVES, 1) \
  X(SUM, BOTH, 1) \
  OF_ONE(X, SUM_FIELD, BOTH, 1) \
  OF_ONE(X, SUM_OWN_FIELDS, GIVES, 1) \
  OF_TWO(X, SUM_FIELDS, GIVES, 1) \
  OF_ONE(X, MODIFY, BOTH, 1) \
  X(DIVIDE, BOTH, 1) \
  X(MODULO, BOTH, 1) \
  X(CLAMP, BOTH, 1) \
  X(CHECKED, BOTH, 1) \
  X(MULTIPLY, BOTH, 1) \
  X(MINIMUM, BOTH, 1) \
  X(MAXIMUM, BOTH, 1) \
  X(OTHER, PLAIN, 1) \
  X(ROUND, GIVES, 1) \
  X(ENSURE, TAKES, 1) \
  X(LOOKUP, BOTH, 1) \
  X(VARIABLE, GIVES, 1) \
  X(LOAD_AT, BOTH, 1) \
  X(FRACTION, PLAIN, 1) \
  X(FRACTION_ADD, PLAIN, 1) \
  X(FRACTION_SUBTRACT, PLAIN, 1) \
  X(FRACTION_MULTIPLY, PLAIN, 1) \
  X(FRACTION_DIVIDE, PLAIN, 1) \
  X(FRACTION_SCALE, PLAIN, 1) \
  X(FRACTION_COMPARE, GIVES, 1) \
  X(FRACTION_ROUND, GIVES, 1) \
  X(CHANCE, PLAIN, 1) \
  X(CHANCE_OVER, TAKES, 1) \
  X(DIE, GIVES, 1) \
  X(DICE, GIVES, 1) \
  X(RANDOM, GIVES, 1) \
  X(PICK, TAKES, 1) \
  X(TEST, TAKES, 0) \
  X(SWITCH, TAKES, 0) \
  X(DENSE_SWITCH, TAKES, 0) \
  X(LESS, TAKES, 0) \
  X(EQUAL, TAKES, 0) \
  OF_ONE(X, CHECK, PLAIN, 1) \
  OF_ONE(X, GUARD, PLAIN, 2) \
  OF_TWO(X, BOTH_HAVE, PLAIN, 1) \
  OF_ONE(X, HAS_BOTH, PLAIN, 1) \
  OF_ONE(X, LACKS, PLAIN, 0) \
  OF_TWO(X, SUM_BELOW, PLAIN, 0) \
  OF_ONE(X, OWN_SUM_BELOW, PLAIN, 0) \
  OF_TWO(X, LISTED, PLAIN, 0) \
  OF_ONE(X, OWN_LISTED, PLAIN, 0) \
  OF_TWO(X, REACHES, PLAIN, 0) \
  X(IN_RANGE, PLAIN, 0) \
  X(UNDECIDED, PLAIN, 1) \
  X(LOOP, PLAIN, 0) \
  X(REPEAT, PLAIN, 1) \
  X(FIRST, TAKES, 1) \
  X(NEXT, PLAIN, 0) \
  X(NEXT_HELD, GIVES, 1) \
  OF_TWO(X, CALL, PLAIN, 0) \
  X(RETURN, PLAIN, 0) \
  X(FAIL, PLAIN, 0) \
  X(AWAIT, PLAIN, 0) \
  X(LIVING, GIVES, 1) \
  OF_ONE(X, ALLIES, GIVES, 1) \
  OF_ONE(X, ENEMIES, GIVES, 1) \
  X(WITHOUT, BOTH, 1) \
  X(COUNT, BOTH, 1) \
  X(WHERE, BOTH, 1) \
  X(WHERE_SUM, BOTH, 1) \
  X(WITHIN, BOTH, 1) \
  X(REACHED, BOTH, 1) \
  X(LOWEST, TAKES, 1) \
  X(LOWEST_FIELD, TAKES, 1) \
  X(LOWEST_RATIO, TAKES, 1) \
  X(NEAREST, TAKES, 1) \
  X(BAG_FIELDS, PLAIN, 1) \
  X(BAG_TAKE, GIVES, 1) \
  X(PILE_SIZE, GIVES, 1) \
  X(PILE_PICK, GIVES, 1) \
  X(PILE_MOVE, TAKES, 1) \
  X(PILE_CHANGE, TAKES, 1) \
  OF_ONE(X, STORE, TAKES, 1) \
  OF_ONE(X, SET, PLAIN, 1) \
  OF_ONE(X, ASSIGN_POOL, TAKES, 1) \
  OF_ONE(X, PAY, TAKES, 1) \
  OF_TWO(X, DAMAGE, TAKES, 1) \
  OF_TWO(X, STRIKE, TAKES, 1) \
  X(HEAL, TAKES, 1) \
  X(APPLY, PLAIN, 1) \
  X(TERRAIN_COST, TAKES, 1) \
  X(PLAN_TOWARD, PLAIN, 1) \
  X(WALK, PLAIN, 1) \
  X(NEW_ROUND, PLAIN, 1) \
  X(ENQUEUE, TAKES, 1) \
  X(TURN, PLAIN, 1) \
  X(TURN_WITH_HOLDINGS, PLAIN, 1) \
  X(TURN_END, PLAIN, 1) \
  OF_ONE(X, EXPIRE, PLAIN, 1) \
  X(EXPIRE_HOLDINGS, PLAIN, 1) \
  OF_ONE(X, CAST, PLAIN, 1) \
  OF_TWO(X, CAST_IF_ALIVE, PLAIN, 1) \
  OF_ONE(X, CAST_END, PLAIN, 0) \
  OF_ONE(X, CAST_END_FLAG, PLAIN, 0) \
  X(DENY, PLAIN, 0)
/* clang-format on */

#define STEP_ENUMERATOR(name, ...) STEP_##name,
typedef enum { STEP_NOTHING, STEP_KINDS(STEP_ENUMERATOR) STEP_KIND_COUNT } StepKind;

typedef struct {
  uint8_t flow, stride;
} StepFacts;

#define KIND_FACTS(name, flow, stride) {flow, stride},
static inline StepFacts step_facts(StepKind kind) {
  static const StepFacts facts[] = {{0, 0}, STEP_KINDS(KIND_FACTS)};
  return facts[kind];
}

/* Division is by a reciprocal, which is exact within these bounds. The bias lets some negative numbers in. */
enum { RECIPROCAL_BITS = 40, DIVIDEND_BITS = 24, MAX_QUICK_DIVISOR = 1 << 15, QUOTIENT_BIAS = 256 };

/* What quicken.c has to know of a step. */
typedef struct {
  uint8_t kind;       /* a StepKind; until its units are placed, the one that finds them in registers */
  uint8_t unit_count; /* that could be at hand */
  uint16_t units[2];  /* their registers */
  bool wants_second, always_fetches;
  int32_t handlers_ahead; /* how many run from here on, along `next` edges */
  int32_t next, jump;     /* positions; SK_NONE for an edge that it lacks */
} Draft;

/* Fills in a step's operands. `first` is the register of the first unit at hand. */
Draft sk_translate(const Ruleset *rules, int32_t position, uint16_t first, Step *step);
/* Handlers are numbered by kind, then by sequence. These two fetch the units at hand. */
enum { HANDLER_FETCH = -1, HANDLER_ALWAYS_FETCH = -2 };
StepHandler sk_step_handler(int32_t number);
/* Gives each step its handlers, once their edges are in place. */
void sk_choose_handlers(Step *steps, Draft *drafts, int32_t count);
/* Gives a verified ruleset its steps. False if memory ran out. */
bool sk_quicken(Ruleset *rules, const sk_allocator *allocator);
/* Runs from `at`, and gives the instruction that the general interpreter has to do, or NULL to stop. */
const Instruction *sk_run_steps(sk_battle *battle, const Instruction *from);

#endif
