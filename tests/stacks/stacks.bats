# etw-stacks: stacks, the choice of samples, the formats, and comparisons.
load ../helpers
load stacks

# 60 samples: main alone 10, parse 30 (5 of them in the kernel), paint twice on the stack 20.
workload() {
	app_pdb app.pdb
	trace t.etl <<EOF
thread 100 102
samples 10 10 101 0x401010
samples 100 25 101 0x401110 0x401020
samples 200 5 101 ${KERNEL}1234 0x401120 0x401020
samples 300 20 102 0x401210 0x401220 0x401030
samples 400 500 0 ${KERNEL}2000
EOF
}

# stacks_compare OURS THEIRS: prints the number of TraceEvent's stacks, and how many of them we have
# alike, without a user part that belongs to a later sample, with the sampled address on top, and
# otherwise although TraceEvent placed every address in a module. Case is ignored, as it spells one
# module in several ways.
stacks_compare() {
	awk -F '\t' '
		NR == FNR {
			count = pid = $0
			sub(/.* /, "", count); sub(/\);.*/, "", pid); sub(/.*\(/, "", pid)
			sub(/^[^;]*;/, ""); sub(/ [0-9]+$/, "")
			left[pid, tolower($0)] += count
			next
		}
		$5 == 1 { all++; if (left[$3, tolower($7)]-- > 0) alike++; else { pids[all] = $3; others[all] = tolower($7) } }
		END {
			for (key in left) if (left[key] > 0) { callers = key; sub(/;[^;]*$/, "", callers); topped[callers] += left[key] }
			for (i in others) {
				stack = others[i]
				if (topped[pids[i], stack]-- > 0) { with_top++; continue }
				while (sub(/^[^;]*;/, "", stack) && left[pids[i], stack] <= 0) {}
				if (left[pids[i], stack]-- > 0 && stack ~ /^[^;]*(ntoskrnl|\.sys|hal|win32k)/) orphans++
				else if (others[i] !~ /(^|;)0x/) wrong++
			}
			print all, alike, orphans + 0, with_top + 0, wrong + 0
		}' "$1" "$2"
}

@test "real traces give TraceEvent's stacks, and every sample" {
	need_samples
	for name in slow-ppt net.4.5.x86 net.4.5.2.x64; do
		etw-stacks -q --whole --no-symbols --idle "$ETW_SAMPLES/etl/$name.etl" >ours
		gzip -dc "$ETW_SAMPLES/expected/$name.stacks.tsv.gz" >theirs
		stacks_compare ours theirs | tee -a counts
		same "$(sed -E 's/^[^;]*\(([0-9-]+)\);.* /\1 /' ours |
			awk '{ n[$1] += $2 } END { for (pid in n) print pid, n[pid] }' | sort -n)" \
			"$(jq -r '[.per_process.list[] | select(.samples)] | group_by(.pid)[] |
				"\(.[0].pid) \(map(.samples) | add)"' "$ETW_SAMPLES/expected/$name.json")"
	done
	near "$(awk '{ all += $1; alike += $2 } END { print 100 * alike / all }' counts)" 100 1
	near "$(awk '{ all += $1; known += $2 + $3 + $4 } END { print 100 * known / all }' counts)" 100 0.5
	same "$(cut -d ' ' -f 5 counts | sort -u)" 0
}

@test "folded lines are the default in a pipe, without Idle" {
	workload
	got=$(etw-stacks -q t.etl)
	same "$got" "$(lines \
		'app.exe (100);app!main 10' \
		'app.exe (100);app!main;app!paint;app!paint 20' \
		'app.exe (100);app!main;app!parse 25' \
		'app.exe (100);app!main;app!parse;ntoskrnl+0x1234 5')"
	has "$(etw-stacks --no-symbols t.etl)" 'app.exe (100);app+0x1020;app+0x1110 25'
	got=$(etw-stacks -q --by module t.etl t.etl)
	same "$got" "$(lines 'app.exe (100);app 110' 'app.exe (100);app;ntoskrnl 10')"
	has "$(etw-stacks --no-symbols --no-offsets t.etl)" 'app.exe (100);app!?;ntoskrnl!? 5'
	for ask in --idle '--pid 0' '--process idle'; do
		# shellcheck disable=SC2086
		has "$(etw-stacks -q $ask t.etl)" 'Idle (0);ntoskrnl+0x2000 500'
	done
	lacks "$(etw-stacks -q --process '*' t.etl)" Idle
}

@test "a late user piece completes the thread's earlier kernel stacks, and no other thread's" {
	trace t.etl <<EOF
thread 100 102
thread 100 103 0 50
thread 100 103 60 -
samples 10 3 101 ${KERNEL}0001
stack 10.1 10 101 ${KERNEL}0001 ${KERNEL}0002
stack 11.1 11 101 ${KERNEL}0001 ${KERNEL}0003
samples 20 1 102 ${KERNEL}0004
stack 20.1 20 102 ${KERNEL}0004 ${KERNEL}0005
samples 30 1 103 ${KERNEL}0006
stack 30.1 30 103 ${KERNEL}0006 ${KERNEL}0007
stack 70 70 103 0x400009
stack 400 11 101 0x400001 ${KERNEL}0008 0x400002
stack 500 499 101 0x400003
stack 600 599 102 ${KERNEL}0009 0x400004
EOF
	got=$(etw-stacks --no-symbols t.etl | sed 's/app.exe (100);//; s/ntoskrnl+0x/k/g; s/app+0x/u/g')
	same "$got" "$(lines 'u2;k8;u1;k2;k1 1' 'u2;k8;u1;k3;k1 1' 'u4;k5;k4 1' 'k1 1' 'k7;k6 1')"
}

@test "a stack key means its next definition" {
	trace t.etl <<EOF
define 5 7 0x400099
samples 10 4 101 ${KERNEL}0001
kernel-key 10.1 10 101 7
user-key 10.2 10 101 8
define 10.5 7 ${KERNEL}0001 ${KERNEL}0002
kernel-key 11.1 11 101 7
user-key 11.2 11 101 8
kernel-key 12.1 12 101 9
user-key 12.2 12 101 8
user-key 13.1 13 101 10
define 800 7 ${KERNEL}0001 ${KERNEL}0003
define 801 8 0x400001
EOF
	got=$(etw-stacks --no-symbols t.etl | sed 's/app.exe (100);//; s/ntoskrnl+0x/k/g; s/app+0x/u/g')
	same "$got" "$(lines 'u1;k1 1' 'u1;k2;k1 1' 'u1;k3;k1 1' 'k1 1')"
	has "$(etw-stacks t.etl 2>&1)" '2 of 4 samples lack callers'
}

@test "a 32-bit kernel's stacks come together too" {
	gen-stacks t.etl 1 4 <<EOF
process 100 app.exe
image 0 0x80000000 0x8000 ntfs.sys
image 100 0x400000 0x9000 app.exe
samples 10 1 101 0x80000001
stack 10.1 10 101 0x80000001 0x80000002
stack 10.2 10 101 0x400001 0x7000
EOF
	same "$(etw-stacks -q t.etl)" 'app.exe (100);0x7000;app+0x1;ntfs.sys+0x2;ntfs.sys+0x1 1'
}

@test "an address means the image or the .NET method that was there at the time" {
	trace t.etl <<EOF
image 100 0x700000 0x1000 first.dll a.pdb $KEY - 50
image 100 0x700000 0x1000 second.dll b.pdb $KEY 60 -
unload 50 100 0x500000 0x100 Old
load 60 100 0x500010 0x100 New
rundown 900 100 0x600000 0x100 Main
assembly 901 100 C:\\App\\Shop.dll
samples 10 2 101 0x700001 0x500020 0x600010
samples 55 1 101 0x500020 0x600010
samples 70 3 101 0x700001 0x500020 0x600010
EOF
	main='app.exe (100);shop!Shop.Cart.Main(int32)'
	got=$(etw-stacks --no-symbols t.etl)
	same "$got" "$(lines "$main;0x500020 1" \
		"$main;shop!Shop.Cart.New(int32);second+0x1 3" "$main;shop!Shop.Cart.Old(int32);first+0x1 2")"
}

@test "processes are chosen by name, service, id and time" {
	trace t.etl <<EOF
process 200 svchost.exe Dnscache Dhcp
process 300 svchost.exe CDPUserSvc_4a3f1
samples 100 1 101 0x1 0x2
samples 200 2 201 0x1 0x2
samples 300 3 301 0x1 0x2
samples 400 4 999 0x1 0x2
mark 150 go
mark 250 stop
EOF
	chosen() { etw-stacks --no-symbols "$@" t.etl | sed 's/.*(\(.*\)).*/\1/' | paste -sd ' ' -; }
	same "$(chosen)" '998 100 200 300'
	same "$(chosen --process APP)" 100
	same "$(chosen --process app.exe,dhcp)" '100 200'
	same "$(chosen --process svchost)" '200 300'
	same "$(chosen --process 'svchost (Dhcp, Dnscache),CDPUserSvc')" '200 300'
	same "$(chosen --pid 300 --process 'a*')" '100 300'
	same "$(chosen --range 0.15 350ms)" '200 300'
	same "$(chosen --marks go stop)" 200
	run -0 etw-stacks --no-symbols --process app,ghost t.etl
	has "$output" 'no samples of ghost'
	run -1 etw-stacks --pid 7 -o out t.etl
	has "$output" 'no samples of pid 7'
	[ ! -e out ]
}

@test "the table counts a recursive stack once, and its rows add up" {
	workload
	got=$(etw-stacks -q --format table --top 2 t.etl | tr -s ' ' | tail -n 3)
	same "$got" "$(lines ' 25.0 41.7% 30.0 50.0% app!parse' ' 20.0 33.3% 20.0 33.3% app!paint' \
			' 15.0 25.0% (2 more)')"
	same "$(etw-stacks -q --format json --sort inclusive --top 1 t.etl |
		pick hotspot '[.name, .exclusive_ms, .inclusive_ms]')" '["app!main",10,60]'
	got=$(etw-stacks -q --format json --by module t.etl | pick hotspot '[.name, .exclusive_ms, .inclusive_ms]')
	same "$got" "$(lines '["app",55,60]' '["ntoskrnl",5,5]')"
}

@test "times follow the sampling interval" {
	trace t.etl <<EOF
interval 1 0.125
samples 10 8 101 0x401010 0x401020
interval 100 2
samples 110 3 101 0x401010 0x401020
EOF
	same "$(etw-stacks -q --format json --top 1 t.etl | pick hotspot '[.samples, .exclusive_ms]')" '[11,7]'
}

@test "speedscope files have a profile for each thread, and a file for each process" {
	workload
	etw-stacks -q -o one.json t.etl
	same "$(jq -c '.shared.frames as $f | .profiles[] |
		[.name, .endValue, .weights, [.samples[] | $f[.[-1]].name]]' one.json)" "$(lines \
		'["app.exe (100), thread 101",40,[10,25,5],["app!main","app!parse","ntoskrnl+0x1234"]]' \
		'["app.exe (100), thread 102",20,[20],["app!paint"]]')"
	etw-stacks -q --idle --format speedscope -d out t.etl
	same "$(LC_ALL=C ls out)" "$(lines Idle_0.speedscope.json app.exe_100.speedscope.json)"
	same "$(jq -c .profiles out/app.exe_100.speedscope.json)" "$(jq -c .profiles one.json)"
}

@test "names from a trace stay text, and stay in the folder" {
	trace t.etl <<EOF
process 200 ../<b>&"x;y%0A%1B.exe
samples 10 1 201 0x1 0x2
EOF
	same "$(etw-stacks -q t.etl)" '../<b>&"x:y  .exe (200);0x2;0x1 1'
	has "$(etw-stacks -q --format svg t.etl)" '../&lt;b&gt;&amp;&quot;x:y'
	etw-stacks -q -d deep/out t.etl
	same "$(find deep -type f -exec dirname {} +)" deep/out
	has "$(find deep -type f -exec jq -r .name {} +)" '../<b>&"x:y'
}

# parse grows by 200 samples, paint is gone, and main differs by one. The pid changes too.
pair() {
	app_pdb app.pdb
	trace base.etl <<EOF
samples 10 100 101 0x401110 0x401020
samples 200 50 101 0x401210 0x401030
samples 300 20 101 0x401010
EOF
	gen-stacks new.etl "${2:-1}" <<EOF
process 300 APP.exe
image 300 0x800000 0x9000 app.exe app.pdb $1
samples 10 300 301 0x801110 0x801020
samples 400 21 301 0x801010
EOF
}

@test "a comparison names the functions and modules that explain the change" {
	pair "$KEY"
	run -0 etw-stacks --diff base.etl --format table new.etl
	has "$output" 'Change: +151.0 ms'
	same "$(tr -s ' ' <<<"$output" | grep ' app')" "$(lines ' +151.0 170.0 321.0 +151.0 app' \
		' +200.0 100.0 300.0 +200.0 app!parse' ' -50.0 50.0 0.0 -50.0 app!paint' \
		' ~+1.0 20.0 21.0 +151.0 app!main')"
	has "$(etw-stacks --diff base.etl new.etl)" 'app.exe;app!main;app!parse 100 300'
	has "$(etw-stacks --diff base.etl --no-symbols new.etl)" 'app.exe;app+0x1020;app+0x1110 100 300'
	has "$(etw-stacks --diff base.etl --format svg new.etl)" '-50 ms, from 50 ms to 0 ms'
	same "$(etw-stacks --diff base.etl --diff new.etl --format json --top 1 new.etl |
		pick hotspot '[.base_exclusive_ms, .exclusive_ms]')" '[200,300]'
	has "$(etw-stacks --diff base.etl --diff new.etl new.etl)" 'app.exe;app!main;app!parse 200 300'
}

@test "a comparison does not match offsets across builds, nor names with offsets" {
	pair "$NEXT_KEY" 2
	same "$(etw-stacks -q --diff base.etl --no-symbols new.etl)" 'app.exe;app!? 170 321'
	same "$(etw-stacks -q --diff base.etl new.etl)" 'app.exe;app!? 170 321'
	app_pdb "symbols/app.pdb/$NEXT_KEY/app.pdb" "$NEXT_KEY"
	run -0 etw-stacks --diff base.etl new.etl
	has "$output" 'app!parse 100 300'
	has "$output" 'the base covers 1.00 s and the other side 2.00 s'
}

@test "a deep stack keeps its inner frames with a warning, and a long name is cut" {
	echo "pdb app.pdb $KEY $(printf 'n%.0s' {1..3000})" | gen-stacks unused
	trace t.etl <<EOF
samples 10 3 101 0x401010
stack 10.1 10 101 $(seq -s ' ' 512)
stack 11.1 11 101 $(seq -s ' ' 513)
user-key 12.1 12 101 7
define 13 7 0x401010 $(seq -s ' ' 900)
EOF
	run -0 --separate-stderr etw-stacks t.etl
	# shellcheck disable=SC2154
	has "$stderr" '2 of 3 samples lack their outer callers, as stacks deeper than 512 frames are cut there'
	lacks "$stderr" 'left out'
	same "$(awk -F '[; ]' '{ print NF - 3, $3, length($(NF - 1)), $NF }' <<<"$output")" \
		"$(lines '512 0x1ff 2048 1' '513 0x200 2048 2')"
}

@test "a bad trace or option is an error that writes nothing" {
	workload
	trace empty.etl </dev/null
	echo text >text.etl
	echo old >out
	run -1 etw-stacks -o out t.etl empty.etl
	has "$output" 'empty.etl: it has no CPU samples'
	run -1 etw-stacks -o out --diff text.etl t.etl
	has "$output" text.etl
	for bad in '--by file' '--sort up' '--pid x' '--range 2 1' '-d d' --force --stage \
		'--diff t.etl --format speedscope' '--symbols a --no-symbols' '--symbols x*y'; do
		# shellcheck disable=SC2086
		run -2 etw-stacks -o out $bad t.etl
	done
	run -2 etw-stacks
	same "$(cat out)" old
	run -1 etw-stacks -d out/below t.etl
	[ -w /dev/full ] || skip "needs /dev/full"
	run -1 bash -c 'etw-stacks t.etl >/dev/full'
}
