/* A small roguelike. It makes up each fight, carries wounds and levels from one to the next, shows tooltips and
 * forecasts, and loads its save after its script has been patched. It links no compiler.
 *
 *   cc gauntlet.c $(pkg-config --cflags --libs skirmish-forecast) -o gauntlet
 *   skirmish compile gauntlet.skill --open --strip -o gauntlet.skb && ./gauntlet gauntlet.skb gauntlet.save [SEED] */
#include <skirmish-forecast.h>
#include <skirmish.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARTY = 0, FLOORS = 5, WIDTH = 8, HEIGHT = 5, MOST_ORDERS = 256, MOST_BYTES = 1 << 20, NAME_SIZE = 64 };

typedef struct {
  sk_program *program;
  sk_battle *battle; /* before the first floor, one with no units, which serves as a catalogue */
  const char *save_path;
  unsigned long floor, seed;
} Game;

typedef struct {
  char text[NAME_SIZE];
} Name;

static sk_error error;

static void require(bool holds, const char *subject, const char *cause) {
  if (holds) return;
  fprintf(stderr, "%s: %s\n", subject, cause);
  exit(EXIT_FAILURE);
}

static void must(sk_status status) { require(status == SK_OK, sk_status_text(status), error.message); }

static Name name_of(const sk_battle *battle, sk_sort sort, int32_t index) {
  Name name;
  sk_display_name(battle, sort, index, name.text, sizeof name.text);
  return name;
}

static int32_t fact(const sk_battle *battle, int32_t unit, sk_unit_fact which) {
  return sk_unit_get(battle, unit, which, 0);
}

/* ---- Making up a floor ---- */

static int32_t roll(Game *game, int32_t sides) {
  game->seed = (game->seed * 1103515245UL + 12345UL) & 0x7FFFFFFFUL;
  return (int32_t)(game->seed >> 16) % sides;
}

static bool class_is(const sk_battle *battle, int32_t breed, const char *tag) {
  return sk_has_tag(battle, SK_SORT_CLASS, breed, sk_name_find(battle, SK_SORT_TAG, tag));
}

static void place_party(const Game *game, sk_setup *setup) {
  int32_t placed = 0;
  for (int32_t breed = 0; breed < sk_name_count(game->battle, SK_SORT_CLASS); breed++) {
    if (!class_is(game->battle, breed, "champion")) continue;
    must(sk_setup_unit(setup, "party", sk_name(game->battle, SK_SORT_CLASS, breed), NULL, placed / HEIGHT,
                       (placed + 1) % HEIGHT, &error));
    placed++;
  }
  require(placed > 0, "the rules", "they have no champion");
}

/* The setup refuses a cell that is solid or taken, and changes nothing, so a bad roll is just rolled again. */
static void place_monsters(Game *game, sk_setup *setup) {
  const sk_battle *catalogue = game->battle;
  int32_t budget = 1 + 2 * (int32_t)game->floor;
  for (int32_t tries = 0; tries < 1000 && budget > 0; tries++) {
    const int32_t breed = roll(game, sk_name_count(catalogue, SK_SORT_CLASS));
    const int32_t x = WIDTH - 1 - roll(game, 2), y = roll(game, HEIGHT);
    int32_t threat = 1;
    sk_declared_stat(catalogue, SK_SORT_CLASS, breed, sk_name_find(catalogue, SK_SORT_STAT, "threat"), &threat);
    if (class_is(catalogue, breed, "monster") && threat <= budget &&
        sk_setup_unit(setup, "horde", sk_name(catalogue, SK_SORT_CLASS, breed), NULL, x, y, NULL) == SK_OK)
      budget -= threat;
  }
}

static void copy_facts(const sk_battle *from, int32_t veteran, sk_battle *to, int32_t unit, sk_unit_fact which,
                       sk_sort sort) {
  for (int32_t subject = 0; subject < sk_name_count(to, sort); subject++)
    sk_unit_set(to, unit, which, subject, sk_unit_get(from, veteran, which, subject));
}

/* Between floors a champion gets back half of what it lost, and the fallen stay fallen. */
static void carry_party(const sk_battle *from, sk_battle *to) {
  for (int32_t unit = 0; fact(to, unit, SK_UNIT_TEAM) == PARTY; unit++) {
    const int32_t veteran = sk_name_find(from, SK_SORT_UNIT, sk_name(to, SK_SORT_UNIT, unit));
    if (veteran == SK_NONE) continue;
    const int32_t hp = fact(from, veteran, SK_UNIT_HP);
    copy_facts(from, veteran, to, unit, SK_UNIT_LEVEL, SK_SORT_SKILL);
    copy_facts(from, veteran, to, unit, SK_UNIT_XP, SK_SORT_SKILL);
    copy_facts(from, veteran, to, unit, SK_UNIT_CARRIED, SK_SORT_ITEM);
    sk_unit_set(to, unit, SK_UNIT_HP, 0, hp > 0 ? (hp + fact(to, unit, SK_UNIT_MAX_HP)) / 2 : 0);
  }
}

static void descend(Game *game) {
  sk_setup *setup = NULL;
  sk_battle *next = NULL;
  game->floor++;
  must(sk_setup_new(game->program, SK_NONE, &setup));
  must(sk_setup_map(setup, WIDTH, HEIGHT, &error));
  /* Too few to wall anybody in. */
  for (int32_t i = 1; i < HEIGHT; i++) {
    const int32_t terrain = roll(game, sk_name_count(game->battle, SK_SORT_TERRAIN));
    const int32_t x = 2 + roll(game, WIDTH - 4), y = roll(game, HEIGHT);
    must(sk_setup_terrain(setup, x, y, sk_name(game->battle, SK_SORT_TERRAIN, terrain), &error));
  }
  place_party(game, setup);
  place_monsters(game, setup);
  must(sk_battle_from_setup(setup, game->seed, &next));
  sk_setup_free(setup);
  carry_party(game->battle, next);
  sk_battle_free(game->battle);
  game->battle = next;
}

/* ---- The screen ---- */

static void tell(void *context, sk_battle *battle, const sk_event *event) {
  const Name unit = name_of(battle, SK_SORT_UNIT, event->unit);
  switch (event->kind) {
  case SK_EVENT_DAMAGE: printf("  %s loses %d hp\n", unit.text, (int)event->amount); break;
  case SK_EVENT_HEAL: printf("  %s regains %d hp\n", unit.text, (int)event->amount); break;
  case SK_EVENT_APPLY: printf("  %s is %s\n", unit.text, event->name); break;
  case SK_EVENT_LEVEL: printf("  %s reaches level %d in %s\n", unit.text, (int)event->value, event->name); break;
  case SK_EVENT_DEFEAT: printf("  %s falls\n", unit.text); break;
  /* `auto` lends the party to its tactics for one turn. */
  case SK_EVENT_TURN_END: sk_battle_control(battle, PARTY, true); break;
  default: (void)context;
  }
}

static void show_units(const sk_battle *battle) {
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    if (fact(battle, unit, SK_UNIT_HP) > 0)
      printf("  %c %s, %d/%d hp\n", 'A' + unit, name_of(battle, SK_SORT_UNIT, unit).text,
             fact(battle, unit, SK_UNIT_HP), fact(battle, unit, SK_UNIT_MAX_HP));
}

static void show_map(sk_battle *battle, int32_t actor) {
  puts("\n    0 1 2 3 4 5 6 7");
  for (int32_t y = 0; y < HEIGHT; y++) {
    printf("  %d", y);
    for (int32_t x = 0; x < WIDTH; x++) {
      const int32_t unit = sk_cell_get(battle, x, y, SK_CELL_UNIT), symbol = sk_cell_get(battle, x, y, SK_CELL_SYMBOL);
      const bool is_in_reach = symbol == '.' && sk_unit_path(battle, actor, x, y, NULL, 0) > 0;
      printf(" %c", unit != SK_NONE ? 'A' + unit : is_in_reach ? '*' : symbol < 128 ? symbol : '?');
    }
    putchar('\n');
  }
}

static void show_tooltip(const sk_battle *battle, sk_sort sort, int32_t index) {
  printf("  %s: %s", name_of(battle, sort, index).text, sk_about(battle, sort, index));
}

static void show_tooltips(sk_battle *battle, int32_t unit) {
  show_tooltip(battle, SK_SORT_UNIT, unit);
  printf(" (armour %d)\n", sk_unit_stat(battle, unit, sk_name_find(battle, SK_SORT_STAT, "armour")));
  for (int32_t skill = 0; skill < sk_name_count(battle, SK_SORT_SKILL); skill++) {
    if (sk_unit_get(battle, unit, SK_UNIT_LEVEL, skill) == 0) continue;
    show_tooltip(battle, SK_SORT_SKILL, skill);
    printf(" (level %d, range %d", sk_unit_get(battle, unit, SK_UNIT_LEVEL, skill),
           sk_skill_get(battle, skill, SK_SKILL_MAX_RANGE));
    for (int32_t pool = 0; pool < sk_name_count(battle, SK_SORT_STAT); pool++) {
      const int32_t cost = sk_skill_cost(battle, unit, skill, SK_NONE, pool);
      if (cost > 0) printf(", costs %d %s", cost, sk_name(battle, SK_SORT_STAT, pool));
    }
    puts(")");
  }
  for (int32_t item = 0; item < sk_name_count(battle, SK_SORT_ITEM); item++) {
    if (sk_unit_get(battle, unit, SK_UNIT_CARRIED, item) == 0) continue;
    show_tooltip(battle, SK_SORT_ITEM, item);
    putchar('\n');
  }
}

/* Shows the orders that would hurt a foe or heal a friend, keeps only those, and returns how many they are. */
static int32_t show_menu(sk_battle *battle, sk_forecast *forecast, sk_order orders[MOST_ORDERS]) {
  const int32_t count = sk_orders(battle, orders, MOST_ORDERS);
  int32_t kept = 0;
  for (int32_t i = 0; i < count && i < MOST_ORDERS; i++) {
    const sk_order order = orders[i];
    if (order.target == SK_NONE || sk_forecast_order(forecast, battle, &order, 0) != SK_OK) continue;
    const sk_unit_forecast *odds = sk_forecast_unit(forecast, order.target);
    const bool is_friend = fact(battle, order.target, SK_UNIT_TEAM) == PARTY;
    if (is_friend ? odds->mean_damage >= 0 : odds->mean_damage <= 0) continue;
    const Name subject = name_of(battle, order.kind == SK_ORDER_CAST ? SK_SORT_SKILL : SK_SORT_ITEM, order.subject);
    orders[kept++] = order;
    printf("  %d. %s on %c: ", kept, order.kind == SK_ORDER_COMBAT ? "Attack" : subject.text, 'A' + order.target);
    if (is_friend)
      printf("heals %.0f\n", -odds->mean_damage);
    else
      printf("%.0f%% to hit for %d to %d, %.0f%% to kill\n", 100 * odds->hit, odds->least_hit_damage, odds->most_damage,
             100 * odds->kill);
  }
  return kept;
}

/* ---- Saves: a line with the floor and the seed, then a checkpoint ---- */

static void save(const Game *game) {
  static char bytes[MOST_BYTES];
  char draft[FILENAME_MAX];
  const size_t size = sk_battle_checkpoint(game->battle, bytes, sizeof bytes);
  snprintf(draft, sizeof draft, "%s.new", game->save_path);
  FILE *file = size <= sizeof bytes ? fopen(draft, "wb") : NULL;
  bool is_written =
      file && fprintf(file, "%lu %lu\n", game->floor, game->seed) > 0 && fwrite(bytes, 1, size, file) == size;
  is_written = file && fclose(file) == 0 && is_written && rename(draft, game->save_path) == 0;
  puts(is_written ? "Saved." : "The save could not be written.");
}

static bool load(Game *game) {
  static char bytes[MOST_BYTES];
  char line[NAME_SIZE], *rest = NULL;
  FILE *file = fopen(game->save_path, "rb");
  if (!file) return false;
  require(fgets(line, sizeof line, file), game->save_path, "it is empty");
  game->floor = strtoul(line, &rest, 10);
  game->seed = strtoul(rest, NULL, 10);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  require(sk_battle_resume(game->program, bytes, size, &game->battle, &error) == SK_OK, game->save_path, error.message);
  return true;
}

/* ---- Playing ---- */

/* False if the player leaves. */
static bool take_command(const Game *game, sk_forecast *forecast) {
  sk_battle *battle = game->battle;
  const int32_t actor = sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT);
  sk_order orders[MOST_ORDERS];
  sk_refusal refusal = {SK_REASON_NONE, ""};
  char line[NAME_SIZE], *rest = NULL;
  show_map(battle, actor);
  show_units(battle);
  const int32_t count = show_menu(battle, forecast, orders);
  printf("%s: NUMBER, m X Y, e(nd), a(uto), ? [LETTER], s(ave) or q(uit)\n", name_of(battle, SK_SORT_UNIT, actor).text);
  if (!fgets(line, sizeof line, stdin) || *line == 'q') return false;
  const long choice = strtol(line, NULL, 10);
  const char *letter = strpbrk(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (choice >= 1 && choice <= count) sk_order_give(battle, &orders[choice - 1], &refusal);
  if (*line == 'm') {
    const int32_t x = (int32_t)strtol(line + 1, &rest, 10), y = (int32_t)strtol(rest, NULL, 10);
    sk_order_give(battle, &(sk_order){.kind = SK_ORDER_MOVE, .x = x, .y = y}, &refusal);
  }
  if (*line == 'e') sk_end_turn(battle);
  if (*line == 'a') sk_battle_control(battle, PARTY, false);
  if (*line == '?') show_tooltips(battle, letter ? *letter - 'A' : actor);
  if (*line == 's') save(game);
  if (*refusal.message) printf("No: %s.\n", refusal.message);
  return true;
}

/* False unless the party clears the floor. */
static bool fight(const Game *game) {
  sk_forecast *forecast = NULL;
  sk_status status;
  printf("\nFloor %lu\n", game->floor);
  show_units(game->battle);
  must(sk_forecast_new(game->battle, &forecast));
  sk_battle_listen(game->battle, tell, NULL);
  sk_battle_control(game->battle, PARTY, true);
  while ((status = sk_advance(game->battle)) == SK_NEEDS_ORDER && take_command(game, forecast)) continue;
  sk_forecast_free(forecast);
  if (status == SK_NEEDS_ORDER) return false;
  require(status == SK_FINISHED, "the rules", sk_battle_error(game->battle));
  const bool has_won = sk_battle_get(game->battle, SK_BATTLE_WINNER) == PARTY;
  puts(!has_won ? "The party is lost." : game->floor < FLOORS ? "The floor is clear." : "The gauntlet is won!");
  show_units(game->battle);
  return has_won;
}

int main(int count, char **words) {
  static char bytes[MOST_BYTES];
  require(count >= 3, "usage", "gauntlet RULES.skb SAVE [SEED]");
  Game game = {.save_path = words[2], .seed = count > 3 ? strtoul(words[3], NULL, 10) : 1};
  FILE *file = fopen(words[1], "rb");
  require(file, words[1], "it cannot be read");
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  require(sk_program_load(bytes, size, NULL, &game.program, &error) == SK_OK, words[1], error.message);
  if (!load(&game)) {
    sk_setup *empty = NULL;
    must(sk_setup_new(game.program, SK_NONE, &empty));
    must(sk_battle_from_setup(empty, 0, &game.battle));
    sk_setup_free(empty);
    descend(&game);
  }
  while (fight(&game) && game.floor < FLOORS) descend(&game);
  sk_battle_free(game.battle);
  sk_program_free(game.program);
  return EXIT_SUCCESS;
}
