# Synthetic traces of threads that wait; tests/gen/gen-waits.c has the words.
# shellcheck shell=bash

DRIVER=0xFFFFF80080000000

# scripted FILE [compact] [ring]: ten seconds of app.exe and other.exe, with the lines on stdin.
scripted() {
	{
		printf '%s\n' 'process 100 app.exe' 'process 200 other.exe' \
			'thread 100 104' 'thread 100 108' 'thread 100 112' 'thread 200 204' \
			'image 100 0x400000 C:\app.exe' 'image 100 0x500000 C:\lib\codec.dll' \
			'image 200 0x500000 C:\lib\foreign.dll' "image 0 $DRIVER C:\\disk.sys"
		cat
	} | gen-waits "$1" 10 "${@:2}"
}

# Thread 104 waits from 1000 to 3000 for 108, which waits from 1100 to 2900 for 112, which works.
# Thread 204 is busier than any of them, and has nothing to do with it.
relay() {
	cat <<EOF
run 0 104 900 1000 6
run 1 108 1010 1100 37
run 2 112 1110 2910 15
run 3 204 500 3500 15
run 1 108 2905 3005 15
run 0 104 3002 3100 13
samples 2 112 1200 2400 0x500010
samples 2 112 2400 2700 0x400010
samples 2 112 2700 2800 $DRIVER
samples 3 204 1000 3000 0x500010
hang 104 1000 3010
EOF
}

relay_wakes() {
	printf '%s\n' 'wake 0 990 108 104' 'wake 1 1090 112 108' 'wake 2 2900 108 112' 'wake 1 3000 104 108'
}

# random_threads SEED WAKES FROM TO: four threads, each on its own processor, in whole ms. It prints
# the script, and writes to ./answers each tid with its running, ready and waiting ms in that time.
random_threads() {
	awk -v seed="$1" -v wakes="$2" -v from="$3" -v to="$4" '
	function draw(most) { seed = seed * 16807 % 2147483647; return 1 + seed % most }
	function part(a, b) { if (a < from) a = from; if (b > to) b = to; return a < b ? b - a : 0 }
	BEGIN {
		split("104 108 112 204", tids)
		for (cpu = 0; cpu < 4; cpu++) {
			tid = tids[cpu + 1]; ran = ready = waited = left = 0; why = 6
			while (left < 9800) {
				start = left + 3 + draw(40); end = start + draw(20); woken = start
				if (why == "preempted") woken = left
				else if (wakes) print "wake", cpu, woken = start - draw(2), tid, 0, "dpc"
				waited += part(left, woken); ready += part(woken, start); ran += part(start, end)
				why = end < 9800 && draw(3) == 1 ? "preempted" : draw(20)
				print "run", cpu, tid, start, left = end, why
			}
			print tid, ran, ready, waited + part(left, 10000) >"answers"
		}
	}'
}
