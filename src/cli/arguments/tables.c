/* Every subcommand and every flag. A test holds man/skirmish.1 to these tables. */
#include "cli/arguments/tables.h"

#include <string.h>

#include "cli/commands/commands.h"

enum {
  RUN = 1 << 0,
  CHECK = 1 << 1,
  TEST = 1 << 2,
  ODDS = 1 << 3,
  SIM = 1 << 4,
  MERGE = 1 << 5,
  PLAY = 1 << 6,
  REPL = 1 << 7,
  TREE = 1 << 8,
  COMPILE = 1 << 9,
  DISASM = 1 << 10,
  TUNE = 1 << 11,
  COMPARE = 1 << 12,
  FMT = 1 << 13,
  LSP = 1 << 14,
  ALL = (1 << 15) - 1,
  COMPILING = ALL & ~(MERGE | FMT | LSP),
  ANSWERING = TUNE | COMPARE,
  REPORTING = ODDS | SIM | ANSWERING | MERGE
};

enum { MAX_JOBS = 1024 };
#define MAX_RUNS INT64_C(1000000000000)
#define MAX_WORK INT64_C(1000000000000000000)
#define FIELD(name) offsetof(Options, name)

/* clang-format off */
const Command COMMANDS[] = {
    {"run", command_run, RUN, "FILE [ENCOUNTER]", 1, 2, "Play one encounter and narrate it",
     {"duel.skill", "duel.skill --seed 7 --html replay.html", "duel.skill --explain -e 'grom combat lyn'"}},
    {"check", command_check, CHECK, "FILE...", 1, ANY_NUMBER, "Report errors and warnings",
     {"duel.skill", "--strict rules/*.skill"}},
    {"test", command_test, TEST, "FILE|DIR...", 1, ANY_NUMBER, "Prove the test blocks for every way the dice can fall",
     {"duel.skill", "rules --filter poison"}},
    {"odds", command_odds, ODDS, "FILE [ENCOUNTER]", 1, 2, "Work out exact probabilities",
     {"duel.skill", "duel.skill --exact -e 'grom cast onslaught on lyn'"}},
    {"sim", command_sim, SIM, "FILE [ENCOUNTER]", 1, 2, "Play an encounter many times and report its balance",
     {"duel.skill --precision 0.1%", "duel.skill --sweep iron_axe.power=20..32:2 --html report.html"}},
    {"tune", command_tune, TUNE, "FILE [ENCOUNTER]", 1, 2, "Find the numbers that meet your goals, or that matter most",
     {"duel.skill --vary iron_axe.power=1..40 --goal wins.raiders=58%..62%", "duel.skill"}},
    {"compare", command_compare, COMPARE, "OLD NEW [ENCOUNTER]", 2, 3, "List the figures that a patch moved",
     {"released.skb duel.skill", "old.skill new.skill --fail-over 5%"}},
    {"merge", command_merge, MERGE, "SHARD.json...", 1, ANY_NUMBER, "Join the shards of one sim, tune or compare",
     {"shard-1.json shard-2.json"}},
    {"play", command_play, PLAY, "FILE [ENCOUNTER] --team NAME", 0, 2, "Give one team's orders yourself",
     {"duel.skill --team guard", "--load duel.save"}},
    {"repl", command_repl, REPL, "[FILE [ENCOUNTER]]", 0, 2, "Try declarations, steps and expressions on a live encounter",
     {"", "duel.skill"}},
    {"tree", command_tree, TREE, "FILE", 1, 1, "Show the skills, their parts and their prerequisites",
     {"duel.skill", "duel.skill --dot | dot -Tsvg -o skills.svg"}},
    {"compile", command_compile, COMPILE, "FILE", 1, 1, "Write bytecode for a game to load",
     {"duel.skill", "duel.skill --strip -o assets/duel.skb"}},
    {"disasm", command_disasm, DISASM, "FILE [ENCOUNTER]", 1, 2, "List the bytecode beside its source lines",
     {"duel.skill", "duel.skb duel"}},
    {"fmt", command_fmt, FMT, "FILE...", 1, ANY_NUMBER, "Lay scripts out in the one standard way",
     {"duel.skill", "--check rules/*.skill"}},
    {"lsp", command_lsp, LSP, "", 0, 0, "Be the language server for an editor",
     {"", "--stdio"}},
    {0}};

const Flag FLAGS[] = {
    {"team", 0, "NAME", VALUE_TEXT, FIELD(team), PLAY, "a team that you command; repeatable", 0},
    {"load", 0, "SAVE", VALUE_PATH, FIELD(load), PLAY, "resume a saved game; FILE and --team may then be left out", 0},
    {"output", 'o', "OUT", VALUE_PATH, FIELD(output), COMPILE, "write to OUT rather than beside FILE", 0},
    {"best", 0, "TEAM", VALUE_WORDS, FIELD(best), ODDS, "let TEAM play its best; twice for two sides", 0},
    {"maximise", 0, "FIGURE", VALUE_TEXT, FIELD(maximise), ODDS, "what --best plays for, if not to win", 0},
    {"search", 0, "TEAM[=EFFORT]", VALUE_WORDS, FIELD(searches), RUN | SIM | PLAY | ANSWERING, "play TEAM by looking ahead; repeatable", 0},
    {"strip", 0, NULL, VALUE_NONE, FIELD(strip), COMPILE, "leave out tests, source and positions", 0},
    {"open", 0, NULL, VALUE_NONE, FIELD(open), COMPILE, "take in every declaration, for a game to place", 0},
    {"emit-c", 0, NULL, VALUE_NONE, FIELD(emit_c), COMPILE, "write the rules as C, for a game to link", 0},
    {"strict", 0, NULL, VALUE_NONE, FIELD(strict), CHECK, "fail on warnings too", 0},
    {"pedantic", 0, NULL, VALUE_NONE, FIELD(pedantic), CHECK, "fail on warnings and on advice too", 0},
    {"check", 0, NULL, VALUE_NONE, FIELD(check), FMT, "change nothing, and fail if a file would change", 0},
    {"stdio", 0, NULL, VALUE_NONE, FIELD(stdio), LSP, "use standard input and output, as it does anyway", 0},
    {"filter", 0, "TEXT", VALUE_TEXT, FIELD(filter), TEST, "run only the tests whose title holds TEXT", 0},
    {"exact", 0, NULL, VALUE_NONE, FIELD(exact), ODDS | REPL, "give fractions rather than decimals", 0},
    {"given", 0, "CONDITION", VALUE_TEXT, FIELD(given), SIM | ODDS, "keep only the battles that end so", 0},
    {"tolerance", 0, "P", VALUE_PRECISION, FIELD(tolerance), ODDS, "leave out unlikely paths, up to P in all", 0},
    {"vary", 0, "NAME=LO..HI[:STEP]", VALUE_SETTING, FIELD(varied), TUNE, "a number that may change; repeatable", 0},
    {"goal", 0, "FIGURE=LO..HI", VALUE_WORDS, FIELD(goals), TUNE, "a range, or one value to be near; repeatable", 0},
    {"write", 0, NULL, VALUE_NONE, FIELD(write), TUNE, "put the tuned numbers in the files", 0},
    {"fail-over", 0, "P%", VALUE_TEXT, FIELD(fail_over), COMPARE | MERGE, "fail if an outcome moved by more", 0},
    {"runs", 0, "N", VALUE_COUNT, FIELD(runs), TEST | SIM | ANSWERING, "play N battles", MAX_RUNS},
    {"precision", 0, "P%", VALUE_PRECISION, FIELD(precision), SIM, "play until the win rates are that tight", 0},
    {"jobs", 'j', "N", VALUE_COUNT, FIELD(jobs), SIM | ANSWERING, "use N threads rather than every core", MAX_JOBS},
    {"native", 0, NULL, VALUE_NONE, FIELD(native), RUN | SIM | PLAY | ANSWERING, "compile the rules to machine code first", 0},
    {"no-native", 0, NULL, VALUE_NONE, FIELD(no_native), RUN | SIM | PLAY | ANSWERING, "only ever interpret them", 0},
    {"shard", 0, "I/N", VALUE_SHARD, FIELD(shard), SIM | ANSWERING, "play only part I of N, for merge to join", 0},
    {"seed", 0, "N", VALUE_SEED, FIELD(seed), RUN | SIM | TEST | PLAY | REPL | ANSWERING, "roll the same dice every time", 0},
    {"steps", 'e', "STEPS", VALUE_TEXT, FIELD(steps), RUN | SIM | ODDS | ANSWERING, "run these in place of the encounter's own", 0},
    {"set", 0, "NAME=VALUE", VALUE_SETTING, FIELD(settings), COMPILING, "replace a const or a property; repeatable", 0},
    {"sweep", 0, "NAME=VALUES", VALUE_SETTING, FIELD(sweeps), SIM | ODDS, "try LO..HI[:STEP], A,B,C or @GROUP; two make a grid", 0},
    {"explain", 0, NULL, VALUE_NONE, FIELD(explain), RUN | REPL, "show each block, check, roll and amount", 0},
    {"json", 0, NULL, VALUE_NONE, FIELD(json), RUN | CHECK | TEST | REPORTING, "write JSON for programs", 0},
    {"csv", 0, NULL, VALUE_NONE, FIELD(csv), REPORTING, "write a table for a spreadsheet", 0},
    {"tap", 0, NULL, VALUE_NONE, FIELD(tap), TEST, "write the Test Anything Protocol", 0},
    {"dot", 0, NULL, VALUE_NONE, FIELD(dot), TREE, "write a graph for Graphviz", 0},
    {"html", 0, "OUT", VALUE_PATH, FIELD(html), RUN | REPORTING, "also write a self-contained page", 0},
    {"allow", 0, "WARNING", VALUE_WARNING, FIELD(allowed), COMPILING, "switch a warning off; repeatable", 0},
    {"no-optimise", 0, NULL, VALUE_NONE, FIELD(unoptimised), RUN | COMPILE | DISASM, "leave the bytecode unoptimised", 0},
    {"max-steps", 0, "N", VALUE_COUNT, FIELD(max_steps), COMPILING, "the work allowed in one run or constant", MAX_WORK},
    {"max-states", 0, "N", VALUE_COUNT, FIELD(max_states), ODDS | TEST | REPL | TUNE, "the states allowed for exact odds", MAX_WORK},
    {"quiet", 'q', NULL, VALUE_NONE, FIELD(quiet), ALL, "print only results and errors", 0},
    {"color", 0, "WHEN", VALUE_COLOUR, FIELD(colour), ALL, "auto, always or never", 0},
    {"help", 'h', NULL, VALUE_NONE, FIELD(help), ALL, "show this help", 0},
    {"version", 0, NULL, VALUE_NONE, FIELD(version), ALL, "show the version", 0},
    {0}};
/* clang-format on */

const char *const COLOUR_CHOICES[] = {
    [COLOUR_AUTO] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never", NULL};

const Command *find_command(const char *name) {
  for (const Command *command = COMMANDS; command->name; command++)
    if (strcmp(command->name, name) == 0) return command;
  return NULL;
}

const Flag *find_flag(const char *word, const char **value) {
  *value = NULL;
  if (word[0] != '-' || !word[1]) return NULL;
  bool is_long = word[1] == '-';
  size_t length = strcspn(word + 2, "=");
  for (const Flag *flag = FLAGS; flag->name; flag++) {
    bool named = strlen(flag->name) == length && strncmp(flag->name, word + 2, length) == 0;
    if (is_long ? !named : flag->letter != word[1]) continue;
    if (is_long && word[2 + length]) *value = word + 3 + length;
    if (!is_long && word[2]) *value = word + 2;
    return flag;
  }
  return NULL;
}
