/* Makes a .skb file from a program in memory. */
#include "base/memory.h"
#include "bytecode/envelope.h"
#include "bytecode/format.h"

uint8_t *sk_program_write(sk_program *program, uint16_t flags, size_t *size) {
  char trailer[ENVELOPE_TRAILER_SIZE] = {0};
  Codec codec = {.mode = CODEC_WRITE, .allocator = &program->allocator, .position = ENVELOPE_HEADER_SIZE};
  if (flags & FLAG_PACKED) sk_start_packed_program(&codec);
  sk_transfer_program(&codec, program);
  sk_codec_finish(&codec);
  sk_codec_bytes(&codec, trailer, sizeof trailer);
  if (codec.status != SK_OK) {
    sk_release(&program->allocator, codec.output);
    return NULL;
  }
  *size = codec.position;
  sk_envelope_seal(codec.output, *size, ENVELOPE_BYTECODE, flags);
  return codec.output;
}
