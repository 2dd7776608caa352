# Shared by `pin`, which lists what a release has, and by the tests, which list the same of this build.
# shellcheck shell=bash

# replace_text OLD NEW FOLDER: in every file below the folder.
replace_text() {
	local file text
	while IFS= read -r file; do
		text=$(cat "$file" && echo .)
		text=${text//"$1"/"$2"}
		printf %s "${text%.}" >"$file"
	done < <(grep -rlF "$1" "$3")
}

# list_options PROGRAM: a line for each option in its help, with the program's name, the option, its
# letter or `-`, and how many values it takes. Each word that --format takes gets a line too.
list_options() {
	"$1" --help | awk -v program="${1##*/}" '
		!/^  (-., |    )--[a-z]/ { next }
		{
			letter = $1 ~ /^-.,$/ ? substr($1, 1, 2) : "-"
			split(substr($0, 7), columns, /  +/)
			count = split(columns[1], words, " ")
			print program, words[1], letter, count - 1
			if (words[1] == "--format")
				for (i = split(columns[2], formats, ", "); i > 0; i--)
					print program, "--format=" formats[i], "-", 0
		}'
}

# list_parameters SCRIPT: a line for each name and alias of a PowerShell script's own parameters.
list_parameters() {
	# shellcheck disable=SC2016
	SCRIPT=$1 POWERSHELL_TELEMETRY_OPTOUT=1 pwsh -NoProfile -NonInteractive -Command '
		(Get-Command $env:SCRIPT).Parameters.Values |
			? { $_.Name -notin [Management.Automation.Cmdlet]::CommonParameters + "Rest" } |
			% { foreach ($name in @($_.Name) + $_.Aliases) { "$name $($_.Name) $($_.ParameterType.Name)" } }'
}

# cached_records CONFIG: what the cached tables of the config's study give.
cached_records() {
	etw-find -q -c "$1" | etw-export -q | rmp2csv -q | wpacsv-norm -q
}

# image_texts FOLDER: the names and figures that the General charts' images show.
image_texts() {
	(cd "$1/General" && grep -oE '<text class="(title|legend|entity|scenario|value|part)"[^>]*>[^<]*' ./*.svg) |
		sed -E 's|^\./([^:]*):<text class="([a-z]*)"[^>]*>|\1 \2 |'
}

# report_figures FOLDER: the numbers among the report's totals.
report_figures() {
	sed -n '/<section id="totals"/,/<\/section>/p' "$1/report.html" | sed 's/<[^>]*>/ /g; s/−/-/g' |
		grep -oE '[-+]?[0-9][0-9,.]*%?' | LC_ALL=C sort -u
}

# finish_pipe SAMPLES: the stages from a stream of samples to the charts.
finish_pipe() {
	svc-resolve -q "$1" | etw-agg -q --raw | etw-diff -q --fail-on cpu_time | etw-rank -q --keep | etw-plot -q
}
