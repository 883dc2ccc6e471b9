/* What bytecode and checkpoints are made of: numbers as zigzag LEB128, counted bytes, and tagged sections. */
#ifndef SKIRMISH_BYTECODE_STREAM_H
#define SKIRMISH_BYTECODE_STREAM_H

#include "skirmish.h"

/* With no bytes it only measures. Otherwise they must have the room that was measured. */
typedef struct {
  uint8_t *bytes;
  size_t size;
} Encoder;

void sk_encode_number(Encoder *encoder, int64_t number);
void sk_encode_bytes(Encoder *encoder, const void *bytes, size_t size);
/* With its NUL, so that it can be read in place. */
void sk_encode_text(Encoder *encoder, const char *text);
/* A section is its tag, its size in four bytes, and its contents. Gives what sk_end_section takes. */
size_t sk_begin_section(Encoder *encoder, int32_t tag);
void sk_end_section(Encoder *encoder, size_t start);

/* After a failure, every read gives 0 or nothing. */
typedef struct {
  const uint8_t *at, *end;
  bool failed;
} Decoder;

int64_t sk_decode_number(Decoder *decoder);
/* Fails, and gives `low`, outside the range. */
int32_t sk_decode_between(Decoder *decoder, int64_t low, int64_t high);
/* A count of things that take at least a byte each. */
int32_t sk_decode_count(Decoder *decoder);
Decoder sk_decode_bytes(Decoder *decoder);
const char *sk_decode_text(Decoder *decoder);
/* False at the end of the stream. A reader may skip a section that it does not know only if the tag is odd. */
bool sk_decode_section(Decoder *decoder, int32_t *tag, Decoder *contents);

#endif
