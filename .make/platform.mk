# What differs between Windows (MinGW, native or cross), macOS and the rest.

ifeq ($(PLATFORM),windows)
EXE = .exe
# MinGW's own printf knows %zu and rounds as the others do.
DEP_CFLAGS += -D__USE_MINGW_ANSI_STDIO=1 -DYAML_DECLARE_STATIC -DXML_STATIC -DUTF8PROC_STATIC
# MinGW's isfinite() and isnan() trip this warning with every double.
WARNINGS += -Wno-float-conversion
# Static, so that they run outside MSYS2, and with the 8 MiB of stack that other systems give.
DEP_LIBS := $(filter-out -pthread,$(DEP_LIBS)) -lshell32 -static -Wl,--stack,8388608
else ifeq ($(shell uname -s),Darwin)
DEP_LIBS += -liconv
HOMEBREW_PREFIX ?= $(patsubst %/bin/brew,%,$(wildcard /opt/homebrew/bin/brew))
ifneq ($(HOMEBREW_PREFIX),)
DEP_CFLAGS += -isystem $(HOMEBREW_PREFIX)/include
DEP_LIBS := -L$(HOMEBREW_PREFIX)/lib $(DEP_LIBS)
endif
endif

# MSYS2 has no package of libcsv. LIBCSV_DIR names a folder with libcsv.c and csv.h, which are then
# compiled in; `make libcsv` downloads the two.
LIBCSV_DIR ?= $(patsubst %/libcsv.c,%,$(wildcard build/libcsv/libcsv.c))
ifneq ($(LIBCSV_DIR),)
DEP_CFLAGS += -isystem $(LIBCSV_DIR)
DEP_LIBS := $(filter-out -lcsv,$(DEP_LIBS))
DEP_OBJECTS += $(BUILD)/obj/libcsv.o

$(BUILD)/obj/libcsv.o: $(LIBCSV_DIR)/libcsv.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -I$(LIBCSV_DIR) $(CFLAGS) -c -o $@ $<
endif

.PHONY: libcsv
libcsv:
	@sh .make/libcsv.sh build/libcsv
