#!/bin/sh
# Writes DIR/NAME.tar.gz. Usage: dist-source.sh DIR NAME
set -eu
dir=$1 name=$2

# Outside a checkout, this is an unpacked tarball: everything but what .gitignore names.
source_files() {
	if [ -e .git ]; then
		git ls-files
	else
		find . \( -name build -o -name node_modules -o -name etw-out \) -prune -o ! -type d -print | LC_ALL=C sort
	fi
}

rm -rf "${dir:?}/$name"
mkdir -p "$dir/$name"
source_files >"$dir/$name.files"
tar -cf "$dir/$name.tar" -T "$dir/$name.files"
cd "$dir"
tar -xf "$name.tar" -C "$name"
tar --numeric-owner -czf "$name.part" "$name"
mv "$name.part" "$name.tar.gz"
rm -r "$name" "$name.tar" "$name.files"
echo "Wrote $dir/$name.tar.gz"
