#!/bin/sh
# Record the repository on GitHub and the commit that ct is built from, for ct-init --github.
# Either is empty if it is not known. A copy of the source inside another repository has neither.
set -u
repository='' revision=''
if [ -e .git ] && command -v git >/dev/null; then
	repository=$(git remote get-url origin 2>/dev/null |
		sed -n -E 's#\.git/?$##; s#^(.*[/@])?github\.com[:/]([-_.[:alnum:]]+/[-_.[:alnum:]]+)/?$#\2#p')
	[ -z "$repository" ] || revision=$(git rev-parse -q --verify HEAD)
fi
record=$(printf '{"repository": "%s", "revision": "%s"}' "$repository" "$revision")
# Left alone when it is right, since make install may run as another user.
[ "$record" = "$(cat lib/share/origin.json 2>/dev/null)" ] || printf '%s\n' "$record" >lib/share/origin.json
