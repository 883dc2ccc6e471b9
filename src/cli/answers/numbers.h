/* The numbers in a script that a setting can replace: its consts and its numeric properties. */
#ifndef SKIRMISH_CLI_ANSWERS_NUMBERS_H
#define SKIRMISH_CLI_ANSWERS_NUMBERS_H

#include "base/fraction.h"
#include "skirmish-compiler.h"
#include "syntax/session.h"

/* All but the name belongs to the compilation. */
typedef struct {
  char *name; /* as --set takes it */
  bool is_constant;
  Fraction value; /* 3/4 for 75% */
  bool is_percent;
  const char *unit;       /* "turns", "mana" or "" */
  const char *ancestor;   /* what it is inherited from, or NULL */
  const SourceFile *file; /* NULL if nothing sets it */
  int32_t offset, length; /* in the file's text, without the unit */
} ScriptNumber;

typedef struct {
  ScriptNumber *items;
  int32_t count;
  size_t capacity;
} ScriptNumbers;

/* Those that are written as constants, each name once. */
ScriptNumbers list_numbers(const sk_compilation *compilation);
/* What a setting of that name would replace: several, where encounters place units of the same name. */
ScriptNumbers find_numbers(const sk_compilation *compilation, const char *name);
void numbers_free(ScriptNumbers *numbers);

/* The value as it is written: 75 for 75%. */
Fraction written_value(const ScriptNumber *number);
/* Another written value in the number's own form, such as "80%" or "2 turns". The caller frees it. */
char *number_label(const ScriptNumber *number, Fraction written);

#endif
