/* A small host for the tests of the public interface. Whatever goes wrong in here fails the test. */
#ifndef TESTS_UNIT_HOST_H
#define TESTS_UNIT_HOST_H

#include "skirmish-compiler.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  uint8_t *bytes; /* followed by a NUL; the caller frees them */
  size_t size;
} Buffer;

Buffer copy_of(const void *bytes, size_t size);
bool are_equal(Buffer left, Buffer right);
/* `name` is relative to tests/fixtures. The path lasts until the next call. */
const char *fixture_path(const char *name);
Buffer read_fixture(const char *name);

Buffer compile_source(const char *source, uint32_t flags);
Buffer compile_arena(uint32_t flags);
/* Frees the bytecode. */
sk_program *load_bytecode(Buffer bytecode);
sk_program *program_of(const char *source, uint32_t flags);
/* The same with the first `before` in the source replaced. */
sk_program *patched_program(const char *source, const char *before, const char *after, uint32_t flags);
/* A NULL name picks the only encounter. */
sk_battle *start_battle(const sk_program *program, const char *encounter, uint64_t seed);
Buffer save_battle(const sk_battle *battle);
Buffer checkpoint_of(const sk_battle *battle);
sk_battle *resume_battle(const sk_program *program, Buffer checkpoint);
sk_battle *start_setup(const sk_setup *setup, uint64_t seed);
int32_t index_of(const sk_battle *battle, sk_sort sort, const char *name);

/* By names. `subject` is NULL for a fact that takes none. */
int32_t named_stat(sk_battle *battle, const char *unit, const char *stat);
int32_t named_fact(const sk_battle *battle, const char *unit, sk_unit_fact fact, const char *subject);
sk_status set_stat(sk_battle *battle, const char *unit, const char *stat, int32_t value);
sk_status set_fact(sk_battle *battle, const char *unit, sk_unit_fact fact, const char *subject, int32_t value);
/* Takes every team over, and advances to the first order. */
void command_all(sk_battle *battle);
/* Gives the active unit's order and advances. */
sk_status cast_on(sk_battle *battle, const char *skill, const char *target);

#define assert_ok(call) ck_assert_int_eq(call, SK_OK)
#define assert_contains(text, words) ck_assert_msg(strstr(text, words), "\"%s\" lacks \"%s\"", text, words)

/* Events as lines of text: the kind, the two units by name, x, y, amount, value, name and text. */
typedef struct {
  FILE *file;
  char *text;
  size_t size;
} Log;

void log_start(Log *log, sk_battle *battle);
/* Everything so far. */
const char *log_text(Log *log);
void log_free(Log *log);

/* Answers the order, draw or decision that is due, or else advances. The answer depends only on what can be read from
 * the battle, so equal battles get equal answers. */
sk_status play_step(sk_battle *battle);
/* Plays to SK_FINISHED, and returns the events on the way, for the caller to free. */
char *play_out(sk_battle *battle);

/* Plays both out, and expects the same events. */
void expect_same_fight(sk_battle *one, sk_battle *other);

/* An allocator that counts, and can fail one request. */
typedef struct {
  sk_allocator allocator;
  int64_t requests, live_blocks;
  int64_t failing_request; /* from 1; 0 for none */
} Heap;

void heap_start(Heap *heap, int64_t failing_request);

/* A suite of one case, from a list that ends with NULL. */
Suite *suite_of(const char *name, const TTest *const *tests, SFun setup, SFun teardown);

#endif
