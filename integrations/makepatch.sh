#!/bin/sh
# Prints the whole patch for one server: its own hooks, and the files that it gains.
#
#   makepatch.sh vanilla >vanilla/sauerworld.patch
set -eu
export LC_ALL=C
cd "$(dirname "$0")"

case ${1-} in
vanilla) files='src/*.h' folder=fpsgame/stats ;;
p1xbraten | zeromod | remod) files='src/*.h' folder=src/fpsgame/stats ;;
spaghettimod) files='spaghettimod/src/*.lua' folder=script/stats ;;
*)
	echo "usage: makepatch.sh vanilla|p1xbraten|zeromod|remod|spaghettimod" >&2
	exit 1
	;;
esac

cat <<HEAD
Add stats servers to a Cube 2: Sauerbraten server ($1)

A stats server is a further auth server under a domain of its own, which is
sent a record of every match. Until one is set, the server behaves as before.

Apply with "git apply", which changes nothing unless all of it fits. Plain
"patch" guesses, and can put a hook in the wrong place: give it -p1 -F0.

Under the zlib licence, like the game. Made by Sauerworld's
integrations/makepatch.sh: edit its inputs, not this file.

HEAD
[ ! -f "$1/hooks.diff" ] || cat "$1/hooks.diff"
for file in $files; do
	printf -- '--- /dev/null\n+++ b/%s/%s\n@@ -0,0 +1,%d @@\n' "$folder" "${file##*/}" "$(($(wc -l <"$file")))"
	sed 's/^/+/' "$file"
done
