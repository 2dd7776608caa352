# etw-run.ps1 against etw-run, and the tools in PowerShell's pipes.
# shellcheck disable=SC2016
load ../helpers

export POWERSHELL_TELEMETRY_OPTOUT=1

# Windows PowerShell 5.1's encodings and its way of passing arguments.
LIKE_5_1='$OutputEncoding = [Text.Encoding]::ASCII
	[Console]::OutputEncoding = [Text.Encoding]::GetEncoding(437)
	$PSNativeCommandArgumentPassing = "Legacy"'

setup() {
	need pwsh
	plain_build_only
	cd "$BATS_TEST_TMPDIR" || return
	PS1_SCRIPT=$ROOT/pipelines/etw-run.ps1
}

powershell() {
	printf '%s\n' "$@" >script.ps1
	pwsh -NoProfile -NonInteractive -File script.ps1
}

use_stand_ins() {
	local tool
	mkdir bin
	for tool in "$ROOT"/tools/*.c; do
		ln -s "$ROOT/tests/stand-ins/tool" "bin/$(basename "$tool" .c)"
	done
	export ETW_BIN=$PWD/bin CALLS=$PWD/calls
}

# Reads lines of "etw-run's arguments[|the same for etw-run.ps1]", and compares calls and statuses.
same_calls() {
	local line status script=()
	while read -r line; do
		echo "== ${line%|*}" >>calls
		eval "etw-run ${line%|*}" >/dev/null 2>&1 && status=0 || status=$?
		echo "status $status" >>calls
		script+=("Add-Content calls @'" "== ${line%|*}" "'@" "& '$PS1_SCRIPT' ${line#*|} >\$null"
			'Add-Content calls "status $LASTEXITCODE"')
	done
	mv calls wanted
	powershell "$LIKE_5_1" "${script[@]}" 2>/dev/null
	diff wanted calls
}

# Every option of etw-run --help that combines with the others, with a value for each placeholder.
all_flags() {
	etw-run --help | sed -nE 's/^ +(-[a-z], )?(--[a-z-]+( [^ ]+)*)  .*/\2/p' |
		grep -vE -- '--(help|version|discover|validate|report|rammap|no-stacks)$' | sed -E 's/ [^ ]+/ x/g' | xargs
}

@test "etw-run.ps1 makes the same calls as etw-run, for every flag and in every mode" {
	use_stand_ins
	has "$(all_flags)" "--range x x"
	same_calls <<-END
		$(all_flags) one 'two words'
		-c my.yaml -d out -b Stock -n 0 -j 2 -q
		--discover '--decimal=,' t --dir=C:/out
		--validate t --per-second
		t --trend --strict
		t ./calls --redact --save calls
		--report -d out --style s.yaml
		--rammap t --fail-on a --fail-on 'b:svchost (A, B)'
		t --by mean_value,delta --range 1.50 20s --scenario 007
	END
	same "$(grep -c 'status 0' calls)" 7
}

@test "each parameter of etw-run.ps1 does what its flag does" {
	use_stand_ins
	same_calls <<-'END'
		-c c -d d --style s -b b --trace-type t --scenario s --run r p q|-Config c -Dir d -Style s -Baseline b -TraceType t -Scenario s -Run r -Path p, q
		t --engine wpa --range 1 2 --marks a b -j 2 --force --stacks --symbols s|t -Engine wpa -TimeRange 1, 2 -BetweenMarks a, b -Workers 2 -Force -Stacks -SymbolPath s
		t --fail-on a --fail-on 'b:svchost (A, B)' --strict --threshold 2.5 --min-delta 0|t -FailOn a, 'b:svchost (A, B)' -Strict -Threshold 2.5 -MinDelta 0
		t --rammap --decimal , --per-second --missing skip --by a,b --mode m -n 0 -q|t -RamMap -Decimal ',' -PerSecond -Missing skip -By a, b -Mode m -Top 0 -Quiet -Force:$false
		t --whole --stacks|t -Whole -Stacks
		t u --merge --manifest a.man --manifest b.man --metric m --metric n --no-stacks|t u -Merge -ProviderManifest a.man, b.man -OnlyMetric m, n -NoStacks
		t --trend --order time --fail-on a --save s --rig r --tag a=b --tag c=d --export-images|t -Trend -Order time -FailOn a -Save s -Rig r -RunTag a=b, c=d -ExportImages
		t --skip-run 1 --entity a --entity b --exclude c --rename 'd*=e'|t -WithoutRun 1 -OnlyEntity a, b -WithoutEntity c -GroupEntity 'd*=e'
		t --redact --keep a --keep b --also c --save s|t -Redact -Keep a, b -Also c -Save s
		t --discover|t -Discover
		t --validate|t -Validate
		--report -d d|-Report -Dir d
	END
	same "$(grep -c 'status 0' calls)" 12
}

@test "started with -File, as etw-run.cmd does, it takes both styles" {
	use_stand_ins
	read -ra flags <<<"$(all_flags)"
	etw-run "${flags[@]}" --manifest y --metric y --tag y --fail-on=a:b --fail-on c --fail-on d 'my traces'
	mv calls wanted
	pwsh -NoProfile -File "$PS1_SCRIPT" "${flags[@]}" --manifest y --metric y --tag y --fail-on=a:b -FailOn c,d 'my traces'
	diff wanted calls
}

@test "etw-run.ps1 refuses what etw-run refuses" {
	use_stand_ins
	same_calls <<-'END'

		--report
		t --nonsense
		t --nonsense|t -Nonsense
		t --range 1
		t --report --rammap
		t --validate --fail-on cpu_time
	END
	same "$(grep -v == calls | sort | uniq -c | xargs)" "7 status 2"
}

@test "etw-run.ps1 notices the failure of any stage" {
	use_stand_ins
	mkdir tmp
	etw-run --stacks t
	tools=$(cut -d: -f1 calls | xargs)
	TMPDIR=$PWD/tmp run -0 --separate-stderr powershell "foreach (\$tool in -split '$tools') {
		Remove-Item calls; \$env:DIES = \$tool; \$env:STATUS = \"\$tool=139\"
		& '$PS1_SCRIPT' --stacks t
		\"\$LASTEXITCODE \$(@(Get-Content calls)[-1].Split(':')[0])\" }
		\$env:DIES = ''
		foreach (\$env:STATUS in 'etw-diff=3', 'rmp2csv=1 etw-diff=3', 'rmp2csv=1 etw-rank=2') {
			\"\$(& '$PS1_SCRIPT' t) \$LASTEXITCODE\" }"
	same "$(xargs <<<"$output")" "1 ${tools// / 1 } after etw-report 3 after etw-report 1 after etw-report 2"
	find tmp -name 'etwpipe-*' | empty
}

@test "etw-run.ps1 clears the temporary folders of killed runs, and no others" {
	use_stand_ins
	id=0123456789abcdef0123456789abcdef
	gone=$(sh -c 'echo $$')
	mkdir -p tmp/etwpipe-ps.{"${HOSTNAME%%.*}".{"$gone",$$},other."$gone",old.1}.$id/part tmp/etwpipe-ps.notes
	touch -t 202001010000 tmp/etwpipe-ps.{old.1.$id,notes}
	TMPDIR=$PWD/tmp powershell "& '$PS1_SCRIPT' t"
	same "$(printf '%s\n' tmp/etwpipe-ps.* | sort)" \
		"$(printf 'tmp/etwpipe-ps.%s\n' "${HOSTNAME%%.*}.$$.$id" notes "other.$gone.$id" | sort)"
}

@test "etw-run.ps1 gives the warnings of etw-run, names a stage that crashed, and is quiet with -q" {
	use_stand_ins
	all=$(all_flags | sed -E 's/ ?--(quiet|strict|(fail-on|threshold|min-delta) x)//g')
	script=()
	for line in "--report t $all" "--discover t $all" "--validate t $all" 't --symbols s --rammap' "t --no-stacks $all" '-q --report t -n 3 -d d'; do
		eval "etw-run $line" >>wanted 2>&1
		script+=("& '$PS1_SCRIPT' $line")
	done
	for tool in etw-agg etw-report; do
		STATUS=$tool=139 exits 1 etw-run -q t >>wanted 2>&1
		script+=("\$env:STATUS = '$tool=139'; & '$PS1_SCRIPT' -q t")
	done
	powershell "${script[@]}" >got 2>&1
	diff <(grep ^etw-run wanted | sort) <(grep ^etw-run got | sort)
	has "$(cat got)" 'warning: --top has no effect with --report'
	has "$(cat got)" 'error: etw-report crashed'
	same "$(grep -c 'after etw-report' got)" 3
}

@test "etw-run.ps1 writes the report that etw-run writes, and gates" {
	gen-study --scenarios 2 'my study é'
	cd 'my study é'
	run -3 --separate-stderr etw-run -d out -b Stock --fail-on General/cpu_time:dwm.exe
	wanted=$output
	mv out wanted
	run -3 --separate-stderr powershell '$PSNativeCommandArgumentPassing = "Legacy"' \
		"& '$PS1_SCRIPT' -Dir out -Baseline Stock -FailOn General/cpu_time:dwm.exe" 'exit $LASTEXITCODE'
	same "$output" "$wanted"
	diff -r wanted out
}

@test "a chain keeps every name under 5.1's encodings, where raw UTF-8 is lost" {
	printf 'Process,Size (B)\né●日本.exe (1),5\nplain.exe (2),7\n' >table.csv
	run -0 powershell "$LIKE_5_1" \
		'cat table.csv | % { $_ } | cat | Out-File -Encoding unicode control.txt' \
		'wpacsv-norm --entity Process --value "Size (B)" table.csv | % { $_ } | etw-agg |' \
		'Out-File -Encoding unicode stats.ndjson' 'etw-rank stats.ndjson -o ranked.ndjson'
	has "$(iconv -f UTF-16 -t UTF-8 control.txt)" '???????????.exe'
	same "$(pick stat .entity <ranked.ndjson | xargs)" 'plain.exe é●日本.exe'
}

@test "help, version and completion in PowerShell" {
	tools=$(cd "$ROOT/tools" && echo *.c)
	run -0 powershell "& '$PS1_SCRIPT' -Version" "& '$PS1_SCRIPT' --help | Out-String -Width 200" \
		". '$ROOT/pipelines/completions/etwpipe.ps1'" \
		"foreach (\$tool in -split '${tools//.c/}') {" \
		'"$tool $((TabExpansion2 "$tool --vers" ($tool.Length + 7)).CompletionMatches.CompletionText)" }'
	same "${lines[0]}" "$(etw-run --version)"
	has "$output" "Fails unless a worsening is ruled out."
	for tool in ${tools//.c/}; do
		has "$output" "$tool --version"
	done
}

@test "the scripts are ASCII, and use no syntax that 5.1 lacks" {
	cd "$ROOT"
	run -1 env LC_ALL=C grep -rn '[^[:print:][:space:]]' pipelines/etw-run.{ps1,cmd} pipelines/completions trace_scripts
	cd "$BATS_TEST_TMPDIR"
	run -0 powershell "Get-ChildItem '$ROOT/pipelines', '$ROOT/trace_scripts' -Recurse -Include *.ps1, *.psm1 | % {" \
		'$tokens = $errors = $null
		$null = [Management.Automation.Language.Parser]::ParseFile($_, [ref] $tokens, [ref] $errors)
		$errors; $tokens | ? { $_.Kind -match "^(Question|AndAnd|OrOr)" } } | % { $_.Extent }'
	same "$output" ""
}
