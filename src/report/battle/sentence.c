/* The wording of each event. Most are one pattern, in which
 *
 *   %u, %o  are the unit and the other one     %a, %v  the amount and the value     %c  the cell
 *   %n, %s  the name, plain or as a status     %t      the text                     %h  the unit's hit points
 *   %x, %y  the piles in x and y               %l      the text, as a list of names
 */
#include "report/battle/sentence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report/battle/units.h"

typedef struct {
  Sentence *sentence;
  const sk_battle *battle;
  const sk_event *event;
} Speaker;

static const char *const PATTERNS[] = {[SK_EVENT_MOVE] = "%u moves to %c",
                                       [SK_EVENT_GIVE] = "%u receives %n",
                                       [SK_EVENT_TRADE] = "%u hands %n to %o",
                                       [SK_EVENT_DROP] = "%u drops %n",
                                       [SK_EVENT_EQUIP] = "%u equips %n",
                                       [SK_EVENT_UNEQUIP] = "%u puts %n away",
                                       [SK_EVENT_BECOME] = "%u takes the role %n",
                                       [SK_EVENT_LEARN] = "%u learns %n",
                                       [SK_EVENT_EXPIRE] = "%u's %s wears off",
                                       [SK_EVENT_LEVEL] = "%u's %n reaches level %v",
                                       [SK_EVENT_PAY] = "%u spends %a %n, leaving %v",
                                       [SK_EVENT_PUT] = "%u adds %l to %x",
                                       [SK_EVENT_TAKE] = "%u takes %l from %x",
                                       [SK_EVENT_REFRESH] = "%u's %n is ready again",
                                       [SK_EVENT_FORGET] = "%u forgets %n",
                                       [SK_EVENT_HASTEN] = "%u gets an extra turn",
                                       [SK_EVENT_DECIDE] = "%u decides on %l"};

void sentence_add(Sentence *sentence, Style style, const char *format, ...) {
  if (sentence->count == MAX_PHRASES) return;
  va_list arguments;
  va_start(arguments, format);
  sentence->phrases[sentence->count++] = (Phrase){style, format_text_list(format, arguments)};
  va_end(arguments);
}

static int32_t team_of(const sk_battle *battle, int32_t unit) { return sk_unit_get(battle, unit, SK_UNIT_TEAM, 0); }

void sentence_add_unit(Sentence *sentence, const sk_battle *battle, int32_t unit) {
  const char *name = sk_name(battle, SK_SORT_UNIT, unit);
  sentence_add(sentence, name ? team_style(team_colour(battle, team_of(battle, unit))) : STYLE_PLAIN, "%s",
               name ? name : "nobody");
}

static void add_team(Sentence *sentence, const sk_battle *battle, const char *name) {
  sentence_add(sentence, team_style(team_colour(battle, sk_name_find(battle, SK_SORT_TEAM, name))), "%s", name);
}

static void speak_part(const Speaker *speaker, char code) {
  Sentence *sentence = speaker->sentence;
  const sk_event *event = speaker->event;
  switch (code) {
  case 'u': sentence_add_unit(sentence, speaker->battle, event->unit); break;
  case 'o': sentence_add_unit(sentence, speaker->battle, event->other); break;
  case 'a': sentence_add(sentence, STYLE_PLAIN, "%" PRId64, event->amount); break;
  case 'v': sentence_add(sentence, STYLE_PLAIN, "%" PRId64, event->value); break;
  case 'c': sentence_add(sentence, STYLE_PLAIN, "(%d, %d)", event->x, event->y); break;
  case 'n': sentence_add(sentence, STYLE_ACCENT, "%s", event->name); break;
  case 's': sentence_add(sentence, STYLE_STATUS, "%s", event->name); break;
  case 't': sentence_add(sentence, STYLE_PLAIN, "%s", event->text); break;
  case 'l': sentence_add(sentence, STYLE_ACCENT, "%s", event->text); break;
  case 'x':
  case 'y':
    sentence_add(sentence, STYLE_PLAIN, "%s",
                 sk_name(speaker->battle, SK_SORT_PILE, code == 'x' ? event->x : event->y));
    break;
  default:
    sentence_add(sentence, STYLE_DIM, "(%" PRId64 "/%d hp)", event->value,
                 sk_unit_get(speaker->battle, event->unit, SK_UNIT_MAX_HP, 0));
  }
}

static void speak(const Speaker *speaker, const char *pattern) {
  while (*pattern) {
    size_t length = strcspn(pattern, "%");
    if (length > 0) sentence_add(speaker->sentence, STYLE_PLAIN, "%.*s", (int)length, pattern);
    if (!pattern[length]) return;
    speak_part(speaker, pattern[length + 1]);
    pattern += length + 2;
  }
}

static bool has_other(const sk_event *event) { return event->other != SK_NONE && event->other != event->unit; }

static void speak_cell(const Speaker *speaker) {
  if (sk_battle_get(speaker->battle, SK_BATTLE_WIDTH) > 0) speak(speaker, " at %c");
}

static void speak_combat(const Speaker *speaker) {
  const sk_battle *battle = speaker->battle;
  const sk_event *event = speaker->event;
  const char *role = sk_name(battle, SK_SORT_ROLE, sk_unit_get(battle, event->unit, SK_UNIT_ROLE, 0));
  const char *item = sk_name(battle, SK_SORT_ITEM, sk_unit_get(battle, event->unit, SK_UNIT_EQUIPPED, 0));
  /* Combat is also how a healer works. Of a script's own roles, only the sides give a hint. */
  bool same_team = are_allies(battle, event->unit, event->other);
  bool helps = role && (strcmp(role, "support") == 0 || (same_team && strcmp(role, "damage_dealer") != 0));
  speak(speaker, event->kind == SK_EVENT_COUNTER ? "%u counters %o" : helps ? "%u aids %o" : "%u attacks %o");
  if (!item) return;
  speak(speaker, " with ");
  sentence_add(speaker->sentence, STYLE_ACCENT, "%s", item);
}

static void speak_damage(const Speaker *speaker) {
  const sk_event *event = speaker->event;
  speak(speaker, "%u takes ");
  if (event->amount == 0)
    sentence_add(speaker->sentence, STYLE_PLAIN, "no %s%sdamage", event->text, *event->text ? " " : "");
  else
    sentence_add(speaker->sentence, STYLE_BAD, "%" PRId64 " %s%sdamage", event->amount, event->text,
                 *event->text ? " " : "");
  speak(speaker, *event->name ? " from %s %h" : " %h");
}

static void speak_healing(const Speaker *speaker) {
  speak(speaker, "%u recovers ");
  sentence_add(speaker->sentence, STYLE_GOOD, "%" PRId64 " hp", speaker->event->amount);
  speak(speaker, *speaker->event->name ? " from %s %h" : " %h");
}

static void speak_status(const Speaker *speaker) {
  const sk_event *event = speaker->event;
  speak(speaker, event->value > 1 ? "%u now has %v stacks of %s" : "%u gains %s");
  if (event->amount > 0)
    sentence_add(speaker->sentence, STYLE_PLAIN, " for %" PRId64 " turn%s", event->amount, plural(event->amount));
}

static void speak_removal(const Speaker *speaker) {
  const sk_event *event = speaker->event;
  if (event->value == 0)
    speak(speaker, "%u loses %s");
  else
    speak(speaker, event->amount == 1 ? "%u loses a stack of %s, leaving %v" : "%u loses %a stacks of %s, leaving %v");
}

/* The event is the same for `=` as for `+=`, so only the source tells them apart. Stripped bytecode has none. */
static bool is_plain_assignment(const sk_battle *battle) {
  sk_place place;
  if (!sk_battle_place(battle, 0, &place)) return false;
  const char *at = place.text;
  for (int32_t column = 1; column < place.column && *at; column++) {
    do at++;
    while (is_utf8_continuation(*at));
  }
  for (int32_t i = 1, depth = 0; *at && i < place.length && at[i]; i++) {
    depth += (at[i - 1] == '(') - (at[i - 1] == ')');
    if (depth == 0 && at[i] == '=') return !strchr("+-*", at[i - 1]);
  }
  return false;
}

static void speak_stat(const Speaker *speaker) {
  int64_t change = speaker->event->amount;
  if (is_plain_assignment(speaker->battle)) {
    speak(speaker, "%u's %n is set to %v");
    sentence_add(speaker->sentence, STYLE_DIM, " (it was %" PRId64 ")", speaker->event->value - change);
    return;
  }
  speak(speaker, "%u's %n ");
  if (change != 0)
    sentence_add(speaker->sentence, STYLE_PLAIN, "%s by %" PRIu64 " ", change > 0 ? "rises" : "falls",
                 change > 0 ? (uint64_t)change : -(uint64_t)change);
  speak(speaker, change != 0 ? "to %v" : "stays at %v");
}

static void speak_refusal(const Speaker *speaker) {
  const sk_event *event = speaker->event;
  if (event->unit != SK_NONE) speak(speaker, "%u ");
  sentence_add(speaker->sentence, STYLE_WARNING, "%s %s", event->unit != SK_NONE ? "cannot" : "Cannot", event->name);
  speak(speaker, ": %t");
}

static void speak_wear(const Speaker *speaker) {
  const int64_t left = speaker->event->value;
  speak(speaker, left == 0 ? "%u's %n is used up" : left == 1 ? "%u's %n has 1 use left" : "%u's %n has %v uses left");
}

static void speak_redirect(const Speaker *speaker) {
  const sk_event *event = speaker->event;
  if (are_allies(speaker->battle, event->unit, event->other))
    speak(speaker, event->value ? "%o takes the hit for %u" : "%o steps in for %u");
  else if (*event->name)
    speak(speaker, event->value ? "%u's %s turns the damage on %o" : "%u's %s turns the skill on %o");
  else
    speak(speaker, event->value ? "%u turns the damage on %o" : "%u turns the skill on %o");
}

static void speak_deployment(const Speaker *speaker) {
  const sk_event *event = speaker->event;
  const bool is_switch = has_other(event) && sk_unit_get(speaker->battle, event->other, SK_UNIT_BENCHED, 0);
  speak(speaker, is_switch ? "%u comes in for %o" : "%u takes the field");
  speak_cell(speaker);
}

static void speak_event(const Speaker *speaker) {
  const sk_event *event = speaker->event;
  switch (event->kind) {
  case SK_EVENT_CAST:
    speak(speaker, has_other(event) ? "%u casts %n on %o" : "%u casts %n");
    if (is_cast_at_cell(speaker->battle, event)) speak_cell(speaker);
    break;
  case SK_EVENT_CAST_END: speak(speaker, event->value ? "" : "%n fails"); break;
  case SK_EVENT_USE: speak(speaker, has_other(event) ? "%u uses %n on %o" : "%u uses %n"); break;
  case SK_EVENT_COMBAT:
  case SK_EVENT_COUNTER: speak_combat(speaker); break;
  case SK_EVENT_DAMAGE: speak_damage(speaker); break;
  case SK_EVENT_HEAL: speak_healing(speaker); break;
  case SK_EVENT_APPLY: speak_status(speaker); break;
  case SK_EVENT_REMOVE: speak_removal(speaker); break;
  case SK_EVENT_STAT: speak_stat(speaker); break;
  case SK_EVENT_REFUSAL: speak_refusal(speaker); break;
  case SK_EVENT_CANCEL: speak(speaker, *event->name ? "%u's %s cancels the effect" : "The effect is cancelled"); break;
  case SK_EVENT_PUSH: speak(speaker, has_other(event) ? "%o pushes %u to %c" : "%u is pushed to %c"); break;
  case SK_EVENT_DEFEAT:
    speak(speaker, "%u ");
    sentence_add(speaker->sentence, STYLE_ERROR, "is defeated");
    if (has_other(event)) speak(speaker, " by %o");
    break;
  case SK_EVENT_REVIVE:
    speak(speaker, has_other(event) ? "%o revives %u" : "%u is revived");
    speak_cell(speaker);
    break;
  case SK_EVENT_SUMMON:
    speak(speaker, has_other(event) ? "%o summons %u" : "%u arrives");
    speak_cell(speaker);
    break;
  case SK_EVENT_SET: speak(speaker, event->unit == SK_NONE ? "%n is now %t" : "%u's %n is now %t"); break;
  case SK_EVENT_DRAW:
    speak(speaker, has_other(event) ? "%o draws %l from %u's %x to %y" : "%u draws %l from %x to %y");
    break;
  case SK_EVENT_WEAR: speak_wear(speaker); break;
  case SK_EVENT_PLACE: speak(speaker, has_other(event) ? "%o puts %u at %c" : "%u appears at %c"); break;
  case SK_EVENT_LAY:
    speak(speaker, event->unit == SK_NONE ? "The ground turns to %n at %t" : "%u lays %n at %t");
    break;
  case SK_EVENT_COLLIDE: speak(speaker, has_other(event) ? "%u slams into %o" : "%u slams to a stop"); break;
  case SK_EVENT_REDIRECT: speak_redirect(speaker); break;
  case SK_EVENT_BENCH: speak(speaker, has_other(event) ? "%o sends %u to the bench" : "%u leaves the field"); break;
  case SK_EVENT_DEPLOY: speak_deployment(speaker); break;
  case SK_EVENT_JOIN:
    speak(speaker, "%u joins team ");
    add_team(speaker->sentence, speaker->battle, event->name);
    break;
  case SK_EVENT_WIN:
    speak(speaker, "Team ");
    add_team(speaker->sentence, speaker->battle, event->name);
    speak(speaker, " claims victory");
    break;
  default:
    if (is_index(event->kind, COUNT_OF(PATTERNS)) && PATTERNS[event->kind]) speak(speaker, PATTERNS[event->kind]);
  }
}

void sentence_add_event(Sentence *sentence, const sk_battle *battle, const sk_event *event) {
  int32_t count = sentence->count;
  speak_event(&(Speaker){sentence, battle, event});
  if (sentence->count > count) sentence_add(sentence, STYLE_PLAIN, ".");
}

void sentence_add_outcome(Sentence *sentence, const sk_battle *battle, int32_t rounds) {
  int32_t outcome = sk_battle_get(battle, SK_BATTLE_OUTCOME);
  const char *winner = sk_name(battle, SK_SORT_TEAM, sk_battle_get(battle, SK_BATTLE_WINNER));
  if (outcome == SK_OUTCOME_FIGHTING || (outcome == SK_OUTCOME_NONE && !winner)) return;
  if (winner) {
    sentence_add(sentence, STYLE_BOLD, "Team ");
    add_team(sentence, battle, winner);
    sentence_add(sentence, STYLE_BOLD, " wins");
  } else {
    sentence_add(sentence, STYLE_BOLD, outcome == SK_OUTCOME_TIMEOUT ? "The fight times out" : "The fight is a draw");
  }
  if (rounds > 0) sentence_add(sentence, STYLE_BOLD, " after %d round%s", rounds, plural(rounds));
  sentence_add(sentence, STYLE_BOLD, ".");
}

int32_t sentence_print(const Sentence *sentence, const Terminal *terminal) {
  int32_t width = 0;
  for (int32_t i = 0; i < sentence->count; i++) {
    const Phrase *phrase = &sentence->phrases[i];
    terminal_write(terminal, phrase->style, phrase->text, strlen(phrase->text));
    width += text_width(phrase->text);
  }
  return width;
}

void sentence_free(Sentence *sentence) {
  for (int32_t i = 0; i < sentence->count; i++) free(sentence->phrases[i].text);
  sentence->count = 0;
}
