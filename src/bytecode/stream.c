#include "bytecode/stream.h"

#include "bytecode/envelope.h"

#include <string.h>

enum { SECTION_SIZE_BYTES = 4 };

void sk_encode_number(Encoder *encoder, int64_t number) {
  uint64_t rest = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
  for (bool is_last = false; !is_last; rest >>= 7, encoder->size++) {
    is_last = rest < 0x80;
    if (encoder->bytes) encoder->bytes[encoder->size] = (uint8_t)(is_last ? rest : rest | 0x80);
  }
}

void sk_encode_bytes(Encoder *encoder, const void *bytes, size_t size) {
  sk_encode_number(encoder, (int64_t)size);
  if (encoder->bytes && size > 0) memcpy(encoder->bytes + encoder->size, bytes, size);
  encoder->size += size;
}

void sk_encode_text(Encoder *encoder, const char *text) { sk_encode_bytes(encoder, text, strlen(text) + 1); }

size_t sk_begin_section(Encoder *encoder, int32_t tag) {
  sk_encode_number(encoder, tag);
  return encoder->size += SECTION_SIZE_BYTES;
}

void sk_end_section(Encoder *encoder, size_t start) {
  if (encoder->bytes)
    sk_put_little_endian(encoder->bytes + start - SECTION_SIZE_BYTES, encoder->size - start, SECTION_SIZE_BYTES);
}

static Decoder take_bytes(Decoder *decoder, uint64_t size) {
  if (size > (uint64_t)(decoder->end - decoder->at)) decoder->failed = true;
  const Decoder part = {decoder->at, decoder->failed ? decoder->at : decoder->at + size, decoder->failed};
  decoder->at = part.end;
  return part;
}

int64_t sk_decode_number(Decoder *decoder) {
  uint64_t folded = 0;
  for (int32_t shift = 0; shift < 64 && decoder->at < decoder->end && !decoder->failed; shift += 7) {
    const uint8_t byte = *decoder->at++;
    folded |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return (int64_t)(folded >> 1 ^ (0 - (folded & 1)));
  }
  decoder->failed = true;
  return 0;
}

int32_t sk_decode_between(Decoder *decoder, int64_t low, int64_t high) {
  const int64_t number = sk_decode_number(decoder);
  if (number < low || number > high) decoder->failed = true;
  return (int32_t)(decoder->failed ? low : number);
}

int32_t sk_decode_count(Decoder *decoder) {
  const int32_t count = sk_decode_between(decoder, 0, INT32_MAX);
  if (count > decoder->end - decoder->at) decoder->failed = true;
  return decoder->failed ? 0 : count;
}

Decoder sk_decode_bytes(Decoder *decoder) { return take_bytes(decoder, (uint64_t)sk_decode_count(decoder)); }

const char *sk_decode_text(Decoder *decoder) {
  const Decoder text = sk_decode_bytes(decoder);
  if (text.at == text.end || text.end[-1] != '\0') decoder->failed = true;
  return decoder->failed ? "" : (const char *)text.at;
}

bool sk_decode_section(Decoder *decoder, int32_t *tag, Decoder *contents) {
  if (decoder->at == decoder->end) return false;
  *tag = sk_decode_between(decoder, 0, INT32_MAX);
  const Decoder size = take_bytes(decoder, SECTION_SIZE_BYTES);
  *contents = take_bytes(decoder, size.failed ? 0 : sk_get_little_endian(size.at, SECTION_SIZE_BYTES));
  return !decoder->failed;
}
