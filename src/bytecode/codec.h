/* A stream of numbers and bytes that is read and written by the same calls, so the two directions cannot drift apart.
 *
 * Plain, a number is a zigzag LEB128. Packed, every bit goes through a binary arithmetic coder whose odds come from
 * what the stream has held so far; that is what keeps stripped bytecode smaller than its source. */
#ifndef SKIRMISH_BYTECODE_CODEC_H
#define SKIRMISH_BYTECODE_CODEC_H

#include "skirmish.h"

typedef enum { CODEC_READ, CODEC_WRITE, CODEC_HASH } CodecMode;

enum { CODEC_HISTORY = 6 };

typedef struct {
  CodecMode mode;
  sk_status status; /* after a failure, every read gives 0 */
  const sk_allocator *allocator;
  const uint8_t *input;
  uint8_t *output;
  size_t position, size; /* `size` is the input's, or the output's capacity */
  uint64_t hash;

  /* Only when packed. */
  uint8_t (*counts)[2];
  uint32_t low, high, code;
  uint32_t history[CODEC_HISTORY];
} Codec;

void sk_codec_make_model(Codec *codec);
/* With the model in `counts`. */
void sk_codec_start_packing(Codec *codec);
/* Flushes what is packed and frees the model. */
void sk_codec_finish(Codec *codec);
/* `family` groups numbers that behave alike, and `role` tells this one's place among them. */
int32_t sk_codec_number(Codec *codec, uint32_t family, uint32_t role, int32_t value);
void sk_codec_bytes(Codec *codec, char *bytes, int32_t size);
/* Whether the rest of the input could hold so many values; if not, the stream fails. Asked before allocating. */
bool sk_codec_can_hold(Codec *codec, int64_t values);

#endif
