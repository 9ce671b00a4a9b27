#!/bin/sh
# Builds the stock game server with sauerworld.patch, leaving the source as it is.
#
#   build.sh SOURCE [OUTPUT]
#
# SOURCE holds engine/ and fpsgame/, or is the game's folder with those in src/.
# OUTPUT defaults to ./sauer_server. CXXFLAGS replaces the game's compiler flags.
set -eu

fail() {
	echo "build.sh: $1" >&2
	exit 1
}

[ $# -eq 1 ] || [ $# -eq 2 ] || fail "usage: build.sh SOURCE [OUTPUT]"
source=$1
output=${2:-sauer_server}
[ -d "$source/fpsgame" ] || source=$source/src
[ -d "$source/fpsgame" ] || fail "$1 is not the game's source: it has no fpsgame/ or src/fpsgame/"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$source/." "$scratch"
chmod -R u+w "$scratch"
find "$scratch" -name '*.o' -exec rm {} +

# Some copies of the source have Windows line ends, which patch would not match.
for file in Makefile fpsgame/server.cpp; do
	tr -d '\r' <"$source/$file" >"$scratch/$file"
done
patch --silent --forward --fuzz=0 -p1 -d "$scratch" <"$(dirname "$0")/sauerworld.patch" ||
	fail "the patch does not fit: it is made for the unchanged 2020 edition"

make --silent -C "$scratch" -j "$(getconf _NPROCESSORS_ONLN)" server ${CXXFLAGS:+"CXXFLAGS=$CXXFLAGS"} ||
	fail "the build failed: it needs make, g++, and the headers of zlib and ENet"

# Moved rather than copied, so that it can replace a server that is running.
mv "$scratch/sauer_server" "$output"
echo "Built $output. Add this to its server-init.cfg: addstatsserver sauerworld HOST 28787"
