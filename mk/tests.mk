# Tests, linters and the demo.

check: programs unit-tests
	sh mk/setup.sh
	sh tests/run.sh tests/unit/*.test tests/cli/*.t

check-live: programs
	sh mk/setup.sh
	sh tests/run.sh tests/live/*.t

lint:
	sh mk/lint.sh $(OUR_CFLAGS)

.PHONY: check check-live lint unit-tests

include mk/unit.mk

unit-tests: $(UNIT_TESTS)
