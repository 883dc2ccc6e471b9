/* The verifier. Once a program has passed, the VM trusts its tables and operands, and nothing else: whatever a register
 * or a writable field holds is masked or checked where it is used. */
#ifndef SKIRMISH_BYTECODE_VERIFY_H
#define SKIRMISH_BYTECODE_VERIFY_H

#include "bytecode/program.h"

/* Also fills in what the file does not store. On SK_ERROR_FORMAT, `*fault` says what is wrong. */
sk_status sk_verify_program(sk_program *program, const char **fault);

/* Lays out the state from the settings and the table sizes. False if it is past the limit. */
bool sk_lay_out(Encounter *encounter);

#endif
