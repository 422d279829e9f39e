# Installing and packaging. Included by the Makefile.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define RAYTTY_VERSION "\(.*\)"/\1/p' src/cli/options.h)
BIN := $(DESTDIR)$(PREFIX)/bin
SHARE := $(DESTDIR)$(PREFIX)/share
COMPLETIONS := bash:bash-completion/completions/raytty zsh:zsh/site-functions/_raytty \
	fish:fish/vendor_completions.d/raytty.fish
# What runs a cross-built program, such as qemu-aarch64.
RUN ?=

.PHONY: install uninstall dist deb static

install: $(PROGRAMS)
	install -d '$(BIN)' '$(SHARE)/raytty/scenes' '$(SHARE)/doc/raytty'
	install -m 755 $(PROGRAMS) '$(BIN)'
	install -m 644 $(SCENES) '$(SHARE)/raytty/scenes'
	install -m 644 README.md LICENSE '$(SHARE)/doc/raytty'
	for page in man/*; do \
		install -d '$(SHARE)'/man/man$${page##*.} && install -m 644 $$page '$(SHARE)'/man/man$${page##*.} || exit; done
	umask 022; for entry in $(COMPLETIONS); do file='$(SHARE)'/$${entry#*:}; \
		install -d "$${file%/*}" && $(RUN) $(BUILD)/raytty --completions $${entry%%:*} >"$$file" || exit; done

uninstall:
	rm -f '$(BIN)/raytty' '$(BIN)/raytty-assimp' '$(BIN)/raytty-draco'
	rm -f '$(SHARE)/doc/raytty/README.md' '$(SHARE)/doc/raytty/LICENSE'
	for scene in $(SCENES); do rm -f '$(SHARE)'/raytty/$$scene; done
	for page in man/*; do rm -f '$(SHARE)'/man/man$${page##*.}/$${page#man/}; done
	for entry in $(COMPLETIONS); do rm -f '$(SHARE)'/$${entry#*:}; done
	-rmdir '$(SHARE)/raytty/scenes' '$(SHARE)/raytty' '$(SHARE)/doc/raytty'

dist:
	rm -rf $(BUILD)/raytty-$(VERSION) && mkdir -p $(BUILD)/raytty-$(VERSION)
	cp -R Makefile README.md LICENSE .ci .clang-format .clang-tidy man scenes src tests $(BUILD)/raytty-$(VERSION)
	cd $(BUILD) && tar --owner=0 --group=0 -czf raytty-$(VERSION).tar.gz raytty-$(VERSION) && rm -r raytty-$(VERSION)

deb:
	@.ci/install-packages deb
	rm -rf $(BUILD)/deb
	$(MAKE) -j$(JOBS) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	src/dist/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

# One file that needs nothing on the machine that it is copied to.
static:
	@.ci/install-packages static
	$(MAKE) -j$(JOBS) all BUILD=$(BUILD)/static STATIC=yes OPTIONAL='zlib stb expat minizip jansson libwebp libzstd'
	cp $(BUILD)/static/raytty $(BUILD)/raytty-static
