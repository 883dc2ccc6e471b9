/* Properties: which declarations take which, and the shape of each one's value. */
#include "check/checker.h"
#include "syntax/reader.h"
#include "syntax/source.h"

#include <string.h>

typedef enum {
  SHAPE_TEXT,
  SHAPE_SYMBOL,
  SHAPE_NUMBER,
  SHAPE_LIMIT,
  SHAPE_BOOL,
  SHAPE_RANGE,
  SHAPE_DURATION,
  SHAPE_TURN,
  SHAPE_CHOICE,
  SHAPE_NAME,
  SHAPE_FORMULA,
  SHAPE_PILE,
  SHAPE_LATER, /* its declaration checks it */
  /* The rest take lists. */
  SHAPE_CHOICES,
  SHAPE_NAMES,
  SHAPE_SKILLS,
  SHAPE_COSTS,
  SHAPE_MAP
} Shape;

typedef struct {
  const char *word;
  Sorts takers;
  Property property;
  Shape shape;
  uint32_t detail; /* the least number, the sorts of a name, or the type of a formula */
  const char *const *choices;
} Rule;

#define CHOICES(...) \
  (const char *const[]) { __VA_ARGS__, NULL }

static const Rule rules[] = {
    {"about", ~(Sorts)0, PROPERTY_ABOUT, SHAPE_TEXT, 0, NULL},
    {"tags", HOLDER_SORTS, PROPERTY_TAGS, SHAPE_NAMES, ONLY(TAG), NULL},
    {"role", UNIT_SORTS | ONLY(KIND), PROPERTY_ROLE, SHAPE_NAME, ONLY(ROLE), NULL},
    {"strong", ONLY(KIND), PROPERTY_STRONG, SHAPE_NAMES, ONLY(KIND), NULL},
    {"weak", ONLY(KIND), PROPERTY_WEAK, SHAPE_NAMES, ONLY(KIND), NULL},
    {"min_range", ONLY(KIND), PROPERTY_MIN_RANGE, SHAPE_NUMBER, 0, NULL},
    {"power", ONLY(ITEM), PROPERTY_POWER, SHAPE_FORMULA, TYPE_NUMBER, NULL},
    {"range", UNIT_SORTS | ONLY(ITEM), PROPERTY_RANGE, SHAPE_RANGE, 1, NULL},
    {"can_wield", UNIT_SORTS, PROPERTY_CAN_WIELD, SHAPE_NAMES, ONLY(KIND), NULL},
    {"wields", UNIT_SORTS, PROPERTY_WIELDS, SHAPE_NAME, ONLY(ITEM), NULL},
    {"items", UNIT_SORTS, PROPERTY_ITEMS, SHAPE_NAMES, ONLY(ITEM), NULL},
    {"skills", UNIT_SORTS, PROPERTY_SKILLS, SHAPE_SKILLS, 0, NULL},
    {"tactic", UNIT_SORTS, PROPERTY_TACTIC, SHAPE_NAME, ONLY(TACTIC), NULL},
    {"duration", ONLY(STATUS), PROPERTY_DURATION, SHAPE_DURATION, 0, NULL},
    {"expires", ONLY(STATUS), PROPERTY_EXPIRES, SHAPE_CHOICE, 0, CHOICES("turn_end", "turn_start")},
    {"max_stacks", ONLY(STATUS), PROPERTY_MAX_STACKS, SHAPE_LIMIT, 1, NULL},
    {"prevents", ONLY(STATUS), PROPERTY_PREVENTS, SHAPE_CHOICES, 0,
     CHOICES("move", "combat", "counter", "cast", "use", "trade", "equip")},
    {"symbol", ONLY(TERRAIN), PROPERTY_SYMBOL, SHAPE_SYMBOL, 0, NULL},
    {"cost", ONLY(TERRAIN), PROPERTY_ENTRY_COST, SHAPE_FORMULA, TYPE_NUMBER, NULL},
    {"solid", ONLY(TERRAIN), PROPERTY_SOLID, SHAPE_BOOL, 0, NULL},
    {"range", ONLY(SKILL), PROPERTY_RANGE, SHAPE_RANGE, 0, NULL},
    {"cost", ONLY(SKILL), PROPERTY_COST, SHAPE_COSTS, 0, NULL},
    {"cooldown", ONLY(SKILL), PROPERTY_COOLDOWN, SHAPE_DURATION, 0, NULL},
    {"when", ONLY(SKILL), PROPERTY_WHEN, SHAPE_FORMULA, TYPE_BOOL, NULL},
    {"aim", ONLY(SKILL), PROPERTY_AIM, SHAPE_CHOICE, 0, CHOICES("enemy", "ally", "self", "fallen", "cell")},
    {"max_level", ONLY(SKILL), PROPERTY_MAX_LEVEL, SHAPE_NUMBER, 1, NULL},
    {"min_xp", ONLY(SKILL), PROPERTY_MIN_XP, SHAPE_FORMULA, TYPE_NUMBER, NULL},
    {"xp_per_cast", ONLY(SKILL), PROPERTY_XP_PER_CAST, SHAPE_NUMBER, 0, NULL},
    {"needs", ONLY(SKILL), PROPERTY_NEEDS, SHAPE_SKILLS, 0, NULL},
    {"rounding", ONLY(RULES), PROPERTY_ROUNDING, SHAPE_CHOICE, 0, CHOICES("down", "up", "nearest")},
    {"turn", ONLY(RULES), PROPERTY_TURN, SHAPE_TURN, 0, NULL},
    {"distance", ONLY(RULES), PROPERTY_DISTANCE, SHAPE_CHOICE, 0, CHOICES("walking", "manhattan", "straight")},
    {"blocking", ONLY(RULES), PROPERTY_BLOCKING, SHAPE_CHOICE, 0, CHOICES("enemies", "all", "none")},
    {"trade_range", ONLY(RULES), PROPERTY_TRADE_RANGE, SHAPE_RANGE, 1, NULL},
    {"initiative", ONLY(RULES) | ENCOUNTER_SORTS, PROPERTY_INITIATIVE, SHAPE_FORMULA, TYPE_NUMBER, NULL},
    {"map", ENCOUNTER_SORTS, PROPERTY_MAP, SHAPE_MAP, 0, NULL},
    {"rounds", ENCOUNTER_SORTS, PROPERTY_ROUNDS, SHAPE_NUMBER, 0, NULL},
    {"summons", ENCOUNTER_SORTS, PROPERTY_SUMMONS, SHAPE_NUMBER, 0, NULL},
    {"uses", ONLY(SKILL) | ONLY(ITEM) | ONLY(KIND), PROPERTY_USES, SHAPE_NUMBER, 1, NULL},
    {"plays_to", ONLY(PILE) | ONLY(SKILL), PROPERTY_PLAYS_TO, SHAPE_PILE, 0, NULL},
    {"benched", UNIT_SORTS, PROPERTY_BENCHED, SHAPE_BOOL, 0, NULL},
    {"sight", ONLY(RULES) | ONLY(SKILL) | ONLY(ITEM) | ONLY(KIND), PROPERTY_SIGHT, SHAPE_BOOL, 0, NULL},
    {"opaque", ONLY(TERRAIN), PROPERTY_OPAQUE, SHAPE_BOOL, 0, NULL},
    {"grid", ONLY(RULES), PROPERTY_GRID, SHAPE_CHOICE, 0, (const char *const[]){GRIDS(GRID_WORD) NULL}},
    {"zone_of_control", ONLY(RULES), PROPERTY_ZONE_OF_CONTROL, SHAPE_FORMULA, TYPE_BOOL, NULL},
    {"split_move", ONLY(RULES), PROPERTY_SPLIT_MOVE, SHAPE_FORMULA, TYPE_BOOL, NULL},
    {"ready", ONLY(RULES), PROPERTY_READY, SHAPE_FORMULA, TYPE_BOOL, NULL},
    {"reorder", ONLY(RULES), PROPERTY_REORDER, SHAPE_BOOL, 0, NULL},
    {"ties", ONLY(RULES), PROPERTY_TIES, SHAPE_CHOICE, 0, CHOICES("placement", "random")},
    {"latecomers", ONLY(RULES), PROPERTY_LATECOMERS, SHAPE_CHOICE, 0, CHOICES("wait", "act")},
    {"default", ONLY(TABLE), PROPERTY_DEFAULT, SHAPE_LATER, 0, NULL},
    {"rows", ONLY(TABLE), PROPERTY_ROWS, SHAPE_TEXT, 0, NULL},
    {"file", ONLY(TABLE), PROPERTY_FILE, SHAPE_TEXT, 0, NULL},
};

static const Rule *find_rule(const Node *name, Sorts takers) {
  /* On a unit, a script's own stat keeps its name. */
  if (!(takers & ~UNIT_SORTS) && name->name->user[NAMESPACE_STAT] && strcmp(name->name->text, "benched") == 0)
    return NULL;
  for (int32_t i = 0; i < COUNT_OF(rules); i++) {
    if (rules[i].takers & takers && strcmp(rules[i].word, name->name->text) == 0) return &rules[i];
  }
  return NULL;
}

Property property_called(const char *word, Sort sort, bool *is_number) {
  for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
    if (!(rule->takers >> sort & 1) || strcmp(rule->word, word) != 0) continue;
    *is_number = rule->shape == SHAPE_NUMBER || rule->shape == SHAPE_LIMIT || rule->shape == SHAPE_DURATION;
    return rule->property;
  }
  return PROPERTY_NONE;
}

bool property_adds_up(Property property) {
  if (property == PROPERTY_PILE) return true;
  for (int32_t i = 0; i < COUNT_OF(rules); i++) {
    if (rules[i].property == property) return rules[i].shape >= SHAPE_CHOICES && rules[i].shape <= SHAPE_SKILLS;
  }
  return false;
}

/* Or a pile. */
static Declaration *settable_stat(const Node *name, Sort sort) {
  Declaration *stat = HOLDER_SORTS >> sort & 1 ? look_up(name, NAMESPACE_STAT) : NULL;
  if (!stat || is_coordinate(stat)) return NULL;
  if (UNIT_SORTS >> sort & 1) return stat->sort == SORT_POOL ? stat->partner : stat;
  const bool is_declared = stat->builtin == STAT_DECLARED && stat->sort == SORT_STAT && !stat->partner;
  return is_declared || (sort == SORT_SKILL && stat->builtin == STAT_POWER) ? stat : NULL;
}

ColumnShape column_shape(const Node *header, Sort sort) {
  const Rule *rule = find_rule(header, 1U << sort);
  if (!rule) {
    const Declaration *stat = settable_stat(header, sort);
    if (!is_name_type(stat->type)) return (ColumnShape){.holds = COLUMN_OF_VALUES};
    return (ColumnShape){COLUMN_OF_NAMES, namespace_of(type_shape(stat->type)->sort),
                         .is_list = stat->sort == SORT_PILE, .has_counts = stat->sort == SORT_PILE};
  }
  switch (rule->shape) {
  case SHAPE_TEXT:
  case SHAPE_SYMBOL: return (ColumnShape){.holds = COLUMN_OF_TEXT};
  case SHAPE_SKILLS: return (ColumnShape){COLUMN_OF_NAMES, NAMESPACE_SKILL, .is_list = true, .has_levels = true};
  case SHAPE_NAME:
  case SHAPE_NAMES:
    return (ColumnShape){COLUMN_OF_NAMES, namespace_of((Sort)lowest_bit(rule->detail)),
                         .is_list = rule->shape == SHAPE_NAMES};
  case SHAPE_PILE:
  case SHAPE_CHOICE:
  case SHAPE_CHOICES: return (ColumnShape){COLUMN_OF_NAMES, NAMESPACE_STAT, .is_list = rule->shape == SHAPE_CHOICES};
  default: return (ColumnShape){.holds = COLUMN_OF_VALUES};
  }
}

bool aims_at_cell(const Declaration *skill) {
  for (; skill; skill = skill->parent) {
    EACH_NODE (line, lines_of(skill)) {
      if (line->kind == NODE_PROPERTY && strcmp(line->left->name->text, "aim") == 0)
        return line->right->kind == NODE_NAME && strcmp(line->right->name->text, "cell") == 0;
    }
  }
  return false;
}

bool takes_property(const Node *name, Sort sort) { return find_rule(name, 1U << sort) || settable_stat(name, sort); }

void guess_property(const Checker *checker, Guess *guess, Sort sort) {
  for (int32_t i = 0; i < COUNT_OF(rules); i++) {
    if (rules[i].takers >> sort & 1) guess_consider(guess, rules[i].word);
  }
  if (UNIT_SORTS >> sort & 1) guess_declaration(checker, guess, STAT_SORTS | ONLY(PILE));
  for (int32_t i = 0; !(UNIT_SORTS >> sort & 1) && i < checker->model->declarations.count; i++) {
    const Declaration *stat = checker->model->declarations.items[i];
    if (stat->sort == SORT_STAT && settable_stat(&(Node){.name = stat->name, .span.file = MAIN_FILE}, sort))
      guess_consider(guess, stat->name->text);
  }
}

static Meant meant_as_property_of(Sort sort) {
  switch (sort) {
  case SORT_SKILL: return MEANT_SKILL_PROPERTY;
  case SORT_ITEM: return MEANT_ITEM_PROPERTY;
  case SORT_STATUS: return MEANT_STATUS_PROPERTY;
  case SORT_CLASS:
  case SORT_UNIT: return MEANT_UNIT_PROPERTY;
  default: return MEANT_PROPERTY;
  }
}

void report_unknown_property(Checker *checker, const Declaration *declaration, const Node *name) {
  Session *session = checker->session;
  const char *word = name->name->text;
  const bool is_unit = is_of(declaration, UNIT_SORTS);
  if (name->name->is_doubtful || (is_unit && checker->request->lacks_files)) return;
  Diagnostic *error =
      report_error(session, name->span, "%s has no property%s `%s`",
                   declaration->sort == SORT_RULES ? "`rules`" : describe_sorts(checker, 1U << declaration->sort),
                   is_unit ? " or stat" : "", word);
  Guess guess = guess_start(checker->session, word);
  guess_property(checker, &guess, declaration->sort);
  if (is_of(declaration, ENCOUNTER_SORTS) && find_rule(name, ONLY(RULES))) {
    add_help(session, error, "it holds for the whole game, so it goes in `rules { }` at the top level");
    return;
  }
  if (advise_guess(session, error, &guess) || advise_from_phrasebook(session, error, MEANT_PROPERTY, word) ||
      advise_from_phrasebook(session, error, meant_as_property_of(declaration->sort), word))
    return;
  const char *list = "";
  for (int32_t i = 1; i < COUNT_OF(rules); i++) {
    if (is_of(declaration, rules[i].takers)) list = arena_format(checker->arena, "%s`%s`, ", list, rules[i].word);
  }
  if (session->files.items[name->span.file].is_sheet && !look_up(name, NAMESPACE_STAT)) {
    add_help(session, error,
             "declare it at the top level, as in `stat %s`; or start the header with `#` to leave the column out",
             word);
  } else if (is_unit && (!find_rule(name, ~(Sorts)0) || find_rule(name, ~(Sorts)0)->property > PROPERTY_PILE)) {
    add_help(session, error,
             "to give units this stat, declare it at the top level: `stat %s`, or `pool %s` if it is spent and has a "
             "maximum",
             word, word);
  } else if (is_of(declaration, ONLY(SKILL)) && name->name->keyword) {
    add_help(session, error, "a step has no colon: `%s ...`", word);
  } else if (look_up(name, NAMESPACE_STAT) && is_of(declaration, HOLDER_SORTS & ~ONLY(SKILL))) {
    add_help(session, error, "to change that stat of its holder, write it like `modify %s + 2`", word);
  } else {
    add_help(session, error, "it takes %s`about`", list);
  }
}

static int32_t check_choice(Checker *checker, const Rule *rule, const Node *value) {
  Guess guess = guess_start(checker->session,
                            value->kind == NODE_NAME ? value->name->text : span_text(checker->session, value->span));
  const char *list = "";
  const char *stem = NULL;
  for (int32_t i = 0; rule->choices[i]; i++) {
    if (strcmp(rule->choices[i], guess.wanted) == 0) return i;
    guess_consider(&guess, rule->choices[i]);
    /* `hexagonal` is nearer to `diagonal`, but means `hex`. */
    if (strncmp(rule->choices[i], guess.wanted, strlen(rule->choices[i])) == 0) stem = rule->choices[i];
    list = arena_format(checker->arena, "%s%s`%s`", list, i == 0 ? "" : (rule->choices[i + 1] ? ", " : " or "),
                        rule->choices[i]);
  }
  Diagnostic *error = report_error(checker->session, value->span, "`%s` takes %s", rule->word, list);
  if (stem) guess = (Guess){.wanted = guess.wanted, .best = stem, .distance = 1};
  const Meant meant = rule->property == PROPERTY_AIM ? MEANT_AIM : MEANT_CHOICE;
  if (!advise_from_phrasebook(checker->session, error, meant, guess.wanted))
    advise_guess(checker->session, error, &guess);
  return 0;
}

static void check_limit(Checker *checker, Node *value, int32_t least, int32_t *limit) {
  if (value->kind == NODE_NAME && strcmp(value->name->text, "unlimited") == 0 && !look_up(value, NAMESPACE_SHARED)) {
    *limit = UNLIMITED;
  } else {
    check_whole_constant(checker, value, least, INT32_MAX, limit);
  }
}

static void check_range(Checker *checker, Node *line, int32_t start) {
  Node *value = line->right;
  line->low = start;
  line->high = UNLIMITED;
  if (looks_like_a_range(value)) {
    advise_writing(checker->session,
                   report_error(checker->session, value->span, "a range is written with two dots, not a minus"),
                   arena_format(checker->arena, "%s..%s", span_text(checker->session, value->left->span),
                                span_text(checker->session, value->right->span)));
  } else if (value->kind != NODE_ANY &&
             (value->kind != NODE_RANGE || check_whole_constant(checker, value->left, 0, INT32_MAX, &line->low))) {
    check_whole_constant(checker, value->kind == NODE_RANGE ? value->right : value, line->low, INT32_MAX, &line->high);
  }
}

static void check_fixed_duration(Checker *checker, Node *line) {
  const Node *turns = check_duration(checker, line->right);
  Fraction value;
  if (turns && evaluate_constant(checker, turns, &value))
    line->low = (int32_t)clamped(sk_fraction_round(value, ROUND_UP), 0, INT32_MAX - 1);
}

static void check_turn(Checker *checker, const Node *line) {
  Node *value = line->right;
  Fraction seconds;
  const Node *turns = check_duration(checker, value);
  if (!turns || !evaluate_constant(checker, value->kind == NODE_PHRASE ? value->left : value, &seconds)) return;
  if (turns == value->left || seconds.numerator <= 0) {
    report_error(checker->session, value->span, "a turn lasts a positive number of seconds, as in `turn: 6 seconds`");
  } else {
    checker->model->seconds_in_a_turn = seconds;
  }
}

static void check_text(Checker *checker, Node *line, bool is_symbol) {
  const Node *value = line->right;
  int32_t offset = 0;
  if (value->kind != NODE_STRING) {
    advise_writing(checker->session,
                   report_error(checker->session, value->span, "`%s` takes text in quotes", line->left->name->text),
                   arena_format(checker->arena, "\"%s\"", span_text(checker->session, value->span)));
  } else if (is_symbol) {
    if (value->text.length > 0) line->low = text_next(value->text, &offset);
    if (offset == value->text.length && line->low > ' ' && !is_blank_character(line->low)) return;
    report_error(checker->session, value->span, "a symbol is one visible character");
  }
}

static void check_skills(Checker *checker, const Node *line) {
  EACH_NODE (entry, line->right) {
    const bool has_level = entry->kind == NODE_PHRASE;
    entry->variant = 1;
    if (has_level && (!entry->extra || strcmp(entry->right->name->text, "level") != 0)) {
      report_error(checker->session, entry->span, "each entry is `SKILL` or `SKILL level N`, with commas between them");
      continue;
    }
    entry->declaration = resolve(checker, has_level ? entry->left : entry, ONLY(SKILL));
    if (has_level) check_whole_constant(checker, entry->extra, 1, INT32_MAX, &entry->variant);
    if (line->variant == PROPERTY_SKILLS) note_use(checker, entry->declaration, USE_KNOWS);
  }
}

static void check_costs(Checker *checker, Declaration *skill, Node *line) {
  EACH_NODE (entry, line->right) {
    if (entry->kind != NODE_PHRASE || entry->extra) {
      Diagnostic *error = report_error(checker->session, entry->span, "a cost is an amount and the pool that pays it");
      add_help(checker->session, error, "write it like `cost: 10 mana`, with `pool mana` at the top level");
      continue;
    }
    Declaration *pool = resolve(checker, entry->right, ONLY(POOL));
    note_use(checker, pool, USE_PLAIN);
    entry->declaration = check_formula(checker, skill, line, entry->left, TYPE_NUMBER);
    entry->declaration->stat = pool;
  }
}

static void check_destination(Checker *checker, const Declaration *declaration, Node *line) {
  if (unhidden_builtin(line->right) != BUILTIN_NOTHING || look_up(line->right, NAMESPACE_STAT))
    line->declaration = resolve(checker, line->right, ONLY(PILE));
  note_use(checker, line->declaration, USE_PLAIN);
  const Declaration *piles[] = {declaration, line->declaration};
  for (int32_t i = 0; i < COUNT_OF(piles); i++) {
    if (is_of(piles[i], ONLY(PILE)) && piles[i]->type != TYPE_SKILL && piles[i]->type != TYPE_UNKNOWN)
      report_error(checker->session, line->span, "only skills are played, and `%s` is not a pile of skills",
                   name_of(piles[i]));
  }
}

static void check_copies(Checker *checker, Node *line, Declaration *pile) {
  line->declaration = pile;
  note_use(checker, pile, USE_PLAIN);
  EACH_NODE (entry, pile->type != TYPE_UNKNOWN ? line->right : NULL) {
    const bool has_count = entry->kind == NODE_PHRASE && !entry->extra;
    const bool starts_with_name = entry->kind == NODE_PHRASE && entry->left->kind == NODE_NAME &&
                                  !is_of(look_up(entry->left, NAMESPACE_SHARED), ONLY(CONST));
    if (entry->kind == NODE_ARITHMETIC || starts_with_name) {
      add_help(checker->session,
               report_error(checker->session, entry->span,
                            "each entry is a name, with a number or a const before it if there are several"),
               "write it like `%s: 5 strike, guard`", name_of(pile));
      continue;
    }
    Fraction name;
    entry->variant = 1;
    if (has_count) check_whole_constant(checker, entry->left, 0, INT32_MAX, &entry->variant);
    const int32_t copies = entry->variant;
    if (check_constant(checker, has_count ? entry->right : entry, pile->type, &name))
      entry->declaration = declaration_of_constant(checker->model, name.numerator);
    entry->variant = copies;
  }
}

static void check_value(Checker *checker, Declaration *declaration, Node *line, const Rule *rule) {
  Node *value = line->right;
  Fraction truth = whole_fraction(0);
  switch (rule->shape) {
  case SHAPE_TEXT:
  case SHAPE_SYMBOL: check_text(checker, line, rule->shape == SHAPE_SYMBOL); break;
  case SHAPE_NUMBER:
    line->low = (int32_t)rule->detail;
    check_whole_constant(checker, value, line->low, INT32_MAX, &line->low);
    break;
  case SHAPE_LIMIT: check_limit(checker, value, (int32_t)rule->detail, &line->low); break;
  case SHAPE_BOOL: line->low = check_constant(checker, value, TYPE_BOOL, &truth) && truth.numerator; break;
  case SHAPE_RANGE: check_range(checker, line, (int32_t)rule->detail); break;
  case SHAPE_DURATION: check_fixed_duration(checker, line); break;
  case SHAPE_TURN: check_turn(checker, line); break;
  case SHAPE_CHOICE: line->low = check_choice(checker, rule, value); break;
  case SHAPE_CHOICES:
    EACH_NODE (entry, value) line->low |= 1 << check_choice(checker, rule, entry);
    break;
  case SHAPE_NAME:
  case SHAPE_NAMES:
    EACH_NODE (entry, value) {
      line->declaration = resolve(checker, entry, rule->detail);
      declaration->is_broken |= !line->declaration;
      if (is_of(line->declaration, ONLY(ITEM) | ONLY(ROLE) | ONLY(TACTIC) | ONLY(TAG)))
        note_use(checker, line->declaration, USE_PLAIN);
    }
    break;
  case SHAPE_FORMULA:
    /* An encounter's waits until its units have names. */
    if (!is_of(declaration, ENCOUNTER_SORTS))
      line->declaration = check_formula(checker, declaration, line, value, (Type)rule->detail);
    if (rule->property == PROPERTY_POWER) warn_about_amount(checker, value);
    break;
  case SHAPE_PILE: check_destination(checker, declaration, line); break;
  case SHAPE_LATER: break;
  case SHAPE_SKILLS: check_skills(checker, line); break;
  case SHAPE_COSTS: check_costs(checker, declaration, line); break;
  case SHAPE_MAP: declaration->board = check_map(checker, line); break;
  }
}

/* The expression, with `self.` before each bare stat; NULL if it is more than arithmetic on stats, numbers and dice. */
static const char *as_formula(Checker *checker, const Node *node, bool *varies) {
  Session *session = checker->session;
  const bool is_bare_stat =
      node->kind == NODE_NAME && look_up(node, NAMESPACE_STAT) && !look_up(node, NAMESPACE_SHARED);
  *varies |= is_bare_stat || node->kind == NODE_DICE || node->kind == NODE_RANGE || node->kind == NODE_STAT;
  if (is_bare_stat) return arena_format(checker->arena, "self.%s", node->name->text);
  if (node->kind == NODE_STAT && node->left->kind != NODE_SELF) return NULL;
  if (node->kind <= NODE_NAME || node->kind == NODE_STAT ||
      (node->kind == NODE_PERCENT && node->left->kind == NODE_NUMBER))
    return span_text(session, node->span);
  if (node->kind != NODE_ARITHMETIC && node->kind != NODE_RANGE) return NULL;
  const char *left = as_formula(checker, node->left, varies);
  const char *right = as_formula(checker, node->right, varies);
  if (!left || !right) return NULL;
  if (node->kind == NODE_RANGE) return arena_format(checker->arena, "random(%s, %s)", left, right);
  /* What lies around the operands is the operator and any parentheses. */
  const char *text = session->files.items[node->span.file].text.bytes;
  const int32_t middle = span_after(node->left->span).offset;
  const int32_t end = span_after(node->right->span).offset;
  return arena_format(checker->arena, "%.*s%s%.*s%s%.*s", node->left->span.offset - node->span.offset,
                      text + node->span.offset, left, node->right->span.offset - middle, text + middle, right,
                      span_after(node->span).offset - end, text + end);
}

/* For `hp: 40..44` and `hp: 10 * lv`, where mending the expression alone would only lead to the next error. */
static bool report_varying_stat(Checker *checker, const Node *line, const Declaration *stat) {
  Session *session = checker->session;
  bool varies = false;
  const bool is_setting = line->right->span.file >= checker->request->first_setting;
  const char *formula = is_setting ? NULL : as_formula(checker, line->right, &varies);
  if (!formula || !varies) return false;
  const char *name = stat->name->text;
  const char *filling =
      stat->partner ? arena_format(checker->arena, "; self.%s = self.%s", stat->partner->name->text, name) : "";
  const char *handler = arena_format(checker->arena, "on spawned { self.%s = %s%s }", name, formula, filling);
  Diagnostic *error =
      report_error(session, line->right->span, "this must be known before the fight, but `%s` %s",
                   span_text(session, line->right->span),
                   line->right->kind == NODE_RANGE ? "is a range, not one number" : "is not a constant");
  add_help(session, error, "to work it out for each unit as it arrives, write `%s`", handler);
  add_fix(error, line->span, handler);
  return true;
}

/* For `element: fire`, where the stat was declared without its type. One error does for all its uses. */
static bool report_untyped_stat(Checker *checker, const Node *line, Declaration *stat) {
  const Node *value = line->right;
  if (value->kind != NODE_NAME || stat->builtin || stat->partner) return false;
  const Declaration *found =
      look_up(value, NAMESPACE_SHARED) ? look_up(value, NAMESPACE_SHARED) : look_up(value, NAMESPACE_SKILL);
  if (!is_of(found, VALUE_SORTS)) return false;
  if (stat->is_broken) return true;
  const TypeShape *type = type_shape(type_of_sort(found->sort));
  Diagnostic *error = report_error(checker->session, value->span, "`%s` is %s, but the stat `%s` holds a number",
                                   value->name->text, type->description, stat->name->text);
  add_help(checker->session, error, "declare it as `stat %s: %s`", stat->name->text, type->word);
  add_fix(error, span_after(stat->span), arena_format(checker->arena, ": %s", type->word));
  return stat->is_broken = true;
}

static void check_stat_value(Checker *checker, Node *line, Declaration *stat) {
  line->declaration = stat;
  const bool is_on_unit = is_of(checker->scope.routine, UNIT_SORTS);
  Fraction value;
  /* On anything else it is a constant, which takes no room in a unit. */
  if (is_on_unit) note_use(checker, stat, USE_PLAIN);
  if (stat->type != TYPE_NUMBER) {
    if (stat->type != TYPE_UNKNOWN && check_constant(checker, line->right, stat->type, &value))
      line->low = (int32_t)value.numerator;
  } else if (report_untyped_stat(checker, line, stat) || (is_on_unit && report_varying_stat(checker, line, stat))) {
    line->low = UNLIMITED;
  } else if (stat->builtin == STAT_CAPACITY) {
    line->low = UNLIMITED;
    check_limit(checker, line->right, 0, &line->low);
  } else {
    check_whole_constant(checker, line->right, stat->partner ? stat->builtin == STAT_MAX_HP : INT32_MIN, INT32_MAX,
                         &line->low);
  }
}

bool has_one_value(Checker *checker, const Node *first, const char *what) {
  const Node *second = first->next;
  if (!second) return true;
  const char *after =
      checker->session->files.items[first->span.file].text.bytes + first->span.offset + first->span.length;
  if (second->span.offset == span_after(first->span).offset + 1 && after[-1] >= '0' && after[-1] <= '9' &&
      after[1] >= '0' && after[1] <= '9') {
    report_comma_in_number(checker->session, first->span, second->span);
  } else {
    report_error(checker->session, second->span, "%s takes one value, not a list", what);
  }
  return false;
}

static bool is_set_already(Checker *checker, const Declaration *declaration, const Node *line, Declaration *stat) {
  const bool is_set = stat ? stat->mark == checker->walk : own_property(declaration, (Property)line->variant) != NULL;
  if (stat) stat->mark = checker->walk;
  if (!is_set) return false;
  Diagnostic *error = report_error(checker->session, line->left->span, "`%s` is set twice", line->left->name->text);
  add_help(checker->session, error,
           stat && stat->partner ? "a pool and its maximum are one setting; keep one"
                                 : "keep one of the two; a list is written on one line, with commas");
  return true;
}

void check_properties(Checker *checker, Declaration *declaration) {
  checker->walk++;
  EACH_NODE (line, lines_of(declaration)) {
    declaration->is_broken |= line->kind == NODE_BROKEN && is_of(declaration, UNIT_SORTS | ENCOUNTER_SORTS);
    if (line->kind != NODE_PROPERTY) continue;
    const Rule *rule = find_rule(line->left, 1U << declaration->sort);
    Declaration *stat = rule ? NULL : settable_stat(line->left, declaration->sort);
    checker->scope = (Scope){.routine = declaration, .where = "a property", .is_property = true};
    line->variant = (int32_t)(rule ? rule->property : is_of(stat, ONLY(PILE)) ? PROPERTY_PILE : PROPERTY_STAT);
    if (!rule && !stat) {
      report_unknown_property(checker, declaration, line->left);
      declaration->is_broken |= is_of(declaration, UNIT_SORTS | ENCOUNTER_SORTS);
    } else if (!is_set_already(checker, declaration, line, stat) &&
               (!line->right->next || (rule && rule->shape >= SHAPE_CHOICES) || line->variant == PROPERTY_PILE ||
                has_one_value(checker, line->right, describe_formula(checker, line)))) {
      if (rule) check_value(checker, declaration, line, rule);
      if (stat) (line->variant == PROPERTY_PILE ? check_copies : check_stat_value)(checker, line, stat);
      PUSH(checker->arena, declaration->properties, line);
    }
  }
}
