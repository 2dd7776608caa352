# Replays each fuzz target on its seeds and on seeded damaged copies of them.
load ../helpers

@test "every fuzz target survives its seeds and their mutations" {
	for source in "$ROOT"/tests/fuzz/*.c; do
		name=$(basename "$source" .c)
		mkdir "$name"
		bash "$ROOT/tests/fuzz/$name.seeds" "$PWD/$name" >/dev/null
		"fuzz-$name" -m 40 "$name"/* >log 2>&1 || fail "fuzz-$name failed" "$(tail -n 40 log)"
	done
}
