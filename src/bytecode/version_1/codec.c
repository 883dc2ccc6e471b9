#include "bytecode/version_1/codec.h"

#include "base/common.h"
#include "base/memory.h"

#include <string.h>

enum {
  MODEL_BITS = 18,
  CONTEXT_COUNT = 4,
  CERTAINTY = 1 << 16,
  /* No bit is ever surer than 255 in 256, which bounds what a byte of input can expand to. */
  LEAST_ODDS = CERTAINTY / 256,
  MOST_VALUES_IN_A_BYTE = 1500,
  BYTE_FAMILY = 255
};

static uint8_t next_byte(Codec *codec) {
  if (codec->status == SK_OK && codec->position < codec->size) return codec->input[codec->position++];
  if (codec->status == SK_OK) codec->status = SK_ERROR_FORMAT;
  return 0;
}

static uint32_t narrow(Codec *codec, uint32_t odds_of_one, uint32_t bit) {
  const uint32_t middle = codec->low + (uint32_t)((uint64_t)(codec->high - codec->low) * odds_of_one / CERTAINTY);
  if (codec->only_learns) return bit;
  bit = codec->code <= middle;
  if (bit) {
    codec->high = middle;
  } else {
    codec->low = middle + 1;
  }
  while ((codec->low ^ codec->high) >> 24 == 0) {
    codec->code = codec->code << 8 | next_byte(codec);
    codec->low <<= 8;
    codec->high = codec->high << 8 | 0xFF;
  }
  return bit;
}

/* Each context votes with the bits it has seen at this node. A narrower context counts for more, and so does one that
 * has never been contradicted. */
static uint32_t transfer_bit(Codec *codec, const uint64_t contexts[CONTEXT_COUNT], uint32_t node, uint32_t bit) {
  static const uint32_t weights[CONTEXT_COUNT] = {2, 6, 16, 48};
  uint8_t *counts[CONTEXT_COUNT];
  uint64_t votes[2] = {2, 2};
  for (int32_t i = 0; i < CONTEXT_COUNT; i++) {
    counts[i] = codec->counts[hash_step(contexts[i], node) >> (64 - MODEL_BITS)];
    const uint64_t weight = weights[i] * (i > 0 && (counts[i][0] == 0 || counts[i][1] == 0) ? 3U : 1U);
    votes[0] += counts[i][0] * weight;
    votes[1] += counts[i][1] * weight;
  }
  const int64_t odds = (int64_t)(votes[1] * CERTAINTY / (votes[0] + votes[1]));
  bit = narrow(codec, (uint32_t)clamped(odds, LEAST_ODDS, CERTAINTY - LEAST_ODDS), bit);
  for (int32_t i = 0; i < CONTEXT_COUNT; i++) {
    if (++counts[i][bit] <= (i == 0 ? 16 : 30)) continue;
    counts[i][0] = (uint8_t)((counts[i][0] + 1) / 2);
    counts[i][1] = (uint8_t)((counts[i][1] + 1) / 2);
  }
  return bit;
}

static void gather_contexts(const Codec *codec, uint32_t family, uint32_t role, uint64_t contexts[CONTEXT_COUNT]) {
  uint64_t hash = contexts[0] = hash_step(0, family);
  hash = contexts[1] = hash_step(hash, role);
  for (int32_t i = 0; i < CODEC_HISTORY; i++) {
    hash = hash_step(hash, codec->history[i]);
    if (i == 1) contexts[2] = hash;
  }
  contexts[3] = hash;
}

static uint32_t remember(Codec *codec, uint32_t value) {
  memmove(codec->history + 1, codec->history, sizeof codec->history - sizeof codec->history[0]);
  return codec->history[0] = value;
}

/* The number of significant bits in unary, then the bits below the leading one. */
static uint32_t read_packed(Codec *codec, uint32_t family, uint32_t role) {
  uint64_t contexts[CONTEXT_COUNT];
  gather_contexts(codec, family, role, contexts);
  uint32_t length = 0;
  while (length < 32 && transfer_bit(codec, contexts, length, 0)) length++;
  uint32_t result = length > 0;
  for (uint32_t left = length; left > 1; left--)
    result = result << 1 | transfer_bit(codec, contexts, result << 6 | length, 0);
  return remember(codec, result);
}

static uint32_t read_plain(Codec *codec) {
  uint32_t result = 0;
  for (uint32_t shift = 0, byte = 0x80; shift < 32 && byte >= 0x80; shift += 7) {
    byte = next_byte(codec);
    result |= (byte & 0x7F) << shift;
  }
  return result;
}

int32_t sk_codec_number(Codec *codec, uint32_t family, uint32_t role) {
  if (codec->status != SK_OK) return 0;
  const uint32_t folded = codec->counts ? read_packed(codec, family, role) : read_plain(codec);
  uint32_t rest = folded;
  for (; rest > 0x7F; rest >>= 7) codec->hash = hash_step(codec->hash, (rest & 0x7F) | 0x80);
  codec->hash = hash_step(codec->hash, rest);
  return (int32_t)(folded >> 1 ^ (0 - (folded & 1)));
}

static uint8_t transfer_packed_byte(Codec *codec, uint8_t byte) {
  uint64_t contexts[CONTEXT_COUNT];
  gather_contexts(codec, BYTE_FAMILY, codec->history[0], contexts);
  uint32_t node = 1;
  for (int32_t shift = 7; shift >= 0; shift--)
    node = node << 1 | transfer_bit(codec, contexts, node, byte >> shift & 1);
  return (uint8_t)remember(codec, node & 0xFF);
}

void sk_codec_bytes(Codec *codec, char *bytes, int32_t size) {
  for (int32_t i = 0; i < size && codec->status == SK_OK; i++) {
    bytes[i] = (char)(codec->counts ? transfer_packed_byte(codec, 0) : next_byte(codec));
    codec->hash = hash_step(codec->hash, (uint8_t)bytes[i]);
  }
}

bool sk_codec_can_hold(Codec *codec, int64_t values) {
  const int64_t left = (int64_t)(codec->size - codec->position);
  if (codec->status == SK_OK && (values < 0 || values > (codec->counts ? (left + 4) * MOST_VALUES_IN_A_BYTE : left))) {
    codec->status = SK_ERROR_FORMAT;
  }
  return codec->status == SK_OK;
}

/* The model starts out having seen the names that nearly every program has. They are part of the format. */
void sk_codec_make_model(Codec *codec) {
  static const char common[] =
      "main\0weapon\0incapacitated\0support\0floor\0wall\0no_role\0damage_dealer\0hp\0max_hp\0movement\0"
      "capacity\0actions\0power\0min_range\0max_range\0mana\0max_mana";
  codec->counts = sk_allocate_zeroed(codec->allocator, sizeof *codec->counts << MODEL_BITS);
  if (!codec->counts) codec->status = SK_ERROR_MEMORY;
  codec->only_learns = true;
  for (size_t i = 0; i < 3 * sizeof common && codec->counts; i++)
    transfer_packed_byte(codec, (uint8_t)common[i % sizeof common]);
  codec->only_learns = false;
}

void sk_codec_start_packing(Codec *codec) {
  codec->high = UINT32_MAX;
  for (int32_t i = 0; i < 4; i++) codec->code = codec->code << 8 | next_byte(codec);
}
