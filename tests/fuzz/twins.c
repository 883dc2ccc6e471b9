/* Plays one battle on both interpreters, which must agree to the byte. */
#include "target.h"

#include "vm/battle.h"
#include "vm/inspect.h"

#include <string.h>

enum { MOST_PAUSES = 4 };

static void require_same(const sk_battle *quick, const sk_battle *general) {
  const Encounter *encounter = quick->world.encounter;
  const State *state = quick->world.state;
  REQUIRE(memcmp(state, general->world.state, used_state_size(quick, state)) == 0);
  REQUIRE(memcmp(quick->calls, general->calls, (size_t)state->call_count * sizeof(int32_t)) == 0);
  REQUIRE(memcmp(quick->registers, general->registers, used_register_count(quick, state) * sizeof(int64_t)) == 0);
  REQUIRE(memcmp(&quick->generator, &general->generator, sizeof(Generator)) == 0);
  REQUIRE(memcmp(quick->world.tally.chains, general->world.tally.chains,
                 skill_tallies_end(&encounter->rules) - chain_tallies_at()) == 0);
  for (int32_t unit = 0; unit < state->unit_count; unit++)
    REQUIRE(memcmp(sk_unit_tally(quick, unit), sk_unit_tally(general, unit), sizeof(UnitTally)) == 0);
  REQUIRE(sk_battle_work_left(quick) == sk_battle_work_left(general));
  REQUIRE(strcmp(sk_battle_error(quick), sk_battle_error(general)) == 0);
}

void compare_interpreters(const sk_program *program, int32_t index) {
  static const struct {
    int64_t limit;
    bool is_hosted, asks_draws;
  } games[] = {{FUZZ_STEPS, false, false},
               {FUZZ_STEPS / 3, true, false},
               {90, false, false},
               {7, false, false},
               {FUZZ_STEPS, false, true}};
  sk_battle *twins[2];
  if (sk_battle_open(program, index, 0, &twins[0]) != SK_OK) return;
  REQUIRE(sk_battle_open(program, index, 0, &twins[1]) == SK_OK);
  twins[1]->steps = NULL;
  for (int32_t i = 0; i < COUNT_OF(twins); i++) sk_battle_keep_tallies(twins[i]);
  for (int32_t game = 0; game < COUNT_OF(games); game++) {
    for (int32_t i = 0; i < COUNT_OF(twins); i++) {
      sk_battle_restart(twins[i], (uint64_t)game);
      sk_battle_limit(twins[i], games[game].limit);
      sk_battle_control(twins[i], 0, games[game].is_hosted);
      sk_battle_ask_draws(twins[i], games[game].asks_draws);
    }
    bool goes_on = true;
    for (uint32_t pause = 0; pause < MOST_PAUSES && goes_on; pause++) {
      goes_on = play_one_pause(twins[0], pause);
      REQUIRE(play_one_pause(twins[1], pause) == goes_on);
      require_same(twins[0], twins[1]);
    }
  }
  sk_battle_free(twins[0]);
  sk_battle_free(twins[1]);
}
