# The libraries and the command for 64-bit Windows, from the project's own configure, installed in windows/.
windows_objects = $(libraries:%=mingw/libraries/%.o)

mingw/libraries/%.o: | $(SOURCES)/installed
	mkdir -p $(@D) && $(MINGW)-gcc $(library_build_flags) -c $(SOURCES)/$*.c -o $@

mingw/libraries/compiler.a: $(filter %/utf8proc.o %/libcsv.o, $(windows_objects))
mingw/libraries/command.a: $(filter-out %/utf8proc.o %/libcsv.o, $(windows_objects))
mingw/libraries/%.a:
	rm -f $@ && $(MINGW)-ar crs $@ $^

# Libtool will link no archive into a DLL, so it is not shown them, and it moves such flags ahead of the objects.
link_whole = -Wl,--whole-archive,$(abspath $1),--no-whole-archive
mingw/Makefile: mingw/libraries/compiler.a mingw/libraries/command.a $(BINDINGS)/windows/rules.mk
	cd mingw && $(ROOT)/configure --quiet --host=$(MINGW) --build=$$($(ROOT)/build-aux/config.guess) --disable-static \
	  --prefix=$(CURDIR)/windows CC='$(MINGW)-gcc -static-libgcc' CFLAGS=-O2 LDFLAGS=-s CPPFLAGS='$(library_flags)' PKG_CONFIG=false \
	  UTF8PROC_CFLAGS=' ' UTF8PROC_LIBS=$(call link_whole,$(word 1,$^)) \
	  CSV_LIBS=' ' COMMAND_CFLAGS=' ' COMMAND_LIBS=$(call link_whole,$(word 2,$^))

# The command takes its threads with it, so that it is one file.
.PHONY: windows
windows: mingw/Makefile
	$(MAKE) -C mingw skirmish_LDFLAGS=-all-static install >mingw/make.log
