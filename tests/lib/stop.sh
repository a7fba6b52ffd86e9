# shellcheck shell=sh
# Ending what a script has started. A shell without a terminal cannot give its jobs process groups, and
# they ignore the terminal's interrupt.

# descendants: of this script, but for the subshell that asks.
descendants() {
	asking=$(exec sh -c 'echo $PPID')
	ps -A -o pid= -o ppid= | awk -v top=$$ -v asking="$asking" '
		{ parent[$1] = $2 }
		END { for (pid in parent) for (up = pid; up in parent && up != asking && up + 0 > 1; up = parent[up])
			if (parent[up] == top) { print pid; break } }' | sort
}

# Send each TERM, and wait for our jobs. They are held still first, so that none forks unseen.
# shellcheck disable=SC2086 # lists of process ids
stop_descendants() {
	trap '' HUP INT TERM
	held=
	while found=$(descendants) && [ "$found" != "$held" ]; do
		held=$found
		kill -s STOP $held 2>/dev/null
	done
	kill -s TERM $held 2>/dev/null
	kill -s CONT $held 2>/dev/null
	wait
}
