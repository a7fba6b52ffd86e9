# A link rule for each program.

PROGRAMS += bin/ct-convert
bin/ct-convert: src/ct-convert.o libct.a
	$(LINK) src/ct-convert.o libct.a $(JSON)

PROGRAMS += bin/ct-report
bin/ct-report: src/ct-report.o libct.a
	$(LINK) src/ct-report.o libct.a $(JSON) $(PNG)

PROGRAMS += bin/ct-install
bin/ct-install: src/ct-install.o libct.a
	$(LINK) src/ct-install.o libct.a $(JSON) $(CURL)
PROGRAMS += bin/ct-run
bin/ct-run: src/ct-run.o libct.a
	$(LINK) src/ct-run.o libct.a $(JSON) $(PNG)

PROGRAMS += bin/ct-serve
bin/ct-serve: src/ct-serve.o libct.a
	$(LINK) src/ct-serve.o libct.a $(JSON) $(CURL)

PROGRAMS += bin/ct-register
bin/ct-register: src/ct-register.o libct.a
	$(LINK) src/ct-register.o libct.a $(JSON) $(CURL)

PROGRAMS += bin/ct-queue
bin/ct-queue: src/ct-queue.o libct.a
	$(LINK) src/ct-queue.o libct.a $(JSON) $(CURL)

PROGRAMS += bin/ct-history
bin/ct-history: src/ct-history.o libct.a
	$(LINK) src/ct-history.o libct.a $(JSON) $(CURL) $(PNG)

PROGRAMS += bin/ct-expect
bin/ct-expect: src/ct-expect.o libct.a
	$(LINK) src/ct-expect.o libct.a $(JSON) $(PNG)

PROGRAMS += bin/ct-watch
bin/ct-watch: src/ct-watch.o libct.a
	$(LINK) src/ct-watch.o libct.a $(JSON) $(CURL) $(WEBSOCKETS) -ldl
PROGRAMS += bin/ct-browser
bin/ct-browser: src/ct-browser.o libct.a
	$(LINK) src/ct-browser.o libct.a $(JSON) $(CURL) $(WEBSOCKETS)

PROGRAMS += bin/ct-shot
bin/ct-shot: src/ct-shot.o libct.a
	$(LINK) src/ct-shot.o libct.a $(JSON) $(PNG)
PROGRAMS += bin/ct-init
bin/ct-init: src/ct-init.o libct.a
	$(LINK) src/ct-init.o libct.a $(JSON) $(PNG)

PROGRAMS += bin/ct-lint
bin/ct-lint: src/ct-lint.o libct.a
	$(LINK) src/ct-lint.o libct.a $(JSON) $(CURL)

PROGRAMS += bin/ct-record
bin/ct-record: src/ct-record.o libct.a
	$(LINK) src/ct-record.o libct.a $(JSON) $(CURL) $(PNG) $(WEBSOCKETS) -ldl
PROGRAMS += bin/ct-construct
bin/ct-construct: src/ct-construct.o libct.a
	$(LINK) src/ct-construct.o libct.a $(JSON) $(CURL)

PROGRAMS += bin/ct-validate
bin/ct-validate: src/ct-validate.o libct.a
	$(LINK) src/ct-validate.o libct.a $(JSON) $(CURL)

PROGRAMS += bin/ct-hook
bin/ct-hook: src/ct-hook.o libct.a
	$(LINK) src/ct-hook.o libct.a $(JSON)

PROGRAMS += bin/ct-cover
bin/ct-cover: src/ct-cover.o libct.a
	$(LINK) src/ct-cover.o libct.a $(JSON)

PROGRAMS += bin/ct-diff
bin/ct-diff: src/ct-diff.o libct.a
	$(LINK) src/ct-diff.o libct.a $(JSON)

PROGRAMS += bin/ct-smoke
bin/ct-smoke: src/ct-smoke.o libct.a
	$(LINK) src/ct-smoke.o libct.a $(JSON)

PROGRAMS += bin/ct-supply
bin/ct-supply: src/ct-supply.o libct.a
	$(LINK) src/ct-supply.o libct.a $(JSON) $(CURL) $(PNG)

PROGRAMS += bin/ct-repeat
bin/ct-repeat: src/ct-repeat.o libct.a
	$(LINK) src/ct-repeat.o libct.a $(JSON) $(CURL) $(PNG) $(WEBSOCKETS) -ldl
