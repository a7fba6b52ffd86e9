# A link rule for each program.

PROGRAMS += bin/ct-convert
bin/ct-convert: src/ct-convert.o libct.a
	$(LINK) src/ct-convert.o libct.a $(JSON)

PROGRAMS += bin/ct-report
bin/ct-report: src/ct-report.o libct.a
	$(LINK) src/ct-report.o libct.a $(JSON)

PROGRAMS += bin/ct-install
bin/ct-install: src/ct-install.o libct.a
	$(LINK) src/ct-install.o libct.a $(JSON) $(CURL)
