#include "syntax/keywords.h"

#include "grammar/parser.h"
#include "syntax/verbs.h"

#define VERB_SHAPE(name, word, form, example, flags) {#word, flags, form, example},
#define VERB_KEYWORD(name, word, form, example, flags) \
  {#word, (flags)&VERB_IS_NO_KEYWORD ? WORD_LATER_STEP : WORD_STEP, TOKEN_VERB, VERB_##name},

const VerbShape *verb_shape(VerbKind verb) {
  static const VerbShape shapes[VERB_COUNT] = {VERBS(VERB_SHAPE)};
  return &shapes[verb];
}

static const Keyword keywords[] = {{"and", WORD_RESERVED, TOKEN_AND, 0},
                                   {"or", WORD_RESERVED, TOKEN_OR, 0},
                                   {"not", WORD_RESERVED, TOKEN_NOT, 0},
                                   {"if", WORD_RESERVED, TOKEN_IF, 0},
                                   {"then", WORD_RESERVED, TOKEN_THEN, 0},
                                   {"else", WORD_RESERVED, TOKEN_ELSE, 0},
                                   {"is", WORD_RESERVED, TOKEN_IS, 0},
                                   {"has", WORD_RESERVED, TOKEN_RELATION, RELATION_HAS},
                                   {"wields", WORD_RESERVED, TOKEN_RELATION, RELATION_WIELDS},
                                   {"knows", WORD_RESERVED, TOKEN_RELATION, RELATION_KNOWS},
                                   {"in", WORD_RESERVED, TOKEN_IN, 0},
                                   {"to", WORD_RESERVED, TOKEN_PREPOSITION, 0},
                                   {"from", WORD_RESERVED, TOKEN_PREPOSITION, 0},
                                   {"as", WORD_RESERVED, TOKEN_PREPOSITION, 0},
                                   {"by", WORD_RESERVED, TOKEN_PREPOSITION, 0},
                                   {"until", WORD_RESERVED, TOKEN_PREPOSITION, 0},
                                   {"for", WORD_RESERVED, TOKEN_FOR, 0},
                                   {"on", WORD_RESERVED, TOKEN_ON, 0},
                                   {"at", WORD_RESERVED, TOKEN_AT, 0},
                                   {"of", WORD_RESERVED, TOKEN_OF, 0},
                                   {"where", WORD_RESERVED, TOKEN_WHERE, 0},
                                   {"within", WORD_RESERVED, TOKEN_WITHIN, 0},
                                   {"let", WORD_RESERVED, TOKEN_LET, 0},
                                   {"var", WORD_RESERVED, TOKEN_LET, 1},
                                   {"success", WORD_RESERVED, TOKEN_RESULT, 1},
                                   {"failure", WORD_RESERVED, TOKEN_RESULT, 0},
                                   {"any", WORD_RESERVED, TOKEN_PRONOUN, NODE_ANY},
                                   {"self", WORD_RESERVED, TOKEN_PRONOUN, NODE_SELF},
                                   {"target", WORD_RESERVED, TOKEN_PRONOUN, NODE_TARGET},
                                   {"it", WORD_RESERVED, TOKEN_PRONOUN, NODE_IT},
                                   {"nobody", WORD_RESERVED, TOKEN_PRONOUN, NODE_NOBODY},
                                   {"true", WORD_RESERVED, TOKEN_BOOLEAN, 1},
                                   {"false", WORD_RESERVED, TOKEN_BOOLEAN, 0},

                                   {"override", WORD_DECLARATION, TOKEN_OVERRIDE, 0},
                                   {"import", WORD_DECLARATION, TOKEN_IMPORT, SORT_IMPORT},
                                   {"const", WORD_DECLARATION, TOKEN_CONST, SORT_CONST},
                                   {"func", WORD_DECLARATION, TOKEN_FUNC, SORT_FUNC},
                                   {"rules", WORD_DECLARATION, TOKEN_RULES, SORT_RULES},
                                   {"test", WORD_DECLARATION, TOKEN_TEST, SORT_TEST},
                                   {"tag", WORD_DECLARATION, TOKEN_LABELS, SORT_TAG},
                                   {"stat", WORD_DECLARATION, TOKEN_LABELS, SORT_STAT},
                                   {"pool", WORD_DECLARATION, TOKEN_LABELS, SORT_POOL},
                                   {"pile", WORD_DECLARATION, TOKEN_LABELS, SORT_PILE},
                                   {"host", WORD_DECLARATION, TOKEN_HOST, 0},
                                   {"table", WORD_DECLARATION, TOKEN_SORT, SORT_TABLE},
                                   {"role", WORD_DECLARATION, TOKEN_SORT, SORT_ROLE},
                                   {"kind", WORD_DECLARATION, TOKEN_SORT, SORT_KIND},
                                   {"item", WORD_DECLARATION, TOKEN_SORT, SORT_ITEM},
                                   {"class", WORD_DECLARATION, TOKEN_SORT, SORT_CLASS},
                                   {"unit", WORD_DECLARATION, TOKEN_SORT, SORT_UNIT},
                                   {"status", WORD_DECLARATION, TOKEN_SORT, SORT_STATUS},
                                   {"terrain", WORD_DECLARATION, TOKEN_SORT, SORT_TERRAIN},
                                   {"skill", WORD_DECLARATION, TOKEN_SORT, SORT_SKILL},
                                   {"tactic", WORD_DECLARATION, TOKEN_SORT, SORT_TACTIC},
                                   {"encounter", WORD_DECLARATION, TOKEN_SORT, SORT_ENCOUNTER},

                                   {"combined", WORD_STEP, TOKEN_BLOCK, BLOCK_COMBINED},
                                   {"sequential", WORD_STEP, TOKEN_BLOCK, BLOCK_SEQUENTIAL},
                                   {"first", WORD_STEP, TOKEN_BLOCK, BLOCK_FIRST},
                                   {"try", WORD_STEP, TOKEN_BLOCK, BLOCK_TRY},
                                   {"chance", WORD_STEP, TOKEN_CHANCE, 0},
                                   {"choose", WORD_STEP, TOKEN_CHOOSE, 0},
                                   {"decide", WORD_LATER_STEP, TOKEN_CHOOSE, 1},
                                   {"repeat", WORD_STEP, TOKEN_REPEAT, 0},
                                   {"require", WORD_STEP, TOKEN_REQUIRE, 0},
                                   {"say", WORD_STEP, TOKEN_SAY, 0},
                                   {"cancel", WORD_STEP, TOKEN_CANCEL, 0},
                                   {"expect", WORD_STEP, TOKEN_EXPECT, 0},
                                   {"measure", WORD_STEP, TOKEN_MEASURE, 0},
                                   {"team", WORD_STEP, TOKEN_TEAM, 0},
                                   {"modify", WORD_STEP, TOKEN_MODIFY, 0},

                                   {"toward", WORD_CLAUSE, TOKEN_PREPOSITION, 0},
                                   {"away", WORD_CLAUSE, TOKEN_PREPOSITION, 0},
                                   VERBS(VERB_KEYWORD)};

const Keyword *keyword_at(int32_t index) { return is_index(index, COUNT_OF(keywords)) ? &keywords[index] : NULL; }

void keywords_install(Session *session) {
  for (int32_t i = 0; i < COUNT_OF(keywords); i++) intern_text(session, keywords[i].text)->keyword = &keywords[i];
}

void guess_keyword(Guess *guess, WordClass word_class) {
  for (int32_t i = 0; i < COUNT_OF(keywords); i++) {
    if (keywords[i].word_class == word_class || (word_class == WORD_STEP && keywords[i].word_class == WORD_LATER_STEP))
      guess_consider(guess, keywords[i].text);
  }
}

bool keyword_is_boolean(const Keyword *keyword) { return keyword->token == TOKEN_BOOLEAN; }
bool keyword_is_pronoun(const Keyword *keyword) { return keyword->token == TOKEN_PRONOUN; }
