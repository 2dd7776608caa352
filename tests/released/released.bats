# What each release wrote still opens, whole and with the same figures, and its options still work.
# Later builds may add records, fields and options. `pin` says how the folders here are made.
# shellcheck disable=SC2317 # each_release calls the checks
load ../helpers
load released

# each_release FUNCTION: runs it in a fresh copy of each release's files.
each_release() {
	local readme name
	for readme in "$BATS_TEST_DIRNAME"/*/README.txt; do
		name=$(basename "$(dirname "$readme")")
		echo "release $name"
		cp -R "$BATS_TEST_DIRNAME/$name" "$BATS_TEST_TMPDIR"
		cd "$BATS_TEST_TMPDIR/$name" || return
		gunzip -r .
		replace_text @STUDY@ "$(pwd -P)" .
		"$1"
	done
}

# holds RELEASED NOW: each record of the first file is in the second.
holds() {
	jq -nc -f "$BATS_TEST_DIRNAME/lacking.jq" --slurpfile released "$1" --slurpfile now "$2" | empty
}

# has_lines RELEASED NOW: each line of the first file is in the second.
has_lines() {
	[ -s "$1" ] || fail "$1 is empty" || return
	exits 1 grep -vxFf "$2" "$1"
}

# has_rows RELEASED NOW: the same for CSV files, where the second may have gained columns at the end.
has_rows() {
	awk -F , 'NR == FNR { for (i = NF; i > 0; i--) { seen[$0]; sub(/,[^,]*$/, "") } next }
		!($0 in seen) { print } END { if (FNR < 2) print "no rows" }' "$2" "$1" | empty
}

no_problems() {
	pick issue 'select(.severity != "info")' <"$1" | empty
}

@test "the comparison takes additions, and notices a lost record, a lost field and a changed figure" {
	echo '{"type":"a","n":null,"list":[{"x":1.5}],"message":"m"} {"type":"b"}' >old
	jq '(.list[]?.y, .more, .message) = "new"' old >new
	echo '{"type":"c"}' >>new
	holds old new
	for change in 'select(.type == "a")' 'del(.n)' 'del(.message)' '.list[]?.x += 1e-9' '.list += [1]'; do
		jq "$change" old >new
		run -1 holds old new
	done
	run -1 holds /dev/null old
}

@test "a saved stream passes whole through each stage that has nothing to add" {
	check() {
		cd results
		cp out/_records.ndjson saved
		for tool in svc-resolve etw-agg 'etw-diff --fail-on cpu_time' 'etw-rank --keep' 'etw-report --format json'; do
			$tool saved >now
			holds saved now
			no_problems now
		done
	}
	each_release check
}

@test "saved results give the report and the images again, with their figures" {
	check() {
		cd results
		cp out/_records.ndjson saved
		rm out/General/*.svg
		etw-run -q --report
		holds saved out/_records.ndjson
		no_problems out/_records.ndjson
		report_figures out >figures
		has_lines ../expected/report-figures.txt figures
		image_texts out >texts
		has_lines ../expected/image-texts.txt texts
	}
	need gnuplot
	each_release check
}

@test "a stream that was saved as samples gives the released results and charts" {
	check() {
		cd results
		mv out released
		finish_pipe samples.ndjson >now
		# Only traces give flame graphs.
		holds <(jq -c 'select(.type != "flame")' released/_records.ndjson) now
		no_problems now
		figures='del(.subtitle, .axis_label, .notes, .scenarios[].short, .entities[].short)'
		holds <(jq "$figures" released/General/*.editor.json) <(cat out/General/*.editor.json)
	}
	need gnuplot
	each_release check
}

@test "sidecars alone are drawn with all that they say" {
	check() {
		etw-plot -d again results/out/General/*.editor.json >now
		no_problems now
		holds <(cat results/out/General/*.editor.json) <(cat again/General/*.editor.json)
		image_texts again >texts
		has_lines expected/image-texts.txt texts
	}
	need gnuplot
	each_release check
}

@test "_raw_all.csv validates, keeps its rows in an update, and is written with the same rows" {
	check() {
		cd results
		cp out/_raw_all.csv saved.csv
		svc-resolve samples.ndjson >resolved
		etw-agg --validate resolved >/dev/null
		has "$(cat _validate.log)" 'Mismatches: 0'
		etw-agg -d out --raw --update <<<'{"type":"sample","metric":"added","entity":"e","value":1}' >/dev/null
		has "$(cat out/_raw_all.csv)" ,added,e,
		has_rows saved.csv out/_raw_all.csv
		etw-agg -d fresh --raw resolved >/dev/null
		has_rows saved.csv fresh/_raw_all.csv
	}
	each_release check
}

@test "cached tables whose trace and snapshot are gone give the released samples, and stay as they are" {
	check() {
		cp -R cached before
		cached_records cached/cfg.yaml >now
		holds expected/cached.ndjson now
		no_problems now
		diff -r -x '.etwpipe-lock*' before cached
	}
	each_release check
}

@test "cached tables serve when the trace or snapshot that is gone is named as an operand" {
	check() {
		cd cached
		etw-export -d export/General/Stock/Run1 traces/General/Stock/General-Run1.etl >files
		rmp2csv traces/General/Stock/General-Run1.rmp >>files
		wpacsv-norm <files >now
		holds <(jq -c 'select(.trace_type == "General" and (.type | IN("run", "coverage", "service", "sample")))
			| del(.scenario)' ../expected/cached.ndjson) now
		no_problems now
	}
	each_release check
}

@test "a config and a style are read whole, and only the run that the study lacks is missed" {
	check() {
		etw-find -q -c results/cfg.yaml --style results/style.yaml cached/export >now
		holds <(pick study '{type, version, dir, config, style}' <results/samples.ndjson) now
		same "$(pick issue 'select(.severity != "info") | .message' <now)" \
			"$(printf "scenario 'Stock' has no %s files for Run2 of run_names\n" Boot General)"
	}
	each_release check
}

@test "a copy of the released cfg_default.yaml gives the released samples" {
	check() {
		etw-find -q -c cached/cfg.yaml | etw-export -q | rmp2csv -q | wpacsv-norm -q -c cached/cfg_default.yaml >now
		holds <(pick sample . <expected/cached.ndjson) now
		no_problems now
	}
	each_release check
}

# takes PROGRAM OPTION COUNT: after that many values --version is an option, and after one fewer it
# is the last value.
takes() {
	local values=(1 1) answer="$1 (etwpipe) " got
	case $2 in
	--help | -h) answer="Usage: $1 " ;;
	--format) values=(json) ;;
	esac
	got=$("$1" "$2" "${values[@]:0:$3}" --version </dev/null) || fail "$1 refuses $2 with $3 values"
	has "$got" "$answer"
	[ "$3" -gt 0 ] || return 0
	got=$("$1" "$2" "${values[@]:0:$3-1}" --version </dev/null 2>&1) || [ $? -le 2 ]
	[[ $got != *"$answer"* ]] || fail "$1 $2 takes fewer than $3 values"
}

@test "every option is still in the help, and takes its letter and its number of values" {
	check() {
		for program in $(cut -d ' ' -f 1 expected/options.txt | uniq); do
			list_options "$program"
		done >listed
		# An option may have gained a letter.
		awk '{ print; $3 = "-"; print }' listed >now
		has_lines expected/options.txt now
		touch 1 # for the options that name a file
		while read -r program option letter count; do
			takes "$program" "$option" "$count"
			[ "$letter" = - ] || takes "$program" "$letter" "$count"
		done <expected/options.txt
	}
	each_release check
}

@test "etw-run.ps1 still has every parameter, with its aliases and its type" {
	check() {
		list_parameters "$ROOT/pipelines/etw-run.ps1" >now
		has_lines expected/parameters.txt now
	}
	need pwsh
	plain_build_only
	each_release check
}
