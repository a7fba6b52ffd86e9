# Installing, and the source archive. The programs find share/ct/ and each other from wherever bin/ lies.

DESTINATION = $(DESTDIR)$(PREFIX)

install: programs
	sh mk/install.sh install '$(DESTINATION)' $(PROGRAMS)

uninstall:
	sh mk/install.sh uninstall '$(DESTINATION)' $(PROGRAMS)

dist:
	name=ct-`sed -n 's/^.define CT_VERSION "\(.*\)"/\1/p' lib/base/program.h` && \
	    git archive --prefix=$$name/ -o $$name.tar.gz HEAD && echo $$name.tar.gz

.PHONY: install uninstall dist
