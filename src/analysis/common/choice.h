/* A point at which a battle waits for a player, as a number of options. Best play and search know no more of it. */
#ifndef SKIRMISH_ANALYSIS_COMMON_CHOICE_H
#define SKIRMISH_ANALYSIS_COMMON_CHOICE_H

#include "skirmish.h"

typedef enum {
  OPTION_ORDER,
  OPTION_END_TURN,
  OPTION_TACTIC, /* it finishes the turn, and may give orders that are not listed, such as skills with parameters */
  OPTION_DECISION
} OptionKind;

/* Zero it before its first use. */
typedef struct {
  bool is_narrow;    /* set it to have only the usual orders listed: see is_usual_order */
  bool has_left_out; /* any order for that reason, at any time */
  int32_t unit;
  int32_t count;
  int32_t usual; /* the option that the script would take */
  bool is_decision;
  sk_order *orders; /* by option */
  int32_t capacity;
} Choice;

/* The options in a turn that are no order. They come last. */
enum { OPTIONS_BESIDE_ORDERS = 2 };

static inline bool is_choice(sk_status status) { return status == SK_NEEDS_ORDER || status == SK_NEEDS_DECISION; }
/* The unit that the battle waits for. */
int32_t choice_unit(const sk_battle *battle);
static inline int32_t choice_team(const sk_battle *battle) {
  return sk_unit_get(battle, choice_unit(battle), SK_UNIT_TEAM, 0);
}
static inline int32_t side_of_unit(const sk_battle *battle, int32_t unit) {
  return sk_team_side(battle, sk_unit_get(battle, unit, SK_UNIT_TEAM, 0));
}
/* Makes the battle wait for a player to choose for this team, or stop waiting. */
void choice_control(sk_battle *battle, int32_t team, bool by_player);

/* False for a cast on a unit that its `aim` does not fit, a trade with an enemy, `drop`, `unequip`, and `use` of a
 * weapon. */
bool is_usual_order(const sk_battle *battle, const sk_order *order);
/* Lists the options of the choice that the battle waits for. False without memory. */
bool choice_list(Choice *choice, sk_battle *battle);
void choice_free(Choice *choice);
OptionKind option_kind(const Choice *choice, int32_t option);
/* Takes one, in that battle or an equal one. Call sk_advance next. */
sk_status choice_take(const Choice *choice, sk_battle *battle, int32_t option);

#endif
