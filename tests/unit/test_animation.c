/* A screen that knows how the battle began, and then only its events, always shows what the battle holds. */
#include "host.h"

enum { MOST_UNITS = 24, MOST_NAMES = 40, MOST_PILES = 3 };

typedef struct {
  int32_t stats[MOST_NAMES];
  int32_t stacks[MOST_NAMES], turns[MOST_NAMES], carried[MOST_NAMES];
  int32_t levels[MOST_NAMES], xp[MOST_NAMES], cooldowns[MOST_NAMES];
  int32_t piles[MOST_PILES][MOST_NAMES];
  int32_t x, y, equipped, team, is_benched;
} Figure;

typedef struct {
  Figure figures[MOST_UNITS];
  int32_t comparisons;
  uint64_t kinds_heard;
} Screen;

static const char *const POOLS[] = {"hp", "max_hp", "mana", "max_mana"};

/* A pool and its maximum are shown with their modifiers. Of other stats, events tell the base. */
static int32_t shown_stat(sk_battle *battle, int32_t unit, int32_t stat) {
  const char *name = sk_name(battle, SK_SORT_STAT, stat);
  for (size_t i = 0; i < sizeof POOLS / sizeof *POOLS; i++)
    if (strcmp(name, POOLS[i]) == 0) return sk_unit_stat(battle, unit, stat);
  return strstr(name, "_range") ? 0 : sk_unit_base(battle, unit, stat);
}

static Figure read_figure(sk_battle *battle, int32_t unit) {
  Figure figure = {.x = sk_unit_get(battle, unit, SK_UNIT_X, 0),
                   .y = sk_unit_get(battle, unit, SK_UNIT_Y, 0),
                   .equipped = sk_unit_get(battle, unit, SK_UNIT_EQUIPPED, 0),
                   .team = sk_unit_get(battle, unit, SK_UNIT_TEAM, 0),
                   .is_benched = sk_unit_get(battle, unit, SK_UNIT_BENCHED, 0)};
  for (int32_t i = 0; i < MOST_NAMES; i++) {
    if (i < sk_name_count(battle, SK_SORT_STAT)) figure.stats[i] = shown_stat(battle, unit, i);
    for (int32_t pile = 0; pile < MOST_PILES; pile++) figure.piles[pile][i] = sk_pile_get(battle, unit, pile, i);
    figure.stacks[i] = sk_unit_get(battle, unit, SK_UNIT_STACKS, i);
    figure.turns[i] = sk_unit_get(battle, unit, SK_UNIT_TURNS_LEFT, i);
    figure.carried[i] = sk_unit_get(battle, unit, SK_UNIT_CARRIED, i);
    figure.levels[i] = sk_unit_get(battle, unit, SK_UNIT_LEVEL, i);
    figure.xp[i] = sk_unit_get(battle, unit, SK_UNIT_XP, i);
    figure.cooldowns[i] = sk_unit_get(battle, unit, SK_UNIT_COOLDOWN, i);
  }
  return figure;
}

static void compare(Screen *screen, sk_battle *battle) {
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++) {
    const Figure real = read_figure(battle, unit);
    const int32_t *held = (const int32_t *)&real, *shown = (const int32_t *)&screen->figures[unit];
    for (size_t i = 0; i < sizeof real / sizeof *held; i++)
      if (held[i] != shown[i])
        ck_abort_msg("in round %d, list %zu, row %zu of %s is %d, and shown as %d",
                     sk_battle_get(battle, SK_BATTLE_ROUND), i / MOST_NAMES, i % MOST_NAMES,
                     sk_name(battle, SK_SORT_UNIT, unit), held[i], shown[i]);
  }
  screen->comparisons++;
}

static void set_stacks(Figure *figure, int32_t status, int64_t stacks) {
  figure->stacks[status] = (int32_t)stacks;
  if (stacks == 0) figure->turns[status] = SK_NONE;
}

static void count_down(Figure *figure) {
  for (int32_t i = 0; i < MOST_NAMES; i++) {
    figure->turns[i] -= figure->turns[i] > 0;
    figure->cooldowns[i] -= figure->cooldowns[i] > 0;
  }
}

static void animate(void *context, sk_battle *battle, const sk_event *event) {
  Screen *screen = context;
  screen->kinds_heard |= (uint64_t)1 << event->kind;
  if (event->kind == SK_EVENT_ROUND || event->kind == SK_EVENT_FIGHT_END) compare(screen, battle);
  if (event->unit == SK_NONE) return;
  Figure *figure = &screen->figures[event->unit];
  const int32_t hp = sk_name_find(battle, SK_SORT_STAT, "hp"), value = (int32_t)event->value;
  const int32_t stat = sk_name_find(battle, SK_SORT_STAT, event->name);
  const int32_t status = sk_name_find(battle, SK_SORT_STATUS, event->name);
  const int32_t item = sk_name_find(battle, SK_SORT_ITEM, event->name);
  const int32_t skill = sk_name_find(battle, SK_SORT_SKILL, event->name);
  switch (event->kind) {
  case SK_EVENT_SUMMON: *figure = read_figure(battle, event->unit); break;
  case SK_EVENT_TURN: count_down(figure); break;
  case SK_EVENT_TURN_END:
    for (int32_t i = 0; i < MOST_NAMES && !figure->is_benched && figure->stats[hp] > 0; i++)
      figure->cooldowns[i] -= figure->cooldowns[i] == 0;
    break;
  case SK_EVENT_DAMAGE: figure->stats[hp] -= (int32_t)event->amount; break;
  case SK_EVENT_HEAL: figure->stats[hp] += (int32_t)event->amount; break;
  case SK_EVENT_SET:
  case SK_EVENT_PAY:
  case SK_EVENT_POOL:
  case SK_EVENT_STAT: figure->stats[stat] = value; break;
  case SK_EVENT_DEFEAT:
    for (int32_t i = 0; i < MOST_NAMES; i++) set_stacks(figure, i, 0);
    break;
  case SK_EVENT_REVIVE: figure->stats[hp] = 1; /* fall through */
  case SK_EVENT_STEP:
  case SK_EVENT_PLACE:
  case SK_EVENT_PUSH: figure->x = event->x, figure->y = event->y; break;
  case SK_EVENT_APPLY: figure->turns[status] = (int32_t)event->amount; /* fall through */
  case SK_EVENT_REMOVE: set_stacks(figure, status, value); break;
  case SK_EVENT_EXPIRE: set_stacks(figure, status, 0); break;
  case SK_EVENT_GIVE: figure->carried[item]++; break;
  case SK_EVENT_USE: figure->carried[item] -= sk_item_get(battle, item, SK_ITEM_USES) == SK_NONE; break;
  case SK_EVENT_TRADE: screen->figures[event->other].carried[item]++; /* fall through */
  case SK_EVENT_DROP: figure->carried[item]--; break;
  case SK_EVENT_EQUIP: figure->equipped = item; break;
  case SK_EVENT_UNEQUIP: figure->equipped = SK_NONE; break;
  case SK_EVENT_LEARN: figure->levels[skill] = 1; break;
  case SK_EVENT_LEVEL: figure->levels[skill] = value; break;
  case SK_EVENT_XP: figure->xp[skill] = value; break;
  case SK_EVENT_COOLDOWN: figure->cooldowns[skill] = value; break;
  case SK_EVENT_PUT:
  case SK_EVENT_TAKE: figure->piles[event->x][skill] = value; break;
  case SK_EVENT_DRAW:
    figure->piles[event->x][skill] -= (int32_t)event->amount;
    screen->figures[event->other].piles[event->y][skill] += (int32_t)event->amount;
    break;
  case SK_EVENT_WEAR: figure->carried[item] -= value == 0; break;
  case SK_EVENT_REFRESH: figure->cooldowns[skill] = SK_NONE; break;
  case SK_EVENT_FORGET: figure->levels[skill] = 0; break;
  case SK_EVENT_JOIN: figure->team = value; break;
  case SK_EVENT_BENCH: figure->is_benched = true; break;
  case SK_EVENT_DEPLOY: figure->is_benched = false, figure->x = event->x, figure->y = event->y; break;
  default: break;
  }
}

/* Gives the kinds of event that were heard. */
static uint64_t watch(const sk_program *program) {
  static Screen screen;
  screen = (Screen){0};
  for (uint64_t seed = 0; seed < 30; seed++) {
    sk_battle *battle = start_battle(program, NULL, seed);
    for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
      screen.figures[unit] = read_figure(battle, unit);
    sk_battle_control(battle, (int32_t)(seed % 3), true);
    sk_battle_hear_details(battle, true);
    sk_battle_listen(battle, animate, &screen);
    sk_status status = SK_OK;
    while (status == SK_OK || status == SK_NEEDS_ORDER) status = play_step(battle);
    ck_assert_int_eq(status, SK_FINISHED);
    sk_battle_free(battle);
  }
  ck_assert_int_gt(screen.comparisons, 100);
  return screen.kinds_heard;
}

START_TEST(every_number_follows_from_events) {
  Buffer arena = read_fixture("arena.skill");
  sk_program *program = patched_program(
      (const char *)arena.bytes, "status guarded { duration: 1 turn;",
      "on damage_taken { chance 20% { self.max_mana -= 3; self.speed += 1; learn ember; level_up ember } }\n"
      "status guarded { duration: 1 turn; modify max_hp + 9; modify max_mana - 5; on turn_start { heal 9 };",
      0);
  const uint64_t kinds = watch(program);
  for (int32_t kind = SK_EVENT_MISS; kind <= SK_EVENT_COOLDOWN; kind++)
    ck_assert_msg(kinds >> kind & 1, "no event of kind %d", kind);
  sk_program_free(program);
  free(arena.bytes);
}
END_TEST

START_TEST(so_do_piles_teams_and_the_bench) {
  Buffer siege = read_fixture("siege.skill");
  sk_program *program = program_of((const char *)siege.bytes, 0);
  const uint64_t kinds = watch(program);
  for (int32_t kind = SK_EVENT_SET; kind <= SK_EVENT_DEPLOY; kind++)
    ck_assert_msg(kinds >> kind & 1 || kind == SK_EVENT_HASTEN, "no event of kind %d", kind);
  sk_program_free(program);
  free(siege.bytes);
}
END_TEST

static void refuse_new_kinds(void *context, sk_battle *battle, const sk_event *event) {
  (void)context, (void)battle;
  if (event->kind > SK_EVENT_TRACE) ck_abort_msg("heard an event of kind %d", event->kind);
}

START_TEST(details_are_heard_only_on_request) {
  sk_program *program = load_bytecode(compile_arena(0));
  sk_battle *battle = start_battle(program, NULL, 1);
  sk_battle_listen(battle, refuse_new_kinds, NULL);
  ck_assert_int_eq(sk_advance(battle), SK_FINISHED);
  sk_battle_free(battle);
  sk_program_free(program);
}
END_TEST

Suite *test_suite(void) {
  const TTest *const tests[] = {every_number_follows_from_events, so_do_piles_teams_and_the_bench,
                                details_are_heard_only_on_request, NULL};
  return suite_of("animation", tests, NULL, NULL);
}
