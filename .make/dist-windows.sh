#!/bin/sh
# Writes DIR/NAME-windows-x64.zip. Usage: dist-windows.sh DIR NAME BIN_DIR DEPS_DIR
# DIR/NAME.tar.gz must exist: it goes into the zip, since libcsv's licence asks for the means to relink.
set -eu
dir=$1 name=$2 bin=$3 deps=$4
folder=$name-windows-x64
root=$dir/$folder

for program in mandoc zip; do
	command -v $program >/dev/null || { echo "make dist needs $program" >&2 && exit 1; }
done
rm -rf "$root" "$root.part.zip"
mkdir -p "$root/bin" "$root/manual" "$root/source"

cp "$bin"/*.exe pipelines/etw-run pipelines/etw-run.ps1 pipelines/etw-run.cmd "$root/bin"
cp -R README.md LICENSE cfg_default.yaml style.yaml docs wpaProfiles trace_scripts "$root"
cp -R pipelines/completions pipelines/examples "$deps/licenses" "$root"
cp -R "$dir/$name.tar.gz" "$deps/libcsv" "$root/source"
cat .make/NOTICE.txt "$deps/versions" >"$root/licenses/NOTICE.txt"

cp .make/manual.css "$root/manual"
{
	echo '<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>etwpipe manual</title>'
	echo '<link rel="stylesheet" href="manual.css"><h1>etwpipe manual</h1><dl>'
	for page in man/*.7 man/*.1 man/*.5; do
		file=${page##*/}
		# A page of another package, such as jq(1), is not here to link to.
		mandoc -T html -O 'style=manual.css,man=%N.%S.html' "$page" |
			sed -E '/href="(etw|wpacsv|svc-|rmp2csv)/!s/(<a class="Xr") href="[^"]*"/\1/g' >"$root/manual/$file.html"
		echo "<dt><a href=\"$file.html\">${file%.*}(${file##*.})</a><dd>$(sed -n 's/^\.Nd //p' "$page")"
	done
	echo '</dl></html>'
} >"$root/manual/index.html"

(cd "$dir" && zip -qrX "$folder.part.zip" "$folder")
mv "$root.part.zip" "$root.zip"
rm -r "$root"
echo "Wrote $root.zip"
