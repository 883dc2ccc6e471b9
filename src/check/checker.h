/* What the parts of the checker share. An expression that is wrong gets TYPE_UNKNOWN, which fits everywhere, so that
 * one mistake makes one message. */
#ifndef SKIRMISH_CHECK_CHECKER_H
#define SKIRMISH_CHECK_CHECKER_H

#include "check/check.h"
#include "syntax/keywords.h"
#include "syntax/phrasebook.h"
#include "syntax/sheet.h"

/* What the code being checked can see. */
typedef struct {
  Declaration *routine; /* whose steps or expression it is */
  const char *where;    /* for messages: "a tactic" */
  bool has_self, has_target, target_is_cell, is_property;
  Type it; /* inside a `where` or a key; TYPE_UNKNOWN elsewhere */
} Scope;

/* Each stands for all the formulas that one built-in works out, so that none of those can lead back to it. */
typedef enum { HUB_DESTINATIONS, HUB_ITEM_POWER, HUB_COUNT } Hub;

typedef uint32_t Types;
#define TYPE_BIT(name) ((Types)1 << TYPE_##name)
#define OR_TYPE_BIT(name, ...) | TYPE_BIT(name)
#define NAME_TYPES (0 NAMED_TYPES(OR_TYPE_BIT))
#define SINGLE_TYPES (NAME_TYPES | TYPE_BIT(NUMBER) | TYPE_BIT(BOOL) | TYPE_BIT(UNIT) | TYPE_BIT(CELL))

typedef struct {
  Session *session;
  Arena *arena;
  Model *model;
  const CheckRequest *request;
  Declaration *hubs[HUB_COUNT];
  int32_t counts[SORT_COUNT];
  Map terrains; /* by symbol */
  Map measures; /* by encounter and name */

  Scope scope;
  VECTOR(Variable *) variables;
  int32_t target_mentions;
  VECTOR(Fraction) arguments; /* of the funcs that a constant is being worked out through */
  VECTOR(Node *) stat_assignments;
  int32_t walk; /* the latest value given to Declaration.mark */
} Checker;

/* declarations.c */
void declare_all(Checker *checker);
Declaration *declaration_make(Checker *checker, Sort sort, Node *node, Span span, Declaration *owner);
void link_parents(Checker *checker);
/* The lines of its body. */
Node *lines_of(const Declaration *declaration);

/* names.c */
Namespace namespace_of(Sort sort);
Declaration *look_up(const Node *name, Namespace space);
/* Finds a declaration of one of the sorts, sets the node's `declaration`, and reports it if there is none. */
Declaration *resolve(Checker *checker, Node *name, Sorts sorts);
/* `guess` may already hold other candidates. */
void report_unknown(Checker *checker, const Node *name, Sorts sorts, const char *wanted, Guess guess);
void guess_declaration(const Checker *checker, Guess *guess, Sorts sorts);
const char *describe_sorts(Checker *checker, Sorts sorts);
Variable *variable_declare(Checker *checker, Name *name, Span span, Type type);
void check_variable_name(Checker *checker, const Node *name);
/* Ends the scope of all but the first `count` variables. */
void variables_close(Checker *checker, int32_t count);
void note_use(Checker *checker, Declaration *used, UseKind kind);
void note_feature(Checker *checker, Feature feature);
void note_dependency(Checker *checker, Declaration *from, Declaration *to, Span span);
Declaration *hub_of(Checker *checker, Hub hub);

/* types.c. `what` is such as "a stat". */
bool type_fits(Type type, Type wanted);
Type check_type_name(Checker *checker, const Node *name, Types allowed, const char *what);

/* values.c */
Type check_name(Checker *checker, Node *node, Type hint);
/* The built-in name that a node is, unless a declaration hides it. */
Builtin unhidden_builtin(const Node *node);

/* subjects.c */
/* A declaration of one of the sorts, or a value that stands for one; named_by tells which. */
bool check_subject(Checker *checker, Node *node, Sorts sorts);
void check_relation(Checker *checker, Node *node);
bool is_cause(const Node *node);
bool check_cause(Checker *checker, Node *cause);
Type type_of_cause(const Checker *checker);

/* dots.c. check_dot does not count a stat as read. */
Type check_before_dot(Checker *checker, Node *node);
Type check_dot(Checker *checker, Node *node);
bool check_pile(Checker *checker, Node *node);

/* sheets.c, tables.c */
void fill_imported_rows(Checker *checker);
Node *name_in_cell(Checker *checker, const SheetCell *cell, Text part, Namespace space);
Node *value_in_cell(Checker *checker, const Sheet *sheet, const SheetCell *cell);
/* What a cell holds, if it is plainly a number or a declaration's name. */
Type apparent_type(Session *session, const SheetCell *cell);
void read_table(Checker *checker, Declaration *declaration);
void check_table(Checker *checker, Declaration *declaration);

/* expressions.c */
Type check_expression(Checker *checker, Node *node);
/* The hint settles which declaration a bare name is. */
Type check_wanting(Checker *checker, Node *node, Type hint);
bool check_typed(Checker *checker, Node *node, Type wanted);
/* For a node that has been checked. */
bool has_type(Checker *checker, const Node *node, Type wanted);
void advise_on_type(Checker *checker, Diagnostic *error, const Node *node, Type wanted);
/* Gives the type of its members; one unit or cell will do for a set. */
Type check_set(Checker *checker, Node *node);
/* An expression in which `it` is each member of a set. */
void check_with_it(Checker *checker, Node *node, Type member, Type wanted);
/* Gives the number of turns, or NULL. */
Node *check_duration(Checker *checker, Node *node);
bool require_self(Checker *checker, Span span, const char *word);
bool require_target(Checker *checker, Span span, const char *word);
/* The skill, status or other declaration that the current code is part of. */
Declaration *holder_of(const Checker *checker);

/* calls.c */
bool is_function(const Node *name);
Type check_call(Checker *checker, Node *node);
void check_arguments(Checker *checker, const Declaration *callee, Node *arguments, Span span);
/* What `can_cast` depends on: the skill's `when` and costs, but not its steps. */
Declaration *checks_of(Checker *checker, Declaration *skill);
void open_parameters(Checker *checker, const Declaration *declaration);
void note_item_power(Checker *checker, const Node *node);
void note_decision(Checker *checker, Span span);
void check_funcs_and_consts(Checker *checker);

/* constants.c: these take checked expressions. */
bool evaluate_constant(Checker *checker, const Node *node, Fraction *value);
/* Reports nothing, and gives up soon. */
bool peek_constant(Checker *checker, const Node *node, Fraction *value);
/* Checks and evaluates. */
bool check_constant(Checker *checker, Node *node, Type type, Fraction *value);
bool check_whole_constant(Checker *checker, Node *node, int32_t least, int32_t most, int32_t *value);

/* properties.c */
void check_properties(Checker *checker, Declaration *declaration);
/* Whether the word is a property, or a stat, that the sort takes. */
bool takes_property(const Node *name, Sort sort);
void report_unknown_property(Checker *checker, const Declaration *declaration, const Node *name);
bool has_one_value(Checker *checker, const Node *first, const char *what);
/* It reads the lines, so that it can be asked before they are checked. */
bool aims_at_cell(const Declaration *skill);
/* How the cells under a spreadsheet's header are to be read. */
typedef struct {
  enum { COLUMN_OF_VALUES, COLUMN_OF_NAMES, COLUMN_OF_TEXT } holds;
  Namespace space;
  bool is_list, has_levels, has_counts;
} ColumnShape;
ColumnShape column_shape(const Node *header, Sort sort);
void guess_property(const Checker *checker, Guess *guess, Sort sort);

/* members.c */
Declaration *check_formula(Checker *checker, Declaration *owner, Node *line, Node *expression, Type type);
/* Such as "`when`" or "a modifier". */
const char *describe_formula(Checker *checker, const Node *line);
void check_members(Checker *checker, Declaration *declaration);
void check_handler(Checker *checker, Declaration *owner, Node *node);
void check_starting_kit(Checker *checker, const Declaration *unit);
/* For `hp = 40` where `hp: 40` was meant. */
void report_assigned_property(Checker *checker, const Node *line);

/* steps.c, verbs.c */
/* Its own or inherited; this too reads the lines. */
bool has_steps(const Declaration *skill);
void check_body(Checker *checker, Node *block);
void check_verb(Checker *checker, Node *node);

/* encounters.c, boards.c */
void check_encounter(Checker *checker, Declaration *encounter);
/* What the units of a placement are called. */
Name *placed_name(const Node *placement);
void choose_encounter(Checker *checker);
void index_terrains(Checker *checker);
Board *check_map(Checker *checker, Node *property);
void check_markers_are_used(Checker *checker, const Board *board);

/* graph.c: visits each declaration after those it depends on, and reports cycles and chains that are too long. */
void walk_dependencies(Checker *checker, Sorts roots, void (*visit)(Checker *, Declaration *));

/* numbered.c */
void explain_numbered_units(Session *session);

/* settings.c, warnings.c */
void apply_settings(Checker *checker);
void warn_about_block(Checker *checker, const Node *block);
/* As `5-10` does. */
bool looks_like_a_range(const Node *node);
void warn_about_amount(Checker *checker, const Node *amount);
void warn_about_comparison(Checker *checker, const Node *node);
void warn_about_verb(Checker *checker, const Node *node, bool amount_mentions_target);
void warn_about_branch(Checker *checker, const Node *branch);
void warn_about_program(Checker *checker);

#endif
