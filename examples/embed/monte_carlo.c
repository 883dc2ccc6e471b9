/* A player that knows no rules. It tries each legal order on clones of the battle, lets the script's own tactics play
 * those to the end, and gives the order that did best. It takes the two sides in turn, against their tactics.
 *
 *   cc -O2 monte_carlo.c $(pkg-config --cflags --libs skirmish) -o monte_carlo
 *   skirmish compile mirror.skill -o mirror.skb && ./monte_carlo < mirror.skb */
#include <skirmish.h>
#include <stdio.h>

enum { BATTLES = 40, ROLLOUTS = 16, MAX_ORDERS = 256, WIN_SCORE = 100 };

typedef struct {
  sk_battle *battle;
  sk_battle *scratch; /* every roll-out reuses it, so the search allocates nothing */
  int32_t team;
  uint64_t next_seed;
} Player;

/* Hit points tell a narrow result from a clear one, so fewer roll-outs are needed than with wins alone. */
static int64_t score(const sk_battle *battle, int32_t team) {
  int64_t total = sk_battle_get(battle, SK_BATTLE_WINNER) == team ? WIN_SCORE : 0;
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++) {
    int32_t hp = sk_unit_get(battle, unit, SK_UNIT_HP, 0);
    total += sk_unit_get(battle, unit, SK_UNIT_TEAM, 0) == team ? hp : -hp;
  }
  return total;
}

/* A NULL order stands for ending the turn. */
static sk_status act(sk_battle *battle, const sk_order *order) {
  return order ? sk_order_give(battle, order, NULL) : sk_end_turn(battle);
}

static int64_t try_order(const Player *player, const sk_order *order) {
  int64_t total = 0;
  for (uint64_t rollout = 0; rollout < ROLLOUTS; rollout++) {
    sk_battle_clone(player->scratch, player->battle);
    /* A clone would roll the real battle's dice, which is cheating. Each order gets the same new ones, to be fair. */
    sk_battle_reseed(player->scratch, player->next_seed + rollout);
    act(player->scratch, order);
    sk_battle_control(player->scratch, player->team, false);
    sk_advance(player->scratch);
    total += score(player->scratch, player->team);
  }
  return total;
}

/* Free orders are left out: they cost nothing, so a player could go on giving them for ever. */
static bool is_worth_trying(const sk_order *order) {
  return order->kind != SK_ORDER_EQUIP && order->kind != SK_ORDER_UNEQUIP && order->kind != SK_ORDER_DROP;
}

static void give_best_order(Player *player) {
  sk_order orders[MAX_ORDERS];
  int32_t count = sk_orders(player->battle, orders, MAX_ORDERS);
  const sk_order *best = NULL;
  int64_t best_total = try_order(player, NULL);
  for (int32_t i = 0; i < count && i < MAX_ORDERS; i++) {
    int64_t total = is_worth_trying(&orders[i]) ? try_order(player, &orders[i]) : INT64_MIN;
    if (total <= best_total) continue;
    best = &orders[i];
    best_total = total;
  }
  player->next_seed += ROLLOUTS;
  act(player->battle, best);
}

static bool play_match(Player *player) {
  int32_t wins = 0;
  for (int32_t index = 0; index < BATTLES; index++) {
    player->team = index % 2;
    sk_battle_restart(player->battle, (uint64_t)index);
    sk_battle_control(player->battle, player->team, true);
    sk_battle_control(player->battle, 1 - player->team, false);
    sk_status status;
    while ((status = sk_advance(player->battle)) == SK_NEEDS_ORDER) give_best_order(player);
    if (status != SK_FINISHED) {
      fprintf(stderr, "%s\n", sk_battle_error(player->battle));
      return false;
    }
    wins += sk_battle_get(player->battle, SK_BATTLE_WINNER) == player->team;
  }
  printf("Monte Carlo won %d of %d battles.\n", wins, BATTLES);
  return true;
}

int main(void) {
  static char bytes[1 << 20];
  sk_program *program = NULL;
  sk_error error;
  if (sk_program_load(bytes, fread(bytes, 1, sizeof bytes, stdin), NULL, &program, &error) != SK_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  Player player = {.next_seed = BATTLES};
  int32_t encounter = sk_encounter_find(program, NULL);
  sk_status status = sk_battle_new(program, encounter, 0, &player.battle);
  if (status == SK_OK) status = sk_battle_new(program, encounter, 0, &player.scratch);
  if (status != SK_OK) fprintf(stderr, "%s\n", sk_status_text(status));
  bool is_played = status == SK_OK && play_match(&player);
  sk_battle_free(player.scratch);
  sk_battle_free(player.battle);
  sk_program_free(program);
  return is_played ? 0 : 1;
}
