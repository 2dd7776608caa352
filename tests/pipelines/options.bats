# The scripts read their command lines as the tools do.
load ../helpers

setup() {
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
}

# Prints what a command line came to: refused, the first word of an answer, or the records that
# etw-find made of it, with its remarks.
outcome() {
	local status=0
	rm -f found
	"$@" >out 2>err </dev/null || status=$?
	if [ "$status" = 2 ]; then
		echo refused
	elif [ -f found ]; then
		sed -n '/^etw-find/p' err
		cat found
	else
		sed -E '1!d; s/^(Usage|etw-[a-z]+ \(etwpipe\)).*/\1/; s/^etw-[a-z]+ //' out
	fi
}

@test "etw-run and etw-find make the same of each command line" {
	mkdir bin
	ln -s "$BUILD/bin/etw-find" bin/
	# shellcheck disable=SC2016
	printf '%s\n' '#!/bin/sh' '[ "$1" != -q ] || shift' 'cp "$2" found' >bin/etw-export
	chmod +x bin/etw-export
	touch a.csv ./-b.csv ./--run=x.csv
	echo 'data_note: hello' >my.yaml
	while read -r wanted line; do
		eval "set -- $line"
		tool=$(outcome etw-find -o found "$@")
		script=$(ETW_BIN=$PWD/bin outcome etw-run "$@")
		same "$line: $script" "$line: $tool"
		has "$script" "$wanted"
	done <<-'END'
		"baseline":"Stock" -b Stock a.csv
		"baseline":"Stock" -bStock a.csv
		"baseline":"Stock" a.csv --baseline Stock
		"baseline":"Stock" --baseline=Stock a.csv
		"baseline":"Stock" -qbStock a.csv
		"baseline":"Stock" -qqb Stock a.csv
		"baseline":"Stock" -b Tuned -b Stock a.csv
		"baseline":"q" -bq a.csv
		"baseline":"=Stock" -b=Stock a.csv
		"baseline":"a=b" --baseline=a=b a.csv
		"baseline":"" --baseline= a.csv
		"baseline":"" -b '' a.csv
		"baseline":"-q" -b -q a.csv
		"baseline":"--" -b -- a.csv
		"baseline":"--run=x" --baseline --run=x a.csv
		"baseline":"--help" -b--help a.csv
		"baseline":"* -b'* $x `y`' a.csv
		"data_note":"hello" -cmy.yaml a.csv
		/out" -dout a.csv
		/-b.csv" -- -b.csv
		/--run=x.csv" a.csv -- --run=x.csv
		/a.csv" a.csv --
		Usage -h
		Usage -qh a.csv
		Usage --version --help
		(etwpipe) a.csv --version
		refused --help --nonsense
		refused --help=x
		refused --quiet=x a.csv
		refused --quiet= a.csv
		refused --base Stock a.csv
		refused --Baseline Stock a.csv
		refused '--b*' Stock a.csv
		refused ---baseline Stock a.csv
		refused --=x a.csv
		refused -qx a.csv
		refused -q- a.csv
		refused -q-quiet a.csv
		refused -. a.csv
		refused a.csv -b
		refused a.csv -qb
		refused a.csv --baseline
		refused a.csv -
	END
}

@test "etw-run gives each option to its tools, however it is spelt" {
	mkdir bin
	for tool in "$ROOT"/tools/*.c; do
		ln -s "$ROOT/tests/stand-ins/tool" "bin/$(basename "$tool" .c)"
	done
	export ETW_BIN=$PWD/bin
	CALLS=long etw-run t --quiet --top 5 --workers 2 --range 1 2 --strict --stacks --rammap
	CALLS=short etw-run t -qn5 -j2 --range=1 2 --strict --stacks --rammap --rammap
	CALLS=joined etw-run t -q --top=5 --workers=2 --range 1 2 --strict --stacks --rammap
	diff long short
	diff long joined
	same "$(grep -F -- '--top [5]' long | cut -d: -f1)" etw-rank
	same "$(grep -F -- '--strict' long | cut -d: -f1)" etw-diff
	same "$(grep -F -- '--range [1] [2]' long | cut -d: -f1 | xargs)" 'etw-export etw-stacks'
	export CALLS=refused
	run -2 etw-run t --range=1
	run -2 etw-run t --strict=yes
	has "$output" '--strict takes no value'
	[ ! -e refused ]
}

@test "etw-fleet reads its arguments with the functions of etw-run" {
	for function in list_options find_option parse_arguments; do
		wanted=$(sed -n "/^$function() {/,/^}/p" "$ROOT/pipelines/etw-run")
		has "$wanted" "$function() {"
		same "$(sed -n "/^$function() {/,/^}/p" "$ROOT/pipelines/etw-fleet")" "$wanted"
	done
	run -2 etw-fleet --help=x
	has "$output" '--help takes no value'
	run -2 etw-fleet -jx
	has "$output" "--jobs needs a number, not 'x'"
	run -0 etw-fleet -hj2
	has "$output" 'Usage: etw-fleet'
}
