/* Edit distance, where swapping two neighbours counts as one edit and case counts as none. */
#include "cli/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 64, SHORTEST_ABBREVIATION = 3 };

static size_t least(size_t left, size_t right) { return left < right ? left : right; }

static bool same_letter(char left, char right) { return tolower((unsigned char)left) == tolower((unsigned char)right); }

static size_t edit_distance(const char *left, size_t left_size, const char *right, size_t right_size) {
  size_t costs[LONGEST_WORD + 1][LONGEST_WORD + 1];
  for (size_t i = 0; i <= left_size; i++) costs[i][0] = i;
  for (size_t j = 0; j <= right_size; j++) costs[0][j] = j;
  for (size_t i = 1; i <= left_size; i++) {
    for (size_t j = 1; j <= right_size; j++) {
      size_t cost = costs[i - 1][j - 1] + (same_letter(left[i - 1], right[j - 1]) ? 0 : 1);
      cost = least(cost, least(costs[i - 1][j], costs[i][j - 1]) + 1);
      if (i > 1 && j > 1 && same_letter(left[i - 1], right[j - 2]) && same_letter(left[i - 2], right[j - 1]))
        cost = least(cost, costs[i - 2][j - 2] + 1);
      costs[i][j] = cost;
    }
  }
  return costs[left_size][right_size];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
  size_t word_size = strlen(suggestion->word), candidate_size = strlen(candidate);
  if (word_size > LONGEST_WORD || candidate_size > LONGEST_WORD) return;
  size_t distance = edit_distance(suggestion->word, word_size, candidate, candidate_size);
  size_t shorter = least(word_size, candidate_size);
  bool abbreviates = shorter >= SHORTEST_ABBREVIATION && strncasecmp(suggestion->word, candidate, shorter) == 0;
  if (distance > (word_size + 1) / 3 && !abbreviates) return;
  if (suggestion->best && distance >= suggestion->distance) return;
  suggestion->best = candidate;
  suggestion->distance = distance;
}
