/* Fuzzes the formatter: whatever parses is laid out, stays so, keeps its comments, and compiles to the same bytecode.
 */
#include "target.h"

#include "base/memory.h"
#include "editor/format.h"

#include <string.h>

static Text comments_of(Arena *arena, const Draft *draft) {
  char *text = arena_allocate(arena, (size_t)draft->text.length + 1);
  int32_t length = 0;
  for (int32_t i = 0; i < draft->lexemes.count; i++) {
    const Lexeme *lexeme = &draft->lexemes.items[i];
    if (lexeme->kind != LEXEME_COMMENT) continue;
    memcpy(text + length, draft->text.bytes + lexeme->offset, (size_t)lexeme->length);
    length += lexeme->length;
  }
  return (Text){text, length};
}

/* Empty after an error. */
static Text bytecode_of(Arena *arena, const void *source, size_t size) {
  const CompileRequest request = {
      .options.flags = SK_COMPILE_STRIP | SK_COMPILE_NO_IMPORTS, .text = source, .size = size, .max_steps = FUZZ_STEPS};
  sk_compilation *compilation;
  REQUIRE(compile(&request, &compilation) != SK_ERROR_MEMORY);
  const void *bytes = sk_compilation_bytecode(compilation, &size);
  const Text copy = {arena_copy_text(arena, bytes, size), (int32_t)size};
  sk_compilation_free(compilation);
  return copy;
}

static bool is_same(Text one, Text other) {
  return one.length == other.length && memcmp(one.bytes, other.bytes, (size_t)one.length) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  const sk_allocator allocator = sk_allocator_or_default(NULL);
  jmp_buf escape;
  if (setjmp(escape) != 0) broken_promise("there is memory enough", __FILE__, __LINE__);
  Arena arena = {.allocator = &allocator, .escape = &escape};
  const Draft *draft = draft_read(&arena, "fuzz.skill", bytes, size);
  if (!draft->has_errors) {
    const Text once = format_draft(&arena, draft);
    REQUIRE(once.bytes);
    const Draft *again = draft_read(&arena, "fuzz.skill", once.bytes, (size_t)once.length);
    REQUIRE(is_same(format_draft(&arena, again), once));
    REQUIRE(is_same(comments_of(&arena, draft), comments_of(&arena, again)));
    REQUIRE(is_same(bytecode_of(&arena, bytes, size), bytecode_of(&arena, once.bytes, (size_t)once.length)));
  }
  arena_release(&arena);
  return 0;
}
