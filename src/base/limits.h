/* The limits of the language, as the manual states them. */
#ifndef SKIRMISH_BASE_LIMITS_H
#define SKIRMISH_BASE_LIMITS_H

enum {
  MAX_SOURCE_BYTES = 64 << 20,
  MAX_COMPILER_BYTES = 1536 << 20,
  MAX_DECLARATIONS = 65535,
  MAX_DEPTH = 2000,
  MAX_CHAIN = 1000,
  MAX_NESTING = 4000,
  MAX_STATE_BYTES = 16 << 20,
  MAX_UNITS = 1024,
  MAX_MAP_SIDE = 256,
  MAX_DICE = 10000,
  MAX_SIDES = 1000000,
  DEFAULT_MAX_STEPS = 100000000,
  MAX_INSTRUCTIONS = 1 << 23, /* in one program */
  MAX_REGISTERS = 65000,      /* in one function */
  NO_WAY_THROUGH = 1000000
};

#endif
