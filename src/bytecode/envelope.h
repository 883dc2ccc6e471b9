/* What bytecode, saves and checkpoints have in common, all little-endian:
 *
 *   | magic 4 | version 2 | flags 2 | payload size 4 | payload | CRC-32 of all before it 4 | */
#ifndef SKIRMISH_BYTECODE_ENVELOPE_H
#define SKIRMISH_BYTECODE_ENVELOPE_H

#include "base/platform.h"
#include "skirmish.h"

enum { ENVELOPE_HEADER_SIZE = 12, ENVELOPE_TRAILER_SIZE = 4 };
enum { ENVELOPE_SIZE = ENVELOPE_HEADER_SIZE + ENVELOPE_TRAILER_SIZE };

typedef enum { ENVELOPE_BYTECODE = 'B', ENVELOPE_SAVE = 'S', ENVELOPE_CHECKPOINT = 'C' } EnvelopeKind;

void sk_put_little_endian(uint8_t *bytes, uint64_t value, size_t size);
uint64_t sk_get_little_endian(const uint8_t *bytes, size_t size);
uint32_t sk_checksum(const void *bytes, size_t size);

/* Fills in the header and the trailer around a payload that is already in place. `size` is that of the whole. */
void sk_envelope_seal(uint8_t *bytes, size_t size, EnvelopeKind kind, uint16_t flags);
sk_status sk_envelope_open(const uint8_t *bytes, size_t size, EnvelopeKind kind, uint16_t *flags, sk_error *error);
/* Of an envelope that has opened. */
static inline uint64_t envelope_version(const uint8_t *bytes) { return sk_get_little_endian(bytes + 4, 2); }
/* Sets the message, if there is somewhere to put it, and returns `status`. */
sk_status sk_refuse_file(sk_error *error, sk_status status, const char *format, ...) PRINTF_LIKE(3);

#endif
