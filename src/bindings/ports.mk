# Builds the ports, with GNU make, in the folder `ports` of a configured build. files.am calls it and gives it ROOT (the
# source tree), VERSION, PYTHON and the lists of sources.
BINDINGS = $(ROOT)/src/bindings
TOOLCHAINS ?= $(abspath ../toolchains)
GENERATE = $(PYTHON) -B $(BINDINGS)/generate
generator = $(wildcard $(BINDINGS)/generate/*.py)
runtime_headers = $(ROOT)/src/skirmish.h
amalgamation = ../skirmish-runtime.c

.SUFFIXES:
.SECONDARY:
.DELETE_ON_ERROR:

$(TOOLCHAINS)/%/installed:
	$(BINDINGS)/toolchains/install.sh $(@D)

# ---- The command's libraries, for a platform that Debian has not built them for ----

SOURCES = $(TOOLCHAINS)/sources
libraries = utf8proc/utf8proc gmp/mini-gmp/mini-gmp gmp/mini-gmp/mini-mpq $(addprefix jansson/src/, \
  dump error hashtable hashtable_seed load memory pack_unpack strbuffer strconv utf value)
library_flags = -DUTF8PROC_STATIC -I$(BINDINGS)/toolchains/include \
  $(addprefix -isystem $(SOURCES)/, utf8proc gmp/mini-gmp jansson/src jansson/android)
# mini-mpq.c forgets GMP_LIMB_MAX in GMP 6.2.
library_build_flags = -O2 -w -DHAVE_CONFIG_H -DGMP_LIMB_MAX=ULONG_MAX $(library_flags)

include $(BINDINGS)/javascript/rules.mk
