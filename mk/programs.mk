# A link rule for each program.

PROGRAMS += bin/ct-convert
bin/ct-convert: src/ct-convert.o libct.a
	$(LINK) src/ct-convert.o libct.a $(JSON)
