/* What the playground needs beside the command line and the language service. Each function gives JSON, whose types
 * src/jobs.ts declares, and is called once in an instance of its own, which takes that text with it. */
#include <stdlib.h>
#include <string.h>

#include "analysis/common/choice.h"
#include "cli/files/load.h"
#include "cli/play/offers.h"
#include "cli/play/view.h"
#include "report/battle/replay.h"
#include "report/formats/json.h"
#include "report/script/diagnostics.h"

char *playground_encounters(const char *path);
/* Plays from the start, with `team` giving the lines of `moves`, as they would be typed in `play`, for as long as they
 * are legal. So undoing a move is leaving it out, and a game goes on under an edited script. With "" it takes the first
 * team. */
char *playground_game(const char *path, const char *encounter, const char *team, uint32_t seed, const char *moves);

/* The page never writes native code, so it goes without the copy of the runtime's source that such code starts with. */
const unsigned char native_prelude[] = "";

enum { MOST_FORECASTS = 40, COLUMNS = 100 };

static char *finish(json_t *answer, const char *key, TextBuilder *text) {
  char *whole = builder_finish(text);
  json_put(answer, key, json_text(whole));
  free(whole);
  return json_dumps(answer, JSON_COMPACT);
}

static json_t *take_text(char *text) {
  json_t *value = json_text(text);
  free(text);
  return value;
}

char *playground_encounters(const char *path) {
  TextBuilder errors;
  builder_start(&errors);
  const Options options = {.err = {errors.file, .columns = COLUMNS}, .quiet = true};
  json_t *names = NULL;
  Input input;
  Script script = {0};
  if (input_read(&options, path, &input) == STATUS_OK) {
    const CompileRequest request = input_request(&options, &input, COMPILE_ENCOUNTERS);
    if (script_load(&options, &input, &request, 0, &script) == STATUS_OK) names = json_array();
  }
  for (int32_t i = 0; names && i < sk_encounter_count(script.program); i++)
    json_push(names, json_text(sk_encounter_name(script.program, i)));
  script_free(&script);
  input_free(&input);
  return finish(json_pack("{so*}", "encounters", names), "errors", &errors);
}

static void record(void *replay, sk_battle *battle, const sk_event *event) { replay_record(replay, battle, event); }

/* SK_REFUSED once it has reported why. */
static sk_status make_move(const Options *options, sk_battle *battle, const char *text) {
  const bool is_decision = sk_decision_get(battle, &(sk_decision){0});
  if (strcmp(text, "auto") == 0) {
    Choice choice = {0};
    if (!choice_list(&choice, battle)) out_of_memory();
    const sk_status status = choice_take(&choice, battle, choice.usual);
    choice_free(&choice);
    return status;
  }
  int32_t option = 0;
  if (is_decision)
    return parse_option(options, battle, text, &option) ? sk_decision_answer(battle, option) : SK_REFUSED;
  if (strcmp(text, "end") == 0) return sk_end_turn(battle);
  sk_order order;
  sk_refusal refusal;
  if (!parse_order(options, battle, text, &order)) return SK_REFUSED;
  const sk_status status = sk_order_give(battle, &order, &refusal);
  if (status == SK_REFUSED) fail(options, STATUS_USAGE, "cannot %s: %s", text, refusal.message);
  return status;
}

static json_t *order_json(sk_battle *battle, const sk_order *order, int32_t *forecasts_left) {
  json_t *offer =
      json_pack("{so sb}", "move", take_text(order_text(battle, order)), "seldom", is_seldom_wanted(battle, order));
  TextBuilder text;
  builder_start(&text);
  if (order->kind == SK_ORDER_MOVE || is_aimed_at_cell(battle, order)) {
    write_order_start(text.file, battle, order);
    json_put(offer, "aim", take_text(builder_finish(&text)));
    json_put(offer, "cell", json_pack("{si si}", "x", order->x, "y", order->y));
    return offer;
  }
  if (order->kind >= SK_ORDER_COMBAT && order->kind <= SK_ORDER_USE && *forecasts_left > 0)
    *forecasts_left = show_forecast(&(Terminal){.file = text.file}, battle, order) ? *forecasts_left - 1 : 0;
  json_put(offer, "forecast", take_text(builder_finish(&text)));
  if (order->target != SK_NONE) json_put(offer, "target", json_integer(order->target));
  return offer;
}

static json_t *offers_json(sk_battle *battle) {
  json_t *offers = json_array();
  sk_decision decision;
  if (sk_decision_get(battle, &decision)) {
    for (int32_t option = 0; option < decision.option_count; option++)
      json_push(offers, json_pack("{so so}", "move", json_sprintf("%d", option + 1), "label",
                                  json_text(sk_decision_text(battle, option))));
    return offers;
  }
  const OrderList list = offered_orders(battle);
  int32_t forecasts_left = MOST_FORECASTS;
  for (int32_t i = 0; i < list.count; i++) json_push(offers, order_json(battle, &list.orders[i], &forecasts_left));
  free(list.orders);
  json_push(offers, json_pack("{ss ss}", "move", "end", "label", "End turn"));
  return offers;
}

/* Returns its name, or NULL if nobody has a team. */
static const char *take_team(sk_battle *battle, const char *name, json_t *teams) {
  for (int32_t team = 0; team < sk_name_count(battle, SK_SORT_TEAM); team++)
    json_push(teams, json_text(sk_name(battle, SK_SORT_TEAM, team)));
  int32_t team = sk_name_find(battle, SK_SORT_TEAM, name);
  if (team == SK_NONE && sk_name_count(battle, SK_SORT_UNIT) > 0) team = sk_unit_get(battle, 0, SK_UNIT_TEAM, 0);
  if (team != SK_NONE) choice_control(battle, team, true);
  return sk_name(battle, SK_SORT_TEAM, team);
}

static void play(const Options *options, sk_battle *battle, const char *moves, json_t *answer) {
  ReplayPage *replay = replay_new(battle, options->seed.value, "", false);
  sk_battle_listen(battle, record, replay);
  char *lines = format_text("%s", moves), *rest = lines;
  int32_t made = 0;
  sk_status status = sk_advance(battle);
  for (; is_choice(status) && rest && *rest; made++) {
    const sk_status given = make_move(options, battle, cut_text(&rest, "\n"));
    if (given == SK_REFUSED) break;
    status = given == SK_OK ? sk_advance(battle) : given;
  }
  free(lines);
  sk_battle_listen(battle, NULL, NULL);
  json_put(answer, "made", json_integer(made));
  const bool failed = !is_choice(status) && status != SK_FINISHED;
  if (failed) print_battle_error(&options->err, battle, options->operands.items[0]);
  if (is_choice(status)) {
    replay_await(replay, choice_unit(battle));
    json_put(answer, "unit", json_text(sk_name(battle, SK_SORT_UNIT, choice_unit(battle))));
    json_put(answer, "offers", offers_json(battle));
  }
  TextBuilder page;
  builder_start(&page);
  replay_finish(replay, battle, failed, page.file);
  json_put(answer, "page", take_text(builder_finish(&page)));
}

char *playground_game(const char *path, const char *encounter, const char *team, uint32_t seed, const char *moves) {
  TextBuilder errors;
  builder_start(&errors);
  const Options options = {.operands = {(const char *[]){path, encounter, NULL}, 2},
                           .err = {errors.file, .columns = COLUMNS},
                           .seed = {true, seed},
                           .quiet = true};
  json_t *answer = json_pack("{s[] s[]}", "teams", "offers");
  Input input;
  Script script;
  sk_battle *battle = NULL;
  if (load_encounter(&options, false, &input, &script) == STATUS_OK &&
      script_start(&options, &script, seed, &battle) == STATUS_OK) {
    json_put(answer, "team", json_text(take_team(battle, team, json_object_get(answer, "teams"))));
    play(&options, battle, moves, answer);
  }
  sk_battle_free(battle);
  script_free(&script);
  input_free(&input);
  return finish(answer, "errors", &errors);
}
