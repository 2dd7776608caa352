# make windows    cross-build static executables into build/windows/bin (on Debian or Ubuntu)
# make dist       the Windows zip and the source tarball, in build/dist (make dist-source: the latter)
# make install    into $(DESTDIR)$(PREFIX); make uninstall removes it again

PREFIX ?= /usr/local
CROSS ?= x86_64-w64-mingw32-
VERSION = $(shell sed -n 's/.*ETWPIPE_VERSION "\(.*\)"/\1/p' lib/base/version.h)
WINDOWS = $(BUILD)/windows
WINDOWS_DEPS ?= $(WINDOWS)/deps
WINDOWS_TESTS = $(patsubst %,$(WINDOWS)/tests/%.exe,unit-os unit-unicode gen-wpaexporter) # for tests/windows/wine.bats
DIST = $(BUILD)/dist
SCRIPTS = pipelines/etw-run pipelines/etw-fleet $(if $(EXE),pipelines/etw-run.ps1 pipelines/etw-run.cmd)

.PHONY: windows dist dist-source install uninstall

$(WINDOWS_DEPS)/versions: .make/windows-deps.sh
	sh .make/windows-deps.sh $(WINDOWS_DEPS) $(CROSS)

windows: $(WINDOWS_DEPS)/versions
	@$(MAKE) all $(WINDOWS_TESTS) BUILD=$(WINDOWS) PLATFORM=windows \
		CC=$(CROSS)gcc AR=$(CROSS)ar \
		CFLAGS=-O2 CPPFLAGS='-isystem $(WINDOWS_DEPS)/include' LDFLAGS='-s -L$(WINDOWS_DEPS)/lib' \
		LIBCSV_DIR=$(or $(LIBCSV_DIR),$(WINDOWS_DEPS)/libcsv)

dist-source:
	sh .make/dist-source.sh $(DIST) etwpipe-$(VERSION)

dist: dist-source windows
	sh .make/dist-windows.sh $(DIST) etwpipe-$(VERSION) $(WINDOWS)/bin $(WINDOWS_DEPS)

install: all
install uninstall:
	sh .make/install.sh $@ "$(DESTDIR)$(PREFIX)" $(TOOLS) $(SCRIPTS)
