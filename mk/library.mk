# The objects of libct.a, lowest layer first. Each has a header of the same name.

LIBRARY += lib/base/cli.o
LIBRARY += lib/base/clock.o
LIBRARY += lib/base/file.o
LIBRARY += lib/base/home.o
LIBRARY += lib/base/json.o
LIBRARY += lib/base/lock.o
LIBRARY += lib/base/mem.o
LIBRARY += lib/base/msg.o
LIBRARY += lib/base/proc.o
LIBRARY += lib/base/sys.o
LIBRARY += lib/base/text.o
LIBRARY += lib/base/wake.o
LIBRARY += lib/run/finding.o
LIBRARY += lib/run/keeper.o
LIBRARY += lib/run/level.o
LIBRARY += lib/run/mailbox.o
LIBRARY += lib/run/plan.o
LIBRARY += lib/run/rundir.o
LIBRARY += lib/run/step.o
LIBRARY += lib/comfy/http.o
LIBRARY += lib/comfy/server.o

LIBRARY += lib/browser/conversion.o
LIBRARY += lib/plan/git.o
LIBRARY += lib/plan/options.o
LIBRARY += lib/plan/packfiles.o
LIBRARY += lib/plan/toml.o
LIBRARY += lib/report/closing.o
LIBRARY += lib/report/outcome.o
LIBRARY += lib/report/page.o
LIBRARY += lib/report/results.o
LIBRARY += lib/report/timeline.o
