/* The smallest useful host: it takes over the first team, holds its ground, and shows the hits.
 *
 *   cc minimal.c $(pkg-config --cflags --libs skirmish) -o minimal
 *   skirmish compile mirror.skill -o mirror.skb && ./minimal < mirror.skb */
#include <skirmish.h>
#include <stdio.h>

enum { OUR_TEAM = 0 };

static void show(void *context, sk_battle *battle, const sk_event *event) {
  const char *unit = sk_name(battle, SK_SORT_UNIT, event->unit);
  if (event->kind == SK_EVENT_DAMAGE) fprintf(context, "%s loses %d hp\n", unit, (int)event->amount);
  if (event->kind == SK_EVENT_FIGHT_END) fprintf(context, "winner: %s\n", *event->name ? event->name : "nobody");
}

/* A game would show the legal orders and wait for a click. This one attacks the first enemy that it can. */
static void take_turn(sk_battle *battle) {
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++) {
    sk_order order = {.kind = SK_ORDER_COMBAT, .target = unit};
    if (sk_unit_get(battle, unit, SK_UNIT_TEAM, 0) != OUR_TEAM && sk_order_give(battle, &order, NULL) != SK_REFUSED)
      return;
  }
  sk_end_turn(battle);
}

int main(void) {
  static char bytes[1 << 20];
  sk_program *program = NULL;
  sk_error error;
  if (sk_program_load(bytes, fread(bytes, 1, sizeof bytes, stdin), NULL, &program, &error) != SK_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  sk_battle *battle = NULL;
  sk_status status = sk_battle_new(program, sk_encounter_find(program, NULL), 7, &battle);
  if (status == SK_OK) {
    sk_battle_listen(battle, show, stdout);
    sk_battle_control(battle, OUR_TEAM, true);
    while ((status = sk_advance(battle)) == SK_NEEDS_ORDER) take_turn(battle);
  }
  if (status != SK_FINISHED) fprintf(stderr, "%s\n", battle ? sk_battle_error(battle) : sk_status_text(status));
  sk_battle_free(battle);
  sk_program_free(program);
  return status == SK_FINISHED ? 0 : 1;
}
