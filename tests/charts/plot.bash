# Hand-made records for the tests of etw-plot, and ways to read what it draws.
# shellcheck shell=bash

# series TYPE METRIC ENTITY SCENARIO VALUES: a stat or a total. An empty entity is null.
series() {
	local entity=null
	[ -z "$3" ] || entity="\"$3\""
	printf '{"type":"%s","metric":"%s","entity":%s,"scenario":"%s","unit":"ms","values":[%s]}\n' \
		"$1" "$2" "$entity" "$4" "$5"
}

# Two scenarios. By mean the entities come in this order; gone.exe is only in A.
small_study() {
	local metric=${1:-cpu_time}
	series stat "$metric" big.exe A 80,100,90
	series stat "$metric" big.exe B 60,60,90
	series stat "$metric" 'svchost (P, Q, R, S)' A 40,40,40
	series stat "$metric" 'svchost (P, Q, R, S)' B 50,50,50
	series stat "$metric" gone.exe A 30,30,30
	series stat "$metric" 'svchost (T)' A 10,10,10
	series stat "$metric" 'svchost (T)' B 20,20,20
	series total "$metric" '' A 160,180,170
	series total "$metric" '' B 130,130,160
	echo '{"type":"group","entity":"svchost (P, Q, R, S)","services":["P","Q","R","S"],"presence":{"A":"exact","B":"regrouped"}}'
	echo '{"type":"group","entity":"svchost (T)","services":["T"],"presence":{"A":"absent"}}'
}

# texts CLASS SVG: the texts of one class, separated by bars.
texts() {
	sed -n "s/.*<text class=\"$1\"[^>]*>\(.*\)<\/text>.*/\1/p" "$2" | paste -sd '|' -
}

# setting CLASS SVG: the attributes of the first text of a class, without spaces.
setting() {
	grep -m 1 -B 1 "<text class=\"$1\"" "$2" | tr -d ' \t' | paste -sd '\0' -
}

# place CLASS SVG: x and y of the first text of a class, in whole pixels.
place() {
	setting "$1" "$2" | sed 's/.*translate(\([0-9]*\)[.0-9]*,\([0-9]*\).*/\1 \2/'
}

# shapes SVG: everything but the texts, on one line and without spaces.
shapes() {
	grep -v '<text\|<g transform' "$1" | tr -d ' \t\n'
}

# size SVG: its width and height.
size() {
	sed -n 's/.*viewBox="0 0 \([0-9]* [0-9]*\)".*/\1/p' "$1"
}

# png_size FILE
png_size() {
	od -An -j 16 -N 8 -t u1 "$1" | awk '{ print $3 * 256 + $4, $7 * 256 + $8 }'
}

# count PATTERN FILE
count() {
	grep -c "$1" "$2" || [ $? = 1 ]
}

# grid SVG: left, top, right and bottom of the grid lines, in whole pixels.
grid() {
	shapes "$1" | grep -o "stroke='rgb(232,237,243)'d='[^']*" | sed -n 1p |
		awk -F '[,LM]' '{ printf "%.0f %.0f %.0f %.0f\n", $4, $NF, $6, $5 }'
}
