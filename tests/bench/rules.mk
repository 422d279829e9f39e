# Benchmarks beside other tracers. Each DIR holds `include` and `lib`; conda-forge's ospray package brings both peers.
#
# make build/bench-embree                 Embree 3, from the system
# make build/bench-embree4 EMBREE4=DIR    the same benchmark, with Embree 4
# make build/bench-ospray OSPRAY=DIR      whole frames

# Such a folder may hold other libraries too, so it is searched after the system's, and for the peer alone.
peer_library = $(or $(firstword $(wildcard $(1)/lib*/lib$(2).so)),$(error no lib$(2).so in '$(1)/lib'; see tests/bench/rules.mk))
link_peer = $(call peer_library,$(1),$(2)) -Wl,--as-needed,-rpath,$(abspath $(dir $(call peer_library,$(1),$(2))))
PEER_INCLUDES := $(foreach folder,$(EMBREE4) $(OSPRAY),-idirafter $(folder)/include)

# clang-tidy can read this file only where OSPRay's headers are.
UNLINTED := $(if $(OSPRAY),,tests/bench/ospray/peer.c)

$(BUILD)/bench-embree: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/embree/*.c)) $(SUPPORT_OBJECTS) $(BUILD)/core.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lembree3 $(TEST_LIBRARIES) $(LIBRARIES) -o $@

# These two are compiled afresh each time, as DIR may have changed.
$(BUILD)/bench-embree4: $(wildcard tests/bench/embree/*.c) $(SUPPORT_OBJECTS) $(BUILD)/core.a FORCE
	$(filter-out -MMD -MP,$(COMPILE)) $(TEST_FLAGS) -DWITH_EMBREE4 $(PEER_INCLUDES) $(LDFLAGS) $(filter-out FORCE,$^) \
		$(call link_peer,$(EMBREE4),embree4) $(TEST_LIBRARIES) $(LIBRARIES) -o $@

$(BUILD)/bench-ospray: $(wildcard tests/bench/ospray/*.c) $(SUPPORT_OBJECTS) $(BUILD)/core.a FORCE | $(PROGRAMS)
	$(filter-out -MMD -MP,$(COMPILE)) $(TEST_FLAGS) $(PEER_INCLUDES) $(LDFLAGS) $(filter-out FORCE,$^) \
		$(call link_peer,$(OSPRAY),ospray) $(TEST_LIBRARIES) $(LIBRARIES) -o $@
