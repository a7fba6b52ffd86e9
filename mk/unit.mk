# Each is built from the C file of its name.

UNIT_TESTS += tests/unit/api.test
UNIT_TESTS += tests/unit/base.test
UNIT_TESTS += tests/unit/browser.test
UNIT_TESTS += tests/unit/config.test
UNIT_TESTS += tests/unit/diff.test
UNIT_TESTS += tests/unit/git.test
UNIT_TESTS += tests/unit/graph.test
UNIT_TESTS += tests/unit/judge.test
UNIT_TESTS += tests/unit/keeper.test
UNIT_TESTS += tests/unit/manager.test
UNIT_TESTS += tests/unit/picture.test
UNIT_TESTS += tests/unit/records.test
UNIT_TESTS += tests/unit/registration.test
UNIT_TESTS += tests/unit/schedule.test
UNIT_TESTS += tests/unit/secret.test
UNIT_TESTS += tests/unit/smoke.test
UNIT_TESTS += tests/unit/supply.test
UNIT_TESTS += tests/unit/validation.test
UNIT_TESTS += tests/unit/workflow.test
