#include "bytecode/envelope.h"

#include "base/utf8.h"
#include "bytecode/program.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAGIC_SIZE = 4 };

typedef struct {
  unsigned version; /* the latest */
  const char *what, *in_full;
} Format;

static Format format_of(EnvelopeKind kind) {
  if (kind == ENVELOPE_BYTECODE) return (Format){2, "bytecode", "Skirmish bytecode"};
  return kind == ENVELOPE_SAVE ? (Format){1, "save", "a Skirmish save"}
                               : (Format){1, "checkpoint", "a Skirmish checkpoint"};
}

void sk_put_little_endian(uint8_t *bytes, uint64_t value, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

uint64_t sk_get_little_endian(const uint8_t *bytes, size_t size) {
  uint64_t value = 0;
  for (size_t i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
  return value;
}

uint32_t sk_checksum(const void *bytes, size_t size) {
  uint32_t table[256];
  for (uint32_t i = 0; i < 256; i++) {
    table[i] = i;
    for (int32_t bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
  }
  uint32_t sum = UINT32_MAX;
  for (size_t i = 0; i < size; i++) sum = sum >> 8 ^ table[(sum ^ ((const uint8_t *)bytes)[i]) & 0xFF];
  return ~sum;
}

/* No UTF-8 or UTF-16 text starts with 0x89, so a file cut inside its magic number is still told from source. */
static bool has_magic(const uint8_t *bytes, size_t size, EnvelopeKind kind) {
  const uint8_t magic[MAGIC_SIZE] = {0x89, 'S', 'K', (uint8_t)kind};
  return size > 0 && memcmp(bytes, magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) == 0;
}

bool sk_is_bytecode(const void *bytes, size_t size) { return has_magic(bytes, size, ENVELOPE_BYTECODE); }

void sk_envelope_seal(uint8_t *bytes, size_t size, EnvelopeKind kind, uint16_t flags) {
  const uint8_t magic[MAGIC_SIZE] = {0x89, 'S', 'K', (uint8_t)kind};
  const size_t covered = size - ENVELOPE_TRAILER_SIZE;
  memcpy(bytes, magic, MAGIC_SIZE);
  sk_put_little_endian(bytes + 4, format_of(kind).version, 2);
  sk_put_little_endian(bytes + 6, flags, 2);
  sk_put_little_endian(bytes + 8, size - ENVELOPE_SIZE, 4);
  sk_put_little_endian(bytes + covered, sk_checksum(bytes, covered), ENVELOPE_TRAILER_SIZE);
}

sk_status sk_refuse_file(sk_error *error, sk_status status, const char *format, ...) {
  if (!error) return status;
  va_list arguments;
  va_start(arguments, format);
  if (vsnprintf(error->message, sizeof error->message, format, arguments) >= (int)sizeof error->message)
    sk_trim_cut_character(error->message);
  va_end(arguments);
  return status;
}

sk_status sk_envelope_open(const uint8_t *bytes, size_t size, EnvelopeKind kind, uint16_t *flags, sk_error *error) {
  const Format format = format_of(kind);
  const char *what = format.what;
  if (!bytes || !has_magic(bytes, size, kind))
    return sk_refuse_file(error, SK_ERROR_FORMAT, "this is not %s", format.in_full);
  if (size < ENVELOPE_SIZE) return sk_refuse_file(error, SK_ERROR_FORMAT, "the %s is cut short", what);
  const unsigned version = (unsigned)envelope_version(bytes);
  if (version > format.version) {
    return sk_refuse_file(error, SK_ERROR_VERSION,
                          "the %s has format version %u, which is too new: this release reads up to version %u", what,
                          version, format.version);
  }
  const uint64_t stated = sk_get_little_endian(bytes + 8, 4) + ENVELOPE_SIZE;
  if (stated > size) {
    return sk_refuse_file(error, SK_ERROR_FORMAT, "the %s is cut short: it has %zu of its %llu bytes", what, size,
                          (unsigned long long)stated);
  }
  const size_t covered = size - ENVELOPE_TRAILER_SIZE;
  if (version == 0 || stated < size ||
      sk_checksum(bytes, covered) != sk_get_little_endian(bytes + covered, ENVELOPE_TRAILER_SIZE)) {
    return sk_refuse_file(error, SK_ERROR_FORMAT, "the %s is damaged: its checksum does not match", what);
  }
  *flags = (uint16_t)sk_get_little_endian(bytes + 6, 2);
  return SK_OK;
}
