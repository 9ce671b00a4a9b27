#!/bin/sh
# Prints the whole patch for one server: its own hooks, and the files of src/.
#
#   makepatch.sh vanilla/hooks.diff >vanilla/sauerworld.patch
set -eu
export LC_ALL=C

[ $# -eq 1 ] || {
	echo "usage: makepatch.sh HOOKS" >&2
	exit 1
}

cat <<'HEAD'
Add stats servers to a Cube 2: Sauerbraten server (2020 edition)

A stats server is a further auth server under a domain of its own, which is
sent a record of every match. In server-init.cfg:

    addstatsserver DOMAIN HOST [PORT] [n|m|a]

Without that line the server behaves as before. Apply with "patch -p1 -F0" in
the folder that holds engine/ and fpsgame/. Under the zlib licence, like the game.

Made by Sauerworld's integrations/makepatch.sh: edit its inputs, not this file.

HEAD
cat "$1"
for file in "$(dirname "$0")"/src/*.h; do
	printf -- '--- /dev/null\n+++ b/fpsgame/stats/%s\n@@ -0,0 +1,%d @@\n' "${file##*/}" "$(($(wc -l <"$file")))"
	sed 's/^/+/' "$file"
done
