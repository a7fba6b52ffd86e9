# A link rule for each unit test.

UNIT_TESTS += tests/unit/base.test
tests/unit/base.test: tests/unit/base.o libct.a
	$(LINK) tests/unit/base.o libct.a $(JSON)

UNIT_TESTS += tests/unit/config.test
tests/unit/config.test: tests/unit/config.o libct.a
	$(LINK) tests/unit/config.o libct.a $(JSON)

UNIT_TESTS += tests/unit/workflow.test
tests/unit/workflow.test: tests/unit/workflow.o libct.a
	$(LINK) tests/unit/workflow.o libct.a $(JSON) $(PNG)

UNIT_TESTS += tests/unit/graph.test
tests/unit/graph.test: tests/unit/graph.o libct.a
	$(LINK) tests/unit/graph.o libct.a $(JSON)

UNIT_TESTS += tests/unit/git.test
tests/unit/git.test: tests/unit/git.o libct.a
	$(LINK) tests/unit/git.o libct.a $(JSON)

UNIT_TESTS += tests/unit/picture.test
tests/unit/picture.test: tests/unit/picture.o libct.a
	$(LINK) tests/unit/picture.o libct.a $(JSON) $(PNG)

UNIT_TESTS += tests/unit/browser.test
tests/unit/browser.test: tests/unit/browser.o libct.a
	$(LINK) tests/unit/browser.o libct.a $(JSON) $(CURL) $(WEBSOCKETS)

UNIT_TESTS += tests/unit/judge.test
tests/unit/judge.test: tests/unit/judge.o libct.a
	$(LINK) tests/unit/judge.o libct.a $(JSON)

UNIT_TESTS += tests/unit/registration.test
tests/unit/registration.test: tests/unit/registration.o libct.a
	$(LINK) tests/unit/registration.o libct.a $(JSON)

UNIT_TESTS += tests/unit/validation.test
tests/unit/validation.test: tests/unit/validation.o libct.a
	$(LINK) tests/unit/validation.o libct.a $(JSON)

UNIT_TESTS += tests/unit/diff.test
tests/unit/diff.test: tests/unit/diff.o libct.a
	$(LINK) tests/unit/diff.o libct.a $(JSON)

UNIT_TESTS += tests/unit/keeper.test
tests/unit/keeper.test: tests/unit/keeper.o libct.a
	$(LINK) tests/unit/keeper.o libct.a $(JSON) -pthread

UNIT_TESTS += tests/unit/supply.test
tests/unit/supply.test: tests/unit/supply.o libct.a
	$(LINK) tests/unit/supply.o libct.a $(JSON)

UNIT_TESTS += tests/unit/secret.test
tests/unit/secret.test: tests/unit/secret.o libct.a
	$(LINK) tests/unit/secret.o libct.a $(JSON)
