# The NuGet package, with the native library for this machine and for 64-bit Windows.
ifeq ($(origin DOTNET), undefined)
dotnet_sdk = $(TOOLCHAINS)/dotnet/installed
DOTNET = $(TOOLCHAINS)/dotnet/lib/dotnet/dotnet
# Two at once would wait on each other's lock.
$(dotnet_sdk): | $(emscripten)
endif
export DOTNET_CLI_TELEMETRY_OPTOUT = 1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE = 1
export DOTNET_GENERATE_ASPNET_CERTIFICATE = 0
export DOTNET_NOLOGO = 1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT = 1
export DOTNET_CLI_HOME = $(CURDIR)/dotnet-home

linux_library = runtimes/linux-$(if $(filter aarch64,$(shell uname -m)),arm64,x64)/native/libskirmish-runtime.so
windows_library = runtimes/win-x64/native/skirmish-runtime.dll
native_flags = -std=gnu11 -O2 -ffp-contract=off -shared -s -I$(ROOT)/src

.PHONY: dotnet
dotnet: Skirmish.$(VERSION).nupkg

$(linux_library): $(game_sources) $(game_headers)
	mkdir -p $(@D) && $(CC) $(native_flags) -fPIC -fvisibility=hidden -Wl,-z,defs $(filter %.c,$^) -lm -o $@
$(windows_library): $(game_sources) $(game_headers)
	mkdir -p $(@D) && $(MINGW)-gcc $(native_flags) -DSK_BUILDING_DLL -static $(filter %.c,$^) -o $@

# It is built in a copy that also holds what is generated. The analysers are its linter.
Skirmish.$(VERSION).nupkg: $(wildcard $(BINDINGS)/dotnet/Skirmish/*) $(ROOT)/docs/dotnet.md $(generator) \
    $(linux_library) $(windows_library) $(dotnet_sdk)
	rm -rf csharp $@ && cp -R $(BINDINGS)/dotnet csharp && chmod -R u+w csharp
	cp -R runtimes csharp/Skirmish && cp $(ROOT)/docs/dotnet.md csharp/Skirmish/README.md
	$(GENERATE)/csharp.py $(game_headers) >csharp/Skirmish/Header.g.cs
	$(DOTNET) pack csharp/Skirmish --verbosity quiet --disable-build-servers -p:Version=$(VERSION) --output .
