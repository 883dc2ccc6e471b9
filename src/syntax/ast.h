/* The syntax tree. Lists are chained through `next`. The checker fills in the last few fields of a node. */
#ifndef SKIRMISH_SYNTAX_AST_H
#define SKIRMISH_SYNTAX_AST_H

#include "base/fraction.h"
#include "syntax/session.h"
#include "syntax/verbs.h"

typedef enum {
  SORT_IMPORT,
  SORT_CONST,
  SORT_FUNC,
  SORT_TAG,
  SORT_STAT,
  SORT_POOL,
  SORT_ROLE,
  SORT_KIND,
  SORT_ITEM,
  SORT_CLASS,
  SORT_UNIT,
  SORT_STATUS,
  SORT_TERRAIN,
  SORT_SKILL,
  SORT_TACTIC,
  SORT_RULES,
  SORT_ENCOUNTER,
  SORT_TEST,
  SORT_TEAM,
  SORT_VARIABLE,
  SORT_TABLE,
  SORT_PILE,
  SORT_HANDLER,
  SORT_FORMULA, /* a modifier, or a property that is evaluated at each use */
  SORT_COUNT
} Sort;

/* Beside each kind are the fields that it uses. */
typedef enum {
  /* Expressions */
  NODE_NUMBER,  /* number */
  NODE_BOOLEAN, /* number */
  NODE_DICE,   /* number holds the count over the sides; variant is EXPLODES, or how many to keep: below 0 the lowest */
  NODE_STRING, /* text */
  NODE_NAME,   /* name; once checked, one of variable, declaration or variant (a Builtin) */
  NODE_SELF,
  NODE_TARGET,
  NODE_IT,
  NODE_NOBODY,
  NODE_ANY,
  NODE_NEGATE,      /* left */
  NODE_PERCENT,     /* left */
  NODE_NOT,         /* left */
  NODE_ARITHMETIC,  /* left, right; variant is an Operation */
  NODE_COMPARISON,  /* left, right; variant is a Comparison */
  NODE_AND,         /* left, right */
  NODE_OR,          /* left, right */
  NODE_RELATION,    /* left, right; variant is a Relation */
  NODE_CONDITIONAL, /* condition, body, otherwise */
  NODE_WHERE,       /* left, right */
  NODE_WITHIN,      /* left `within` right `of` extra */
  NODE_APPROACH,    /* left `within` right `..` extra */
  NODE_STAT,        /* left `.` right (a name); once checked, declaration or variant (a UnitPart) */
  NODE_CALL,        /* left (a name), right (the arguments) */
  NODE_CELL,        /* left, right */
  NODE_RANGE,       /* left, right */
  NODE_PHRASE,      /* left, right (a name), extra: `10 mana`, `storm level 2` */

  /* Steps */
  NODE_BLOCK,  /* body (a list); variant is a BlockKind */
  NODE_IF,     /* condition, body, otherwise */
  NODE_CHANCE, /* condition, body, otherwise */
  NODE_CHOOSE, /* body (a list of arms); variant is 1 for `decide` */
  NODE_ARM,    /* condition (the weight), body */
  NODE_REPEAT, /* condition (a count or a range), body; variant is 1 for `repeat until` */
  NODE_FOR,    /* condition (a set or a range), body, otherwise (the name); variable */
  NODE_VERB,   /* left (the actor), right (what follows the verb), extra (clauses); variant is a VerbKind; verb */
  NODE_CLAUSE, /* name (the preposition), left (a list) */
  /* Notes */
  NODE_LET,     /* left (a name), right, extra (its type); variant is 1 for `var`; variable */
  NODE_ASSIGN,  /* left, right; variant is an Operation or PLAIN_ASSIGNMENT */
  NODE_REQUIRE, /* left */
  NODE_SAY,     /* left (a list) */
  NODE_CANCEL,
  NODE_EXPECT,        /* left */
  NODE_EXPECT_RESULT, /* body; variant is 1 for success */
  NODE_MEASURE,       /* left (a name), right, extra (what is expected) */
  NODE_PAUSE,         /* between two pieces of steps that were given from outside the file */

  /* The rest of a body */
  NODE_PROPERTY,    /* left (a name), right (a list); variant is a Property */
  NODE_MODIFIER,    /* left (a name), right; variant is an Operation */
  NODE_HANDLER,     /* left (the event), right (the body), extra (`early` or `late`); variant numbers it */
  NODE_TEAM,        /* left (a name), right (placements) */
  NODE_PLACEMENT,   /* left (what), right (where), extra (a body), last (its own name if variant is 1, or a count) */
  NODE_PARAMETER,   /* left (a name), right (its type) */
  NODE_DECLARATION, /* left (a name or a title), right (parameters), extra (the parent), last (the body); variant: Sort
                     */
  NODE_BROKEN       /* stands for a line that did not parse */
} NodeKind;

/* Each comparison stands beside its opposite. */
typedef enum {
  COMPARE_EQUAL,
  COMPARE_NOT_EQUAL,
  COMPARE_LESS,
  COMPARE_AT_LEAST,
  COMPARE_GREATER,
  COMPARE_AT_MOST
} Comparison;
typedef enum { RELATION_IS, RELATION_IS_NOT, RELATION_HAS, RELATION_WIELDS, RELATION_KNOWS, RELATION_IN } Relation;
typedef enum { BLOCK_PLAIN, BLOCK_COMBINED, BLOCK_SEQUENTIAL, BLOCK_FIRST, BLOCK_TRY } BlockKind;
/* The types whose values are names: the sorts of declaration that a name may have, the one under which a ruleset lists
 * them, and the type of a set of them. Each is also an sk_type, with a row in bytecode/types.c. */
/* clang-format off */
#define NAMED_TYPES(X) \
  X(TEAM,    "team",    "a team",    ONLY(TEAM),    TEAM,    UNKNOWN) \
  X(TAG,     "tag",     "a tag",     ONLY(TAG),     TAG,     TAGS) \
  X(SKILL,   "skill",   "a skill",   ONLY(SKILL),   SKILL,   SKILLS) \
  X(STATUS,  "status",  "a status",  ONLY(STATUS),  STATUS,  STATUSES) \
  X(ITEM,    "item",    "an item",   ONLY(ITEM),    ITEM,    ITEMS) \
  X(TERRAIN, "terrain", "a terrain", ONLY(TERRAIN), TERRAIN, UNKNOWN) \
  X(CLASS,   "class",   "a class",   UNIT_SORTS,    UNIT,    CLASSES)
/* clang-format on */
#define TYPE_ENUMERATOR(name, ...) TYPE_##name,

/* check/types.c describes each. */
typedef enum {
  TYPE_UNKNOWN,
  TYPE_NUMBER,
  TYPE_BOOL,
  TYPE_UNIT,
  TYPE_CELL,
  NAMED_TYPES(TYPE_ENUMERATOR) /* and then: */
  TYPE_NOTHING,                /* of `nothing` itself, until its place gives it another */
  TYPE_UNITS,
  TYPE_CELLS,
  TYPE_TAGS,
  TYPE_SKILLS,
  TYPE_STATUSES,
  TYPE_ITEMS,
  TYPE_CLASSES,
  TYPE_COUNT
} Type;

enum { PLAIN_ASSIGNMENT = -1, EXPLODES = INT32_MAX, CHILD_COUNT = 4 };

typedef struct Node {
  NodeKind kind;
  int32_t variant;
  Span span;
  int32_t depth;
  struct Node *next;
  union {
    struct Node *children[CHILD_COUNT];
    struct {
      struct Node *left, *right, *extra, *last;
    };
    struct {
      struct Node *condition, *body, *otherwise;
    };
  };
  union {
    Fraction number;
    Text text;
    Name *name;
    struct Verb *verb;
    struct {
      int32_t low, high; /* a checked property's value */
      Name *kept_name;   /* of a placement that a setting has swapped */
    };
    struct {
      const struct Sheet *sheet; /* of a table, or of a declaration that was imported from one of its rows */
      int32_t row;
    };
  };

  struct Declaration *declaration;
  struct Variable *variable;
  Type type;
  bool is_override, is_host;
  bool is_referred_to; /* a placement whose name some code uses */
  bool is_constant;    /* made only of constants and the parameters of the func that it is in */
  bool is_whole;       /* if the parameters of the func that it is in are */
  bool rolls;          /* it may use the dice, not counting a power that it reads */
} Node;

typedef struct {
  Node *first, *last;
} NodeList;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a name */
#define EACH_NODE(item, list) for (Node *item = (list); item; item = item->next)

static inline bool is_note(const Node *node) {
  return node->kind >= NODE_LET || (node->kind == NODE_VERB && node->variant == VERB_REDIRECT);
}
static inline bool is_step_or_note(const Node *node) { return node->kind >= NODE_BLOCK && node->kind <= NODE_PAUSE; }

/* Whether its value follows from those of its children alone. */
static inline bool node_is_operator(const Node *node) {
  return node->kind >= NODE_NEGATE && node->kind <= NODE_CONDITIONAL && node->kind != NODE_RELATION;
}

/* `sign` is that of the left side less the right. */
static inline bool comparison_holds(Comparison comparison, int32_t sign) {
  const int32_t signs[] = {0, -1, 1};
  return (sign == signs[comparison / 2]) != (comparison % 2 == 1);
}

/* Ends the compilation if the tree grows past the limit of depth. */
Node *node_make(Session *session, NodeKind kind, int32_t variant, Span span, Node *const children[CHILD_COUNT]);
_Noreturn void report_too_deep(Session *session, Span span);
NodeList node_append(NodeList list, Node *node);
int32_t node_count(const Node *list);
const char *sort_word(Sort sort);

#endif
