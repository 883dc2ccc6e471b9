/* The stream of numbers and bytes in bytecode of format version 1. Nothing in this folder may ever change its meaning.
 *
 * Plain, a number is a zigzag LEB128. Packed, every bit comes through a binary arithmetic coder whose odds come from
 * what the stream has held so far. */
#ifndef SKIRMISH_BYTECODE_VERSION_1_CODEC_H
#define SKIRMISH_BYTECODE_VERSION_1_CODEC_H

#include "bytecode/program.h"

enum { CODEC_HISTORY = 6 };

typedef struct {
  sk_status status; /* after a failure, every read gives 0 */
  const sk_allocator *allocator;
  const uint8_t *input;
  size_t position, size;
  uint64_t hash; /* of what has been read, as a plain stream would hold it */

  /* Only when packed. */
  uint8_t (*counts)[2];
  bool only_learns;
  uint32_t low, high, code;
  uint32_t history[CODEC_HISTORY];
} Codec;

void sk_codec_make_model(Codec *codec);
/* With the model in `counts`. */
void sk_codec_start_packing(Codec *codec);
/* `family` groups numbers that behave alike, and `role` tells this one's place among them. */
int32_t sk_codec_number(Codec *codec, uint32_t family, uint32_t role);
void sk_codec_bytes(Codec *codec, char *bytes, int32_t size);
/* Whether the rest of the input could hold so many values; if not, the stream fails. Asked before allocating. */
bool sk_codec_can_hold(Codec *codec, int64_t values);

/* Makes the codec a packed one, with a model that has seen a typical program. */
void sk_start_packed_program(Codec *codec);
/* Into a zeroed program, which sk_program_free can free whatever happens. */
void sk_read_old_program(Codec *codec, sk_program *program);

#endif
