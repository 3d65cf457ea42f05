# Each target installs the Debian packages that it lacks. `make help` lists the targets.

PREFIX ?= /usr/local
# Debian's Python, which sees the python3-* packages. The first python3 on PATH may not.
PYTHON ?= /usr/bin/python3
# For every Swift build. CI passes -Xswiftc -warnings-as-errors.
SWIFT_FLAGS ?=
RELEASE_FLAGS = -c release --static-swift-stdlib --disable-local-rpath \
	-Xswiftc -Xclang-linker -Xswiftc '--config=$(CURDIR)/packaging/link-order.cfg'

SUDO := $(shell [ "$$(id -u)" = 0 ] || echo sudo)
RELEASE = .build/release/pollerd
DEBUG = .build/debug/pollerd
# Folders count too, so that a deleted file is noticed.
SOURCES := Makefile Package.swift packaging/link-order.cfg $(shell find Sources)

.PHONY: all debug demo run test lint docs install uninstall deb test-system bench fuzz clean help
.NOTPARALLEL:

all: $(RELEASE) ## Build the release binary, .build/release/pollerd

# A file target, so that `make && sudo make install` needs no Swift on root's PATH.
$(RELEASE): $(SOURCES)
	@scripts/install-packages build
	swift build $(RELEASE_FLAGS) $(SWIFT_FLAGS) --product pollerd
	@touch $@

debug: ## Build the debug binary, .build/debug/pollerd
	@scripts/install-packages build
	swift build $(SWIFT_FLAGS) --product pollerd

demo: debug ## Watch simulated weather, rates and a chart change, with no network
	@$(DEBUG) demo

run: $(RELEASE) ## Poll the real services of config/pollerd.toml, as the current user
	@$(RELEASE) run --config config/pollerd.toml

test: ## Run the unit tests, then the end-to-end tests
	@scripts/install-packages build test
	swift test $(SWIFT_FLAGS)
	POLLERD=$(DEBUG) $(PYTHON) -m pytest Tests/EndToEnd

lint: ## Check the Swift, Python and shell sources
	@scripts/install-packages lint
	PYTHON=$(PYTHON) scripts/lint

docs: debug ## Rewrite the generated parts of docs/ from the declarations of keys and commands
	for page in docs/config.md docs/commands.md; do \
		$(DEBUG) generate $$page >.build/page.md && cp .build/page.md $$page || exit; \
	done

install: $(RELEASE) ## Install under DESTDIR and PREFIX (default /usr/local); an existing config is kept
	DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' packaging/install add $(RELEASE)

uninstall: ## Remove what `make install` added, except the config and the state
	DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' packaging/install remove

deb: $(RELEASE) ## Build a Debian package in .build/deb
	@scripts/install-packages deb
	packaging/deb/build $(RELEASE) .build/deb

test-system: deb ## Test the package in a container that boots systemd, and failover on PostgreSQL (needs root)
	@scripts/install-packages system
	$(SUDO) $(PYTHON) -B -m pytest -p no:cacheprovider Tests/System
	POLLERD=$(RELEASE) POLLERD_FAULTS=$${POLLERD_FAULTS:-50} $(PYTHON) -m pytest -s Tests/EndToEnd/test_failover.py

bench: $(RELEASE) ## Measure the daemon on loopback, beside h2load, collectd and urlwatch
	@scripts/install-packages bench
	$(PYTHON) Benchmarks/Daemon/bench.py

fuzz: ## Fuzz the parsers under AddressSanitizer
	@scripts/install-packages build
	scripts/fuzz

clean: ## Remove all that was built
	$(if $(wildcard .build/system),$(SUDO)) rm -rf .build

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile
