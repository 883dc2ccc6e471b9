/* Lowering: from checked trees to the intermediate form.
 *
 * Success and failure are control flow: a step goes on to what follows if it succeeds, and jumps to its `fail` label if
 * not. Constants fold as they are met, and small routines are lowered in place, so most of a verb's general machinery
 * disappears at each use. */
#ifndef SKIRMISH_CODEGEN_CODER_H
#define SKIRMISH_CODEGEN_CODER_H

#include "codegen/values.h"

typedef struct {
  Listed tags; /* for `gaining_status`, the status */
  int32_t text;
  int32_t value_count; /* more of them, which are only known as it runs */
} Cause;

/* Where a skill or damage is aimed, while handlers may still send it on. */
typedef struct {
  Value unit, visited;
  Register next;
  Label head, label; /* the latter is NO_LABEL if none can */
} Redirection;

/* What a verb or a test is about. The declaration is NULL for nothing, or if only the running code will know. */
typedef struct {
  const Declaration *declaration;
  Value value;
} Subject;

/* One skill, func, tactic, handler or formula, as it is being lowered. */
typedef struct {
  const Declaration *routine;
  const Declaration *holder; /* the skill, status or the like that it works for: in what is inherited, the heir */
  Value self, target, it, next;
  Value item; /* `this`, where the holder does not say; otherwise TYPE_UNKNOWN */
  Slot *variables;
  Value level;  /* of a cast; TYPE_UNKNOWN where it is read afresh */
  Value source; /* of a status that has just gone; TYPE_UNKNOWN otherwise */
  Slot dealt, *amount;
  const Cause *cause;
  const Value *cause_values;
  const Redirection *redirection;
  Label stop, cancel, redirected;
  int32_t open_traces;
} Frame;

/* The frame of a plain fight is that of the rules. */
#define STEPS_SORTS (ENCOUNTER_SORTS | ONLY(RULES))

typedef struct Routine Routine;

typedef struct {
  Value self, target; /* the target is left out as TYPE_UNKNOWN */
  Value extra;        /* a whole number of 32 bits, or left out likewise */
  const Value *arguments;
  int32_t argument_count;
} Inputs;

struct Attempt;
/* What a verb does once it is known what it is about. */
typedef void (*Deed)(Coder *coder, const struct Attempt *attempt, const Declaration *subject, const Inputs *inputs);
typedef Value (*RoutineBody)(Coder *coder, const Routine *routine, const Inputs *inputs, Label fail);

/* Code that is lowered in place if it is small, and otherwise becomes a function. A bool result is its success. */
struct Routine {
  RoutineBody body;
  Deed deed;
  const Declaration *subject, *holder;
  const Cause *cause;
  Classes self_classes, target_classes; /* that this version is for; invoke sets them */
  uint64_t signature;                   /* of the types of its inputs; invoke sets it */
  int32_t variant;
  int32_t denominator; /* of its number arguments, or 0 for pairs; invoke sets it */
  bool is_at_another;  /* its target is not `self`; likewise */
  bool is_narrow;      /* those arguments are known to be small; likewise */
  /* The fields above identify it. */
  Type result;
  bool gives_pair;          /* rather than a whole number of 32 bits */
  bool is_nested;           /* counts towards the limit of calls inside one another */
  Inputs shape;             /* only the types matter */
  int32_t number, function; /* the latter from 1, once it has one */
  Premise premise;
  bool is_too_big, is_active, is_for_host;
  /* One that seems to be called from just this place may be lowered here at a much greater length. */
  bool has_one_caller;
  int32_t promised;  /* what it adds to the coder's promised_ops */
  int32_t length;    /* in place, if a try has shown it to be long */
  int32_t placed_in; /* the draft that has it at that length */
};

struct Coder {
  Stage *stage;
  Function *function;
  Frame *frame;
  VECTOR(Routine *) routines, functions;
  Map routine_index, causes, general_slots, selections, totals, readings;
  int32_t matchups[2];           /* the tables for `strong` and `weak`, plus 1 */
  const Declaration *initiative; /* of the steps that are being lowered */
  bool has_tactics;
  /* Steps that a checkpoint can resume hold their values in forms that no edit of a const can change. */
  bool is_resumable;
  VECTOR(Value) kept;

  Census *census;           /* NULL if it has none */
  struct Trial *trial;      /* see trials.h */
  int32_t special_routines; /* versions for some classes alone */

  int32_t drafts, finished_ops; /* tries at lowering a function, and the ops of those that were kept */
  int32_t promised_ops;         /* about as many as the functions that are waiting to be lowered will have */
  bool inlines, must_retry, all_slots_general;
  int32_t depth, inline_depth, nesting, loop_depth, silence;
  int64_t effort, effort_on_readings;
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
/* Variables count from 1. */
Value read_variable(Coder *coder, int32_t variable, Type type);
void write_variable(Coder *coder, int32_t variable, Value value);
/* Both sides of a comparison, as one type. */
void lower_sides(Coder *coder, const Node *node, Value sides[2]);
/* The unit that a placement's name stands for; nobody for NULL. */
Value placed_unit(Coder *coder, const Node *placement);
Value fallen_units(Coder *coder);
Value setup_fact(Coder *coder, SetupFact fact);
/* As a value, which is the same in every setup. */
Value team_of_unit(Coder *coder, Value unit);

/* dice.c, lookups.c */
Value lower_dice(Coder *coder, const Node *node);
/* In place, unchecked. */
void add_to(Coder *coder, Value total, Value addend);
Value lower_lookup(Coder *coder, const Node *node);
/* False if they have none that is small. A value with no denominator becomes INT32_MIN. */
bool share_a_denominator(const Fraction *values, int32_t count, int32_t *numerators, int32_t *denominator);

/* cells.c */
Value cell_of_coordinates(Coder *coder, Value x, Value y);
/* A cell, from a cell or a unit. The second raises an error for nothing. */
Value lower_spot(Coder *coder, const Node *node);
Value lower_somewhere(Coder *coder, const Node *node);
Value cell_fact(Coder *coder, Value cell, CellFact fact);
Value lower_within(Coder *coder, const Node *node);
/* These take units or cells. */
Value distance_between(Coder *coder, Value from, Value to);
void branch_sees(Coder *coder, Value from, Value to, bool sense, Label label);
void branch_in_range(Coder *coder, Value from, Value to, Value low, Value high, bool sense, Label label);
/* 1 if it needs sight. */
Value sight_of_item(Coder *coder, Value item);
Value sight_of_weapon(Coder *coder, Value unit);

/* dispatch.c */
typedef bool (*Match)(const Stage *stage, const Declaration *candidate, const void *wanted);
/* As holders, in the order declared. It is remembered by the address of `wanted`, which must therefore last. */
const Passives *present_among(Coder *coder, Sorts sorts, Match matches, const void *wanted);

/* Goes through passives in order, but may leap over those whose holder the unit lacks. Each must still test that. */
typedef struct {
  Coder *coder;
  Value unit;
  const Passives *passives;
  Passive passive;
  int32_t index, end;
  Label head, again, done, *labels;
} Held;
Held held_begin(Coder *coder, Value unit, const Passives *passives);
bool held_next(Held *held);
#define EACH_HELD(held, unit, passives) for (Held held = held_begin(coder, unit, passives); held_next(&(held));)
bool needs_loop(Coder *coder, const Passives *passives);
/* For NEXT_HELD: by holding, the place of its first passive in first..end, from 1. */
int32_t holdings_table(Coder *coder, const Passives *passives, int32_t first, int32_t end);

/* Lowers a case for each candidate that a number may stand for. With none it goes to `otherwise`, or else on. */
typedef struct {
  Coder *coder;
  const Passives *candidates;
  const Declaration *subject;
  int32_t index, last;
  Label end, *labels;
} Cases;
enum { NO_OTHER_CASE = -1 };
Cases cases_begin(Coder *coder, Value number, const Passives *candidates, Label otherwise);
bool cases_next(Cases *cases);
#define EACH_CASE(cases, number, candidates, otherwise) \
  for (Cases cases = cases_begin(coder, number, candidates, otherwise); cases_next(&(cases));)

Value look_up_number(Coder *coder, const int32_t *table, int32_t count, Value index);
/* What `find` says of the present declaration that a number stands for; 0 for none. */
typedef int32_t (*FactFinder)(Stage *stage, const Declaration *declaration, const void *detail);
Value fact_about(Coder *coder, Value number, Sort sort, FactFinder find, const void *detail);
/* All of those answers, in the ruleset's numbers. Both remember them by the address of `detail`. */
int32_t facts_table(Coder *coder, Sort sort, FactFinder find, const void *detail);

/* classes.c */
/* Of a unit or a set of units. */
Identity identity_of(const Coder *coder, Value value);
Classes classes_of(const Coder *coder, Value value);
/* Of the unit or the set that an op gives. */
Identity identity_of_result(const Coder *coder, const Op *op);
/* Only for a value whose register will not be written again by code that can lead back to a reading of it. */
Value identified(Coder *coder, Value value, Identity identity);
/* For the code that follows. Gives the identity to put back afterwards. */
Identity suppose_classes(Coder *coder, Value unit, Classes classes);
/* False if it cannot tell. */
bool are_different(const Coder *coder, Value one, Value other);
/* Those of the unit's classes for which the holder's passives may work. */
Classes possible_holders(Coder *coder, Value unit, const Declaration *holder);
void narrow_by_class(const Coder *coder, Value unit, int32_t field, int64_t *low, int64_t *high);
/* Every change to a watched field must be noted. */
void note_change(Coder *coder, Value unit, int32_t field, bool is_loss);
typedef bool (*Likeness)(const Coder *coder, const Declaration *one, const Declaration *other);
typedef void (*ClassCase)(Coder *coder, Value unit, const Declaration *example, const void *detail);
/* Lowers a case for each group of like classes that the unit may be of. False, with nothing done, if there are too
 * many. */
bool lower_by_class(Coder *coder, Value unit, Likeness are_alike, ClassCase lower, const void *detail);
/* As far as can be told beforehand. */
bool know_the_same_skills(const Coder *coder, const Declaration *one, const Declaration *other);

/* rankings.c */
/* The score of name n is at numbers[table + start + n - 1]: its rank, shifted up past n itself. */
typedef struct {
  int32_t table;
  Register start;
} Scores;
enum { MOST_RANKED = 64 };
/* For a `highest` or `lowest` of names. False, with nothing done, if its key does not allow that. Otherwise the code
 * jumps to `unranked` in any case where the key would raise an error. */
bool rank_names(Coder *coder, const Node *node, int32_t shift, Label unranked, Scores *found);

/* trials.c: while something is being tried out, this may make a constant of a field. */
void suppose_field(Coder *coder, Value *field);

/* names.c */
Value name_value(const Coder *coder, const Declaration *declaration);
Value constant_value(Coder *coder, Type type, Fraction constant);
Value cell_at_key(Coder *coder, Value key);
Value read_typed_field(Coder *coder, Value unit, int32_t field, Type type);
Value template_of(Coder *coder, Value unit);
Subject lower_subject(Coder *coder, const Node *node);
Subject subject_of(const Coder *coder, Value value);
bool is_anything(const Stage *stage, const Declaration *declaration, const void *detail);
const Passives *all_of_type(Coder *coder, Type type);
/* The unit's field that `field` gives for a name. field_for takes a lasting_trait. */
Value field_about(Coder *coder, Value unit, Value name, FactFinder field, const void *detail);
int32_t field_for(Stage *stage, const Declaration *declaration, const void *trait);
const Trait *lasting_trait(Trait trait);
Value trait_of(Coder *coder, Value unit, Value name, Trait trait);
Value lower_dot(Coder *coder, const Node *node);
/* The name that holds the tags of a unit, a cell or a name. */
Value lower_tagged(Coder *coder, const Node *node);
/* Where in the ruleset's numbers its tags are, ending with 0. */
int32_t list_tags(Stage *stage, const Declaration *declaration, const void *detail);
Value tags_of_name(Coder *coder, Value name);

/* conditions.c: each jumps if the answer is `sense`. */
void branch(Coder *coder, const Node *node, bool sense, Label label);
/* Whether a class, kind, item, status, terrain or skill works for the unit. */
void branch_holds(Coder *coder, Value unit, const Declaration *holder, bool sense, Label label);
void branch_has(Coder *coder, Value unit, const Declaration *what, bool sense, Label label);
/* Jumps if it holds a status or an item, among these sorts, that answers to `what`. */
void branch_has_any(Coder *coder, Value unit, Sorts sorts, const Declaration *what, Label found);
/* By range alone, and then with sight too. */
void branch_is_near(Coder *coder, Value from, Value to, bool sense, Label label);
void branch_reaches(Coder *coder, Value from, Value to, bool sense, Label label);
void branch_on_relation(Coder *coder, const Node *node, bool sense, Label label);
void branch_on_formula(Coder *coder, const Declaration *formula, Value self, Value target, bool sense, Label label);
/* For a value that numbers declarations from 1. */
void branch_is_number(Coder *coder, Value number, const Declaration *declaration, bool sense, Label label);
/* Whether the unit's template, equipped item or role is one that `matches`. `wanted` must last. */
void branch_among(Coder *coder, Value unit, Sort sort, Match matches, const void *wanted, bool sense, Label label);
/* Whether an item or a status is, descends from or is tagged with the declaration. */
bool answers_to(const Stage *stage, const Declaration *candidate, const void *wanted);

/* sets.c */
int32_t width_of(Coder *coder, Type type);
int64_t most_members(Type set);
/* For an instruction that makes a set; the first is for units. */
Value make_set(Coder *coder, Op op);
Value make_set_of(Coder *coder, Type type, Op op);
Value bag_of_fields(Coder *coder, Value unit, Type set, FactFinder field, const void *detail, bool counts_once);
/* One unit or cell will do. */
Value lower_set(Coder *coder, const Node *node);
void copy_set(Coder *coder, Register destination, Value set);
void add_member(Coder *coder, Value set, Value member);
Value count_members(Coder *coder, Value set);
void branch_is_member(Coder *coder, Value set, Value member, bool sense, Label label);
Value pick_member(Coder *coder, Value set);
/* What the player of `self` makes of the script's preference. */
Value offer_members(Coder *coder, Value set, Value preferred);
/* For a value of any type. */
void emit_keep(Coder *coder, Value value);

typedef struct {
  Value member, rest;
  Label skip; /* to the next member; also where a failure for this one goes */
  Label head, end, fail;
  Register any;
  bool is_loop;
} Each;
/* Goes through a set, or once for anything else. With a `fail` label, it fails unless some pass reaches each_end. */
Each each_begin(Coder *coder, Value members, Label fail);
void each_keep(Coder *coder, const Each *each);
void each_end(Coder *coder, const Each *each);

/* selections.c. `test` jumps to its label for the members to leave out. */
typedef void (*UnitTest)(Coder *coder, Value unit, const void *detail, Label reject);
Value filter_set(Coder *coder, Value set, UnitTest test, const void *detail);
Value lowest_by_fields(Coder *coder, Value set, int32_t added, int32_t subtracted);
/* With `it` standing for the member. */
Value lower_key(Coder *coder, Value member, const Node *key);
/* A UnitTest, whose detail is the condition. */
void test_condition(Coder *coder, Value unit, const void *condition, Label reject);
/* By going through the set. */
Value find_best(Coder *coder, const Node *node, Value set);
Value lower_where(Coder *coder, const Node *node);
Value lower_best(Coder *coder, const Node *node);
/* `sum` or `product`. */
Value lower_total(Coder *coder, const Node *node);

/* choices.c */
/* False, with nothing done, unless it is `skills_of(...) where ...` and the unit's class says which it has. */
bool filter_own_skills(Coder *coder, const Node *node, Value *kept);
Value best_in_bag(Coder *coder, const Node *node, Value bag);
Value lower_best_name(Coder *coder, const Node *node);

/* stats.c */
/* On the bench too. */
Value hp_of_unit(Coder *coder, Value unit);
/* `fixed`, unless the item works its power out. */
Value add_power_formulas(Coder *coder, Value self, Value item, Value fixed, const void *identity);
/* All that a new unit needs before it is `spawned`. */
void ready_unit(Coder *coder, Value unit);
Value read_base(Coder *coder, Value unit, const Declaration *stat);
Value read_stat(Coder *coder, Value unit, const Declaration *stat);
/* In place, by its modifiers. */
Value work_out_stat(Coder *coder, Value unit, const Declaration *stat);
/* readings.c. False, with nothing done, if no table has it. */
bool read_from_table(Coder *coder, Value unit, const Declaration *stat, Value *value);
Value read_builtin(Coder *coder, Value unit, BuiltinStat stat);
bool is_computed(const Stage *stage, const Declaration *stat);
Routine stat_routine(const Declaration *stat);
void assign_stat(Coder *coder, const Node *node);
/* After something of one of these sorts starts or stops working for the unit. */
void settle_pools(Coder *coder, Value unit, Sorts sorts);
void fill_pools(Coder *coder, Value unit);
/* For SERVICE_FILL or SERVICE_SETTLE. */
Routine pool_service(Service service);

/* routines.c */
Value invoke(Coder *coder, Routine wanted, Inputs inputs, Label fail);
Routine *routine_for(Coder *coder, Routine routine, const Inputs *inputs);
/* Its number among the ruleset's functions. Asking puts it in line to be lowered. */
int32_t function_of(Coder *coder, Routine *routine);
/* Lowers a routine as the whole of the current function. */
void lower_function(Coder *coder, Routine *routine);
typedef struct {
  Frame frame, *outer;
  Context *context;
  Span span;
} Visit;
Visit *enter(Coder *coder, const Declaration *routine, Value self, Value target);
Visit *enter_passive(Coder *coder, Passive passive, Value self, Value target);
void leave(Coder *coder, const Visit *visit);
void bind_parameters(Coder *coder, const Declaration *declaration, const Value *arguments);
Value lower_formula(Coder *coder, const Declaration *formula, Value self);

/* steps.c, notes.c. A step's `fail` may be NO_LABEL, where its result does not matter. */
void lower_step(Coder *coder, const Node *node, Label fail);
/* The steps of the current frame's routine. */
void lower_body(Coder *coder, Label fail);
void lower_loop(Coder *coder, const Node *node, Label fail);
void lower_note(Coder *coder, const Node *node);
/* Leaves the current routine early. */
void leave_for(Coder *coder, Label label);

/* text.c: in a format, $s is a string and $v a Value. */
void add_text(Coder *coder, const char *format, ...);
/* A name or a cell, after a comma if `has_any`, which it then sets. */
void add_listed(Coder *coder, Value member, Value has_any);
bool is_tracing(const Coder *coder);
void trace(Coder *coder, sk_event_kind kind, const char *format, ...);
void trace_close(Coder *coder, bool succeeded);
void report(Coder *coder, sk_event_kind kind, Value unit, Value other, const char *name, Value value);
/* The same for an event that only a host asks for, so that a sealed ruleset does not pay for it. */
void report_detail(Coder *coder, sk_event_kind kind, Value unit, Value other, const char *name, Value value);
const char *source_of(const Coder *coder, const Node *node);

/* fights.c. The encounter is NULL for a plain fight. */
int32_t steps_function(Coder *coder, const Declaration *encounter);
static inline bool keeps_values(const Coder *coder) {
  return coder->is_resumable && is_of(coder->frame->routine, STEPS_SORTS);
}
/* Notes a value that the steps will need after a fight, until the step or block that is being lowered ends. */
Value keep_for_later(Coder *coder, Value value);
/* The same, for a value that need not be in a register yet. */
Value keep_copy(Coder *coder, Value value);

/* host.c: asks for the functions that the public interface calls. */
void add_host_functions(Coder *coder);

#endif
