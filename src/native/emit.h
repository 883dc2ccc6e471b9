/* Translates a verified ruleset to C. Only numbers and the names of opcodes are written, never a script's text. */
#ifndef SKIRMISH_NATIVE_EMIT_H
#define SKIRMISH_NATIVE_EMIT_H

#include "bytecode/program.h"

#include <stdio.h>

typedef struct {
  const Ruleset *rules;
  /* If set, the code is only for what this can call, and for setups with as many slots and likewise with a map. */
  const Encounter *encounter;
  const bool *loose; /* by position, or NULL: see vm/native.h */
  /* If set, the registers that may still be read at each position, as `live_words` of bits. The code is then faster,
   * but leaves other values than an interpreter would in the rest, which a save would show. */
  const uint64_t *live;
  size_t live_words;
  const char *name; /* of the sk_native that it defines: a C identifier */
} Translation;

/* False if memory ran out. */
bool native_emit(FILE *file, const Translation *translation);
/* A guess at the processor time that a C compiler needs for it. */
double native_compile_seconds(const Translation *translation);

#endif
