# make         builds build/raytty, and installs nothing
# make run     installs what is missing, builds, and opens the default scene
# make test    installs what is missing, builds, and runs the tests
# make bench   measures speed and picture error
# make lint    checks format, clang-tidy's findings and the manuals
# make install, uninstall, dist, deb, static    see the README
# make fuzz, soak, check-aarch64, gallery       see raytty-design(7)

BUILD ?= build
CFLAGS ?= -O3 -g
CXXFLAGS ?= -O2
PKG_CONFIG ?= pkg-config
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
# Each optional library that is installed is used. `make OPTIONAL=` builds with ncurses alone.
OPTIONAL ?= zlib stb expat libzip jansson libwebp liblzf libzstd meshoptimizer draco assimp
FOUND := $(shell for name in $(OPTIONAL); do $(PKG_CONFIG) --exists $$name 2>/dev/null && echo $$name; done)
LINKED := $(filter-out assimp draco meshoptimizer,$(FOUND))
# meshoptimizer does not tell pkg-config of itself.
MESHOPT := $(if $(filter meshoptimizer,$(OPTIONAL)),$(shell \
	$(CC) $(CPPFLAGS) -include meshoptimizer.h -E - </dev/null >/dev/null 2>&1 && echo -lmeshoptimizer))
# Draco has no C interface, so its helper is the one program that needs a C++ compiler.
FOUND := $(filter-out $(if $(shell command -v $(CXX)),,draco),$(FOUND))
zlib_MACRO := -DHAVE_ZLIB
stb_MACRO := -DHAVE_STB
expat_MACRO := -DHAVE_EXPAT
libzip_MACRO := -DHAVE_ZIP
minizip_MACRO := -DHAVE_ZIP -DHAVE_MINIZIP
jansson_MACRO := -DHAVE_JANSSON
libwebp_MACRO := -DHAVE_WEBP
liblzf_MACRO := -DHAVE_LZF
libzstd_MACRO := -DHAVE_ZSTD
draco_MACRO := -DHAVE_DRACO
assimp_MACRO := -DHAVE_ASSIMP

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
STRICT_WARNINGS := -Wconversion -Wdouble-promotion -Wformat=2 -Wundef
library_includes = $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null)))

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
# Other systems show all of their interfaces unless a standard is named.
FEATURES := $(if $(findstring linux,$(MACHINE)),-D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE)

ifdef STATIC
override PKG_CONFIG += --static
override LDFLAGS += -static -s
FEATURES += -DFALLBACK_TERMINFO=\"$(shell infocmp -0 -q -Q2 xterm-256color)\"
else
FEATURES += -DHAVE_DLOPEN
endif

# Fused multiply-adds that the source did not ask for would open cracks between triangles.
BASE_FLAGS := -std=c11 $(FEATURES) -Isrc -pthread -ffp-contract=off -fno-math-errno \
	$(call library_includes,ncursesw $(FOUND)) $(foreach name,$(FOUND),$($(name)_MACRO)) \
	$(if $(MESHOPT),-DHAVE_MESHOPT)
LIBRARIES := $(shell $(PKG_CONFIG) --libs ncursesw 2>/dev/null || echo -lncursesw) \
	$(if $(LINKED),$(shell $(PKG_CONFIG) --libs $(LINKED))) $(MESHOPT) -pthread -lm \
	$(if $(findstring linux,$(MACHINE)),-ldl)
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP

KERNELS := plain $(if $(filter x86_64% amd64%,$(MACHINE)),sse4 avx2 avx512) $(if $(filter aarch64% arm64%,$(MACHINE)),neon)
ifeq ($(strip $(KERNELS)),plain)
BASE_FLAGS += -DONLY_PLAIN_KERNEL
endif
plain_FLAGS := -DKERNEL_KIND=KERNEL_PLAIN
sse4_FLAGS := -DKERNEL_KIND=KERNEL_SSE4 -DKERNEL_USES_SSE -msse4.2 -mpopcnt
avx2_FLAGS := -DKERNEL_KIND=KERNEL_AVX2 -DKERNEL_USES_AVX -mavx2 -mfma -mbmi -mbmi2
avx512_FLAGS := -DKERNEL_KIND=KERNEL_AVX512 -DKERNEL_USES_AVX -DKERNEL_USES_AVX512 -mavx512vl -mavx512dq -mfma -mbmi -mbmi2
neon_FLAGS := -DKERNEL_KIND=KERNEL_NEON -DKERNEL_USES_NEON

# A folder named kernel is compiled once for each instruction set.
KERNEL_SOURCES := $(wildcard src/*/kernel/*.c)
SOURCES := $(filter-out $(KERNEL_SOURCES) src/import/helper/%,$(wildcard src/*/*.c src/*/*/*.c))
# In the order in which a newcomer meets them.
SCENES := $(patsubst %,scenes/%.scene,court mirrors cornell caustics statues survey splats dice logo prism lenses splitter rainbow cardioid lab)
KERNEL_OBJECTS := $(foreach set,$(KERNELS),$(KERNEL_SOURCES:src/%.c=$(BUILD)/$(set)/%.o))
CORE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/cli/main.c,$(SOURCES))) $(KERNEL_OBJECTS) $(BUILD)/scenes.o

HELPER := $(if $(filter assimp,$(FOUND)),$(BUILD)/raytty-assimp)
PROGRAMS := $(BUILD)/raytty $(HELPER) $(if $(filter draco,$(FOUND)),$(BUILD)/raytty-draco)

# `make test TESTS=base/test_pool` runs only that test program.
TESTS ?= $(patsubst tests/%.c,%,$(wildcard tests/*/test_*.c))
TEST_PROGRAMS := $(TESTS:%=$(BUILD)/tests/%)
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
TEST_FLAGS := -Itests -DRAYTTY_PROGRAM='"$(abspath $(BUILD))/raytty"' -DRAYTTY_ROOT='"$(CURDIR)"'
TEST_LIBRARIES := -lcmocka -lvterm -lutil
ALL_CODE := $(wildcard src/*/*.[ch] src/*/*/*.[ch] src/*/*/*.cc tests/*/*.[ch] tests/*/*/*.[ch])

FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
FUZZ_TARGETS ?= scene ply stl obj mtl off collada 3mf gltf las pcd xyz kitti colmap splat spz ply_splats poses \
	wire bake replies
SECONDS_EACH ?= 300
SANITIZE := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

.PHONY: fuzz fuzzers soak check-address check-aarch64 gallery
.PHONY: all run test check bench run-benchmarks lint lint-files format clean FORCE
.SECONDARY:

all: $(PROGRAMS)

# These start make again, so that it finds the libraries that have just been installed.
run:
	@.ci/install-packages run
	@echo 'Building...' && $(MAKE) -s --no-print-directory -j$(JOBS) all
	@$(BUILD)/raytty $(ARGS)

test:
	@.ci/install-packages test
	@$(MAKE) -s --no-print-directory -j$(JOBS) check

bench:
	@.ci/install-packages bench
	@$(MAKE) -s --no-print-directory -j$(JOBS) run-benchmarks

check: $(PROGRAMS) $(TEST_PROGRAMS)
	@tests/run.sh $(TEST_PROGRAMS)

run-benchmarks: $(PROGRAMS) $(BENCH_PROGRAMS) $(BUILD)/bench-embree
	@for program in $(BENCH_PROGRAMS) $(BUILD)/bench-embree; do $$program $(MODEL) || exit; done

# This one also shows that the program builds and works with ncurses alone.
check-address:
	@$(MAKE) -s -j$(JOBS) check BUILD=$(BUILD)/address OPTIONAL= KERNELS=plain CFLAGS='$(SANITIZE)'

soak:
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/address/tests/ui/test_soak BUILD=$(BUILD)/address OPTIONAL= KERNELS=plain CFLAGS='$(SANITIZE)'
	SOAK_SECONDS=$(SECONDS_EACH) ASAN_OPTIONS=quarantine_size_mb=16 $(BUILD)/address/tests/ui/test_soak

fuzzers: $(FUZZERS)

fuzz: $(HELPER)
	@.ci/install-packages fuzz
	@$(MAKE) -s -j$(JOBS) fuzzers BUILD=$(BUILD)/fuzz CC=clang KERNELS=plain CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
	@printf '%s\n' $(FUZZ_TARGETS) | xargs -P $(JOBS) -n 1 tests/fuzz/run.sh $(BUILD)/fuzz $(SECONDS_EACH)

check-aarch64:
	@.ci/install-packages aarch64
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/aarch64/tests/accel/test_kernel BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc OPTIONAL=
	qemu-aarch64 $(BUILD)/aarch64/tests/accel/test_kernel
	qemu-aarch64 $(BUILD)/aarch64/raytty render court --kernel neon --size 60x16 --color mono

gallery:
	@.ci/install-packages gallery
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/tests/gallery/shoot
	tests/gallery/make.sh $(BUILD)/tests/gallery/shoot

# A ninth of the default, which would take most of the time that CI has.
ANALYZER_DEPTH := -Xclang -analyzer-config -Xclang max-nodes=25000
FILES ?= $(ALL_CODE)
lint: lint-files
	mandoc -Tlint -Wwarning man/*
	! grep -nE '^\.S[sh] (.* )?(An|At|In|No|To|So|Do) ' man/* # mdoc takes these words for macros, unless \& is before them
	tests/check-layers.sh

lint-files:
	@clang-format --dry-run --Werror $(FILES)
	printf '%s\n' $(filter-out $(UNLINTED),$(filter %.c,$(FILES))) | xargs -P $(JOBS) -n 8 sh -c \
		'clang-tidy --quiet "$$@" -- $(ANALYZER_DEPTH) $(BASE_FLAGS) $(PEER_INCLUDES) -Itests -DRAYTTY_PROGRAM=\"\" -DRAYTTY_ROOT=\"\" 2>&1' sh
	$(foreach file,$(filter %.cc,$(FILES)),clang-tidy --quiet $(file) -- $(ANALYZER_DEPTH) -std=c++17 -Isrc 2>&1)

format:
	@clang-format -i $(ALL_CODE)

clean:
	rm -rf $(BUILD)

# Changes only when the flags do, which then rebuilds everything.
ALL_FLAGS = $(COMPILE) $(STRICT_WARNINGS) $(foreach set,$(KERNELS),$($(set)_FLAGS)) $(LDFLAGS) $(LIBRARIES) $(CURDIR)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(ALL_FLAGS)' | cmp -s - $@ || echo '$(ALL_FLAGS)' >$@

$(BUILD)/raytty: $(BUILD)/src/cli/main.o $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/raytty-assimp: $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/import/helper/*.c)) $(BUILD)/core.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell $(PKG_CONFIG) --libs assimp 2>/dev/null) -pthread -lm -o $@

$(BUILD)/raytty-draco: src/import/helper/draco.cc src/import/draco_wire.h
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -Isrc $(call library_includes,draco) -Wall -Wextra -Wshadow -Wconversion $(WERROR) $(CPPFLAGS) \
		$(CXXFLAGS) $(LDFLAGS) $< $(shell $(PKG_CONFIG) --libs draco 2>/dev/null) -o $@

$(BUILD)/core.a: $(CORE_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/src/%.o: src/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) $(STRICT_WARNINGS) -c $< -o $@

# Shading has no cracks to fear, and reads better without a call for each fused multiply-add.
# It is on vectors already, and the compiler would only slow its loops over addresses.
SHADING_FLAGS := -ffp-contract=fast -fno-tree-vectorize -fno-tree-slp-vectorize
define kernel_rule
$$(BUILD)/$(1)/%.o: src/%.c $$(BUILD)/flags
	@mkdir -p $$(@D)
	$$(COMPILE) $$(STRICT_WARNINGS) $$($(1)_FLAGS) $$(if $$(filter trace/%,$$*),$$(SHADING_FLAGS)) -DKERNEL_SET=$(1) -c $$< -o $$@
endef
$(foreach set,$(KERNELS),$(eval $(call kernel_rule,$(set))))

$(BUILD)/scenes.c: src/content/embed-scenes.sh $(SCENES) $(BUILD)/flags
	src/content/embed-scenes.sh $(SCENES) >$@.new && mv $@.new $@

$(BUILD)/scenes.o: $(BUILD)/scenes.c
	$(COMPILE) -c $< -o $@

$(BUILD)/tests/%.o: tests/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) $(TEST_FLAGS) -c $< -o $@

$(FUZZERS): TEST_LIBRARIES += -fsanitize=fuzzer

$(TEST_PROGRAMS) $(BENCH_PROGRAMS) $(FUZZERS) $(BUILD)/tests/gallery/shoot: %: %.o $(SUPPORT_OBJECTS) $(BUILD)/core.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TEST_LIBRARIES) $(LIBRARIES) -o $@

$(BUILD)/tests/bench/bench_models: TEST_LIBRARIES += $(if $(HELPER),$(shell $(PKG_CONFIG) --libs assimp))

include src/dist/rules.mk
include tests/bench/rules.mk

-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
