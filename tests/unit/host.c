/* The tests' host: loading, logging, a player without memory, and a counting allocator. */
#include "host.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ORDERS = 512, MAX_FIXTURE_BYTES = 1 << 20 };

Buffer copy_of(const void *bytes, size_t size) {
  Buffer buffer = {calloc(size + 1, 1), size};
  ck_assert_ptr_nonnull(buffer.bytes);
  memcpy(buffer.bytes, bytes, size);
  return buffer;
}

bool are_equal(Buffer left, Buffer right) {
  return left.size == right.size && memcmp(left.bytes, right.bytes, left.size) == 0;
}

/* The tests run in the directory that they were built in, so this file's own path leads to the source tree. */
const char *fixture_path(const char *name) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s../fixtures/%s", (int)(strlen(__FILE__) - strlen("host.c")), __FILE__, name);
  return path;
}

Buffer read_fixture(const char *name) {
  static char bytes[MAX_FIXTURE_BYTES];
  FILE *file = fopen(fixture_path(name), "rb");
  ck_assert_msg(file, "cannot read %s", name);
  Buffer buffer = copy_of(bytes, fread(bytes, 1, sizeof bytes, file));
  fclose(file);
  return buffer;
}

Buffer compile_source(const char *source, uint32_t flags) {
  sk_compilation *compilation = NULL;
  sk_status status =
      sk_compile_text("test.skill", source, strlen(source), &(sk_compile_options){.flags = flags}, &compilation);
  if (status != SK_OK)
    ck_abort_msg("line %d: %s", sk_diagnostic_get(compilation, 0)->span.line,
                 sk_diagnostic_get(compilation, 0)->message);
  size_t size = 0;
  const void *bytes = sk_compilation_bytecode(compilation, &size);
  Buffer bytecode = copy_of(bytes, size);
  sk_compilation_free(compilation);
  return bytecode;
}

Buffer compile_arena(uint32_t flags) {
  Buffer source = read_fixture("arena.skill"), bytecode = compile_source((const char *)source.bytes, flags);
  free(source.bytes);
  return bytecode;
}

sk_program *load_bytecode(Buffer bytecode) {
  sk_program *program = NULL;
  sk_error error = {{0}};
  sk_status status = sk_program_load(bytecode.bytes, bytecode.size, NULL, &program, &error);
  ck_assert_msg(status == SK_OK, "%s", error.message);
  free(bytecode.bytes);
  return program;
}

sk_program *program_of(const char *source, uint32_t flags) { return load_bytecode(compile_source(source, flags)); }

sk_program *patched_program(const char *source, const char *before, const char *after, uint32_t flags) {
  const char *place = strstr(source, before);
  char *patched = NULL;
  ck_assert_msg(place, "the source lacks %s", before);
  ck_assert(asprintf(&patched, "%.*s%s%s", (int)(place - source), source, after, place + strlen(before)) > 0);
  sk_program *program = program_of(patched, flags);
  free(patched);
  return program;
}

sk_battle *start_setup(const sk_setup *setup, uint64_t seed) {
  sk_battle *battle = NULL;
  assert_ok(sk_battle_from_setup(setup, seed, &battle));
  return battle;
}

Buffer checkpoint_of(const sk_battle *battle) {
  size_t size = sk_battle_checkpoint(battle, NULL, 0);
  Buffer checkpoint = {calloc(size + 1, 1), size};
  ck_assert(size > 0 && checkpoint.bytes && sk_battle_checkpoint(battle, checkpoint.bytes, size) == size);
  return checkpoint;
}

sk_battle *resume_battle(const sk_program *program, Buffer checkpoint) {
  sk_battle *battle = NULL;
  sk_error error = {{0}};
  sk_status status = sk_battle_resume(program, checkpoint.bytes, checkpoint.size, &battle, &error);
  ck_assert_msg(status == SK_OK, "%s", error.message);
  return battle;
}

sk_battle *start_battle(const sk_program *program, const char *encounter, uint64_t seed) {
  sk_battle *battle = NULL;
  ck_assert_int_eq(sk_battle_new(program, sk_encounter_find(program, encounter), seed, &battle), SK_OK);
  return battle;
}

Buffer save_battle(const sk_battle *battle) {
  size_t size = sk_battle_save(battle, NULL, 0);
  Buffer save = {calloc(size + 1, 1), size};
  ck_assert(size > 0 && save.bytes && sk_battle_save(battle, save.bytes, size) == size);
  return save;
}

int32_t index_of(const sk_battle *battle, sk_sort sort, const char *name) {
  int32_t index = sk_name_find(battle, sort, name);
  ck_assert_msg(index != SK_NONE, "the battle lacks %s", name);
  return index;
}

static int32_t subject_of(const sk_battle *battle, sk_unit_fact fact, const char *name) {
  if (!name) return 0;
  if (fact == SK_UNIT_CARRIED || fact == SK_UNIT_ITEM_USES) return index_of(battle, SK_SORT_ITEM, name);
  bool is_status = fact == SK_UNIT_STACKS || fact == SK_UNIT_TURNS_LEFT || fact == SK_UNIT_SOURCE;
  return index_of(battle, is_status ? SK_SORT_STATUS : SK_SORT_SKILL, name);
}

int32_t named_stat(sk_battle *battle, const char *unit, const char *stat) {
  return sk_unit_stat(battle, index_of(battle, SK_SORT_UNIT, unit), index_of(battle, SK_SORT_STAT, stat));
}

int32_t named_fact(const sk_battle *battle, const char *unit, sk_unit_fact fact, const char *subject) {
  return sk_unit_get(battle, index_of(battle, SK_SORT_UNIT, unit), fact, subject_of(battle, fact, subject));
}

sk_status set_stat(sk_battle *battle, const char *unit, const char *stat, int32_t value) {
  return sk_unit_set_stat(battle, index_of(battle, SK_SORT_UNIT, unit), index_of(battle, SK_SORT_STAT, stat), value);
}

sk_status set_fact(sk_battle *battle, const char *unit, sk_unit_fact fact, const char *subject, int32_t value) {
  return sk_unit_set(battle, index_of(battle, SK_SORT_UNIT, unit), fact, subject_of(battle, fact, subject), value);
}

void command_all(sk_battle *battle) {
  for (int32_t team = 0; team < sk_name_count(battle, SK_SORT_TEAM); team++) sk_battle_control(battle, team, true);
  ck_assert_int_eq(sk_advance(battle), SK_NEEDS_ORDER);
}

sk_status cast_on(sk_battle *battle, const char *skill, const char *target) {
  const sk_order order = {.kind = SK_ORDER_CAST,
                          .subject = index_of(battle, SK_SORT_SKILL, skill),
                          .target = index_of(battle, SK_SORT_UNIT, target)};
  const sk_status status = sk_order_give(battle, &order, NULL);
  return status == SK_OK ? sk_advance(battle) : status;
}

/* ---- Events ---- */

static const char *unit_name(const sk_battle *battle, int32_t unit) {
  return unit == SK_NONE ? "-" : sk_name(battle, SK_SORT_UNIT, unit);
}

static void log_event(void *context, sk_battle *battle, const sk_event *event) {
  /* By number, so that renumbering the kinds, which would break every host, breaks the tests. */
  static const char *const kinds[] = {
      "fight",  "fight_end", "round",      "turn",    "turn_end", "cast",   "cast_end", "combat",     "counter",
      "use",    "damage",    "heal",       "defeat",  "revive",   "summon", "apply",    "remove",     "expire",
      "cancel", "move",      "push",       "give",    "trade",    "drop",   "equip",    "unequip",    "become",
      "learn",  "level",     "stat",       "pay",     "win",      "say",    "refusal",  "trace_open", "trace_close",
      "trace",  "miss",      "combat_end", "xp",      "step",     "pool",   "cooldown", "set",        "put",
      "take",   "draw",      "wear",       "refresh", "forget",   "place",  "lay",      "collide",    "redirect",
      "hasten", "join",      "bench",      "deploy",  "decide"};
  fprintf(((Log *)context)->file, "%s %s %s %d,%d %" PRId64 " %" PRId64 " [%s] [%s]\n", kinds[event->kind],
          unit_name(battle, event->unit), unit_name(battle, event->other), event->x, event->y, event->amount,
          event->value, event->name, event->text);
}

void log_start(Log *log, sk_battle *battle) {
  log->file = open_memstream(&log->text, &log->size);
  if (!log->file) abort();
  sk_battle_listen(battle, log_event, log);
}

const char *log_text(Log *log) {
  fflush(log->file);
  return log->text;
}

void log_free(Log *log) {
  fclose(log->file);
  free(log->text);
}

/* ---- Playing ---- */

static uint64_t mix(uint64_t hash, int64_t value) {
  hash = (hash + (uint64_t)value + 1) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

static uint64_t whim(const sk_battle *battle) {
  uint64_t hash = mix(mix(0, sk_battle_get(battle, SK_BATTLE_ROUND)), sk_battle_get(battle, SK_BATTLE_ACTIVE_UNIT));
  for (int32_t unit = 0; unit < sk_name_count(battle, SK_SORT_UNIT); unit++)
    hash = mix(hash, sk_unit_get(battle, unit, SK_UNIT_HP, 0));
  return hash;
}

/* The choice does not depend on the order of the list, which no release promises. Free orders would never run out. */
static sk_status give_some_order(sk_battle *battle) {
  sk_order orders[MAX_ORDERS];
  const sk_order *best = NULL;
  uint64_t best_rank = 0, salt = whim(battle);
  int32_t count = sk_orders(battle, orders, MAX_ORDERS);
  for (const sk_order *order = orders; order < orders + count && order < orders + MAX_ORDERS; order++) {
    uint64_t rank = mix(mix(mix(mix(mix(salt, order->kind), order->subject), order->target), order->x), order->y);
    if (order->kind > SK_ORDER_TRADE || rank < best_rank) continue;
    best = order;
    best_rank = rank;
  }
  return best ? sk_order_give(battle, best, NULL) : sk_end_turn(battle);
}

static sk_status answer_draw(sk_battle *battle, const sk_draw *draw) {
  int64_t least = draw->kind == SK_DRAW_CHANCE ? 0 : draw->first;
  int64_t most = draw->kind == SK_DRAW_CHANCE ? 1
                 : draw->kind == SK_DRAW_DICE ? draw->first * draw->second
                                              : draw->second;
  return sk_draw_answer(battle, least + (int64_t)(whim(battle) % (uint64_t)(most - least + 1)));
}

sk_status play_step(sk_battle *battle) {
  sk_draw draw;
  if (sk_draw_get(battle, &draw)) return answer_draw(battle, &draw);
  sk_decision decision;
  if (sk_decision_get(battle, &decision))
    return sk_decision_answer(battle, (int32_t)(whim(battle) % (uint64_t)decision.option_count));
  sk_refusal refusal = {0};
  sk_order_check(battle, &(sk_order){.kind = SK_ORDER_UNEQUIP}, &refusal);
  return refusal.reason == SK_REASON_NOT_NOW ? sk_advance(battle) : give_some_order(battle);
}

char *play_out(sk_battle *battle) {
  Log log;
  log_start(&log, battle);
  sk_status status = sk_advance(battle);
  while (status != SK_FINISHED && (status < SK_REFUSED || status == SK_NEEDS_DECISION)) status = play_step(battle);
  if (status != SK_FINISHED) ck_abort_msg("%s: %s", sk_status_text(status), sk_battle_error(battle));
  sk_battle_listen(battle, NULL, NULL);
  fclose(log.file);
  return log.text;
}

void expect_same_fight(sk_battle *one, sk_battle *other) {
  char *first = play_out(one), *second = play_out(other);
  size_t line = 0;
  for (size_t at = 0; first[at] && first[at] == second[at]; at++) line = first[at] == '\n' ? at + 1 : line;
  ck_assert_msg(strcmp(first, second) == 0, "the fights part at\n%.200s\nand\n%.200s", first + line, second + line);
  free(first);
  free(second);
}

/* ---- Memory ---- */

static void *resize_counted(void *context, void *block, size_t size) {
  Heap *heap = context;
  if (size == 0) {
    heap->live_blocks -= block != NULL;
    free(block);
    return NULL;
  }
  if (++heap->requests == heap->failing_request) return NULL;
  heap->live_blocks += block == NULL;
  return realloc(block, size);
}

void heap_start(Heap *heap, int64_t failing_request) {
  *heap = (Heap){.allocator = {resize_counted, heap}, .failing_request = failing_request};
}

Suite *suite_of(const char *name, const TTest *const *tests, SFun setup, SFun teardown) {
  Suite *suite = suite_create(name);
  TCase *test_case = tcase_create(name);
  tcase_add_checked_fixture(test_case, setup, teardown);
  for (; *tests; tests++) tcase_add_test(test_case, *tests);
  suite_add_tcase(suite, test_case);
  return suite;
}
