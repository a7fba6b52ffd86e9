# Tests, linters and the demo. Those that need packages get them first, and only then build.

SANITIZERS = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS = 30

setup:
	@sh mk/setup.sh run

demo: setup
	@echo building && $(MAKE) -s programs
	@sh mk/demo.sh

bench: setup
	@echo building && $(MAKE) -s programs
	@ROWS='$(ROWS)' RUNS='$(RUNS)' SCALE='$(SCALE)' sh tests/bench/bench.sh

templates: setup
	@echo building && $(MAKE) -s programs
	@ONLY='$(ONLY)' sh tests/bench/templates.sh

check:
	@sh mk/setup.sh
	@echo building && $(MAKE) -s programs unit-tests
	@sh tests/run.sh $(UNIT_TESTS) tests/cli/*.t

# One file at a time, unless JOBS says otherwise: each boots ComfyUI, and some verdicts are timed.
check-live:
	@sh mk/setup.sh
	@echo building && $(MAKE) -s programs
	@JOBS=$${JOBS:-1} sh tests/run.sh tests/live/*.t

# adr/0006 says why leaks are not reported.
check-sanitized:
	sh mk/setup.sh lint
	ASAN_OPTIONS=detect_leaks=0:abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	    sh mk/in-copy.sh $(MAKE) check CFLAGS='$(SANITIZERS)'

fuzz:
	sh mk/setup.sh lint
	sh mk/in-copy.sh sh mk/fuzz.sh $(FUZZ_SECONDS) '$(SANITIZERS)' $(OUR_CFLAGS)

lint:
	sh mk/setup.sh lint
	sh mk/lint.sh $(OUR_CFLAGS)

.PHONY: setup demo bench templates check check-live check-sanitized fuzz lint unit-tests

include mk/unit.mk

unit-tests: $(UNIT_TESTS)
