/* Lowering: from checked trees to the intermediate form.
 *
 * Success and failure are control flow: a step goes on to what follows if it succeeds, and jumps to its `fail` label if
 * not. Constants fold as they are met, and small routines are lowered in place, so most of a verb's general machinery
 * disappears at each use. */
#ifndef SKIRMISH_CODEGEN_CODER_H
#define SKIRMISH_CODEGEN_CODER_H

#include "codegen/values.h"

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

#define EMIT(opcode_name, ...) emit(coder->function, (Op){.opcode = OP_##opcode_name, __VA_ARGS__})
#define LABEL() new_label(coder->function)
#define PLACE(label) place_label(coder->function, label)
#define JUMP(label) EMIT(JUMP, .j = (label))
#define REGISTER() new_registers(coder->function, 1)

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

/* host.c: asks for the functions that the public interface calls. */
void add_host_functions(Coder *coder);

#endif
