# A link rule for each unit test.

UNIT_TESTS += tests/unit/base.test
tests/unit/base.test: tests/unit/base.o libct.a
	$(LINK) tests/unit/base.o libct.a $(JSON)
