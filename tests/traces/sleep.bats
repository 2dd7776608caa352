# A run in which the machine slept says so.
load ../helpers

# slept [OPTION...]: the warning about the script on stdin, without its advice.
slept() {
	gen-script t.etl
	etw-dump --info "$@" t.etl 2>/dev/null | pick issue 'select(.kind == "slept") | .severity + " " + (.message | sub(", which.*"; ""))'
}

SLEEP='2000 Kernel-Power 42 u32:4 u32:4
	5500 Kernel-Power 107 u32:4 u32:4'

@test "every tool that measures warns of sleep, with when and for how long" {
	text='the machine slept for 3.500 s of 10.000 s (from 2.000 s to 5.500 s)'
	same "$(slept <<<"$SLEEP")" "warning t.etl: $text"
	for command in 'etw-export t.etl' 'etw-export t.etl' 'etw-dump --events t.etl'; do
		has "$($command 2>&1 >/dev/null)" "$text"
	done
}

@test "only sleep within the window counts" {
	has "$(slept --range 5 7 <<<"$SLEEP")" 'for 0.500 s of 2.000 s (from 5.000 s to 5.500 s)'
	slept --range 6 7 <<<"$SLEEP" | empty
	slept <<<'100 Kernel-Power 105 u32:1' | empty
}

@test "a standby that turns into hibernation is one sleep" {
	has "$(printf '1000 Kernel-Power 506 u32:1\n%s\n6000 Kernel-Power 507 u32:0\n' "$SLEEP" | slept)" \
		'for 5.000 s of 10.000 s (from 1.000 s to 6.000 s)'
}

@test "a standby's end tells when it began, and one without an end lasts" {
	has "$(slept <<<'4000 Kernel-Power 507 u32:0 u64:1 u64:1 u64:1 u64:1 u64:1500000')" '(from 2.500 s to 4.000 s)'
	has "$(slept <<<'4000 Kernel-Power 507 u32:0 u64:1 u64:1 u64:1 u64:1 u64:0xffffffffffffffff')" '(from 0.000 s to 4.000 s)'
	has "$(slept <<<'9000 Kernel-Power 506 u32:1')" '(from 9.000 s to 10.000 s)'
}

@test "many sleeps make one short warning" {
	has "$(for i in 1 2 3 4 5; do printf '%s000 Kernel-Power 506\n%s100 Kernel-Power 507\n' $i $i; done | slept)" \
		'for 0.500 s of 10.000 s (from 1.000 s to 1.100 s, from 2.000 s to 2.100 s, from 3.000 s to 3.100 s, and 2 more)'
}
