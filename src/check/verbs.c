/* Verbs: matching what was written to the verb's form, and checking each part. */
#include "check/checker.h"

#include <string.h>

enum { MOST_PARTS = 3, LONGEST_WORD = 12 };

typedef struct {
  char preposition[LONGEST_WORD]; /* empty for the part right after the verb */
  char kind[LONGEST_WORD];
  bool is_optional;
  Node *value;
} Part;

typedef struct {
  Checker *checker;
  Node *node;
  Verb *verb;
  const VerbShape *shape;
  Part parts[MOST_PARTS];
  int32_t part_count;
} Sentence;

static void read_form(Sentence *sentence) {
  for (const char *at = sentence->shape->form; *at; at += strspn(at, " ]")) {
    Part *part = &sentence->parts[sentence->part_count];
    part->is_optional |= *at == '[';
    at += *at == '[';
    const size_t length = strcspn(at, " ]");
    const bool is_kind = *at >= 'A' && *at <= 'Z';
    memcpy(is_kind ? part->kind : part->preposition, at, length);
    sentence->part_count += is_kind;
    at += length;
  }
}

static Diagnostic *complain(const Sentence *sentence, Span span, const char *message) {
  Diagnostic *error = report_error(sentence->checker->session, span, "%s", message);
  add_help(sentence->checker->session, error, "it is written like `%s`", sentence->shape->example);
  return error;
}

#define COMPLAIN(span, ...) complain(sentence, span, arena_format(sentence->checker->arena, __VA_ARGS__))

static bool names_a_unit(const Part *part) { return strcmp(part->kind, "WHO") == 0 || strcmp(part->kind, "UNIT") == 0; }

static void report_wrong_preposition(const Sentence *sentence, const Node *clause) {
  const char *word = clause->name->text;
  Diagnostic *error = COMPLAIN(clause->span, "`%s` does not take `%s`", sentence->shape->word, word);
  const bool is_duration = clause->left->kind == NODE_PHRASE;
  /* In `heal target by 10` the parts have changed places, and no preposition mends that. */
  if (clause->left->kind == NODE_NUMBER || clause->left->kind == NODE_DICE) return;
  for (int32_t i = 0; i < sentence->part_count; i++) {
    const Part *part = &sentence->parts[i];
    if (part->value || (is_duration ? strcmp(part->kind, "DURATION") != 0 : !names_a_unit(part)) ||
        sentence->node->variant == VERB_MOVE)
      continue;
    add_fix(error, clause->span,
            arena_copy_text(sentence->checker->arena, part->preposition, strlen(part->preposition)));
    add_help(sentence->checker->session, error,
             *part->preposition ? "write `%s` instead, as in `%s`" : "leave it out%s, as in `%s`", part->preposition,
             sentence->shape->example);
    return;
  }
}

static bool match_clauses(Sentence *sentence) {
  Node *node = sentence->node;
  Part *parts = sentence->parts;
  const char *word = sentence->shape->word;
  if (node->right && (sentence->part_count == 0 || *parts[0].preposition))
    return !COMPLAIN(node->right->span, "this cannot come straight after `%s`", word);
  parts[0].value = node->right;
  /* The parser reads `wolf in red` as a question. */
  if (node->variant == VERB_SUMMON && node->right && node->right->kind == NODE_RELATION &&
      node->right->variant == RELATION_IN) {
    parts[0].value = node->right->left;
    parts[1].value = node->right->right;
  }
  int32_t latest = -1;
  EACH_NODE (clause, node->extra) {
    int32_t index = 0;
    while (index < sentence->part_count && strcmp(parts[index].preposition, clause->name->text) != 0) index++;
    if (index == sentence->part_count) {
      report_wrong_preposition(sentence, clause);
      return false;
    }
    if (index <= latest)
      return !COMPLAIN(clause->span, index == latest ? "`%s` comes twice" : "`%s` must come earlier",
                       clause->name->text);
    if (clause->left->next && strcmp(parts[index].kind, "TAGS") != 0)
      return !COMPLAIN(clause->left->next->span, "`%s` takes one value, not a list", clause->name->text);
    parts[latest = index].value = clause->left;
  }
  for (int32_t i = 0; i < sentence->part_count; i++) {
    if (!parts[i].value && !parts[i].is_optional) return !COMPLAIN(node->span, "a part of this `%s` is missing", word);
  }
  if (node->variant == VERB_MOVE && node_count(node->extra) != 1)
    return !COMPLAIN(node->span, "`%s` takes one of `to`, `toward` and `away from`", word);
  return true;
}

static void check_cell(Sentence *sentence, Node *cell) {
  if (cell->kind != NODE_CELL) {
    COMPLAIN(cell->span, "this needs a cell, `(X, Y)`%s",
             sentence->node->variant == VERB_MOVE ? "; to approach a unit, write `toward`" : "");
    return;
  }
  sentence->verb->cell = cell;
  check_typed(sentence->checker, cell->left, TYPE_NUMBER);
  check_typed(sentence->checker, cell->right, TYPE_NUMBER);
}

static void check_goal(Sentence *sentence, Node *goal) {
  Verb *verb = sentence->verb;
  verb->heading = MOVE_TOWARD;
  if (goal->kind == NODE_APPROACH) {
    check_typed(sentence->checker, verb->low = goal->right, TYPE_NUMBER);
    check_typed(sentence->checker, verb->high = goal->extra, TYPE_NUMBER);
    goal = goal->left;
  }
  if (goal->kind == NODE_CELL) {
    check_cell(sentence, goal);
  } else {
    check_typed(sentence->checker, verb->object = goal, TYPE_UNIT);
  }
}

/* `damage 5 fire` and `damage 5 foe` lack a word. */
static void check_amount(Sentence *sentence, Node *value) {
  Checker *checker = sentence->checker;
  if (value->kind != NODE_PHRASE || value->extra || value->right->name->is_doubtful ||
      !verb_has(sentence->node->variant, VERB_CHANGES_HP)) {
    check_typed(checker, sentence->verb->amount = value, TYPE_NUMBER);
    return;
  }
  const Node *name = value->right;
  const bool is_unit =
      name->name->variable || strcmp(name->name->text, "enemies") == 0 || strcmp(name->name->text, "allies") == 0;
  Diagnostic *error = COMPLAIN(name->span, "`%s` cannot come straight after the amount", name->name->text);
  if (is_unit || is_of(look_up(name, NAMESPACE_SHARED), ONLY(TAG))) {
    advise_writing(checker->session, error,
                   arena_format(checker->arena, "%s %s", is_unit ? "to" : "as", name->name->text));
  }
}

static void check_subject(Sentence *sentence, Node *name, Sorts sorts, UseKind use) {
  Declaration *subject = sentence->verb->subject = resolve(sentence->checker, name, sorts);
  const VerbKind verb = (VerbKind)sentence->node->variant;
  const bool brings = verb == VERB_APPLY || verb == VERB_GIVE || verb == VERB_SUMMON || verb == VERB_CAST ||
                      verb == VERB_BECOME || verb == VERB_LEARN || verb == VERB_FOLLOW;
  if (brings) note_use(sentence->checker, subject, use);
  if (verb == VERB_CAST || verb == VERB_FOLLOW)
    note_dependency(sentence->checker, sentence->checker->scope.routine, subject, name->span);
}

static void check_stacks(Sentence *sentence, Node *value, Sorts sorts) {
  if (value->kind == NODE_PHRASE && !value->extra) {
    check_typed(sentence->checker, sentence->verb->amount = value->left, TYPE_NUMBER);
    value = value->right;
  }
  if (value->kind == NODE_PHRASE) {
    COMPLAIN(value->span, "this needs a status, with a number of stacks before it if there are several%s", "");
  } else {
    check_subject(sentence, value, sorts, USE_PLAIN);
  }
}

static void check_recruit(Sentence *sentence, Node *value) {
  if (value->kind != NODE_PHRASE) {
    check_subject(sentence, value, UNIT_SORTS, USE_SUMMONS);
    return;
  }
  add_help(sentence->checker->session, COMPLAIN(value->span, "`%s` brings one unit at a time", sentence->shape->word),
           "for several, write it like `repeat 2 { summon wolf }`");
}

static bool has_steps(const Declaration *skill) {
  EACH_NODE (line, lines_of(skill)) {
    if (is_step_or_note(line) || line->kind == NODE_BROKEN) return true;
  }
  return false;
}

static void check_cast(Sentence *sentence, Node *value) {
  Checker *checker = sentence->checker;
  Verb *verb = sentence->verb;
  if (value->kind == NODE_ANY) {
    checker->scope.routine->raises = ~0U;
    if (!verb->is_order)
      COMPLAIN(value->span, "`cast any` is an order, so it belongs in a tactic or an encounter's steps%s", "");
    if (sentence->parts[1].value) COMPLAIN(sentence->parts[1].value->span, "`cast any` chooses its own target%s", "");
    return;
  }
  if (value->kind == NODE_PHRASE) {
    COMPLAIN(value->right->span, "`%s` cannot come straight after the skill; the target follows `on`",
             value->right->name->text);
    return;
  }
  check_subject(sentence, value->kind == NODE_CALL ? value->left : value, ONLY(SKILL), USE_PLAIN);
  if (!verb->subject) return;
  verb->list = value->kind == NODE_CALL ? value->right : NULL;
  check_arguments(checker, verb->subject, verb->list, value->span);
  if (has_steps(verb->subject)) return;
  Diagnostic *error =
      report_error(checker->session, value->span, "`%s` has no steps, so it cannot be cast", verb->subject->name->text);
  add_help(checker->session, error, "a passive skill works by itself for any unit that knows it");
}

static void check_part(Sentence *sentence, const Part *part) {
  Checker *checker = sentence->checker;
  Verb *verb = sentence->verb;
  Node *value = part->value;
#define IS(word) (strcmp(part->kind, word) == 0)
  if (IS("N")) check_amount(sentence, value);
  if (names_a_unit(part)) check_typed(checker, verb->object = value, IS("WHO") ? TYPE_UNITS : TYPE_UNIT);
  if (IS("TAGS"))
    EACH_NODE (tag, verb->list = value) resolve(checker, tag, ONLY(TAG));
  if (IS("STATUS")) check_stacks(sentence, value, ONLY(STATUS));
  if (IS("STATUSES")) check_stacks(sentence, value, ONLY(STATUS) | ONLY(TAG));
  if (IS("DURATION")) verb->duration = check_duration(checker, value);
  if (IS("CONDITION")) check_typed(checker, verb->until = value, TYPE_BOOL);
  if (IS("ITEM")) check_subject(sentence, value, ONLY(ITEM), USE_PLAIN);
  if (IS("RECRUIT")) check_recruit(sentence, value);
  if (IS("ROLE")) check_subject(sentence, value, ONLY(ROLE), USE_PLAIN);
  if (IS("SKILL")) check_subject(sentence, value, ONLY(SKILL), USE_KNOWS);
  if (IS("TACTIC")) check_subject(sentence, value, ONLY(TACTIC), USE_PLAIN);
  if (IS("TEAM")) verb->team = resolve(checker, value, ONLY(TEAM));
  if (IS("CALL")) check_cast(sentence, value);
  if (IS("CELL")) check_cell(sentence, value);
  if (IS("GOAL")) check_goal(sentence, value);
  if (strcmp(part->preposition, "away") == 0) verb->heading = MOVE_AWAY;
}

static void ask_for_object(const Sentence *sentence, const char *preposition, const char *message) {
  Checker *checker = sentence->checker;
  Diagnostic *error = report_error(checker->session, sentence->node->span, "%s", message);
  if (!checker->scope.has_target) {
    add_help(checker->session, error, "add `%s` and a unit", preposition);
    return;
  }
  add_help(checker->session, error, "add `%s self`, or `%s target` if that is what you mean", preposition, preposition);
  if (!sentence->verb->duration)
    add_fix(error, span_after(sentence->node->span), arena_format(checker->arena, " %s self", preposition));
}

static void supply_object(Sentence *sentence, const Part *part) {
  Checker *checker = sentence->checker;
  const Declaration *routine = checker->scope.routine;
  const VerbKind kind = (VerbKind)sentence->node->variant;
  const char *word = sentence->shape->word;
  Verb *verb = sentence->verb;
  if (kind == VERB_USE || kind == VERB_MOVE) return;
  if (kind == VERB_CAST &&
      (verb->is_order || !verb->subject || property_number(verb->subject, PROPERTY_AIM, AIM_ENEMY) == AIM_SELF))
    return;
  if (!checker->scope.has_target) {
    ask_for_object(sentence, part->preposition,
                   arena_format(checker->arena, "this `%s` does not say whom it is for, and there is no `target` in %s",
                                word, checker->scope.where));
  } else if (kind == VERB_HEAL && routine->sort == SORT_SKILL &&
             property_number(routine, PROPERTY_AIM, AIM_ENEMY) == AIM_ENEMY) {
    ask_for_object(sentence, part->preposition,
                   "this would heal the enemy that the skill is aimed at; a healing skill needs `aim: ally`");
  } else if (kind != VERB_CAST && routine->sort == SORT_HANDLER && event_has(routine->event, EVENT_HAS_OTHER)) {
    ask_for_object(sentence, part->preposition,
                   arena_format(checker->arena,
                                "in %s, `target` is the other party, so this `%s` must say whom it is for",
                                checker->scope.where, word));
  }
  verb->object = node_make(checker->session, NODE_TARGET, 0, sentence->node->span, NULL);
  verb->object->type = TYPE_UNIT;
}

static bool check_place(Sentence *sentence) {
  Checker *checker = sentence->checker;
  const Node *node = sentence->node;
  const char *word = sentence->shape->word;
  const bool is_in_tactic = is_of(checker->scope.routine, ONLY(TACTIC));
  const char *help = NULL;
  if (node->variant == VERB_FIGHT && node->left) {
    add_help(checker->session,
             report_error(checker->session, node->span, "`fight` plays the whole battle, so it names no units"),
             "write `fight` alone, or `combat` for one unit's attack on another");
    return false;
  }
  if (verb_has(node->variant, VERB_PASSES_TIME) && (!is_of(checker->scope.routine, ENCOUNTER_SORTS) || node->left)) {
    help = "it belongs in an encounter's steps, with no unit before it";
  } else if (node->variant == VERB_FOLLOW && !is_in_tactic) {
    help = "it belongs in a tactic; a unit is given one with `tactic: NAME`";
  } else if (is_in_tactic && !(sentence->shape->flags & VERB_IS_ORDER)) {
    help = "a tactic only gives orders, such as `move`, `combat`, `cast` and `use`; put this in a skill and cast that";
  } else if (is_in_tactic && node->left && node->left->kind != NODE_SELF) {
    help = "a tactic gives orders only to `self`";
  }
  if (help)
    add_help(checker->session,
             report_error(checker->session, node->span, "this `%s` cannot be done in %s", word, checker->scope.where),
             "%s", help);
  return !help;
}

static void check_actor(Sentence *sentence) {
  Checker *checker = sentence->checker;
  const Node *node = sentence->node;
  const char *word = sentence->shape->word;
  if (node->left) check_typed(checker, sentence->verb->actor = node->left, TYPE_UNIT);
  if (node->left || checker->scope.has_self) return;
  if (!(sentence->shape->flags & VERB_NEEDS_NO_ACTOR)) {
    Diagnostic *error =
        report_error(checker->session, node->span, "someone has to do this `%s`, and there is no `self` in %s", word,
                     checker->scope.where);
    add_help(checker->session, error, "put a unit before it: `UNIT %s`", span_text(checker->session, node->span));
  } else if (node->variant == VERB_SUMMON &&
             (!sentence->parts[1].value ||
              (!sentence->parts[2].value && holder_of(checker) && holder_of(checker)->board))) {
    COMPLAIN(node->span, "with no unit to do it, `%s` needs `in` and a team, and on a map `at` and a cell", word);
  }
}

static uint32_t events_raised_by(VerbKind verb) {
  switch (verb) {
  case VERB_DAMAGE:
    return 1U << EVENT_DEALING_DAMAGE | 1U << EVENT_TAKING_DAMAGE | 1U << EVENT_DAMAGE_DEALT |
           1U << EVENT_DAMAGE_TAKEN | 1U << EVENT_DEFEAT | 1U << EVENT_KILL;
  case VERB_HEAL: return 1U << EVENT_BEING_HEALED;
  case VERB_APPLY: return 1U << EVENT_GAINING_STATUS | 1U << EVENT_APPLIED;
  case VERB_REMOVE: return 1U << EVENT_REMOVED;
  case VERB_SUMMON: return 1U << EVENT_SPAWNED;
  case VERB_COMBAT: return 1U << EVENT_COMBAT;
  case VERB_COUNTER: return 1U << EVENT_COUNTER;
  case VERB_USE: return 1U << EVENT_USE;
  case VERB_MOVE:
  case VERB_PUSH: return 1U << EVENT_MOVED;
  default: return 0;
  }
}

void check_verb(Checker *checker, Node *node) {
  Sentence sentence = {
      checker, node, NEW(checker->arena, Verb), verb_shape((VerbKind)node->variant), {{{0}, {0}, false, NULL}}, 0};
  Declaration *routine = checker->scope.routine;
  node->verb = sentence.verb;
  node->verb->is_order = is_of(routine, ONLY(TACTIC) | ENCOUNTER_SORTS);
  routine->raises |= events_raised_by((VerbKind)node->variant);
  if (node->variant == VERB_FIGHT) node->verb->ordinal = routine->fight_count++;
  read_form(&sentence);
  if (!check_place(&sentence) || !match_clauses(&sentence)) return;
  check_actor(&sentence);
  const int32_t errors = checker->session->error_count;
  bool amount_mentions_target = false;
  for (int32_t i = 0; i < sentence.part_count; i++) {
    const Part *part = &sentence.parts[i];
    const int32_t mentions = checker->target_mentions;
    if (part->value) check_part(&sentence, part);
    if (!part->value && names_a_unit(part) && checker->session->error_count == errors) supply_object(&sentence, part);
    if (i == 0 && node->verb->amount) amount_mentions_target = checker->target_mentions > mentions;
  }
  if (checker->session->error_count == errors) warn_about_verb(checker, node, amount_mentions_target);
}
