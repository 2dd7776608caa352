# make install, make dist and completion. Each installation is built from a copy that is then deleted.
load ../helpers

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
	unset ETW_BIN MAKEFLAGS MAKELEVEL MFLAGS
}

# reports_with PREFIX: nothing of the checkout is on PATH.
reports_with() {
	gen-study --scenarios 2 --runs 2 --etl study
	local path
	path=$(tr : '\n' <<<"$PATH" | grep -vF -e "$ROOT" -e "$BUILD" | tr '\n' :)
	(cd study && PATH=$path "$1/bin/etw-run" -d ../out)
	grep -q dwm.exe out/report.html
	[ -d "${ETW_SAMPLES:-}" ] || return 0
	PATH=$path "$1/bin/etw-run" -d real "$ETW_SAMPLES/etl/slow-ppt.etl"
	grep -q 'POWERPNT.EXE stopped responding' real/report.html
}

@test "installed from the tarball, etw-run makes a report with the source gone" {
	make -s -C "$ROOT" dist-source DIST="$PWD"
	tar -xzf etwpipe-*.tar.gz
	rm etwpipe-*.tar.gz
	make -s -j2 -C etwpipe-* install CFLAGS=-O0 PREFIX="$PWD/my prefix"
	rm -r etwpipe-*
	reports_with "$PWD/my prefix"
}

@test "installed from a clone through DESTDIR, etw-run makes a report with the clone gone" {
	need git
	[ -e "$ROOT/.git" ] || skip "needs a git checkout"
	git clone -q --depth 1 "file://$ROOT" clone
	make -s -j2 -C clone install CFLAGS=-O0 PREFIX=/opt/etwpipe DESTDIR="$PWD/staged"
	rm -rf clone
	mv staged/opt/etwpipe moved
	reports_with "$PWD/moved"
}

@test "every command gets its manual page and completion, and uninstall removes it all" {
	make -s -C "$ROOT" -o all install BUILD="$BUILD" PREFIX="$PWD/prefix"
	for command in prefix/bin/*; do
		name=${command##*/}
		[ -f "prefix/share/man/man1/$name.1" ] || fail "no page for $name"
		# Whatever --help names at the start of a line is offered, and nothing else.
		offered=$(bash -c '. "$1"; complete -p "$2" >/dev/null && _etwpipe "$3" -- && echo "${COMPREPLY[*]}"' \
			- "prefix/share/bash-completion/completions/$name" "$name" "$command")
		has "$offered" --version
		same "$offered" "$("$command" --help | awk '/^ +-/ { print $1 ~ /^--/ ? $1 : $2 }' | grep -e ^-- | xargs)"
	done
	[ -f prefix/share/etwpipe/completions/etwpipe.ps1 ]
	make -s -C "$ROOT" uninstall BUILD="$BUILD" PREFIX="$PWD/prefix"
	find prefix ! -type d | empty
}

@test "the Windows zip is complete, and its executables need only Windows' own libraries" {
	need zip unzip mandoc x86_64-w64-mingw32-objdump
	[ -f "$BUILD/windows/bin/etw-find.exe" ] || skip "needs make windows"
	make -s -C "$ROOT" -o windows dist BUILD="$BUILD" DIST="$PWD"
	unzip -q etwpipe-*-windows-x64.zip
	cd etwpipe-*-windows-x64
	for tool in "$ROOT"/tools/*.c; do
		name=$(basename "$tool" .c)
		ls "bin/$name.exe" "manual/$name.1.html"
	done
	ls bin/etw-run.{ps1,cmd} trace_scripts/Trace-{Boot,General,Battery,Now}.{ps1,cmd} wpaProfiles/General.wpaProfile \
		cfg_default.yaml style.yaml licenses/{libcsv,jansson,libyaml,expat,utf8proc,zlib}.txt source/libcsv/libcsv.c source/*.tar.gz
	diff -r "$ROOT/trace_scripts" trace_scripts
	diff -r "$ROOT/pipelines/examples" examples
	diff -r "$ROOT/docs" docs
	ls trace_scripts/Trace-Check.{ps1,cmd} trace_scripts/EtwCapture/etwpipe{,-waits,-files,-network,-dotnet,-power}.wprp
	grep -q 'LESSER GENERAL PUBLIC' licenses/libcsv.txt
	grep -q $'\r$' bin/etw-run.cmd
	same "$(x86_64-w64-mingw32-objdump -p bin/*.exe | sed -n 's/.*DLL Name: //p' | tr '[:upper:]' '[:lower:]' | sort -u | xargs)" \
		"kernel32.dll msvcrt.dll shell32.dll"
	cd manual
	sed -n 's/.*href="\([^"#:]*\)".*/\1/p' ./*.html | sort -u | xargs ls
}

@test "a download of libcsv that is not the expected file is refused" {
	need curl
	mkdir mirror
	echo 'not libcsv' | tee mirror/csv.h >mirror/libcsv.c
	LIBCSV_URL=file://$PWD/mirror run -1 sh "$ROOT/.make/libcsv.sh" libcsv
	has "$output" "is not the expected file"
	find libcsv -mindepth 1 | empty
}
