/* Finding what a name means, and saying what was probably meant when it means nothing. */
#include "check/checker.h"
#include "syntax/keywords.h"
#include "syntax/notebook.h"
#include "syntax/source.h"

#include <string.h>

Namespace namespace_of(Sort sort) {
  switch (sort) {
  case SORT_SKILL: return NAMESPACE_SKILL;
  case SORT_STAT:
  case SORT_PILE:
  case SORT_POOL: return NAMESPACE_STAT;
  case SORT_TACTIC: return NAMESPACE_TACTIC;
  case SORT_ENCOUNTER:
  case SORT_TEST: return NAMESPACE_ENCOUNTER;
  default: return NAMESPACE_SHARED;
  }
}

Declaration *look_up(const Node *name, Namespace space) {
  Declaration *user = name->span.file == STANDARD_FILE ? NULL : name->name->user[space];
  return user ? user : name->name->standard[space];
}

static const char *list_sorts(const Checker *checker, Sorts sorts) {
  const char *list = "";
  for (; sorts; sorts &= sorts - 1) {
    const char *separator = sorts & (sorts - 1) ? ", " : " or ";
    list = arena_format(checker->arena, "%s%s%s", list, *list ? separator : "", sort_word((Sort)lowest_bit(sorts)));
  }
  return list;
}

const char *describe_sorts(Checker *checker, Sorts sorts) {
  const char *list = list_sorts(checker, sorts);
  return arena_format(checker->arena, "%s %s", strchr("ie", list[0]) ? "an" : "a", list);
}

void guess_declaration(const Checker *checker, Guess *guess, Sorts sorts) {
  if (guess->notebook) guess->notebook->fitting_sorts |= sorts;
  for (int32_t i = 0; i < checker->model->declarations.count; i++) {
    const Declaration *declaration = checker->model->declarations.items[i];
    if (declaration->name && is_of(declaration, sorts)) guess_consider(guess, declaration->name->text);
  }
}

/* A spreadsheet's cell may hold anything. */
static bool can_be_declared(const char *name) {
  const int32_t first = text_next((Text){name, (int32_t)strlen(name)}, &(int32_t){0});
  return is_name_character(first) && !(first >= '0' && first <= '9');
}

static void advise_declaring(Checker *checker, Diagnostic *error, const char *name, Sorts sorts) {
  Session *session = checker->session;
  const bool is_in_sheet = session->files.items[error->span.file].is_sheet;
  if (is_in_sheet && sorts & ONLY(CONST)) {
    add_help(session, error, "write a number here, or a const that the script declares; a blank cell sets nothing");
  } else if (is_in_sheet && !can_be_declared(name)) {
    add_help(session, error, "this cell should hold a name, which starts with a letter");
  } else if (sorts & ONLY(STAT)) {
    add_help(session, error, "declare it at the top level: `stat %s`, or `pool %s` if it is spent and has a maximum",
             name, name);
  } else if (sorts == ONLY(PILE)) {
    add_help(session, error, "declare it at the top level: `pile %s`", name);
  } else if (sorts == ONLY(TEAM)) {
    add_help(session, error, "a team is declared by `team %s { }` in an encounter", name);
  } else if (sorts & (ONLY(TAG) | ONLY(POOL)) && !(sorts == (ONLY(TAG) | ONLY(STATUS)))) {
    add_help(session, error, "declare it at the top level: `%s %s`", sorts & ONLY(TAG) ? "tag" : "pool", name);
  } else if (sorts & ONLY(CONST)) {
    add_help(session, error,
             "name a value with `let %s = ...` in a body, or `const %s = ...` at the top level; a unit's own is a "
             "`stat`, read as `self.%s`",
             name, name, name);
  } else {
    add_help(session, error, "declare it at the top level: `%s %s%s`", sort_word((Sort)highest_bit(sorts)), name,
             sorts == ONLY(FUNC) ? "(x) = ..." : " { }");
  }
}

/* With no count in front, `d20kh1` is a legal name rather than dice. */
static bool advise_on_countless_dice(Session *session, Diagnostic *error, const char *name) {
  static const char digits[] = "0123456789";
  if (name[0] != 'd') return false;
  const char *keep = name + 1 + strspn(name + 1, digits);
  if (keep == name + 1 || keep[0] != 'k' || (keep[1] != 'h' && keep[1] != 'l')) return false;
  add_help(session, error, "say how many dice to roll and how many to keep, as in `2d20kh1`");
  return true;
}

static bool advise_on_foreign_name(Session *session, Diagnostic *error, const char *name, Sorts sorts) {
  if (sorts & ONLY(CONST))
    return advise_on_countless_dice(session, error, name) || advise_from_phrasebook(session, error, MEANT_VALUE, name);
  if (sorts == ONLY(FUNC)) return advise_from_phrasebook(session, error, MEANT_FUNC, name);
  if (sorts & ONLY(STAT)) return advise_from_phrasebook(session, error, MEANT_STAT, name);
  if (sorts == (ONLY(STATUS) | ONLY(TAG))) return advise_from_phrasebook(session, error, MEANT_STATUS, name);
  return sorts & ONLY(ROLE) && sorts & ONLY(TEAM) && advise_from_phrasebook(session, error, MEANT_STATE, name);
}

void report_unknown(Checker *checker, const Node *name, Sorts sorts, const char *wanted, Guess guess) {
  if ((name->name->is_doubtful || checker->request->lacks_files) && !guess.notebook) return;
  Session *session = checker->session;
  const char *text = name->name->text;
  /* A whole column of a spreadsheet, or all its rows, may have the one cause. */
  name->name->is_doubtful |= session->files.items[name->span.file].is_sheet;
  const Declaration *other = NULL;
  for (Namespace space = 0; space < NAMESPACE_COUNT && !other; space++) other = look_up(name, space);
  guess_declaration(checker, &guess, sorts);
  Diagnostic *error =
      other ? report_error(session, name->span, "`%s` is %s, but this needs %s", text,
                           describe_sorts(checker, 1U << other->sort), wanted)
            : report_error(session, name->span, "there is no %s named `%s`", strchr(wanted, ' ') + 1, text);
  if (other && other->sort == SORT_SKILL && sorts & (ONLY(STATUS) | ONLY(ITEM)) && !guess.best) {
    add_help(session, error, "a skill is done with `cast %s`, and asked about with `knows %s`", text, text);
  } else if (is_of(other, ONLY(STATUS)) && sorts == ONLY(SKILL)) {
    add_help(session, error, "a status is given with `apply %s`", text);
  } else if (is_of(other, ONLY(ITEM) | ONLY(KIND)) && sorts & ONLY(ROLE) && sorts & ONLY(TEAM)) {
    add_help(session, error, "ask about items with `has %s` or `wields %s`", text, text);
  } else if (is_of(other, ONLY(TERRAIN)) && sorts & ONLY(ROLE) && sorts & ONLY(TEAM)) {
    add_help(session, error, "ask where a unit stands with `in %s`", text);
  } else if (is_of(other, ONLY(ITEM)) && sorts == ONLY(SKILL) && !guess.best) {
    add_help(session, error, "an item is used with `use %s`, and goes in a pile declared like `pile bag: item`", text);
  } else if (is_of(other, ONLY(KIND)) && sorts == ONLY(ITEM)) {
    add_help(session, error, "declare an item of that kind: `item iron_%s: %s { power: 10 }`", text, text);
  } else if (is_of(other, ONLY(STAT)) && sorts == ONLY(POOL)) {
    add_help(session, error, "only a pool can be spent: declare it with `pool %s` instead", text);
  } else if (!advise_on_foreign_name(session, error, text, sorts) && !advise_guess(session, error, &guess) &&
             (!other || namespace_of(other->sort) != namespace_of((Sort)lowest_bit(sorts)))) {
    advise_declaring(checker, error, text, sorts);
  }
}

Declaration *resolve(Checker *checker, Node *name, Sorts sorts) {
  if (name->kind != NODE_NAME) {
    Diagnostic *error =
        report_error(checker->session, name->span, "this needs the name of %s", describe_sorts(checker, sorts));
    if (name->kind == NODE_STRING) {
      add_help(checker->session, error, "a name takes no quotes");
      add_fix(error, name->span, name->text.bytes);
    }
    return NULL;
  }
  Declaration *found = look_up(name, namespace_of((Sort)lowest_bit(sorts)));
  if (is_of(found, sorts)) return name->declaration = found;
  report_unknown(checker, name, sorts, describe_sorts(checker, sorts), guess_start(checker->session, name->name->text));
  return NULL;
}

void check_variable_name(Checker *checker, const Node *name) {
  if (!name->name->keyword || name->name->keyword->word_class != WORD_STEP) return;
  Diagnostic *error =
      report_error(checker->session, name->span,
                   "`%s` starts a step, so it cannot name a variable, a parameter or a placed unit", name->name->text);
  add_help(checker->session, error, "choose another name, such as `the_%s`", name->name->text);
}

Variable *variable_declare(Checker *checker, Name *name, Span span, Type type) {
  Variable *variable = NEW(checker->arena, Variable);
  *variable = (Variable){.name = name, .span = span, .type = type, .hidden = name->variable};
  if (checker->scope.routine) variable->index = checker->scope.routine->variable_count++;
  name->variable = variable;
  if (checker->session->notebook) PUSH(checker->arena, checker->session->notebook->variables, variable);
  return PUSH(checker->arena, checker->variables, variable);
}

void variables_close(Checker *checker, int32_t count) {
  while (checker->variables.count > count) {
    const Variable *variable = checker->variables.items[--checker->variables.count];
    variable->name->variable = variable->hidden;
  }
}

void note_use(Checker *checker, Declaration *used, UseKind kind) {
  Declaration *user = checker->scope.routine;
  if (!used || !user) return;
  const Use *last = user->uses.count > 0 ? &user->uses.items[user->uses.count - 1] : NULL;
  if (last && last->declaration == used && last->kind == kind) return;
  PUSH(checker->arena, user->uses, (Use){used, kind});
}

void note_feature(Checker *checker, Feature feature) {
  if (checker->scope.routine) checker->scope.routine->features |= feature;
}

Declaration *hub_of(Checker *checker, Hub hub) {
  static const char *const words[HUB_COUNT] = {[HUB_DESTINATIONS] = "destinations", [HUB_ITEM_POWER] = "power"};
  if (checker->hubs[hub]) return checker->hubs[hub];
  checker->hubs[hub] = declaration_make(checker, SORT_FORMULA, NULL, NOWHERE, checker->model->rules);
  checker->hubs[hub]->name = intern_text(checker->session, words[hub]);
  return checker->hubs[hub];
}

void note_dependency(Checker *checker, Declaration *from, Declaration *to, Span span) {
  if (from && to) PUSH(checker->arena, from->dependencies, (Dependency){to, span});
}
