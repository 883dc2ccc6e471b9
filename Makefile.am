# The whole build. The lists of files come first, one file a line; the rules that use them follow.

# ---- Files ----

# libskirmish, which needs only libc.
runtime_sources = \
  src/base/common.h \
  src/base/fraction.c \
  src/base/fraction.h \
  src/base/limits.h \
  src/base/memory.c \
  src/base/memory.h \
  src/bytecode/codec.c \
  src/bytecode/codec.h \
  src/bytecode/envelope.c \
  src/bytecode/envelope.h \
  src/bytecode/format.c \
  src/bytecode/format.h \
  src/bytecode/layout.c \
  src/bytecode/opcodes.c \
  src/bytecode/opcodes.h \
  src/bytecode/primer.c \
  src/bytecode/program.c \
  src/bytecode/program.h \
  src/bytecode/verify.c \
  src/bytecode/verify.h \
  src/vm/actions.h \
  src/vm/battle.c \
  src/vm/battle.h \
  src/vm/dispatch.h \
  src/vm/draws.c \
  src/vm/fuse.c \
  src/vm/inspect.h \
  src/vm/load.c \
  src/vm/orders.c \
  src/vm/quicken.c \
  src/vm/random.h \
  src/vm/reading.c \
  src/vm/run.c \
  src/vm/save.c \
  src/vm/sequences.h \
  src/vm/steps.h \
  src/vm/text.c \
  src/vm/text.h \
  src/vm/translate.c \
  src/world/atlas.c \
  src/world/atlas.h \
  src/world/distance.c \
  src/world/distance.h \
  src/world/flood.c \
  src/world/flood.h \
  src/world/items.c \
  src/world/items.h \
  src/world/movement.c \
  src/world/movement.h \
  src/world/search.c \
  src/world/search.h \
  src/world/sets.h \
  src/world/state.h \
  src/world/statuses.c \
  src/world/statuses.h \
  src/world/tally.h \
  src/world/turns.c \
  src/world/turns.h \
  src/world/units.c \
  src/world/units.h \
  src/world/world.h

# libskirmish-compiler.
compiler_sources = \
  src/base/arena.c \
  src/base/arena.h \
  src/base/map.c \
  src/base/map.h \
  src/bytecode/write.c \
  src/check/boards.c \
  src/check/calls.c \
  src/check/check.c \
  src/check/check.h \
  src/check/checker.h \
  src/check/constants.c \
  src/check/declarations.c \
  src/check/encounters.c \
  src/check/expressions.c \
  src/check/graph.c \
  src/check/members.c \
  src/check/model.c \
  src/check/model.h \
  src/check/names.c \
  src/check/properties.c \
  src/check/settings.c \
  src/check/steps.c \
  src/check/verbs.c \
  src/check/warnings.c \
  src/codegen/arithmetic.c \
  src/codegen/builtins.c \
  src/codegen/casting.c \
  src/codegen/checks.c \
  src/codegen/codegen.c \
  src/codegen/codegen.h \
  src/codegen/coder.h \
  src/codegen/combat.c \
  src/codegen/conditions.c \
  src/codegen/events.c \
  src/codegen/expressions.c \
  src/codegen/facts.c \
  src/codegen/fields.c \
  src/codegen/fights.c \
  src/codegen/harm.c \
  src/codegen/host.c \
  src/codegen/ir.c \
  src/codegen/ir.h \
  src/codegen/items.c \
  src/codegen/moves.c \
  src/codegen/notes.c \
  src/codegen/optimise.c \
  src/codegen/reach.c \
  src/codegen/registers.c \
  src/codegen/routines.c \
  src/codegen/selections.c \
  src/codegen/stage.h \
  src/codegen/stats.c \
  src/codegen/statuses.c \
  src/codegen/steps.c \
  src/codegen/tables.c \
  src/codegen/text.c \
  src/codegen/training.c \
  src/codegen/values.c \
  src/codegen/values.h \
  src/codegen/verbs.c \
  src/codegen/verbs.h \
  src/compiler/compilation.h \
  src/compiler/compiler.c \
  src/compiler/compiler.h \
  src/compiler/results.c \
  src/syntax/ast.c \
  src/syntax/ast.h \
  src/syntax/diagnostics.c \
  src/syntax/diagnostics.h \
  src/syntax/files.c \
  src/syntax/files.h \
  src/syntax/keywords.c \
  src/syntax/keywords.h \
  src/syntax/layout.c \
  src/syntax/literals.c \
  src/syntax/mistakes.c \
  src/syntax/phrasebook.c \
  src/syntax/phrasebook.h \
  src/syntax/reader.h \
  src/syntax/session.c \
  src/syntax/session.h \
  src/syntax/source.c \
  src/syntax/source.h \
  src/syntax/verbs.h

# The command, apart from src/cli/main.c.
analysis_sources = \
  src/analysis/budget.c \
  src/analysis/budget.h \
  src/analysis/census.c \
  src/analysis/census.h \
  src/analysis/dice.c \
  src/analysis/dice.h \
  src/analysis/dictionary.c \
  src/analysis/dictionary.h \
  src/analysis/explorer.c \
  src/analysis/explorer.h \
  src/analysis/fault.c \
  src/analysis/fault.h \
  src/analysis/forecast.c \
  src/analysis/forecast.h \
  src/analysis/frontier.c \
  src/analysis/frontier.h \
  src/analysis/histogram.c \
  src/analysis/histogram.h \
  src/analysis/liveness.c \
  src/analysis/liveness.h \
  src/analysis/odds.c \
  src/analysis/odds.h \
  src/analysis/ranking.c \
  src/analysis/ranking.h \
  src/analysis/recorder.c \
  src/analysis/recorder.h \
  src/analysis/region.c \
  src/analysis/region.h \
  src/analysis/roster.c \
  src/analysis/roster.h \
  src/analysis/shortcut.c \
  src/analysis/shortcut.h \
  src/analysis/simulate.c \
  src/analysis/simulate.h \
  src/analysis/snapshot.c \
  src/analysis/snapshot.h \
  src/analysis/statistics.c \
  src/analysis/statistics.h \
  src/analysis/sweep.c \
  src/analysis/sweep.h \
  src/analysis/totals.c \
  src/analysis/totals.h \
  src/analysis/trail.c \
  src/analysis/trail.h \
  src/analysis/trial.c \
  src/analysis/trial.h \
  src/analysis/verdict.c \
  src/analysis/verdict.h \
  src/analysis/weight.c \
  src/analysis/weight.h

report_sources = \
  src/report/axes.c \
  src/report/axes.h \
  src/report/board.c \
  src/report/board.h \
  src/report/buckets.c \
  src/report/buckets.h \
  src/report/charts.c \
  src/report/charts.h \
  src/report/diagnostics.c \
  src/report/diagnostics.h \
  src/report/estimates.c \
  src/report/estimates.h \
  src/report/events.c \
  src/report/events.h \
  src/report/excerpt.c \
  src/report/excerpt.h \
  src/report/html.c \
  src/report/html.h \
  src/report/json.c \
  src/report/json.h \
  src/report/listing.c \
  src/report/listing.h \
  src/report/markup.c \
  src/report/markup.h \
  src/report/memory.c \
  src/report/memory.h \
  src/report/narrator.c \
  src/report/narrator.h \
  src/report/numbers.c \
  src/report/numbers.h \
  src/report/operands.c \
  src/report/operands.h \
  src/report/outline.c \
  src/report/outline.h \
  src/report/plot.c \
  src/report/plot.h \
  src/report/replay.c \
  src/report/replay.h \
  src/report/sentence.c \
  src/report/sentence.h \
  src/report/series.c \
  src/report/series.h \
  src/report/shard.h \
  src/report/shard_read.c \
  src/report/shard_write.c \
  src/report/sheet.c \
  src/report/sheet.h \
  src/report/skill_graph.c \
  src/report/skill_tree.c \
  src/report/skill_tree.h \
  src/report/story.c \
  src/report/story.h \
  src/report/study.c \
  src/report/study.h \
  src/report/study_csv.c \
  src/report/study_json.c \
  src/report/study_page.c \
  src/report/study_text.c \
  src/report/summary.c \
  src/report/summary.h \
  src/report/summary_page.c \
  src/report/summary_page.h \
  src/report/summary_text.c \
  src/report/table.c \
  src/report/table.h \
  src/report/terminal.c \
  src/report/terminal.h \
  src/report/test_log.c \
  src/report/test_log.h \
  src/report/units.c \
  src/report/units.h \
  src/report/verdicts.c \
  src/report/verdicts.h

cli_sources = \
  src/cli/check.c \
  src/cli/commands.h \
  src/cli/compile.c \
  src/cli/complete.c \
  src/cli/complete.h \
  src/cli/disasm.c \
  src/cli/help.c \
  src/cli/help.h \
  src/cli/load.c \
  src/cli/load.h \
  src/cli/merge.c \
  src/cli/odds.c \
  src/cli/options.c \
  src/cli/options.h \
  src/cli/output.c \
  src/cli/output.h \
  src/cli/parse.c \
  src/cli/parse.h \
  src/cli/play.c \
  src/cli/play_game.c \
  src/cli/play_game.h \
  src/cli/play_orders.c \
  src/cli/play_orders.h \
  src/cli/play_save.c \
  src/cli/play_save.h \
  src/cli/play_view.c \
  src/cli/play_view.h \
  src/cli/progress.c \
  src/cli/progress.h \
  src/cli/prompt.c \
  src/cli/prompt.h \
  src/cli/repl.c \
  src/cli/repl_input.c \
  src/cli/repl_input.h \
  src/cli/repl_journal.c \
  src/cli/repl_journal.h \
  src/cli/repl_names.c \
  src/cli/repl_names.h \
  src/cli/repl_odds.c \
  src/cli/repl_odds.h \
  src/cli/replay_hint.c \
  src/cli/replay_hint.h \
  src/cli/run.c \
  src/cli/sim.c \
  src/cli/suggest.c \
  src/cli/suggest.h \
  src/cli/survey.c \
  src/cli/survey.h \
  src/cli/tables.c \
  src/cli/tables.h \
  src/cli/test.c \
  src/cli/tree.c \
  src/cli/values.c \
  src/cli/values.h

# Each becomes a NUL-terminated array in the command: page.css is asset_page_css, and its length asset_page_css_size.
assets = \
  src/report/assets/page.css \
  src/report/assets/replay.css \
  src/report/assets/replay.html \
  src/report/assets/replay.js \
  src/report/assets/report.css \
  src/report/assets/report.js

# Each is built from the .c file of its name, which defines test_suite (tests/unit/suite.h).
unit_tests = \
  tests/unit/test_allocation \
  tests/unit/test_battle \
  tests/unit/test_compiler \
  tests/unit/test_files \
  tests/unit/test_forecast \
  tests/unit/test_forks \
  tests/unit/test_maps \
  tests/unit/test_orders \
  tests/unit/test_totals

dist_man_MANS = \
  man/skill.5 \
  man/skirmish.1 \
  man/skirmish.3

editor_files = \
  grammar/editors/vim/compiler/skirmish.vim \
  grammar/editors/vim/ftdetect/skirmish.vim \
  grammar/editors/vim/ftplugin/skirmish.vim \
  grammar/editors/vim/indent/skirmish.vim \
  grammar/editors/vim/syntax/skirmish.vim \
  grammar/editors/vscode/language-configuration.json \
  grammar/editors/vscode/package.json \
  grammar/editors/vscode/skirmish.tmLanguage.json

# ---- Flags ----

# With --install, aclocal makes the directory instead of warning that it is missing.
ACLOCAL_AMFLAGS = -I build-aux/m4 --install
AM_MAKEFLAGS = --no-print-directory
DEFS = -D_GNU_SOURCE
AM_CPPFLAGS = -I$(srcdir)/src $(UTF8PROC_CFLAGS) $(COMMAND_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(CODE_CFLAGS)

# ---- Libraries ----

# The internal libraries are compiled once. The installed ones wrap them; the command and the tests link them directly.
noinst_LTLIBRARIES = libquick.la libruntime.la libcompiler.la
AM_LIBTOOLFLAGS = --tag=disable-static
libquick_la_SOURCES = src/vm/quick.c
libquick_la_CFLAGS = $(AM_CFLAGS) $(RUNTIME_CFLAGS) $(QUICK_CFLAGS)
libruntime_la_SOURCES = $(runtime_sources)
libruntime_la_CFLAGS = $(AM_CFLAGS) $(RUNTIME_CFLAGS)
libruntime_la_LIBADD = libquick.la
libcompiler_la_SOURCES = $(compiler_sources)
nodist_libcompiler_la_SOURCES = src/standard_rules.c

include_HEADERS = src/skirmish.h src/skirmish-compiler.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/skirmish.pc src/skirmish-compiler.pc
dist_pkgdata_DATA = src/std.skill
nobase_dist_pkgdata_DATA = $(editor_files)

# libtool's current:revision:age.
interface_version = 0:0:0

lib_LTLIBRARIES = libskirmish.la
libskirmish_la_SOURCES =
libskirmish_la_LIBADD = libruntime.la
libskirmish_la_LDFLAGS = -version-info $(interface_version)
libskirmish_la_LIBTOOLFLAGS =

# The compiler carries a private copy of the runtime's parts that it uses, since libskirmish does not export them.
if LIBTOOL_COMPILER
lib_LTLIBRARIES += libskirmish-compiler.la
endif
libskirmish_compiler_la_SOURCES =
libskirmish_compiler_la_LIBADD = libcompiler.la libruntime.la $(UTF8PROC_LIBS)
libskirmish_compiler_la_LDFLAGS = -version-info $(interface_version) -export-symbols-regex '^sk_(compil|diagnostic_)'
libskirmish_compiler_la_LIBTOOLFLAGS = $(compiler_libtool_flags)

if SEALED_ARCHIVE
compiler_libtool_flags = --tag=disable-static
lib_LIBRARIES = libskirmish-compiler.a
libskirmish_compiler_a_SOURCES =
libskirmish_compiler_a_LIBADD = sealed-compiler.$(OBJEXT)
endif

# One object whose only global names are the interface, so that none can clash with a name in a game.
sealed-compiler.$(OBJEXT): libcompiler.la libruntime.la
	$(AM_V_GEN)$(LD) -r -o $@.tmp --whole-archive .libs/libcompiler.a --no-whole-archive .libs/libruntime.a
	$(AM_V_at)$(OBJCOPY) --wildcard -G 'sk_compil*' -G 'sk_diagnostic_*' $@.tmp $@ && rm $@.tmp

# ---- The command ----

noinst_LIBRARIES = libcommand.a
libcommand_a_SOURCES = $(analysis_sources) $(report_sources) $(cli_sources)
nodist_libcommand_a_SOURCES = src/assets.c
internals = libcommand.a libcompiler.la libruntime.la
external_libraries = $(UTF8PROC_LIBS) $(COMMAND_LIBS)

# bash-completion loads the script that has the command's name.
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/completion/skirmish

bin_PROGRAMS = skirmish
skirmish_SOURCES = src/cli/main.c
skirmish_LDADD = $(internals) $(external_libraries)

# ---- Generated sources ----

grammar_outputs = grammar/lexer.c grammar/lexer.h grammar/parser.c grammar/parser.h
nodist_libcompiler_la_SOURCES += $(grammar_outputs)
BUILT_SOURCES = $(grammar_outputs)

grammar/parser.c: grammar/parser.y
	$(AM_V_GEN)$(MKDIR_P) grammar && $(BISON) -Wall --defines=grammar/parser.h -o $@ $(srcdir)/grammar/parser.y
grammar/parser.h: grammar/parser.c
	@test -f $@ || { rm grammar/parser.c && $(MAKE) $(AM_MAKEFLAGS) grammar/parser.c; }

grammar/lexer.c: grammar/lexer.l
	$(AM_V_GEN)$(MKDIR_P) grammar && $(FLEX) --header-file=grammar/lexer.h -o $@ $(srcdir)/grammar/lexer.l
grammar/lexer.h: grammar/lexer.c
	@test -f $@ || { rm grammar/lexer.c && $(MAKE) $(AM_MAKEFLAGS) grammar/lexer.c; }

embed = $(SHELL) $(srcdir)/src/embed.sh

src/standard_rules.c: src/std.skill src/embed.sh
	$(AM_V_GEN)$(embed) standard_rules $(srcdir)/src/std.skill >$@.tmp && mv $@.tmp $@

src/assets.c: $(assets) src/embed.sh Makefile
	$(AM_V_GEN)for asset in $(assets); do \
	  $(embed) "asset_$$(basename $$asset | tr .- __)" $(srcdir)/$$asset || exit; \
	done >$@.tmp && mv $@.tmp $@

# ---- Tests ----

if HAVE_CHECK
check_LIBRARIES = tests/unit/libmain.a
tests_unit_libmain_a_SOURCES = tests/unit/host.c tests/unit/host.h tests/unit/main.c tests/unit/suite.h
check_PROGRAMS = $(unit_tests) tests/unit/enumerate
tests_unit_enumerate_LDADD = libruntime.la $(external_libraries)
LDADD = tests/unit/libmain.a $(internals) $(external_libraries) $(CHECK_LIBS)

# `make check ONLY='play docs'` runs the test files whose names contain one of those words.
check-local: $(check_PROGRAMS)
	@SKIRMISH='$(abs_builddir)/skirmish$(EXEEXT)' SKIRMISH_BUILD='$(abs_builddir)' MAKE='$(MAKE_COMMAND)' \
	  CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
	  $(PYTHON) -B $(srcdir)/tests/run.py $(ONLY) --unit $(unit_tests)
else
check-local:
	@echo 'The tests need the Check library: install it and run configure again, or use ./bootstrap check.' >&2; exit 1
endif

# The fuzz targets. Here they link to replay.c's main; under `make fuzz`, libFuzzer's comes first.
if HAVE_CHECK
check_LIBRARIES += tests/fuzz/libtarget.a
tests_fuzz_libtarget_a_SOURCES = tests/fuzz/replay.c tests/fuzz/target.c tests/fuzz/target.h tests/fuzz/twins.c
check_PROGRAMS += $(fuzz_programs)
fuzz_libraries = tests/fuzz/libtarget.a $(internals) $(external_libraries)
tests_fuzz_source_LDADD = $(fuzz_libraries)
tests_fuzz_bytecode_LDADD = $(fuzz_libraries)
tests_fuzz_save_LDADD = $(fuzz_libraries)
tests_fuzz_shard_LDADD = $(fuzz_libraries)
endif
fuzz_programs = tests/fuzz/source tests/fuzz/bytecode tests/fuzz/save tests/fuzz/shard

# `make fuzz FUZZ_TARGETS=save FUZZ_SECONDS=60` runs one of them for a minute.
FUZZ_TARGETS = source bytecode save shard
FUZZ_SECONDS = 600
.PHONY: fuzz
fuzz: skirmish$(EXEEXT) distdir
	$(MKDIR_P) fuzzing && cp -Rp $(distdir)/. fuzzing && rm -rf $(distdir)
	cd fuzzing && ./configure --quiet --disable-shared CC=clang CPPFLAGS=-DSK_FUZZING \
	  CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	$(MAKE) $(AM_MAKEFLAGS) -C fuzzing LDFLAGS=-fsanitize=fuzzer $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) -C fuzzing LDFLAGS=-fsanitize=fuzzer $(fuzz_programs)
	cd fuzzing && tests/fuzz/campaign.sh '$(abs_srcdir)' '$(abs_builddir)/skirmish$(EXEEXT)' $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# Tests a copy of the project built with counters, and fails below 90% of the lines in src/.
# gcov can give a branch a negative count, which gcovr takes for a parse error.
.PHONY: coverage
coverage: distdir
	rm -rf coverage && mv $(distdir) coverage
	cd coverage && ./configure --quiet --disable-shared CC=gcc CFLAGS='-Og --coverage -fprofile-update=prefer-atomic'
	NODE_PATH='$(abs_builddir)/node_modules' $(MAKE) $(AM_MAKEFLAGS) -C coverage check
	cd coverage && mkdir report && gcovr --gcov-ignore-parse-errors --filter src/ --txt \
	  --html-details report/index.html --fail-under-line 90

# `make bench ONLY='peers clone'` runs just those sections.
.PHONY: bench
bench: all
	@CC='$(CC)' $(PYTHON) -B $(srcdir)/tests/bench/run.py . $(ONLY)

clean-local:
	rm -rf coverage fuzzing

# ---- Distribution ----

EXTRA_DIST = $(assets) README.md bootstrap docs examples src/embed.sh tests/run.py tests/bench tests/command tests/fixtures tests/language
EXTRA_DIST += grammar/lexer.l grammar/parser.y tests/fuzz/campaign.sh tests/fuzz/finds
CLEANFILES = $(grammar_outputs) src/standard_rules.c src/assets.c
