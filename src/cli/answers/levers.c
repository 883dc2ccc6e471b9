/* A part of the work is one lever's contrast with the script: [is exact, before, after, margin, chance], or [] if the
 * script cannot be played with it raised. */
#include "cli/answers/levers.h"

#include "cli/answers/numbers.h"
#include "cli/answers/parts.h"
#include "report/answers/levers.h"
#include "report/balance/shard.h"
#include "report/formats/json.h"

#include <math.h>
#include <stdlib.h>

/* A lever may cost this many times the states that the script may. */
enum { STATE_ALLOWANCE = 4 };

typedef struct {
  const Options *options;
  const Variant *own;
  const char *figure;
  Player player;
  uint64_t runs;
  int64_t max_states;                  /* 0 once the script has proved too large */
  Reading exact, batches[MAX_BATCHES]; /* the script's; the latter only once a lever needs them */
  bool has_batches;
} Surveyor;

/* ---- Which numbers the encounter reaches ---- */

typedef enum { NUDGE_RAISE, NUDGE_TOWARD_CERTAINTY, NUDGE_HALVE } Nudge;

/* To raise is to add a tenth, or one if that is greater. A chance may not take that, but it can take a tenth or what is
 * left below certainty. A whole number stays whole, unless it is a percentage. */
static Fraction nudged(const ScriptNumber *number, Nudge nudge) {
  const Fraction written = written_value(number), one = whole_fraction(1);
  const Fraction certainty = whole_fraction(number->is_percent ? 100 : 1);
  Fraction result = written, step = {llabs(written.numerator), written.denominator};
  sk_fraction_apply(OPERATION_DIVIDE, step, whole_fraction(nudge == NUDGE_HALVE ? -2 : 10), &step);
  if (nudge == NUDGE_RAISE && sk_fraction_compare(step, one) < 0) step = one;
  sk_fraction_apply(OPERATION_ADD, written, step, &result);
  if (nudge == NUDGE_TOWARD_CERTAINTY) return sk_fraction_compare(result, certainty) < 0 ? result : certainty;
  if (written.denominator != 1 || number->is_percent) return result;
  return whole_fraction(sk_fraction_round(result, nudge == NUDGE_RAISE ? ROUND_NEAREST : ROUND_DOWN));
}

static char *setting_for(const ScriptNumber *number, Nudge nudge) {
  char *label = number_label(number, nudged(number, nudge)), *setting = format_text("%s=%s", number->name, label);
  free(label);
  return setting;
}

typedef enum { CODE_SAME, CODE_REFUSED, CODE_DIFFERENT } CodeChange;

static CodeChange try_nudging(const Surveyor *surveyor, const ScriptNumber *numbers, int32_t count, Nudge nudge) {
  const Variant *own = surveyor->own;
  char **settings = must_allocate((size_t)count + 1, sizeof *settings);
  for (int32_t i = 0; i < count; i++) settings[i] = setting_for(&numbers[i], nudge);
  Variant variant = {0};
  CodeChange change = CODE_REFUSED;
  if (variant_load(surveyor->options, own->input, own->roster.encounter, (const char *const *)settings, LOAD_SILENT,
                   &variant) == STATUS_OK)
    change = variant_fingerprint(&variant) == variant_fingerprint(own) ? CODE_SAME : CODE_DIFFERENT;
  variant_free(&variant);
  for (int32_t i = 0; i < count; i++) free(settings[i]);
  free((void *)settings);
  return change;
}

static json_t *lever_json(const ScriptNumber *number, bool is_refused) {
  const bool may_be_chance = number->value.numerator > 0 && number->value.numerator < number->value.denominator;
  const Fraction raised = nudged(number, is_refused && may_be_chance ? NUDGE_TOWARD_CERTAINTY : NUDGE_RAISE);
  char *label = number_label(number, written_value(number)), *raised_label = number_label(number, raised);
  json_t *lever = json_pack("[ooooo]", json_text(number->name), json_text(label), json_text(raised_label),
                            json_number(fraction_number(number->value)),
                            json_number(fraction_number(raised) / (number->is_percent ? 100 : 1)));
  free(label);
  free(raised_label);
  return lever;
}

/* An encounter reaches a number if its code changes with it. Trying many at once, and halving a group only if the code
 * does change, keeps the numbers of a large game's other encounters from costing a compilation each. */
static void add_reached(Surveyor *surveyor, const ScriptNumber *numbers, int32_t count, json_t *levers) {
  if (count == 0 || player_is_interrupted(&surveyor->player)) return;
  player_advance(&surveyor->player, 0, 0);
  const CodeChange raised = try_nudging(surveyor, numbers, count, NUDGE_RAISE);
  const bool is_told = raised == CODE_DIFFERENT || (count > 1 && raised == CODE_REFUSED);
  const CodeChange halved = is_told ? raised : try_nudging(surveyor, numbers, count, NUDGE_HALVE);
  if (count == 1 && halved == CODE_DIFFERENT) json_push(levers, lever_json(numbers, raised == CODE_REFUSED));
  if (count == 1 || halved == CODE_SAME) return;
  add_reached(surveyor, numbers, count / 2, levers);
  add_reached(surveyor, numbers + count / 2, count - count / 2, levers);
}

/* ---- Playing ---- */

static PlayResult read_exactly(Surveyor *surveyor, const Variant *variant, int64_t max_states, Reading *reading) {
  Odds *odds = NULL;
  Figure figure;
  const PlayResult result = max_states ? work_out_odds(&surveyor->player, variant, max_states, &odds) : PLAY_TOO_LARGE;
  *reading =
      odds && figure_find(&variant->roster, surveyor->figure, &figure) ? reading_of_odds(odds, figure) : (Reading){0};
  odds_free(odds);
  return result;
}

static PlayResult read_batches(Surveyor *surveyor, const Variant *variant, Reading *batches) {
  Player *player = &surveyor->player;
  const uint64_t count = (uint64_t)batch_count(surveyor->runs);
  const double share = player->share, stride = player->stride;
  PlayResult result = PLAY_DONE;
  Figure figure;
  const bool has_figure = figure_find(&variant->roster, surveyor->figure, &figure);
  for (uint64_t i = 0; i < count && result == PLAY_DONE; i++) {
    Sample sample;
    player_advance(player, share + stride * (double)i / (double)count, stride / (double)count);
    result = play_battles(player, variant, shard_start(surveyor->runs, count, i + 1),
                          shard_start(surveyor->runs, count, i + 2), &sample);
    batches[i] = has_figure && result == PLAY_DONE ? reading_of_totals(&sample.totals, figure) : (Reading){0};
    sample_free(&sample);
  }
  return result;
}

static PlayResult read_own_batches(Surveyor *surveyor) {
  if (surveyor->has_batches) return PLAY_DONE;
  const PlayResult result = read_batches(surveyor, surveyor->own, surveyor->batches);
  surveyor->has_batches = result == PLAY_DONE;
  return result;
}

static json_t *part_of(bool is_exact, Contrast contrast) {
  if (!contrast.has_after) return json_array();
  return json_pack("[boooo]", is_exact, json_number(contrast.before), json_number(contrast.after),
                   json_number(contrast.margin), json_number(contrast.chance));
}

static json_t *play_lever(Surveyor *surveyor, const json_t *lever) {
  char *setting =
      format_text("%s=%s", json_string_value(json_array_get(lever, 0)), json_string_value(json_array_get(lever, 2)));
  const Variant *own = surveyor->own;
  Variant variant = {0};
  Reading exact = {0}, batches[MAX_BATCHES];
  Contrast contrast = {0};
  PlayResult result = PLAY_FAULTY;
  if (variant_load(surveyor->options, own->input, own->roster.encounter, (const char *const[]){setting, NULL},
                   LOAD_SILENT, &variant) == STATUS_OK)
    result = read_exactly(surveyor, &variant, STATE_ALLOWANCE * surveyor->max_states, &exact);
  if (exact.is_exact) contrast = contrast_of_exact(surveyor->exact.value, exact.value);
  if (result == PLAY_TOO_LARGE && read_own_batches(surveyor) == PLAY_DONE &&
      read_batches(surveyor, &variant, batches) == PLAY_DONE)
    contrast = contrast_of_batches(surveyor->batches, batches, batch_count(surveyor->runs));
  variant_free(&variant);
  free(setting);
  return part_of(exact.is_exact, contrast);
}

/* Sets `*reading` unless it is interrupted. */
static ExitStatus play_own(Surveyor *surveyor, Reading *reading) {
  PlayResult result = read_exactly(surveyor, surveyor->own, surveyor->max_states, &surveyor->exact);
  *reading = surveyor->exact;
  if (result == PLAY_TOO_LARGE) {
    surveyor->max_states = 0;
    result = read_own_batches(surveyor);
    for (int32_t i = 0; result == PLAY_DONE && i < batch_count(surveyor->runs); i++)
      reading_add(reading, &surveyor->batches[i]);
  }
  if (result == PLAY_FAULTY || result == PLAY_RUNAWAY) return report_trouble(&surveyor->player, surveyor->own);
  if (result == PLAY_INTERRUPTED || reading_exists(reading)) return STATUS_OK;
  progress_clear(&surveyor->player.progress);
  return fail(surveyor->options, STATUS_USAGE,
              "no battle records %s, so there is nothing to move: give --goal another figure", surveyor->figure);
}

static ExitStatus survey(Surveyor *surveyor, Figure figure) {
  const Options *options = surveyor->options;
  const Variant *own = surveyor->own;
  Player *player = &surveyor->player;
  json_t *levers = must_exist(json_array());
  ScriptNumbers numbers = list_numbers(own->script.compilation);
  add_reached(surveyor, numbers.items, numbers.count, levers);
  numbers_free(&numbers);
  const int64_t count = (int64_t)json_array_size(levers);
  surveyor->max_states = figure_is_in_odds(figure) ? cheap_states(options, (double)count + 1) : 0;
  json_t *plan =
      json_pack("{so sI so sb sI ss sI so}", "encounter", json_text(own->roster.encounter), "program",
                (json_int_t)variant_fingerprint(own), "figure", json_text(surveyor->figure), "is_rate",
                figure_is_rate(&own->roster, figure), "runs", (json_int_t)surveyor->runs, "seed",
                seed_text(player->plan.seed).text, "max_states", (json_int_t)surveyor->max_states, "levers", levers);
  Work work = work_start(options, "tune", plan, count);
  const double stride = 1 / (double)(work.end - work.first + 1);
  player_advance(player, 0, stride);
  Reading reading = {0};
  ExitStatus status = play_own(surveyor, &reading);
  json_put(plan, "own", json_pack("[obb]", json_number(reading.value), reading.is_exact, reading_exists(&reading)));
  for (int64_t i = work.first; i < work.end && status == STATUS_OK && !player_is_interrupted(player); i++) {
    player_advance(player, stride * (double)(i - work.first + 1), stride);
    json_t *part = play_lever(surveyor, json_array_get(levers, (size_t)i));
    if (!player_is_interrupted(player)) json_push(work.parts, json_incref(part));
    json_decref(part);
  }
  work.interrupted = player_is_interrupted(player);
  progress_clear(&player->progress);
  if (status == STATUS_OK) status = work_report(options, &work);
  work_free(&work);
  return status;
}

ExitStatus find_levers(const Options *options, const Variant *own, const char *figure) {
  Figure found = {ASPECT_WINS, own->roster.teams.count > 0 ? own->roster.teams.members[0].team : 0};
  if (figure) figure_find(&own->roster, figure, &found);
  if (!figure && own->roster.teams.count == 0) {
    fail(options, STATUS_USAGE, "%s has no team whose wins a lever could move", own->roster.encounter);
    advise(options, "name another figure, as in --goal measure.NAME");
    return STATUS_USAGE;
  }
  char *name = figure_name(&own->roster, found);
  Surveyor surveyor = {options, own, name, .runs = choose_runs(options, USUAL_RUNS)};
  player_start(options, &surveyor.player);
  const ExitStatus status = survey(&surveyor, found);
  free(name);
  return status;
}

/* ---- From the parts to the report ---- */

static bool read_lever(json_t *described, json_t *part, Lever *lever) {
  Contrast *contrast = &lever->contrast;
  int is_exact = 0;
  *contrast = (Contrast){.has_before = true, .has_after = json_array_size(part) > 0, .chance = 1};
  if (json_unpack(described, "[sssFF]", &lever->name, &lever->label, &lever->raised_label, &lever->value,
                  &lever->raised) != 0 ||
      (contrast->has_after && json_unpack(part, "[bFFFF]", &is_exact, &contrast->before, &contrast->after,
                                          &contrast->margin, &contrast->chance) != 0))
    return false;
  lever->is_exact = is_exact;
  return fabs(contrast->before) + fabs(contrast->after) + fabs(contrast->margin) < 0x1p80;
}

ExitStatus report_levers(const Options *options, const Work *work) {
  LeverReport report = {.count = (int32_t)json_array_size(work->parts), .interrupted = work->interrupted};
  report.levers = must_allocate((size_t)report.count, sizeof(Lever));
  json_t *levers = NULL;
  json_int_t runs = 0;
  const char *seed = NULL;
  int is_rate = 0, is_exact = 0, exists = 0;
  bool is_whole =
      json_unpack(work->plan, "{ss ss ss sb sI ss so s[Fbb]}", "conditions", &report.conditions, "encounter",
                  &report.encounter, "figure", &report.figure, "is_rate", &is_rate, "runs", &runs, "seed", &seed,
                  "levers", &levers, "own", &report.own.value, &is_exact, &exists) == 0;
  for (size_t i = 0; is_whole && i < (size_t)report.count; i++)
    is_whole = read_lever(json_array_get(levers, i), json_array_get(work->parts, i), &report.levers[i]);
  if (is_whole) {
    report.is_rate = is_rate;
    report.runs = (uint64_t)runs;
    report.seed = strtoull(seed, NULL, 10);
    report.own.is_exact = is_exact;
    report.own.count = exists && !is_exact ? report.runs : 0;
    rank_levers(&report);
  }
  const ExitStatus status = is_whole ? report_answer(options, &LEVER_FORMS, &report) : refuse_damaged_work(options);
  free(report.levers);
  return status;
}
