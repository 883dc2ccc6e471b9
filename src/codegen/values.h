/* Values as lowering carries them, and arithmetic on them. */
#ifndef SKIRMISH_CODEGEN_VALUES_H
#define SKIRMISH_CODEGEN_VALUES_H

#include "codegen/ir.h"

typedef struct Coder Coder;

typedef enum {
  FORM_CONSTANT, /* a number, a bool, a name, a unit's slot, no cell, or the empty set */
  FORM_SCALED,   /* (factor * base + offset) / denominator, where base is a register or a field of the unit in one */
  FORM_PAIR      /* a numerator and a denominator in two registers */
} Form;

/* A value that has not been computed any further than it had to be. */
typedef struct Value {
  Type type;
  Form form;
  union {
    Fraction constant;
    struct {
      int64_t low, high; /* of the numerator; of a pair's, only whether `low` is 0 */
    };
  };
  Register base, bottom;
  int32_t field; /* 0 if the base is the register itself */
  int32_t factor, offset, denominator;
  const struct Value *parts; /* of a pair that is one whole number over a positive other, until it is pinned */
  bool is_borrowed;          /* its register is a variable's, which may change */
  bool may_be_nobody;
} Value;

/* A variable. One that can be assigned keeps the form it started with, or the function is lowered again with a pair. */
typedef struct {
  Value value;
  const void *identity;
  int32_t loop_depth;
} Slot;

/* values.c */
Value number_value(Fraction number);
Value whole_value(int64_t number);
Value bool_value(bool truth);
Value slot_value(int32_t slot);
/* 0, false, nobody or the empty set. */
Value empty_value(Type type);
Value register_value(Register reg, int64_t low, int64_t high);
Value unit_value(Register reg, bool may_be_nobody);
Value pair_value(Register top, Register bottom);
/* Any value of the type; a number is one of 32 bits. */
Value typed_value(const Coder *coder, Register reg, Type type);
Value field_value(Coder *coder, Value unit, int32_t field, int64_t low, int64_t high);
/* A field that is never negative. */
Value count_in(Coder *coder, Value unit, int32_t field);
static inline bool is_constant(Value value) { return value.form == FORM_CONSTANT; }
static inline int64_t lowest_numerator(Value value) {
  return is_constant(value) ? value.constant.numerator : value.low;
}
static inline int64_t highest_numerator(Value value) {
  return is_constant(value) ? value.constant.numerator : value.high;
}
/* Small enough that a sum of two, or rounding, cannot overflow. */
bool is_safe_numerator(int64_t numerator);
/* Of a scaled value. False, and no change, if the result might not fit. */
bool multiply_numerator(Value *value, int64_t by);
/* 0 for a pair. */
int64_t denominator_of(Value value);
/* For a whole number, a bool, a unit or a set; for a fraction, its numerator. */
Register in_register(Coder *coder, Value value);
/* A unit in a register, to be used several times. */
Value hold(Coder *coder, Value unit);
void copy_to(Coder *coder, Register destination, Value value);
/* Into the registers of a value whose form can hold it. */
void copy_value(Coder *coder, Value destination, Value value);
/* In registers of its own, which may be changed. */
Value duplicate(Coder *coder, Value value);
Value as_pair(Coder *coder, Value value);
Value as_type(Coder *coder, Value value, Type type);
/* Safe from later changes to units and variables. */
Value pin(Coder *coder, Value value);
bool share_denominator(const Coder *coder, Value *left, Value *right);
void store_field(Coder *coder, Value unit, int32_t field, Value value);

/* Joins two branches: call merge_first at the end of one, place the other's label, and merge_second at its end. */
typedef struct {
  Value first;
  Label label;
  bool is_dead, owns_register;
} Merge;
/* The registers from `first_of_branch` on were made inside the branch. */
Merge merge_first(Coder *coder, Value value, Register first_of_branch);
Value merge_second(Coder *coder, const Merge *merge, Value value);
/* `here` for the code that falls through, and `there` for what jumps to the label. */
Value either(Coder *coder, Value here, Label label, Value there);
/* `is_bounded` lets it keep a scaled form, as long as it is not assigned inside a loop. */
Slot slot_make(Coder *coder, Value value, const void *identity, bool is_bounded);
void slot_assign(Coder *coder, Slot *slot, Value value);

/* arithmetic.c */
Value calculate(Coder *coder, Operation operation, Value left, Value right);
Value round_as(Coder *coder, Value value, Rounding rounding);
/* By the game's rule. */
Value rounded(Coder *coder, Value value);
Value extreme(Coder *coder, bool is_maximum, Value left, Value right);
Value at_least(Coder *coder, Value value, int64_t least);
void jump_if(Coder *coder, Value left, Comparison comparison, Value right, Label label);
/* Jumps if "it is at least 1" is `sense`. */
void jump_if_some(Coder *coder, Value value, bool sense, Label label);
/* Jumps if "the field is at least 1" is `sense`. */
void jump_if_field(Coder *coder, Value unit, int32_t field, bool sense, Label label);

#endif
