# The whole build. The lists of files come first, one file a line; the rules that use them follow.

# ---- Files ----

# Each folder adds its files to one of these: libskirmish, which needs only libc; libskirmish-compiler;
# libskirmish-forecast, which needs only the first; and the command, apart from src/cli/main.c.
runtime_sources =
compiler_sources =
explorer_sources =
command_sources =
include src/base/files.am
include src/bytecode/files.am
include src/world/files.am
include src/vm/files.am
include src/host/files.am
include src/syntax/files.am
include src/check/files.am
include src/codegen/files.am
include src/compiler/files.am
include src/system/files.am
include src/native/files.am
include src/analysis/best/files.am
include src/analysis/common/files.am
include src/analysis/exact/files.am
include src/analysis/forecast/files.am
include src/analysis/lookahead/files.am
include src/analysis/sampling/files.am
include src/analysis/testing/files.am
include src/analysis/tuning/files.am
include src/report/answers/files.am
include src/report/balance/files.am
include src/report/battle/files.am
include src/report/formats/files.am
include src/report/script/files.am
include src/cli/answers/files.am
include src/editor/files.am
include src/cli/arguments/files.am
include src/cli/commands/files.am
include src/cli/files/files.am
include src/cli/play/files.am
include src/cli/repl/files.am
include src/cli/terminal/files.am

# Each becomes a NUL-terminated array in the command: page.css is asset_page_css, and its length asset_page_css_size.
assets = \
  src/report/assets/answers.css \
  src/report/assets/page.css \
  src/report/assets/replay.css \
  src/report/assets/replay.html \
  src/report/assets/replay.js \
  src/report/assets/report.css \
  src/report/assets/report.js

# Each is built from the .c file of its name, which defines test_suite (tests/unit/suite.h).
unit_tests = \
  tests/unit/test_additions \
  tests/unit/test_allocation \
  tests/unit/test_animation \
  tests/unit/test_battle \
  tests/unit/test_checkpoints \
  tests/unit/test_compiler \
  tests/unit/test_files \
  tests/unit/test_forecast \
  tests/unit/test_forks \
  tests/unit/test_maps \
  tests/unit/test_orders \
  tests/unit/test_plain_c \
  tests/unit/test_screen \
  tests/unit/test_setters \
  tests/unit/test_setups \
  tests/unit/test_totals

dist_man_MANS = \
  man/skill.5 \
  man/skirmish.1 \
  man/skirmish.3

editor_files = \
  grammar/editors/vim/compiler/skirmish.vim \
  grammar/editors/vim/ftdetect/skirmish.vim \
  grammar/editors/vim/ftplugin/skirmish.lua \
  grammar/editors/vim/ftplugin/skirmish.vim \
  grammar/editors/vim/indent/skirmish.vim \
  grammar/editors/vim/syntax/skirmish.vim \
  grammar/editors/vscode/.vscodeignore \
  grammar/editors/vscode/README.md \
  grammar/editors/vscode/extension.js \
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
noinst_LTLIBRARIES = libquick.la libruntime.la libcompiler.la libexplorer.la
AM_LIBTOOLFLAGS = --tag=disable-static
libquick_la_SOURCES = src/vm/quick/quick.c
libquick_la_CFLAGS = $(AM_CFLAGS) $(RUNTIME_CFLAGS) $(QUICK_CFLAGS)
libruntime_la_SOURCES = $(runtime_sources)
libruntime_la_CFLAGS = $(AM_CFLAGS) $(RUNTIME_CFLAGS)
libruntime_la_LIBADD = libquick.la
libcompiler_la_SOURCES = $(compiler_sources)
nodist_libcompiler_la_SOURCES = src/standard_rules.c
libexplorer_la_SOURCES = $(explorer_sources)

include_HEADERS = src/skirmish.h src/skirmish-compiler.h src/skirmish-forecast.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/skirmish.pc src/skirmish-compiler.pc src/skirmish-forecast.pc
dist_pkgdata_DATA = src/std.skill
nobase_dist_pkgdata_DATA = $(editor_files)

# The examples go in whole, as they do in the distribution, so that no script is parted from its spreadsheets.
list_examples = (cd '$(srcdir)' && find examples -type f \( -name '*.skill' -o -name '*.csv' -o -name '*.c' -o -name '*.md' \))
install-data-local:
	$(list_examples) | while read -r file; do \
	  $(MKDIR_P) '$(DESTDIR)$(pkgdatadir)'/"$${file%/*}" && \
	  $(INSTALL_DATA) '$(srcdir)'/"$$file" '$(DESTDIR)$(pkgdatadir)'/"$$file" || exit; \
	done
uninstall-local:
	$(list_examples) | while read -r file; do rm -f '$(DESTDIR)$(pkgdatadir)'/"$$file"; done

# libtool's current:revision:age. A release that only adds raises current and age together, which keeps the soname.
interface_version = 1:0:1

lib_LTLIBRARIES = libskirmish.la
libskirmish_la_SOURCES =
libskirmish_la_LIBADD = libruntime.la
libskirmish_la_LDFLAGS = -no-undefined -version-info $(interface_version)
libskirmish_la_LIBTOOLFLAGS =

# The compiler carries a private copy of the runtime's parts that it uses, since libskirmish does not export them.
if LIBTOOL_COMPILER
lib_LTLIBRARIES += libskirmish-compiler.la libskirmish-forecast.la
endif
libskirmish_compiler_la_SOURCES =
libskirmish_compiler_la_LIBADD = libcompiler.la libruntime.la $(UTF8PROC_LIBS) $(CSV_LIBS)
libskirmish_compiler_la_LDFLAGS = -no-undefined -version-info $(interface_version) -export-symbols-regex '^sk_(compil|diagnostic_)'
libskirmish_compiler_la_LIBTOOLFLAGS = $(compiler_libtool_flags)

# A forecast plays on libskirmish itself, and copies only a few small parts of it.
libskirmish_forecast_la_SOURCES = src/base/memory.c src/bytecode/opcodes.c src/bytecode/spread.c src/world/atlas.c \
  src/world/grid.c src/world/ground.c
libskirmish_forecast_la_CFLAGS = $(AM_CFLAGS)
libskirmish_forecast_la_LIBADD = libexplorer.la libskirmish.la
libskirmish_forecast_la_LDFLAGS = -no-undefined -version-info $(interface_version) -export-symbols-regex '^sk_forecast_'
libskirmish_forecast_la_LIBTOOLFLAGS = $(compiler_libtool_flags)

if SEALED_ARCHIVE
compiler_libtool_flags = --tag=disable-static
lib_LIBRARIES = libskirmish-compiler.a libskirmish-forecast.a
libskirmish_compiler_a_SOURCES =
libskirmish_compiler_a_LIBADD = sealed-compiler.$(OBJEXT)
libskirmish_forecast_a_SOURCES =
libskirmish_forecast_a_LIBADD = sealed-forecast.$(OBJEXT)
endif

# One object whose only global names are the interface, so that none can clash with a name in a game.
sealed-compiler.$(OBJEXT): libcompiler.la libruntime.la
	$(AM_V_GEN)$(LD) -r -o $@.tmp --whole-archive .libs/libcompiler.a --no-whole-archive .libs/libruntime.a $(SEALED_LIBS)
	$(AM_V_at)$(OBJCOPY) --wildcard -G 'sk_compil*' -G 'sk_diagnostic_*' $@.tmp $@ && rm $@.tmp

sealed-forecast.$(OBJEXT): libexplorer.la
	$(AM_V_GEN)$(LD) -r -o $@.tmp --whole-archive .libs/libexplorer.a
	$(AM_V_at)$(OBJCOPY) --wildcard -G 'sk_forecast_*' $@.tmp $@ && rm $@.tmp

# ---- The command ----

noinst_LIBRARIES = libcommand.a
libcommand_a_SOURCES = $(command_sources)
nodist_libcommand_a_SOURCES = src/assets.c src/native_prelude.c
internals = libcommand.a libexplorer.la libcompiler.la libruntime.la
external_libraries = $(UTF8PROC_LIBS) $(CSV_LIBS) $(COMMAND_LIBS)

# bash-completion loads the script that has the command's name.
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/completion/skirmish

bin_PROGRAMS = skirmish
skirmish_SOURCES = src/cli/main.c
skirmish_LDFLAGS =
skirmish_LDADD = $(internals) $(external_libraries)

if WINDOWS
skirmish_LDADD += manifest.$(OBJEXT)
endif
# Resource 1 of type 24 is a program's manifest.
manifest.$(OBJEXT): src/system/windows.manifest
	$(AM_V_GEN)echo '1 24 "$(srcdir)/src/system/windows.manifest"' | $(WINDRES) -o $@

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

src/native_prelude.c: $(runtime_sources) src/skirmish.h src/native/prelude.h src/native/gather.awk src/embed.sh
	$(AM_V_GEN)$(AWK) -v root='$(srcdir)' -f $(srcdir)/src/native/gather.awk >$@.h && \
	  $(embed) native_prelude $@.h >$@.tmp && mv $@.tmp $@ && rm $@.h

# ---- Tests ----

if HAVE_CHECK
check_LIBRARIES = tests/unit/libmain.a
tests_unit_libmain_a_SOURCES = tests/unit/host.c tests/unit/host.h tests/unit/main.c tests/unit/suite.h
check_PROGRAMS = $(unit_tests) tests/unit/enumerate
tests_unit_test_maps_SOURCES = tests/unit/plain_map.c tests/unit/plain_map.h tests/unit/test_maps.c
tests_unit_enumerate_LDADD = libruntime.la $(external_libraries)
LDADD = tests/unit/libmain.a $(internals) $(external_libraries) $(CHECK_LIBS)

# `make check ONLY='play docs'` runs the test files whose names contain one of those words.
check-local: $(check_PROGRAMS)
	@SKIRMISH='$(abs_builddir)/skirmish$(EXEEXT)' SKIRMISH_BUILD='$(abs_builddir)' MAKE='$(MAKE_COMMAND)' \
	  CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' XDG_CACHE_HOME='$(abs_builddir)/cache' \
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
tests_fuzz_host_LDADD = $(fuzz_libraries)
tests_fuzz_shard_LDADD = $(fuzz_libraries)
tests_fuzz_sheet_LDADD = $(fuzz_libraries)
tests_fuzz_format_LDADD = $(fuzz_libraries)
tests_fuzz_server_LDADD = $(fuzz_libraries)
endif
fuzz_programs = tests/fuzz/source tests/fuzz/sheet tests/fuzz/bytecode tests/fuzz/save tests/fuzz/host tests/fuzz/shard
fuzz_programs += tests/fuzz/format tests/fuzz/server

# `make fuzz FUZZ_TARGETS=save FUZZ_SECONDS=60` runs one of them for a minute.
FUZZ_TARGETS = source sheet bytecode save host shard format server
FUZZ_SECONDS = 600
.PHONY: fuzz
fuzz: skirmish$(EXEEXT) distdir
	$(MKDIR_P) fuzzing && cp -Rp $(distdir)/. fuzzing && rm -rf $(distdir)
	cd fuzzing && ./configure --quiet --disable-shared CC=clang CPPFLAGS='-DSK_FUZZING -DSK_ASSERTIONS' \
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

# Picks the rows of src/vm/quick/sequences.h afresh, and prints them. Two workloads are left out, to show how far the
# gains carry to other games.
EXTRA_PROGRAMS = tests/bench/sequences
tests_bench_sequences_LDADD = $(internals) $(external_libraries)
.PHONY: sequences
sequences: tests/bench/sequences$(EXEEXT)
	@cd $(srcdir) && $(abs_builddir)/tests/bench/sequences 84 $$(ls tests/bench/*.skill | grep -v 'warlord\|duelists') \
	  $$(ls examples/*.skill examples/dungeon/*.skill examples/monsters/*.skill | grep -v deck_builder) \
	  examples/deck_builder.skill:thicket examples/tactics/chapter.skill examples/campaign/campaign.skill:hollow_gate | \
	  LC_ALL=C sort

# `make bench ONLY='peers clone'` runs just those sections.
.PHONY: bench
bench: all
	@CC='$(CC)' $(PYTHON) -B $(srcdir)/tests/bench/run.py . $(ONLY)

clean-local:
	rm -rf cache coverage fuzzing ports

# ---- Distribution ----

EXTRA_DIST = $(assets) README.md bootstrap docs examples src/embed.sh tests/run.py tests/bench tests/command tests/fixtures tests/language
EXTRA_DIST += grammar/lexer.l grammar/parser.y tests/fuzz/campaign.sh tests/fuzz/finds tests/fuzz/sheets
EXTRA_DIST += src/native/gather.awk src/system/windows.manifest
CLEANFILES = $(grammar_outputs) src/standard_rules.c src/assets.c src/native_prelude.c $(EXTRA_PROGRAMS)

include src/bindings/files.am
