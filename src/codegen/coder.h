/* Lowering: from checked trees to the intermediate form.
 *
 * Success and failure are control flow: a step goes on to what follows if it succeeds, and jumps to its `fail` label if
 * not. Constants fold as they are met, and small routines are lowered in place, so most of a verb's general machinery
 * disappears at each use. */
#ifndef SKIRMISH_CODEGEN_CODER_H
#define SKIRMISH_CODEGEN_CODER_H

#include "codegen/ir.h"

typedef enum {
  FORM_CONSTANT, /* a number, a bool, a unit's slot, or the empty set */
  FORM_SCALED,   /* (factor * base + offset) / denominator, where base is a register or a field of the unit in one */
  FORM_PAIR      /* a numerator and a denominator in two registers */
} Form;

/* A value that has not been computed any further than it had to be. */
typedef struct {
  Type type;
  Form form;
  union {
    Fraction constant;
    struct {
      int64_t low, high; /* of a scaled value's numerator */
    };
  };
  Register base, bottom;
  int32_t field; /* 0 if the base is the register itself */
  int32_t factor, offset, denominator;
  bool is_borrowed; /* its register is a variable's, which may change */
  bool may_be_nobody;
} Value;

/* A variable. One that can be assigned keeps the form it started with, or the function is lowered again with a pair. */
typedef struct {
  Value value;
  const void *identity;
  int32_t loop_depth;
} Slot;

typedef struct {
  Declarations tags; /* for `gaining_status`, the status */
  int32_t text;
} Cause;

/* One skill, func, tactic, handler or formula, as it is being lowered. */
typedef struct {
  const Declaration *routine;
  Value self, target, it;
  Slot *variables;
  Value level;  /* of a cast; TYPE_UNKNOWN where it is read afresh */
  Value source; /* of a status that has just gone; TYPE_UNKNOWN otherwise */
  Slot dealt, *amount;
  const Cause *cause;
  Label stop, cancel;
  int32_t open_traces;
} Frame;

typedef struct Coder Coder;
typedef struct Routine Routine;

typedef struct {
  Value self, target; /* the target is left out as TYPE_UNKNOWN */
  Value extra;        /* a whole number of 32 bits, or left out likewise */
  const Value *arguments;
  int32_t argument_count;
} Inputs;

typedef Value (*RoutineBody)(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail);

/* Code that is lowered in place if it is small, and otherwise becomes a function. A bool result is its success. */
struct Routine {
  RoutineBody body;
  const Declaration *subject;
  const Cause *cause;
  int32_t variant;
  int32_t denominator; /* of its number arguments, or 0 for pairs; invoke sets it */
  bool is_narrow;      /* those arguments are known to be small; likewise */
  /* The fields above identify it. */
  Type result;
  bool is_nested; /* counts towards the limit of calls inside one another */
  Inputs shape;   /* only the types matter */
  int32_t number, function;
  bool is_too_big, is_active, is_for_host;
};

struct Coder {
  Stage *stage;
  Function *function;
  Frame *frame;
  VECTOR(Routine *) routines, functions;
  Map routine_index, causes, general_slots;
  int32_t matchups[2]; /* the tables for `strong` and `weak`, plus 1 */
  bool awaits_orders;

  bool inlines, must_retry, all_slots_general;
  int32_t depth, inline_depth, nesting, loop_depth, silence;
  int64_t effort;
};

/* Who is trying what, and how a refusal is to be made known. */
typedef struct {
  Value actor;
  bool has_actor;
  bool is_order;
  bool spends; /* the turn's budget; then it succeeds once it passes its checks */
  bool is_loud, is_for_host;
  const char *what;
  const Declaration *counted_skill;
  Label fail;
  bool wants_result;
} Attempt;

#define EMIT(opcode_name, ...) emit(coder->function, (Op){.opcode = OP_##opcode_name, __VA_ARGS__})
#define LABEL() new_label(coder->function)
#define PLACE(label) place_label(coder->function, label)
#define JUMP(label) EMIT(JUMP, .j = (label))
#define REGISTER() new_registers(coder->function, 1)

/* values.c */
Value number_value(Fraction number);
Value whole_value(int64_t number);
Value bool_value(bool truth);
Value slot_value(int32_t slot);
Value register_value(Register reg, int64_t low, int64_t high);
Value unit_value(Register reg, bool may_be_nobody);
Value pair_value(Register top, Register bottom);
Value new_set(Coder *coder);
Value field_value(Coder *coder, Value unit, int32_t field, int64_t low, int64_t high);
/* A field that is never negative. */
Value count_in(Coder *coder, Value unit, int32_t field);
static inline bool is_constant(Value value) { return value.form == FORM_CONSTANT; }
static inline int64_t lowest_numerator(Value value) {
  return is_constant(value) ? value.constant.numerator : value.low;
}
static inline int64_t highest_numerator(Value value) {
  return is_constant(value) ? value.constant.numerator : value.high;
}
/* Small enough that a sum of two, or rounding, cannot overflow. */
bool is_safe_numerator(Wide numerator);
/* Of a scaled value. False, and no change, if the result might not fit. */
bool multiply_numerator(Value *value, int64_t by);
/* 0 for a pair. */
int64_t denominator_of(Value value);
/* For a whole number, a bool, a unit or a set; for a fraction, its numerator. */
Register in_register(Coder *coder, Value value);
/* A unit in a register, to be used several times. */
Value hold(Coder *coder, Value unit);
void copy_to(Coder *coder, Register destination, Value value);
/* Into the registers of a value whose form can hold it. */
void copy_value(Coder *coder, Value destination, Value value);
/* In registers of its own, which may be changed. */
Value duplicate(Coder *coder, Value value);
Value as_pair(Coder *coder, Value value);
Value as_type(Coder *coder, Value value, Type type);
/* Safe from later changes to units and variables. */
Value pin(Coder *coder, Value value);
bool share_denominator(const Coder *coder, Value *left, Value *right);
void store_field(Coder *coder, Value unit, int32_t field, Value value);

/* Joins two branches: call merge_first at the end of one, place the other's label, and merge_second at its end. */
typedef struct {
  Value first;
  Label label;
  bool is_dead, owns_register;
} Merge;
/* The registers from `first_of_branch` on were made inside the branch. */
Merge merge_first(Coder *coder, Value value, Register first_of_branch);
Value merge_second(Coder *coder, const Merge *merge, Value value);
/* `here` for the code that falls through, and `there` for what jumps to the label. */
Value either(Coder *coder, Value here, Label label, Value there);
/* `is_bounded` lets it keep a scaled form, as long as it is not assigned inside a loop. */
Slot slot_make(Coder *coder, Value value, const void *identity, bool is_bounded);
void slot_assign(Coder *coder, Slot *slot, Value value);

/* arithmetic.c */
Value calculate(Coder *coder, Operation operation, Value left, Value right);
Value round_as(Coder *coder, Value value, Rounding rounding);
/* By the game's rule. */
Value rounded(Coder *coder, Value value);
Value extreme(Coder *coder, bool is_maximum, Value left, Value right);
Value at_least(Coder *coder, Value value, int64_t least);
void jump_if(Coder *coder, Value left, Comparison comparison, Value right, Label label);
/* Jumps if "the field is at least 1" is `sense`. */
void jump_if_field(Coder *coder, Value unit, int32_t field, bool sense, Label label);

/* expressions.c, builtins.c */
Value lower_value(Coder *coder, const Node *node);
Value lower_as(Coder *coder, const Node *node, Type type);
/* Raises an error for nobody. */
Value lower_somebody(Coder *coder, const Node *node);
/* A skill's are pinned. */
Value *lower_arguments(Coder *coder, const Declaration *callee, const Node *arguments);
Value lower_func_call(Coder *coder, const Node *node, Label if_false);
Value lower_builtin(Coder *coder, const Node *node);
Value current_level(Coder *coder);
Value status_source(Coder *coder, Value unit, const Declaration *status);
Value stacks_of(Coder *coder, Value unit, const Declaration *status);
Value level_of(Coder *coder, Value unit, const Declaration *skill);
Value lower_random(Coder *coder, Value low, Value high);
Value distance_between(Coder *coder, Value from, Value to);
/* For an instruction that makes a set from nothing, or from a unit or a team. */
Value make_set(Coder *coder, Op op);

/* conditions.c: each jumps if the answer is `sense`. */
void branch(Coder *coder, const Node *node, bool sense, Label label);
/* Whether a class, kind, item, status, terrain or skill works for the unit. */
void branch_holds(Coder *coder, Value unit, const Declaration *holder, bool sense, Label label);
void branch_has(Coder *coder, Value unit, const Declaration *what, bool sense, Label label);
void branch_has_status(Coder *coder, Value unit, const Declaration *what, Label found);
void branch_reaches(Coder *coder, Value from, Value to, bool sense, Label label);
void branch_in_range(Coder *coder, Value from, Value to, Value low, Value high, bool sense, Label label);
/* Whether the unit's template, equipped item or role is one that `matches`. */
typedef bool (*Match)(const Declaration *candidate, const void *wanted);
void branch_among(Coder *coder, Value unit, Sort sort, Match matches, const void *wanted, bool sense, Label label);
/* Whether an item or a status is, descends from or is tagged with the declaration. */
bool answers_to(const Declaration *candidate, const void *wanted);

/* selections.c */
typedef struct {
  Value unit;
  Label skip; /* to the next unit; also where a failure for this one goes */
  Label head, end, fail;
  Register rest, any;
  bool is_loop;
} Each;
/* Goes through a set, or once for a unit. With a `fail` label, it fails unless some pass reaches each_end. */
Each each_begin(Coder *coder, Value units, Label fail);
void each_end(Coder *coder, const Each *each);
/* `test` jumps to its label for the units to leave out. */
typedef void (*UnitTest)(Coder *coder, Value unit, const void *detail, Label reject);
Value filter_set(Coder *coder, Value set, UnitTest test, const void *detail);
Value lowest_by_fields(Coder *coder, Value set, int32_t added, int32_t subtracted);
Value lower_where(Coder *coder, const Node *node);
Value lower_best(Coder *coder, const Node *node);
Value lower_sum(Coder *coder, const Node *node);

/* stats.c */
Value read_base(Coder *coder, Value unit, const Declaration *stat);
Value read_stat(Coder *coder, Value unit, const Declaration *stat);
Value read_builtin(Coder *coder, Value unit, BuiltinStat stat);
bool is_computed(const Stage *stage, const Declaration *stat);
Routine stat_routine(const Declaration *stat);
void assign_stat(Coder *coder, const Node *node);
/* After something of one of these sorts starts or stops working for the unit. */
void settle_pools(Coder *coder, Value unit, Sorts sorts);
void fill_pools(Coder *coder, Value unit);

/* routines.c */
Value invoke(Coder *coder, Routine wanted, Inputs inputs, Label fail);
Routine *routine_for(Coder *coder, Routine routine, const Inputs *inputs);
/* Its number among the encounter's functions. Asking puts it in line to be lowered. */
int32_t function_of(Coder *coder, Routine *routine);
/* Lowers a routine as the whole of the current function. */
void lower_function(Coder *coder, Routine *routine);
typedef struct {
  Frame frame, *outer;
  Context *context;
  Span span;
} Visit;
Visit *enter(Coder *coder, const Declaration *routine, Value self, Value target);
void leave(Coder *coder, const Visit *visit);
void bind_parameters(Coder *coder, const Declaration *declaration, const Value *arguments);
Value lower_formula(Coder *coder, const Declaration *formula, Value self);

/* steps.c, notes.c. A step's `fail` may be NO_LABEL, where its result does not matter. */
void lower_step(Coder *coder, const Node *node, Label fail);
/* The steps of the current frame's routine. */
void lower_body(Coder *coder, Label fail);
void lower_note(Coder *coder, const Node *node);
/* Leaves the current routine early. */
void leave_for(Coder *coder, Label label);

/* text.c: in a format, $s is a string and $v a Value. */
void add_text(Coder *coder, const char *format, ...);
bool is_tracing(const Coder *coder);
void trace(Coder *coder, sk_event_kind kind, const char *format, ...);
void trace_close(Coder *coder, bool succeeded);
void report(Coder *coder, sk_event_kind kind, Value unit, Value other, const char *name, Value value);
const char *source_of(const Coder *coder, const Node *node);

/* checks.c. `passed` is the label that the check has just jumped to if all is well. */
void refuse(Coder *coder, const Attempt *attempt, Label passed, sk_reason reason, const char *subject, Value needed,
            Value had);
void refuse_plainly(Coder *coder, const Attempt *attempt, Label passed, sk_reason reason, const char *message);
void refuse_range(Coder *coder, const Attempt *attempt, Label passed, Value target);
void check_that(Coder *coder, const Attempt *attempt, Value left, Comparison comparison, Value right, sk_reason reason,
                const char *message);
void check_able(Coder *coder, const Attempt *attempt);
void check_alive(Coder *coder, const Attempt *attempt, Value unit);
void check_not_prevented(Coder *coder, const Attempt *attempt, Prevention prevention);
/* What every order starts with. The budget's field is FIELD_ACTED, FIELD_MOVED or FIELD_ZERO for none. */
void check_order(Coder *coder, const Attempt *attempt, int32_t budget_field, Prevention prevention);
/* The checks are over. Gives the label for a failure of what follows. */
Label commit(Coder *coder, const Attempt *attempt, int32_t budget_field);

/* events.c */
typedef struct {
  Event event;
  Value unit, other;
  Slot *amount;
  const Cause *cause;
  const Declaration *status; /* for `applied` and `removed` */
  Value source;
  Label cancel;
} Happening;
void raise_event(Coder *coder, const Happening *happening);
/* For an event with nothing but a unit, or not even that. */
void raise_plain(Coder *coder, Event event, Value unit);
/* A handler that a verb runs: `on combat`, `on counter` or `on use`. */
void run_handler(Coder *coder, const Declaration *handler, Value self, Value target, Label fail);
const Cause *cause_of(Coder *coder, const Node *tags, Declaration *status);
/* Offers an amount to the handlers of one or two events, and gives what they make of it, rounded. */
Value negotiate(Coder *coder, const Routine *routine, Value amount, Happening *happenings, int32_t count);
/* Whether the handlers of these events might lead to someone's defeat. */
bool can_defeat(const Coder *coder, const Happening *happenings, int32_t count);

/* The verbs, each with its actor evaluated. */
#define DECLARE_VERB(name, word, ...) void lower_##word(Coder *coder, const Verb *verb, Attempt *attempt);
VERBS(DECLARE_VERB)
void lower_verb(Coder *coder, const Node *node, Label fail);
/* A verb's unit or units, pinned. */
Value lower_object(Coder *coder, const Verb *verb);
/* Starts going through them, with the actor and each one checked. The attempt then fails to the next. */
Each each_object(Coder *coder, Attempt *attempt, Value objects);
/* For an instruction that makes its own checks, and jumps if they fail. */
void emit_attempt(Coder *coder, const Attempt *attempt, Op op, sk_reason reason, const char *message);
Value lower_cell(Coder *coder, const Node *cell);
/* A duration in whole turns. */
Value lower_turns(Coder *coder, const Node *duration);
void finish_defeat(Coder *coder, Value unit, Value dealer, const Cause *cause);
void expire_statuses(Coder *coder, Value unit, Expiry expiry, Label cut);
void add_xp(Coder *coder, Value unit, const Declaration *skill, Value xp);
void spawn(Coder *coder, Value units);

/* What the host and a script share. A target of TYPE_UNKNOWN means "aim by itself". */
void order_cast(Coder *coder, const Attempt *attempt, const Declaration *skill, Value target, const Value *arguments);
void branch_can_cast(Coder *coder, Value unit, const Declaration *skill, Value target, Label if_not);
void order_combat(Coder *coder, const Attempt *attempt, Event event, Value target);
void order_item(Coder *coder, const Attempt *attempt, sk_order_kind kind, Value item, Value target);
void order_move_to(Coder *coder, const Attempt *attempt, Value cell);

void run_tactic(Coder *coder, const Declaration *tactic, Value unit, Label fail);

/* host.c: asks for the functions that the public interface calls. */
void add_host_functions(Coder *coder);

#endif
