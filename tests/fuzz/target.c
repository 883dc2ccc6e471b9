#include "target.h"

#include "report/script/listing.h"
#include "vm/inspect.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENCOUNTERS = 3, MOST_PAUSES = 12, MOST_ORDERS = 32, MOST_READ = 8 };

void broken_promise(const char *condition, const char *file, int32_t line) {
  fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
  abort();
}

const char *fixture_path(const char *name) {
  static char path[FILENAME_MAX];
  const char *folder = getenv("FUZZ_FIXTURES");
  REQUIRE(folder && snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path);
  return path;
}

uint8_t *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file) perror(path);
  REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
  *size = (size_t)ftell(file);
  uint8_t *bytes = malloc(*size ? *size : 1);
  REQUIRE(bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, *size, file) == *size);
  fclose(file);
  return bytes;
}

uint8_t *sealed_copy(const uint8_t *bytes, size_t size, EnvelopeKind kind) {
  enum { FLAGS_AT = 6 };
  uint8_t *copy = malloc(size ? size : 1);
  REQUIRE(copy);
  memcpy(copy, bytes, size);
  if (size >= ENVELOPE_SIZE) sk_envelope_seal(copy, size, kind, (uint16_t)sk_get_little_endian(bytes + FLAGS_AT, 2));
  return copy;
}

const Terminal *nowhere(void) {
  static Terminal terminal = {.columns = 80};
  if (!terminal.file) terminal.file = fopen("/dev/null", "w");
  REQUIRE(terminal.file);
  return &terminal;
}

/* Goes to the end of a string, so that a sanitizer sees one that has none. */
static void read_text(const char *text) {
  REQUIRE(text);
  fputs(text, nowhere()->file);
}

static void read_place(const sk_battle *battle, int32_t depth) {
  sk_place place;
  if (!sk_battle_place(battle, depth, &place)) return;
  read_text(place.file);
  read_text(place.within);
  fwrite(place.text, 1, strcspn(place.text, "\n"), nowhere()->file);
}

/* A host looks up an event's units without checking them. */
static void hear_event(void *context, sk_battle *battle, const sk_event *event) {
  (void)context;
  read_text(event->name);
  read_text(event->text);
  if (event->unit != SK_NONE) read_text(sk_name(battle, SK_SORT_UNIT, event->unit));
  if (event->other != SK_NONE) read_text(sk_name(battle, SK_SORT_UNIT, event->other));
}

static void read_battle(sk_battle *battle) {
  read_text(sk_battle_error(battle));
  for (int32_t i = 0; i < MOST_READ; i++) {
    read_place(battle, i);
    for (sk_sort sort = SK_SORT_UNIT; sort <= SK_SORT_HOST_FUNC; sort++) {
      read_text(sk_about(battle, sort, i));
      sk_display_name(battle, sort, i, NULL, 0);
      sk_declared_stat(battle, sort, i, i, &(int32_t){0});
      if (i < sk_name_count(battle, sort)) read_text(sk_name(battle, sort, i));
    }
    for (sk_unit_fact fact = SK_UNIT_TEAM; fact <= SK_UNIT_BENCHED; fact++) sk_unit_get(battle, i / 2, fact, i % 3);
    for (sk_cell_fact fact = SK_CELL_TERRAIN; fact <= SK_CELL_OPAQUE; fact++) sk_cell_get(battle, i, i / 2, fact);
    sk_unit_stat(battle, i % 2, i);
    sk_pile_get(battle, i % 2, i / 2, i);
    sk_variable_get(battle, i);
    sk_turns(battle, NULL, 0);
    int64_t numerator;
    int64_t denominator;
    if (sk_measure_get(battle, i, &numerator, &denominator)) REQUIRE(denominator > 0);
  }
}

static void give_order(sk_battle *battle, uint32_t choice) {
  sk_order orders[MOST_ORDERS];
  const int32_t count = sk_orders(battle, orders, MOST_ORDERS);
  const uint32_t listed = count < MOST_ORDERS ? (uint32_t)count : MOST_ORDERS;
  sk_refusal refusal;
  if (listed == 0 || sk_order_give(battle, &orders[listed - 1 - choice % listed], &refusal) == SK_REFUSED)
    sk_end_turn(battle);
}

bool play_one_pause(sk_battle *battle, uint32_t choice) {
  const sk_status status = sk_advance(battle);
  sk_draw draw;
  if (status == SK_NEEDS_ORDER) give_order(battle, choice);
  if (status == SK_NEEDS_DRAW) {
    REQUIRE(sk_draw_get(battle, &draw));
    sk_draw_answer(battle, draw.kind == SK_DRAW_CHANCE ? choice % 2 : draw.first);
  }
  sk_decision decision;
  if (sk_decision_get(battle, &decision)) {
    const int32_t option = (int32_t)(choice % (uint32_t)decision.option_count);
    read_text(sk_decision_text(battle, option));
    REQUIRE(sk_decision_answer(battle, option) == SK_OK);
  }
  return status == SK_OK || status == SK_NEEDS_DECISION || status == SK_NEEDS_ORDER || status == SK_NEEDS_DRAW;
}

void exercise_battle(sk_battle *battle) {
  sk_battle_limit(battle, FUZZ_STEPS);
  sk_battle_listen(battle, hear_event, NULL);
  for (uint32_t pause = 0; pause < MOST_PAUSES && play_one_pause(battle, pause); pause++) {
    sk_battle_ask_draws(battle, pause % 4 == 3);
    sk_battle_ask_decisions(battle, pause % 5 != 0);
    sk_battle_hear_details(battle, pause % 2);
    sk_battle_listen(battle, pause % 3 == 1 ? NULL : hear_event, NULL);
  }
  read_battle(battle);
}

static void save_and_resume(sk_battle *battle) {
  const size_t size = sk_battle_save(battle, NULL, 0);
  if (size == 0) return;
  uint8_t *save = malloc(size);
  REQUIRE(save && sk_battle_save(battle, save, size) == size);
  sk_battle_restore(battle, save, size, NULL);
  free(save);
  play_one_pause(battle, 0);
}

void exercise_program(const sk_program *program) {
  enum { LONGEST_LISTING = 100 };
  for (int32_t i = (int32_t)greater(program->setups.count - MOST_ENCOUNTERS, 0); i < program->setups.count; i++) {
    /* Listing is slow, and a short program can hold any instruction. */
    if (program->rulesets.rows[program->setups.rows[i].ruleset].code.count <= LONGEST_LISTING)
      print_listing(nowhere(), program, i);
    sk_battle *battle;
    if (sk_battle_open(program, i, 1, &battle) != SK_OK) continue;
    exercise_battle(battle);
    sk_battle_restart(battle, 2);
    sk_battle_control(battle, 0, true);
    exercise_battle(battle);
    save_and_resume(battle);
    sk_battle_free(battle);
    compare_interpreters(program, i);
  }
}

static void check_span(const sk_span *span) {
  if (span->line == 0) return;
  REQUIRE(span->column >= 1 && span->length >= 0 && span->end_line >= span->line);
  fwrite(span->text, 1, strcspn(span->text, "\n"), nowhere()->file);
}

static int32_t count_errors(const sk_compilation *compilation) {
  int32_t errors = 0;
  for (int32_t i = 0; i < sk_diagnostic_count(compilation); i++) {
    const sk_diagnostic *diagnostic = sk_diagnostic_get(compilation, i);
    REQUIRE(*diagnostic->message && diagnostic->help);
    check_span(&diagnostic->span);
    if (diagnostic->replacement) check_span(&diagnostic->fix);
    errors += diagnostic->severity == SK_SEVERITY_ERROR;
  }
  return errors;
}

sk_compilation *compile_and_play(const CompileRequest *request) {
  sk_compilation *compilation;
  const sk_status status = compile(request, &compilation);
  REQUIRE(status == SK_OK || status == SK_ERROR_SOURCE);
  REQUIRE((count_errors(compilation) == 0) == (status == SK_OK));
  if (status == SK_OK) {
    size_t bytecode_size;
    const void *bytecode = sk_compilation_bytecode(compilation, &bytecode_size);
    sk_program *program;
    /* Whatever the compiler writes, the verifier must accept. */
    REQUIRE(sk_program_load(bytecode, bytecode_size, NULL, &program, NULL) == SK_OK);
    exercise_program(program);
    sk_program_free(program);
  }
  return compilation;
}
