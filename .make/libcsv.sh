#!/bin/sh
# Downloads libcsv 3.0.3 (LGPL-2.1-or-later) into a folder. Usage: libcsv.sh DIR
set -eu
dir=$1
url=${LIBCSV_URL:-https://raw.githubusercontent.com/rgamble/libcsv/b1d5212831842ee5869d99bc208a21837e4037d5}

fetch() {
	echo "Downloading $url/$1"
	curl -fsSL -o "$dir/$1.part" "$url/$1"
	sum=$({ sha256sum || shasum -a 256; } <"$dir/$1.part" 2>/dev/null)
	if [ "${sum%% *}" != "$2" ]; then
		rm "$dir/$1.part"
		echo "libcsv.sh: $url/$1 is not the expected file; make LIBCSV_DIR=... takes your own copy" >&2
		exit 1
	fi
	mv "$dir/$1.part" "$dir/$1"
}

mkdir -p "$dir"
fetch csv.h 0b89a06b1052014f75942618aa05e90cb6d2f3bfad69fd2afeac79471f1efd60
# Last, because the Makefile looks for this one.
fetch libcsv.c 75f39188a5c24ebe3faabbf0249a8732e82544b2158e4af99419cee2b97f8e81
