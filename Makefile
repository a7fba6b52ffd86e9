.POSIX:
.SUFFIXES:
.SUFFIXES: .c .o

CC = cc
CFLAGS = -O2 -g
PREFIX = /usr/local

WARNINGS = -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
# libwebsockets.h may include OpenSSL's headers, whose folder its pkg-config file leaves out.
LIBRARY_CFLAGS = `pkg-config --cflags json-c libcurl libwebsockets libpng; pkg-config --silence-errors --cflags openssl`
OUR_CFLAGS = -std=c11 -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -Ilib $(WARNINGS) $(LIBRARY_CFLAGS)

LIBRARIES = `pkg-config --libs json-c libcurl libwebsockets libpng` -lz -lm -ldl -pthread `[ "$$(uname)" != Darwin ] || echo -liconv`
# Each program keeps only the libraries that it uses: libcurl alone adds 7 ms to a start.
ONLY_USED = `[ "$$(uname)" = Darwin ] && echo -Wl,-dead_strip_dylibs || echo -Wl,--as-needed`
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(ONLY_USED) -o $@

all: programs

include mk/library.mk
include mk/programs.mk
include mk/install.mk
include mk/tests.mk

programs: $(PROGRAMS)
	@sh mk/origin.sh

.c.o:
	$(CC) $(OUR_CFLAGS) $(CFLAGS) -c -o $@ $<

$(LIBRARY) $(PROGRAMS:bin/%=src/%.o) $(UNIT_TESTS:.test=.o): $(LIBRARY:.o=.h)

$(PROGRAMS): $(PROGRAMS:bin/%=src/%.o) libct.a
	mkdir -p bin
	$(LINK) src/$(@F).o libct.a $(LIBRARIES)

$(UNIT_TESTS): $(UNIT_TESTS:.test=.o) libct.a
	$(LINK) $(@:.test=.o) libct.a $(LIBRARIES)

libct.a: $(LIBRARY)
	rm -f $@
	$(AR) -rcs $@ $(LIBRARY)

clean:
	rm -rf bin libct.a lib/share/origin.json src/*.o lib/*/*.o tests/unit/*.o tests/unit/*.test

.PHONY: all programs clean
