# make          build the tools into build/bin; installs nothing
# make demo     install what is missing, build, and report on a synthetic study
# make test     install what is missing and run the tests (T=tests/FOLDER or a file for some)
# make sanitize the tests under AddressSanitizer and UndefinedBehaviorSanitizer
# make races    the tests of threads under ThreadSanitizer
# make lint     format, static analysis, manual pages (F=FILE... for some)
# make bench    the benchmarks (B=NAME for one)
# make fuzz     build the libFuzzer targets into build/fuzz/tests
# make windows, dist, install: see .make/package.mk

BUILD ?= build
CFLAGS ?= -O2 -g
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
PLATFORM := $(if $(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE)),windows,posix)
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla $(WERROR)
ALL_CFLAGS = -std=c11 -ffp-contract=off -Ilib $(DEP_CFLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS)
DEP_LIBS = -ljansson -lyaml -lcsv -lexpat -lutf8proc -lz -lm -pthread
OTHER_PLATFORM = $(filter-out $(PLATFORM),posix windows)

.PHONY: all test-programs deps demo run-demo test sanitize races run-races lint bench run-bench fuzz clean
all:

-include .make/platform.mk

EMBED = $(wildcard cfg_default.yaml style.yaml lib/*/*/web/*.* wpaProfiles/*.wpaProfile)
LIB_SOURCES = $(filter-out lib/base/os_$(OTHER_PLATFORM)%,$(wildcard lib/*/*.c lib/*/*/*.c lib/*/*/*/*.c))
LIB_OBJECTS = $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o) $(EMBED:%=$(BUILD)/embed/%.o) $(DEP_OBJECTS)
LIB = $(BUILD)/libetwpipe.a
TOOLS = $(patsubst tools/%.c,$(BUILD)/bin/%$(EXE),$(wildcard tools/*.c))
SUPPORT = $(BUILD)/libsupport.a
SUPPORT_OBJECTS = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
GENERATORS = $(patsubst tests/gen/%.c,$(BUILD)/tests/%$(EXE),$(wildcard tests/gen/*.c))
UNITS = $(patsubst tests/unit/%.c,$(BUILD)/tests/unit-%$(EXE),$(wildcard tests/unit/*.c))
FUZZERS = $(patsubst tests/fuzz/%.c,$(BUILD)/tests/fuzz-%$(EXE),$(wildcard tests/fuzz/*.c))
LINK = mkdir -p $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(DEP_LIBS) $(LDLIBS)
SANITIZERS = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

all: $(TOOLS)
test-programs: all $(GENERATORS) $(UNITS) $(FUZZERS)

$(BUILD)/obj/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -Wno-conversion -Itests -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embed/%.o: % .make/embed.sh
	@mkdir -p $(@D)
	sh .make/embed.sh $< > $(@:.o=.c)
	$(CC) $(ALL_CFLAGS) -c -o $@ $(@:.o=.c)

# Appending keeps objects of one name from different folders.
$(LIB): $(LIB_OBJECTS)
$(SUPPORT): $(SUPPORT_OBJECTS)
$(LIB) $(SUPPORT):
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%$(EXE): $(BUILD)/obj/tools/%.o $(LIB)
	$(LINK)

$(BUILD)/tests/unit-%$(EXE): $(BUILD)/obj/tests/unit/%.o $(SUPPORT) $(LIB)
	$(LINK)

# Without libFuzzer, tests/support/replay.c supplies the main().
$(BUILD)/tests/fuzz-%$(EXE): $(BUILD)/obj/tests/fuzz/%.o $(SUPPORT) $(LIB)
	$(LINK) $(FUZZ_LDFLAGS)

$(GENERATORS): $(BUILD)/tests/%$(EXE): $(BUILD)/obj/tests/gen/%.o $(SUPPORT) $(LIB)
	$(LINK)

deps:
	@CC="$(CC)" DEP_CFLAGS="$(DEP_CFLAGS)" sh .make/deps.sh

# deps may install the compiler, which decides $(EXE) and with it the name of every program. So what
# follows deps names none, and leaves them to a new make.
demo bench: deps
	@$(MAKE) -s run-$@

run-demo: all $(BUILD)/tests/gen-study$(EXE)
	rm -rf $(BUILD)/demo
	$(BUILD)/tests/gen-study$(EXE) --etl --snapshot-mib 4096 $(BUILD)/demo
	cd $(BUILD)/demo && ETW_BIN=../bin "$(CURDIR)/pipelines/etw-run"

test: deps
	@$(MAKE) -s test-programs
	@ETW_BUILD="$(abspath $(BUILD))" tests/run $(T)

sanitize:
	@ETW_SANITIZED=1 $(MAKE) -s test BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZERS)'

races:
	@ETW_SANITIZED=1 TSAN_OPTIONS=halt_on_error=1 $(MAKE) -s run-races BUILD=$(BUILD)/races \
		CFLAGS='-Og -g1 -fsanitize=thread'

run-races: all $(addprefix $(BUILD)/,tests/gen-etl tests/unit-relay tests/unit-etl_threads)
	@ETW_BUILD="$(abspath $(BUILD))" tests/run tests/traces/cores.bats tests/stream/large.bats tests/unit/etl_threads.c tests/unit/relay.c

lint:
	@.ci/lint $(F)

run-bench: all $(GENERATORS)
	@ETW_BUILD="$(abspath $(BUILD))" tests/bench/run $(B)

fuzz:
	@$(MAKE) -s $(FUZZERS:$(BUILD)/%=$(BUILD)/fuzz/%) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' FUZZ_LDFLAGS=-fsanitize=fuzzer

clean:
	rm -rf $(BUILD)

-include .make/package.mk
-include $(wildcard $(LIB_OBJECTS:.o=.d) $(BUILD)/obj/tools/*.d $(BUILD)/obj/tests/*/*.d)
.SECONDARY:
.DELETE_ON_ERROR:
