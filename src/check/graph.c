/* Cycles and chains among declarations. The walk keeps its own stack, since a chain may be far past its limit. */
#include "base/limits.h"
#include "check/checker.h"

typedef struct {
  Declaration *declaration;
  int32_t next; /* dependency */
} Visit;

typedef VECTOR(Visit) Path;

static const char *explain_cycle(const Declaration *start) {
  if (is_of(start, ONLY(SKILL) | ONLY(TACTIC))) return "leads back to itself";
  if (is_of(start, ONLY(CONST) | ONLY(VARIABLE) | ONLY(TABLE) | ONLY(FUNC) | STAT_SORTS | ONLY(FORMULA)))
    return "depends on itself";
  return "is its own ancestor";
}

static void report_cycle(Checker *checker, const Path *path, Declaration *start) {
  enum { MOST_SHOWN = 12 };
  int32_t first = path->count - 1;
  while (path->items[first].declaration != start) first--;
  const Declaration *named = NULL;
  const char *names = "";
  Span span = start->span;
  for (int32_t i = first, shown = 0; i < path->count; i++) {
    const Visit *visit = &path->items[i];
    const Span step = visit->declaration->dependencies.items[visit->next - 1].span;
    if (step.file > STANDARD_FILE) span = step;
    if (!visit->declaration->name) continue;
    if (!named) named = visit->declaration;
    if (++shown <= MOST_SHOWN)
      names =
          arena_format(checker->arena, "%s%s -> ", names, shown < MOST_SHOWN ? visit->declaration->name->text : "...");
  }
  if (!named) named = start->owner;
  Diagnostic *error = report_error(checker->session, span, "%s `%s` %s: %s%s", sort_word(named->sort), name_of(named),
                                   explain_cycle(start), names, name_of(named));
  if (is_of(start, STAT_SORTS))
    add_help(checker->session, error, "`base(self.%s)` reads a stat without its modifiers", name_of(start));
  if (is_of(start, ONLY(SKILL))) add_help(checker->session, error, "to do something several times, use `repeat`");
  path->items[path->count - 1].declaration->is_broken = true;
}

static void measure_chain(Checker *checker, Declaration *declaration) {
  declaration->chain_length = 0;
  for (int32_t i = 0; i < declaration->dependencies.count; i++) {
    const Declaration *next = declaration->dependencies.items[i].declaration;
    const bool is_parent = next == declaration->parent;
    if (!is_parent && (next->sort != declaration->sort || !is_of(next, ONLY(SKILL) | ONLY(FUNC) | ONLY(TACTIC))))
      continue;
    declaration->chain_length = (int32_t)greater(declaration->chain_length, next->chain_length + 1);
    if (declaration->chain_length <= MAX_CHAIN) continue;
    const char *links = declaration->sort == SORT_SKILL ? "subskill" : sort_word(declaration->sort);
    report_fatal(checker->session, declaration->span, "this is past the limit of 1,000 for a chain of %ss",
                 is_parent ? "parent" : links);
  }
}

void walk_dependencies(Checker *checker, Sorts roots, void (*visit)(Checker *, Declaration *)) {
  const int32_t open = ++checker->walk;
  const int32_t done = ++checker->walk;
  Path path = {0};
  for (int32_t i = 0; i < checker->model->everything.count; i++) {
    Declaration *root = checker->model->everything.items[i];
    if (root->mark >= open || !is_of(root, roots)) continue;
    root->mark = open;
    PUSH(checker->arena, path, (Visit){root, 0});
    while (path.count > 0) {
      Visit *top = &path.items[path.count - 1];
      if (top->next == top->declaration->dependencies.count) {
        top->declaration->mark = done;
        measure_chain(checker, top->declaration);
        visit(checker, top->declaration);
        path.count--;
        continue;
      }
      Declaration *next = top->declaration->dependencies.items[top->next++].declaration;
      if (next->mark == open && !top->declaration->is_broken) report_cycle(checker, &path, next);
      if (next->mark >= open) continue;
      next->mark = open;
      PUSH(checker->arena, path, (Visit){next, 0});
    }
  }
}
