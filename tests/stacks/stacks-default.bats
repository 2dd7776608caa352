# The flame graphs that the report of one trace has unasked.
# shellcheck disable=SC2154
load ../helpers
load stacks

export ETW_GNUPLOT=none

teardown() {
	[ -z "${server_pid:-}" ] || kill "$server_pid"
}

graph() {
	cat etw-out/stacks/General/t/Run1/app.exe.svg
}

@test "a symbol server is asked only with --stacks or --symbols" {
	need node curl
	echo 'samples 10 3 101 0x401110 0x401020' | trace t.etl
	app_pdb "store/app.pdb/$KEY/app.pdb"
	mkfifo port
	: >requests
	node "$ROOT/tests/support/symbol-server.js" store requests >port 3>&- &
	server_pid=$!
	url=http://127.0.0.1:$(head -n 1 port)
	export no_proxy='*' CURL_HOME=$PWD _NT_SYMBOL_PATH="srv*$PWD/cache*$url"
	touch .curlrc
	etw-run -q t.etl
	has "$(graph)" 'app!?'
	empty <requests
	etw-run -q --stacks t.etl
	has "$(graph)" 'app!parse'
	has "$(cat requests)" app.pdb
	: >requests
	_NT_SYMBOL_PATH='' etw-run -q -d elsewhere --symbols "srv*$PWD/other*$url" t.etl
	has "$(cat requests)" app.pdb
}

@test "a PDB file beside the trace names functions unasked" {
	echo 'samples 10 3 101 0x401110 0x401020' | trace t.etl
	app_pdb app.pdb
	etw-run -q t.etl
	has "$(graph)" 'app!parse'
}

@test "--one-trace passes a study on unchanged, and an unreadable trace is no error" {
	echo 'samples 10 3 101 0x401110 0x401020' | trace t.etl
	echo 'samples 10 4 101 0x401110 0x401020' | trace u.etl
	etw-find -q t.etl u.etl | etw-export -q >two
	etw-stacks --stage --one-trace -i two | cmp - two
	etw-find -q t.etl | etw-export -q >one
	echo text >t.etl
	run -0 --separate-stderr etw-stacks --stage --one-trace -i one
	same "$stderr" ''
	same "$(pick issue 'select(.kind == "no_flame") | .severity' <<<"$output")" info
	run -1 etw-stacks --stage -i one
	run -2 etw-stacks --one-trace u.etl
}
