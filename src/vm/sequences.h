/* The sequences of steps that run as one piece of code. */
#ifndef SKIRMISH_VM_SEQUENCES_H
#define SKIRMISH_VM_SEQUENCES_H

/* clang-format off */
#define SEQUENCES(X) \
  X(CONSTANT, CONSTANT)
/* clang-format on */

#endif
