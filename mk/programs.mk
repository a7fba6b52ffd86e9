# Each is built from the file of its name in src.

PROGRAMS += bin/ct-browser
PROGRAMS += bin/ct-construct
PROGRAMS += bin/ct-convert
PROGRAMS += bin/ct-cover
PROGRAMS += bin/ct-diff
PROGRAMS += bin/ct-editor
PROGRAMS += bin/ct-expect
PROGRAMS += bin/ct-history
PROGRAMS += bin/ct-hook
PROGRAMS += bin/ct-init
PROGRAMS += bin/ct-install
PROGRAMS += bin/ct-lint
PROGRAMS += bin/ct-lint-javascript
PROGRAMS += bin/ct-queue
PROGRAMS += bin/ct-record
PROGRAMS += bin/ct-register
PROGRAMS += bin/ct-release
PROGRAMS += bin/ct-repeat
PROGRAMS += bin/ct-report
PROGRAMS += bin/ct-run
PROGRAMS += bin/ct-serve
PROGRAMS += bin/ct-shot
PROGRAMS += bin/ct-smoke
PROGRAMS += bin/ct-supply
PROGRAMS += bin/ct-validate
PROGRAMS += bin/ct-watch
