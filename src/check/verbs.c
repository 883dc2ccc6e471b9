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

static bool names_a_unit(const Part *part) {
  return strcmp(part->kind, "WHO") == 0 || strcmp(part->kind, "UNIT") == 0 || strcmp(part->kind, "AIM") == 0;
}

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
  if (strcmp(parts[1].preposition, "in") == 0 && node->right && node->right->kind == NODE_RELATION &&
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

static void check_cell(Sentence *sentence, Node *cell, Type type) {
  if (check_typed(sentence->checker, sentence->verb->cell = cell, type) && cell->type == TYPE_UNIT &&
      sentence->node->variant == VERB_MOVE)
    COMPLAIN(cell->span, "this needs a cell, `(X, Y)`%s", "; to approach a unit, write `toward`");
}

/* A unit, or else a cell. */
static void check_spot(Sentence *sentence, Node *spot) {
  check_typed(sentence->checker, spot, TYPE_CELL);
  *(spot->type == TYPE_UNIT ? &sentence->verb->object : &sentence->verb->cell) = spot;
}

static void check_goal(Sentence *sentence, Node *goal) {
  Verb *verb = sentence->verb;
  verb->heading = MOVE_TOWARD;
  if (goal->kind == NODE_APPROACH) {
    check_typed(sentence->checker, verb->low = goal->right, TYPE_NUMBER);
    check_typed(sentence->checker, verb->high = goal->extra, TYPE_NUMBER);
    goal = goal->left;
  }
  check_spot(sentence, goal);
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

static void check_what(Sentence *sentence, Node *what, Sorts sorts, UseKind use) {
  Checker *checker = sentence->checker;
  const VerbKind verb = (VerbKind)sentence->node->variant;
  if (!check_subject(checker, what, sorts)) return;
  sentence->verb->what = what;
  Declaration *subject = sentence->verb->subject = named_by(what);
  if (verb_has(verb, VERB_BRINGS)) note_use(checker, subject, use);
  if (verb == VERB_CAST || verb == VERB_FOLLOW) note_dependency(checker, checker->scope.routine, subject, what->span);
  if (!subject && verb == VERB_LEARN) note_feature(checker, FEATURE_LEARNS_ANY);
  if (!subject && verb == VERB_LAY) note_feature(checker, FEATURE_LAYS_ANY);
}

static void check_stacks(Sentence *sentence, Node *value, Sorts sorts) {
  if (value->kind == NODE_PHRASE && !value->extra) {
    check_typed(sentence->checker, sentence->verb->amount = value->left, TYPE_NUMBER);
    value = value->right;
  }
  if (value->kind == NODE_PHRASE) {
    COMPLAIN(value->span, "this needs %s, with a number before it if there are several",
             describe_sorts(sentence->checker, sorts));
  } else {
    check_what(sentence, value, sorts, USE_PLAIN);
  }
}

static void check_recruit(Sentence *sentence, Node *value) {
  if (value->kind != NODE_PHRASE) {
    check_what(sentence, value, UNIT_SORTS, USE_PLAIN);
    return;
  }
  add_help(sentence->checker->session, COMPLAIN(value->span, "`%s` brings one unit at a time", sentence->shape->word),
           "for several, write it like `repeat 2 { summon wolf }`");
}

/* The piles come last in the sentence, but say what its first part is. */
static void check_piles(Sentence *sentence) {
  Checker *checker = sentence->checker;
  Node **piles = sentence->verb->piles;
  for (int32_t i = 1; i < sentence->part_count; i++)
    piles[i - 1] = check_pile(checker, sentence->parts[i].value) ? sentence->parts[i].value : NULL;
  if (piles[0] && piles[1] && piles[0]->type != piles[1]->type)
    report_error(checker->session, piles[1]->span, "`%s` is %s, so it cannot take from %s",
                 span_text(checker->session, piles[1]->span), describe_type(piles[1]->type),
                 describe_type(piles[0]->type));
}

/* Elsewhere `all` is a slip for `units`, which would be poor advice here. */
static bool draws_all(Sentence *sentence) {
  Session *session = sentence->checker->session;
  const Node *count = sentence->parts[0].value, *pile = sentence->verb->piles[0];
  if (sentence->node->variant != VERB_DRAW || !pile || !count || count->kind != NODE_NAME) return false;
  if (strcmp(count->name->text, "all") != 0 || count->name->variable || look_up(count, NAMESPACE_SHARED)) return false;
  advise_writing(session, report_error(session, count->span, "`draw` takes a number of copies"),
                 arena_format(&session->arena, "count(%s)", span_text(session, pile->span)));
  return true;
}

static void check_copies(Sentence *sentence, Node *value) {
  const Node *pile = sentence->verb->piles[0];
  if (pile) check_stacks(sentence, value, type_shape(pile->declaration->type)->sorts);
  const Declaration *subject = sentence->verb->subject;
  if (is_of(subject, ONLY(SKILL)) && subject->node->right)
    report_error(sentence->checker->session, sentence->verb->what->span,
                 "`%s` takes parameters, so it cannot be in a pile", name_of(subject));
  if (sentence->node->variant == VERB_PUT) note_use(sentence->checker, sentence->verb->subject, USE_VALUE);
}

static void check_tags(Sentence *sentence, Node *tags) {
  EACH_NODE (tag, sentence->verb->list = tags) {
    if (check_subject(sentence->checker, tag, ONLY(TAG))) note_use(sentence->checker, named_by(tag), USE_PLAIN);
  }
}

static void check_aim(Sentence *sentence, Node *aim) {
  const Verb *verb = sentence->verb;
  check_typed(sentence->checker, sentence->verb->object = aim,
              verb->subject && !aims_at_cell(verb->subject) ? TYPE_UNIT : TYPE_CELL);
}

bool has_steps(const Declaration *skill) {
  EACH_NODE (line, lines_of(skill)) {
    if (is_step_or_note(line) || line->kind == NODE_BROKEN) return true;
  }
  return skill->is_broken || (skill->parent && has_steps(skill->parent));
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
  /* In `cast pick(self.hand)` the call gives the skill. */
  const bool has_arguments = value->kind == NODE_CALL && value->span.offset == value->left->span.offset &&
                             (look_up(value->left, NAMESPACE_SKILL) || !is_function(value->left));
  check_what(sentence, has_arguments ? value->left : value, ONLY(SKILL), USE_PLAIN);
  if (verb->what && !verb->subject) {
    if (has_arguments) COMPLAIN(value->span, "a skill that is cast through a value takes no parameters%s", "");
    checker->scope.routine->raises = ~0U;
    note_feature(checker, FEATURE_CASTS_ANY);
  }
  if (!verb->subject) return;
  verb->list = has_arguments ? value->right : NULL;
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
  if (strcmp(part->preposition, "away") == 0) {
    verb->heading = MOVE_AWAY;
    check_spot(sentence, value);
    return;
  }
  if (IS("WHO") || IS("UNIT")) check_typed(checker, verb->object = value, IS("WHO") ? TYPE_UNITS : TYPE_UNIT);
  if (IS("AIM")) check_aim(sentence, value);
  if (IS("TAGS")) check_tags(sentence, value);
  if (IS("COPIES")) check_copies(sentence, value);
  if (IS("TERRAIN")) check_what(sentence, value, ONLY(TERRAIN), USE_LAYS);
  if (IS("STATUS")) check_stacks(sentence, value, ONLY(STATUS));
  if (IS("STATUSES")) check_stacks(sentence, value, ONLY(STATUS) | ONLY(TAG));
  if (IS("DURATION")) verb->duration = check_duration(checker, value);
  if (IS("CONDITION")) check_typed(checker, verb->until = value, TYPE_BOOL);
  if (IS("ITEM")) check_what(sentence, value, ONLY(ITEM), USE_PLAIN);
  if (IS("RECRUIT")) check_recruit(sentence, value);
  if (IS("ROLE")) check_what(sentence, value, ONLY(ROLE), USE_PLAIN);
  if (IS("SKILL")) check_what(sentence, value, ONLY(SKILL), USE_KNOWS);
  if (IS("TACTIC")) check_what(sentence, value, ONLY(TACTIC), USE_PLAIN);
  if (IS("TEAM")) check_subject(checker, verb->team = value, ONLY(TEAM));
  if (IS("CALL")) check_cast(sentence, value);
  if (IS("CELL") || IS("CELLS")) check_cell(sentence, value, IS("CELL") ? TYPE_CELL : TYPE_CELLS);
  if (IS("GOAL")) check_goal(sentence, value);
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
  const bool aims_by_itself = verb->subject ? property_number(verb->subject, PROPERTY_AIM, AIM_ENEMY) == AIM_SELF
                                            : !verb->what || !checker->scope.has_target;
  if (kind == VERB_CAST && (verb->is_order || aims_by_itself)) return;
  const bool takes_cell = kind == VERB_CAST && (!verb->subject || aims_at_cell(verb->subject));
  if (!checker->scope.has_target) {
    ask_for_object(sentence, part->preposition,
                   arena_format(checker->arena, "this `%s` does not say whom it is for, and there is no `target` in %s",
                                word, checker->scope.where));
  } else if (checker->scope.target_is_cell && !takes_cell) {
    add_help(checker->session,
             report_error(checker->session, sentence->node->span,
                          "this skill is aimed at a cell, so this `%s` must say whom it is for", word),
             strcmp(part->kind, "WHO") == 0
                 ? "add `%s target.unit` for the unit that stands there, or `%s units within 1 of target` for an area"
                 : "add `%s target.unit` for the unit that stands there",
             part->preposition, part->preposition);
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
  verb->object->type = checker->scope.target_is_cell ? TYPE_CELL : TYPE_UNIT;
  verb->is_object_implied = true;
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
  } else if (node->variant == VERB_REDIRECT &&
             (!is_of(checker->scope.routine, ONLY(HANDLER)) ||
              !event_has(checker->scope.routine->event, EVENT_CAN_BE_REDIRECTED) || node->left)) {
    help = "it belongs in `on taking_damage` or `on targeted`, with no unit before it";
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
  /* A push from a cell needs no one to push. */
  if (node->left || checker->scope.has_self || (node->variant == VERB_PUSH && sentence->parts[2].value)) return;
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
  case VERB_DEPLOY: return 1U << EVENT_DEPLOYED;
  case VERB_BENCH: return RAISES_ABSENCE;
  case VERB_CAST: return 1U << EVENT_CASTING | 1U << EVENT_TARGETED | 1U << EVENT_CAST_DONE;
  case VERB_COMBAT: return 1U << EVENT_COMBAT;
  case VERB_COUNTER: return 1U << EVENT_COUNTER;
  case VERB_USE: return 1U << EVENT_USE;
  case VERB_MOVE: return 1U << EVENT_MOVED | 1U << EVENT_STEPPING | 1U << EVENT_STEPPED;
  case VERB_PUSH: return 1U << EVENT_MOVED | 1U << EVENT_COLLIDED;
  case VERB_PLACE: return 1U << EVENT_MOVED;
  default: return 0;
  }
}

static void note_verb(Declaration *routine, VerbKind verb) {
  static const uint32_t features[VERB_COUNT] = {
      [VERB_SUMMON] = FEATURE_SUMMONS, [VERB_BENCH] = FEATURE_BENCH,       [VERB_DEPLOY] = FEATURE_BENCH,
      [VERB_JOIN] = FEATURE_SIDES,     [VERB_HASTEN] = FEATURE_HASTE,      [VERB_LEARN] = FEATURE_TRAINING,
      [VERB_TRAIN] = FEATURE_TRAINING, [VERB_LEVEL_UP] = FEATURE_TRAINING, [VERB_FORGET] = FEATURE_TRAINING};
  routine->features |= features[verb];
  routine->redirects |= verb == VERB_REDIRECT;
  /* A subskill raises no events of its own. */
  if (verb != VERB_CAST || routine->sort != SORT_SKILL) routine->raises |= events_raised_by(verb);
}

void check_verb(Checker *checker, Node *node) {
  Sentence sentence = {
      checker, node, NEW(checker->arena, Verb), verb_shape((VerbKind)node->variant), {{{0}, {0}, false, NULL}}, 0};
  Declaration *routine = checker->scope.routine;
  node->verb = sentence.verb;
  node->verb->is_order = is_of(routine, ONLY(TACTIC) | ENCOUNTER_SORTS);
  note_verb(routine, (VerbKind)node->variant);
  if (node->variant == VERB_FIGHT) node->verb->ordinal = routine->fight_count++;
  read_form(&sentence);
  if (!check_place(&sentence) || !match_clauses(&sentence)) return;
  check_actor(&sentence);
  const int32_t errors = checker->session->error_count;
  bool amount_mentions_target = false;
  if (strcmp(sentence.parts[1].kind, "PILE") == 0) check_piles(&sentence);
  if (draws_all(&sentence)) return;
  for (int32_t i = 0; i < sentence.part_count; i++) {
    const Part *part = &sentence.parts[i];
    const int32_t mentions = checker->target_mentions;
    if (part->value) check_part(&sentence, part);
    if (!part->value && names_a_unit(part) && checker->session->error_count == errors) supply_object(&sentence, part);
    if (i == 0 && node->verb->amount) amount_mentions_target = checker->target_mentions > mentions;
  }
  routine->casts_any |= node->variant == VERB_CAST && !node->verb->what;
  if (checker->session->error_count == errors) warn_about_verb(checker, node, amount_mentions_target);
}
