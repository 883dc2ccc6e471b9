# Builds the ports, with GNU make, in the folder `ports` of a configured build. files.am calls it and gives it ROOT (the
# source tree), VERSION, PYTHON and the lists of sources.
BINDINGS = $(ROOT)/src/bindings
TOOLCHAINS ?= $(abspath ../toolchains)
GENERATE = $(PYTHON) -B $(BINDINGS)/generate
generator = $(wildcard $(BINDINGS)/generate/*.py)
MINGW = x86_64-w64-mingw32

# What a binding gives a game: the runtime, and forecasts.
game_headers = $(ROOT)/src/skirmish.h $(ROOT)/src/skirmish-forecast.h
game_sources = ../skirmish-runtime.c $(addprefix $(ROOT)/, $(EXPLORER_SOURCES))

# The build for Windows must not inherit these variables, CC among them.
MAKEOVERRIDES =

.SUFFIXES:
.SECONDARY:
.DELETE_ON_ERROR:

$(TOOLCHAINS)/%/installed:
	$(BINDINGS)/toolchains/install.sh $(@D)

# ---- The command's libraries, for a platform that Debian has not built them for ----

SOURCES = $(TOOLCHAINS)/sources
libraries = utf8proc/utf8proc libcsv/libcsv gmp/mini-gmp/mini-gmp gmp/mini-gmp/mini-mpq $(addprefix jansson/src/, \
  dump error hashtable hashtable_seed load memory pack_unpack strbuffer strconv utf value)
library_flags = -DUTF8PROC_STATIC -I$(BINDINGS)/toolchains/include \
  $(addprefix -isystem $(SOURCES)/, utf8proc libcsv gmp/mini-gmp jansson/src jansson/android)
# mini-mpq.c forgets GMP_LIMB_MAX in GMP 6.2.
library_build_flags = -O2 -w -DHAVE_CONFIG_H -DGMP_LIMB_MAX=ULONG_MAX $(library_flags)

# First, since it may ask for a variant of the JavaScript package.
include $(ROOT)/src/playground/rules.mk
include $(BINDINGS)/javascript/rules.mk
include $(BINDINGS)/dotnet/rules.mk
include $(BINDINGS)/windows/rules.mk

# ---- Checks ----

export WINEPREFIX = $(CURDIR)/wine
export WINEDEBUG = -all
export WINEDLLOVERRIDES = mscoree,mshtml,winemenubuilder.exe=
start_wine = LC_ALL=C.UTF-8 wineboot >wine.log 2>&1 </dev/null || { cat wine.log; exit 1; }
run_python = SKIRMISH=$(abspath ../skirmish) PYTHONPATH=$(ROOT)/tests/command LC_ALL=C.UTF-8 $(PYTHON) -B

wine/ready:
	$(start_wine) && wineserver --wait && touch $@

# Wine's own processes are started apart and kept, or they would hold the first test's pipes open.
.PHONY: check-ports lint-ports bench-ports
check-ports: javascript dotnet windows wine/ready
	trap 'wineserver --kill' EXIT; LC_ALL=C.UTF-8 wineserver --persistent; $(start_wine); \
	DOTNET='$(DOTNET)' TSC=$(NODE_TOOLS)/.bin/tsc $(run_python) $(ROOT)/tests/run.py --folder $(ROOT)/tests/ports $(ONLY)

lint-ports: typescript/src/header.ts
	cd typescript && node_modules/.bin/eslint --max-warnings 0 src

bench-ports: javascript-package
	$(run_python) $(ROOT)/tests/ports/bench.py
