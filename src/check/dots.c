/* What follows a dot: a stat or a pile of a unit, a stat that a declaration sets, or a part of a unit or a cell. */
#include "check/checker.h"

#include <string.h>

static const struct {
  const char *word;
  Type owner, type;
} parts[PART_COUNT] = {
    [PART_TEAM] = {"team", TYPE_UNIT, TYPE_TEAM},          [PART_CLASS] = {"class", TYPE_UNIT, TYPE_CLASS},
    [PART_WIELDED] = {"wielded", TYPE_UNIT, TYPE_ITEM},    [PART_CELL] = {"cell", TYPE_UNIT, TYPE_CELL},
    [PART_TERRAIN] = {"terrain", TYPE_CELL, TYPE_TERRAIN}, [PART_UNIT] = {"unit", TYPE_CELL, TYPE_UNIT}};

/* With several goblins placed, `goblin.hp` is far likelier to be a slip than a question about the class. */
Type check_before_dot(Checker *checker, Node *node) {
  const Declaration *encounter = holder_of(checker);
  bool is_placed = node->kind == NODE_NAME && node->name->is_doubtful;
  for (int32_t i = 0; node->kind == NODE_NAME && encounter && i < encounter->placed.count; i++)
    is_placed |= encounter->placed.items[i].name == node->name;
  return check_wanting(checker, node, is_placed ? TYPE_UNIT : TYPE_UNKNOWN);
}

static bool has_stat(Type owner, const Declaration *stat) {
  if (owner == TYPE_UNIT || (owner == TYPE_CELL && is_coordinate(stat))) return true;
  if (stat->sort == SORT_PILE || is_coordinate(stat)) return false;
  if (owner == TYPE_CLASS) return true;
  if (stat->builtin == STAT_MIN_RANGE || stat->builtin == STAT_MAX_RANGE) return owner == TYPE_SKILL;
  return stat->builtin == STAT_POWER ? owner == TYPE_SKILL || owner == TYPE_ITEM
                                     : stat->builtin == STAT_DECLARED && !stat->partner;
}

static Type report_lack(Checker *checker, const Node *node, Type owner) {
  Session *session = checker->session;
  const char *left = span_text(session, node->left->span);
  const char *word = node->right->name->text;
  /* What stands before the dot has been reported, and was only taken for a unit. */
  if (node->left->type != owner) return TYPE_UNKNOWN;
  Diagnostic *error =
      report_error(session, node->right->span, "`%s` is %s, which has no `%s`", left, describe_type(owner), word);
  if (owner == TYPE_CELL) add_help(session, error, "for the unit that stands there, write `%s.unit.%s`", left, word);
  if (owner == TYPE_UNIT) add_help(session, error, "for the cell that it stands on, write `%s.cell.%s`", left, word);
  if (owner == TYPE_UNIT) add_fix(error, span_before(error->span), "cell.");
  return TYPE_UNKNOWN;
}

static Type check_part(Checker *checker, Node *node, Type owner) {
  Guess guess = guess_start(checker->session, node->right->name->text);
  for (UnitPart part = PART_NONE + 1; part < PART_COUNT; part++) {
    if (parts[part].owner == owner) guess_consider(&guess, parts[part].word);
    if (strcmp(parts[part].word, guess.wanted) != 0) continue;
    if (parts[part].owner != owner) return report_lack(checker, node, owner);
    node->variant = (int32_t)part;
    if (part == PART_CLASS) note_feature(checker, FEATURE_CLASSES);
    return parts[part].type;
  }
  guess_declaration(checker, &guess, owner == TYPE_UNIT ? ONLY(PILE) : 0);
  report_unknown(checker, node->right, STAT_SORTS, describe_sorts(checker, STAT_SORTS), guess);
  return TYPE_UNKNOWN;
}

/* On a declaration a built-in property wins over a stat of its name, and most are no number. */
static bool is_unreadable(Checker *checker, const Node *node, Type owner, const Declaration *stat) {
  const Type holder = owner == TYPE_CELL ? TYPE_TERRAIN : owner;
  const char *word = node->right->name->text;
  bool is_number = false;
  if (owner == TYPE_UNIT || owner == TYPE_CLASS || (stat && stat->builtin != STAT_DECLARED) ||
      !property_called(word, type_shape(holder)->sort, &is_number) ||
      (is_number && (!stat || stat->type == TYPE_NUMBER)))
    return false;
  add_help(checker->session,
           report_error(checker->session, node->right->span,
                        "`%s` is a built-in property of %s, which a script cannot read", word, describe_type(holder)),
           "declare a stat with another name, and set that beside it");
  return true;
}

Type check_dot(Checker *checker, Node *node) {
  Type owner = check_before_dot(checker, node->left);
  const bool has_stats = owner == TYPE_CELL || (is_name_type(owner) && owner != TYPE_TAG && owner != TYPE_TEAM);
  if (!has_stats) has_type(checker, node->left, TYPE_UNIT);
  if (!has_stats) owner = TYPE_UNIT;
  node->rolls = node->left->rolls;
  Declaration *stat = look_up(node->right, NAMESPACE_STAT);
  if (is_unreadable(checker, node, owner, stat)) return TYPE_UNKNOWN;
  if (!stat) return check_part(checker, node, owner);
  if (!has_stat(owner, stat)) return report_lack(checker, node, owner);
  node->declaration = node->right->declaration = stat;
  if (owner == TYPE_UNIT) note_use(checker, stat, USE_PLAIN);
  if (owner == TYPE_ITEM && stat->builtin == STAT_POWER) note_item_power(checker, node);
  return stat->sort == SORT_PILE ? type_shape(stat->type)->set : stat->type;
}

bool check_pile(Checker *checker, Node *node) {
  Session *session = checker->session;
  if (node->kind == NODE_STAT && check_expression(checker, node) == TYPE_UNKNOWN) return false;
  if (node->kind == NODE_STAT && is_of(node->declaration, ONLY(PILE))) return true;
  const char *text = span_text(session, node->span);
  if (node->kind == NODE_NAME && is_of(look_up(node, NAMESPACE_STAT), ONLY(PILE))) {
    Diagnostic *error = report_error(session, node->span, "`%s` is a pile, so it needs a unit: whose is it?", text);
    if (checker->scope.has_self) advise_writing(session, error, arena_format(checker->arena, "self.%s", text));
    if (!checker->scope.has_self) add_help(session, error, "put a unit and a dot before it");
    return false;
  }
  add_help(session, report_error(session, node->span, "this needs a unit's pile, but `%s` is not one", text),
           "declare one at the top level, as in `pile deck`, and write it like `self.deck`");
  return false;
}
