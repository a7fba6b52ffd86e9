#!/bin/sh
# Three shards of the faults pack, merged, are held to what faults.t holds one run to.
# shellcheck source=tests/lib/faults.sh
. "$(dirname "$0")/../lib/faults.sh"

merged_as_expected() {
	# A copy has no commit, which could change between two shards.
	cp -R "$pack" faults
	# Each restart costs a boot, and one is enough to merge.
	grep restart "$pack/EXPECT.tsv" | grep -v '^die_sys_exit' >costly
	cut -f 1 costly | while read -r name; do rm "faults/workflows/$name.json"; done
	grep -vxFf costly "$pack/EXPECT.tsv" >expected
	# parallel exits with the number of jobs that failed. One at a time, since some verdicts are timed.
	exits 3 parallel --will-cite -j 1 ct-run -q --no-shots -d shards/{} --shard {}/3 faults ::: 1 2 3
	exits 1 ct-report --merge -o site shards/*
	has_expected_verdicts "site/$(jq -r '.lanes[].path' site/site.json)" expected
}
check "three shards, merged, give the verdicts of one run" merged_as_expected
done_testing
