/* What-if settings. Each is a tiny source file, NAME=VALUE, whose value is grafted onto the tree before it is checked,
 * so a wrong one gets the same messages as a wrong script. */
#include "check/checker.h"
#include "syntax/reader.h"
#include "syntax/source.h"

#include <string.h>

static Node *make_name(Checker *checker, int32_t file, int32_t start, int32_t end) {
  const char *text = checker->session->files.items[file].text.bytes;
  while (start < end && text[start] == ' ') start++;
  while (end > start && text[end - 1] == ' ') end--;
  Node *node = node_make(checker->session, NODE_NAME, 0, (Span){file, start, end - start}, NULL);
  const Text spelling = text_normalise(checker->session, (Text){text + start, end - start});
  node->name = intern(checker->session, spelling.bytes, (size_t)spelling.length);
  return node;
}

static bool is_same_setting(const Node *first, const Node *second) {
  const Declaration *stat = look_up(first, NAMESPACE_STAT);
  return first->name == second->name || (stat && stat->partner && stat->partner == look_up(second, NAMESPACE_STAT));
}

static void set_property(Checker *checker, Node **body, Node *key, Node *value) {
  if (!*body) *body = node_make(checker->session, NODE_BLOCK, BLOCK_PLAIN, key->span, NULL);
  Node *line = (*body)->body;
  while (line && (line->kind != NODE_PROPERTY || !is_same_setting(key, line->left))) line = line->next;
  if (!line) {
    line = node_make(checker->session, NODE_PROPERTY, 0, key->span, NULL);
    line->next = (*body)->body;
    (*body)->body = line;
  } else if (line->right->kind == NODE_PHRASE && !line->right->extra && !line->right->next &&
             value->kind != NODE_PHRASE) {
    /* A bare number keeps the old value's pool or unit of time, so that those can be swept. */
    value = node_make(checker->session, NODE_PHRASE, 0, value->span, (Node *[CHILD_COUNT]){value, line->right->right});
  }
  line->left = key;
  line->right = value;
}

static bool set_on_placed_units(Checker *checker, const Node *name, Node *key, const Node *value) {
  bool is_found = false;
  for (int32_t i = 0; i < checker->model->declarations.count; i++) {
    const Declaration *encounter = checker->model->declarations.items[i];
    EACH_NODE (team, is_of(encounter, ENCOUNTER_SORTS) ? lines_of(encounter) : NULL) {
      EACH_NODE (placement, team->kind == NODE_TEAM ? team->right : NULL) {
        if (!placement->variant || placement->last->name != name->name) continue;
        set_property(checker, &placement->extra, key, memcpy(NEW(checker->arena, Node), value, sizeof *value));
        is_found = true;
      }
    }
  }
  return is_found;
}

static void set_on_declaration(Checker *checker, const Node *name, Node *key, Node *value) {
  const Sorts sorts = HOLDER_SORTS | ONLY(ENCOUNTER) | ONLY(RULES) | ONLY(TABLE);
  Declaration *found = strcmp(name->name->text, "rules") == 0 ? checker->model->rules : NULL;
  for (Namespace space = 0; space < NAMESPACE_COUNT && !(found && takes_property(key, found->sort)); space++) {
    if (is_of(look_up(name, space), sorts)) found = look_up(name, space);
  }
  if (found) {
    set_property(checker, &found->node->last, key, value);
  } else if (!set_on_placed_units(checker, name, key, value)) {
    Guess guess = {.wanted = name->name->text};
    guess_declaration(checker, &guess, sorts);
    advise_guess(checker->session,
                 report_error(checker->session, name->span, "nothing with properties is named `%s`", guess.wanted),
                 &guess);
  }
}

/* A unit that was placed without a name of its own keeps the one that it had. */
static void swap_placement(Checker *checker, Node *placement, const Node *value) {
  if (!placement->variant && !placement->kept_name) placement->kept_name = placement->left->name;
  placement->left = memcpy(NEW(checker->arena, Node), value, sizeof *value);
}

static bool swap_placed_units(Checker *checker, const Node *name, const Node *value) {
  bool is_found = false;
  for (int32_t i = 0; i < checker->model->declarations.count; i++) {
    const Declaration *encounter = checker->model->declarations.items[i];
    EACH_NODE (team, is_of(encounter, ENCOUNTER_SORTS) ? lines_of(encounter) : NULL) {
      EACH_NODE (placement, team->kind == NODE_TEAM ? team->right : NULL) {
        if (placement->kind != NODE_PLACEMENT || placed_name(placement) != name->name) continue;
        if (value->kind == NODE_NAME && !value->next) {
          swap_placement(checker, placement, value);
        } else if (!is_found) {
          add_help(checker->session,
                   report_error(checker->session, value->span,
                                "`%s` is a placed unit, so it takes the name of a class or unit", name->name->text),
                   "one of its stats is set like `%s.hp=30`", name->name->text);
        }
        is_found = true;
      }
    }
  }
  return is_found;
}

static void set_const(Checker *checker, const Node *name, Node *value) {
  const Declaration *found = look_up(name, NAMESPACE_SHARED);
  if (is_of(found, ONLY(CONST) | ONLY(VARIABLE))) {
    if (value->next) report_comma_in_number(checker->session, value->span, value->next->span);
    found->node->last = value;
    return;
  }
  if (swap_placed_units(checker, name, value)) return;
  Guess guess = {.wanted = name->name->text};
  guess_declaration(checker, &guess, ONLY(CONST) | ONLY(VARIABLE));
  Diagnostic *error = report_error(checker->session, name->span, "there is no const named `%s`", guess.wanted);
  if (!advise_guess(checker->session, error, &guess))
    add_help(checker->session, error, "a property is set like `iron_axe.power=18`");
}

void apply_settings(Checker *checker) {
  for (int32_t i = 0; i < checker->request->setting_count; i++) {
    const int32_t file = checker->request->first_setting + i;
    const Text text = checker->session->files.items[file].text;
    const int32_t equals = (int32_t)strcspn(text.bytes, "=");
    const int32_t dot = (int32_t)strcspn(text.bytes, ".=");
    if (equals >= text.length - 1) {
      report_error(checker->session, (Span){file, 0, text.length},
                   "a setting is NAME=VALUE, such as `bonus=3` or `iron_axe.power=18`");
      continue;
    }
    Node *value = read_source(checker->session, file, equals + 1, READ_PROPERTY_VALUE);
    if (value && dot == equals) set_const(checker, make_name(checker, file, 0, dot), value);
    if (value && dot < equals)
      set_on_declaration(checker, make_name(checker, file, 0, dot), make_name(checker, file, dot + 1, equals), value);
  }
}
