#!/bin/sh
# Builds for Windows the libraries of which Debian has no MinGW package, from its source packages.
# Needs no root and changes no system setting. Usage: windows-deps.sh DIR TOOL_PREFIX
#
# DIR gets include/, lib/, licenses/, libcsv/ (which the Makefile compiles) and, last, `versions`.
set -eu
cross=$2

has_zlib() {
	echo '#include <zlib.h>' | "${cross}gcc" -E - >/dev/null 2>&1
}

if ! command -v dpkg-source >/dev/null || ! has_zlib; then
	echo 'make windows needs Debian or Ubuntu, and:' >&2
	echo '  apt-get install gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev dpkg-dev' >&2
	echo 'In MSYS2, plain make builds for Windows.' >&2
	exit 1
fi
rm -rf "$1"
mkdir -p "$1"
cd "$1"
mkdir -p apt/lists/partial apt/parts src include lib licenses libcsv
work=$PWD

apt() {
	apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/apt/parts" \
		-o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt" -o APT::Sandbox::User=root "$@"
}

# The system's own entries, turned into entries for source packages.
for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources /etc/apt/sources.list.d/ubuntu.sources; do
	[ ! -f $list ] || sed 's/^Types:.*/Types: deb-src/; s/^deb /deb-src /' $list >"apt/parts/${list##*/}"
done
apt update

# A mirror may list a security update before it has the source.
for package in libyaml libcsv jansson expat utf8proc; do
	(cd src && apt source $package >/dev/null) || {
		release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
		echo "warning: taking $package from $release itself, perhaps without its latest security fixes" >&2
		(cd src && apt source "$package/$release" >/dev/null)
	}
done
yaml=$(echo src/libyaml-*/) csv=$(echo src/libcsv-*/) jansson=$(echo src/jansson-*/) expat=$(echo src/expat-*/expat/)
utf8proc=$(echo src/utf8proc-*/)

# library NAME COMPILER_ARGUMENT...
library() {
	name=$1
	shift
	"${cross}gcc" -O2 -w -D__USE_MINGW_ANSI_STDIO=1 -Iinclude -Isrc -c "$@"
	"${cross}ar" rcs "lib/lib$name.a" ./*.o
	rm ./*.o
}

cp "$yaml/include/yaml.h" include/
library yaml -DYAML_DECLARE_STATIC -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5 \
	'-DYAML_VERSION_STRING="0.2.5"' "$yaml"/src/*.c

# It is compiled with MinGW's printf, whose formats the compiler knows by this name.
sed 's/format(printf/format(gnu_printf/' "$jansson/src/jansson.h" >include/jansson.h
sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' "$jansson/src/jansson_config.h.in" >include/jansson_config.h
printf '#define %s\n' 'HAVE_STDINT_H 1' 'HAVE_UNISTD_H 1' 'HAVE_ATOMIC_BUILTINS 1' \
	'USE_WINDOWS_CRYPTOAPI 1' 'INITIAL_HASHTABLE_ORDER 3' >src/jansson_private_config.h
library jansson -DHAVE_CONFIG_H "$jansson"/src/*.c

cp "$expat/lib/expat.h" "$expat/lib/expat_external.h" include/
printf '#define %s\n' 'BYTEORDER 1234' 'XML_NS 1' 'XML_DTD 1' 'XML_GE 1' 'XML_CONTEXT_BYTES 1024' >src/expat_config.h
library expat -DXML_STATIC "$expat/lib/xmlparse.c" "$expat/lib/xmlrole.c" "$expat/lib/xmltok.c"

cp "$utf8proc/utf8proc.h" include/
library utf8proc -DUTF8PROC_STATIC "$utf8proc/utf8proc.c"

cp "$csv/libcsv.c" "$csv/csv.h" libcsv/

cp "$yaml/License" licenses/libyaml.txt
cp "$jansson/LICENSE" licenses/jansson.txt
cp "$expat/COPYING" licenses/expat.txt
cp "$utf8proc/LICENSE.md" licenses/utf8proc.txt
cp /usr/share/common-licenses/LGPL-2.1 licenses/libcsv.txt
cp /usr/share/doc/libz-mingw-w64-dev/copyright licenses/zlib.txt
cp /usr/share/doc/mingw-w64-common/copyright licenses/mingw-w64.txt

versions=$(for dsc in src/*.dsc; do basename "$dsc" .dsc | tr _ ' '; done)
rm -rf apt src
echo "$versions" >versions
