#!/bin/sh
# Says what the demo and the tests lack, and installs it with the system's package manager.
set -eu

# What is needed, then its package for apt, pacman (MSYS2), dnf and brew. A dash: there is none.
table='
cc         gcc             @gcc         gcc            -
stdio.h    libc6-dev       @gcc         glibc-devel    -
ar         binutils        @binutils    binutils       -
jansson.h  libjansson-dev  @jansson     jansson-devel  jansson
yaml.h     libyaml-dev     @libyaml     libyaml-devel  libyaml
csv.h      libcsv-dev      -            libcsv-devel   libcsv
expat.h    libexpat1-dev   @expat       expat-devel    expat
utf8proc.h libutf8proc-dev @libutf8proc utf8proc-devel utf8proc
zlib.h     zlib1g-dev      @zlib        zlib-devel     zlib
gnuplot    gnuplot-nox     @gnuplot     gnuplot        gnuplot
jq         jq              @jq          jq             jq
bats       bats            -            bats           bats-core
zip        zip             zip          zip            zip
'

have() {
	command -v "$1" >/dev/null 2>&1
}

is_present() {
	case $1 in
	cc) ${CC:-cc} --version >/dev/null 2>&1 ;;
	*.h)
		# shellcheck disable=SC2086
		echo "#include <$1>" | ${CC:-cc} ${DEP_CFLAGS:-} -E -x c - >/dev/null 2>&1
		;;
	*) have "$1" ;;
	esac
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

manager=
for candidate in apt-get dnf brew; do
	if [ -z "$manager" ] && have $candidate; then manager=$candidate; fi
done
if [ -n "${MINGW_PACKAGE_PREFIX:-}" ]; then manager=pacman; fi

missing='' packages=''
while read -r need apt pacman dnf brew; do
	if [ -z "$need" ] || is_present "$need"; then continue; fi
	case $manager in
	apt-get) package=$apt ;;
	pacman) package=$(echo "$pacman" | sed "s/^@/$MINGW_PACKAGE_PREFIX-/") ;;
	dnf) package=$dnf ;;
	brew) package=$brew ;;
	*) package=- ;;
	esac
	missing="$missing $need"
	if [ "$package" != - ]; then packages="$packages $package"; fi
done <<END
$table
END

[ -n "$missing" ] || exit 0
echo "Missing:$missing"
case "$manager$missing " in pacman*' csv.h '*) sh .make/libcsv.sh build/libcsv ;; esac
if [ -z "$packages" ]; then
	echo "No known package manager offers that here; README.md lists what is needed."
	exit 0
fi
echo "Installing with $manager:$packages"
[ "$manager" = apt-get ] || echo "(Installing with $manager is untested.)"

# shellcheck disable=SC2086
case $manager in
apt-get)
	as_root apt-get update -qq
	# The fonts are for the PNG images: Latin text, and CJK names.
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		$packages fontconfig fonts-inter fonts-droid-fallback
	;;
pacman) pacman -S --needed --noconfirm $packages ;;
dnf) as_root dnf install -y $packages ;;
brew) brew install $packages ;;
esac
