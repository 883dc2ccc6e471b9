/* The payload of a .skb file: a program's tables, in order, through a codec. */
#ifndef SKIRMISH_BYTECODE_FORMAT_H
#define SKIRMISH_BYTECODE_FORMAT_H

#include "bytecode/codec.h"
#include "bytecode/program.h"

enum { FLAG_STRIPPED = 1, FLAG_PACKED = 2 };

/* Makes the codec a packed one, with a model that has seen a typical program. */
void sk_start_packed_program(Codec *codec);
/* Writes the program, or reads it into a zeroed one that sk_program_free can free whatever happens. */
void sk_transfer_program(Codec *codec, sk_program *program);
uint64_t sk_encounter_fingerprint(Encounter *encounter);

/* A whole .skb file, from the program's allocator; NULL if that fails. Only the compiler links it. */
uint8_t *sk_program_write(sk_program *program, uint16_t flags, size_t *size);

#endif
