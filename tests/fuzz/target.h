/* What the fuzz targets share. Each target is a program of its own, which libFuzzer drives under `make fuzz` and
 * replay.c drives under `make check`. */
#ifndef SKIRMISH_FUZZ_TARGET_H
#define SKIRMISH_FUZZ_TARGET_H

#include "bytecode/envelope.h"
#include "compiler/compiler.h"
#include "report/formats/terminal.h"

/* Little work for each input, so that many are tried. */
enum { FUZZ_STEPS = 3000 };

/* Each target defines this. It aborts on a fault, and otherwise returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : broken_promise(#condition, __FILE__, __LINE__))
_Noreturn void broken_promise(const char *condition, const char *file, int32_t line);

/* Of a file in the folder that $FUZZ_FIXTURES names. It lasts until the next call. */
const char *fixture_path(const char *name);
/* The caller frees these. Each is exactly as large as its contents, so that a read past the end is seen. */
uint8_t *read_file(const char *path, size_t *size);
/* A copy with its length and checksum repaired, so that it reaches the checks behind them. */
uint8_t *sealed_copy(const uint8_t *bytes, size_t size, EnvelopeKind kind);

/* A terminal that throws its text away. */
const Terminal *nowhere(void);

/* Runs a battle to its next pause and answers it. False once the battle has ended. */
bool play_one_pause(sk_battle *battle, uint32_t choice);
/* Plays on as a host would: listening, giving orders and reading everything. */
void exercise_battle(sk_battle *battle);
/* Plays an encounter with its quick steps and without, and aborts if the two differ. */
void compare_interpreters(const sk_program *program, int32_t index);
/* Lists a program and plays its last few encounters, by their tactics and then as the host. */
void exercise_program(const sk_program *program);
/* Compiles, checks the diagnostics, and exercises the program if there is one. The caller frees the result. */
sk_compilation *compile_and_play(const CompileRequest *request);

#endif
