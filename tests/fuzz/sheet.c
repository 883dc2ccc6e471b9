/* Fuzzes spreadsheets. The first byte says what the rest is to a script: declarations of one sort, or a table. Whatever
 * compiles is then put in a fight. */
#include "target.h"

#include "check/model.h"

#include <string.h>

static const char words[] =
    "tag flame, tide, leaf, deep_frost\n"
    "stat element: tag\n"
    "stat move: skill\n"
    "stat rival: unit\n"
    "stat might, accuracy, price\n"
    "pool mana\n"
    "pile deck\n"
    "pile bag: item\n"
    "const base = 3\n"
    "status burn { duration: 2 turns }\n"
    "item pike: spear { power: 4 }\n"
    "skill jab { max_level: 3; damage level }\n"
    "skill attack { chance this.accuracy% { damage this.power as this.element } }\n"
    "unit beast: hero { hp: 9; mana: 5; skills: jab }\n"
    "encounter arena { map: \"A . . B\"; rounds: 3; team a { x = beast at \"A\" }; team b { beast at \"B\" } }\n";

/* In `steps`, `row` stands for the last row that was imported. */
static const struct {
  const char *declaration, *steps;
} uses[] = {{"import \"s.csv\" as unit", "x summon row"},
            {"import \"s.csv\" as class: swordmaster", "x summon row"},
            {"import \"s.csv\" as item", "give row to x; try { x equip row }; try { x use row }"},
            {"import \"s.csv\" as skill: attack", "x learn row"},
            {"import \"s.csv\" as status", "apply row to x"},
            {"import \"s.csv\" as terrain", "lay row at cells within 2 of x"},
            {"table t(a: tag, b: tag) { default: 1; file: \"s.csv\" }", "say t(flame, tide), t(x.element, leaf)"},
            {"table t(a, b) { file: \"s.csv\" }", "say t(1d2, 1d3)"},
            {"table t(a) { default: 0; file: \"s.csv\" }", "say t(x.hp), t(1)"},
            {"table t(a: skill): status { file: \"s.csv\" }", "apply (t(pick(skills_of(x)))) to x"}};

static sk_import_answer give_sheet(void *context, const char *path, const void **bytes, size_t *size) {
  (void)path;
  const Text *sheet = context;
  *bytes = sheet->bytes;
  *size = (size_t)sheet->length;
  return SK_IMPORT_FOUND;
}

static sk_compilation *compile_with(Text *sheet, const char *script) {
  return compile_and_play(&(CompileRequest){.path = "fuzz.skill",
                                            .text = script,
                                            .size = strlen(script),
                                            .importer = {give_sheet, sheet},
                                            .max_steps = FUZZ_STEPS});
}

static const char *last_row(const Model *model) {
  const char *name = "";
  for (int32_t i = 0; i < model->declarations.count; i++) {
    if (model->declarations.items[i]->display_name) name = model->declarations.items[i]->name->text;
  }
  return name;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  enum { LONGEST_NAME = 200 };
  if (size == 0) return 0;
  const int32_t use = (uint8_t)(bytes[0] - '0') % COUNT_OF(uses);
  Text sheet = {(const char *)bytes + 1, (int32_t)size - 1};
  char script[sizeof words + (size_t)4 * LONGEST_NAME];
  const int length = snprintf(script, sizeof script, "%s%s\n", words, uses[use].declaration);
  sk_compilation *declared = compile_with(&sheet, script);
  if (compilation_model(declared)) {
    const char *row = last_row(compilation_model(declared));
    snprintf(script + length, sizeof script - (size_t)length, "encounter main: arena { %s%.*s; %s; fight }\n",
             *row ? "let row = " : "say 1", LONGEST_NAME, row, uses[use].steps);
    sk_compilation_free(compile_with(&sheet, script));
  }
  sk_compilation_free(declared);
  return 0;
}
