# Instrumentation manifests: the user's, and those that a trace holds.
load ../helpers

SHOP=55555555-aaaa-0000-0000-000000000005
ORDER='Café-Shop: Order/Start {"Client":"10.0.0.7","Line count":2,"Lines":[{"Item":"tea","Size":"Très grand"},{"Item":"bun","Size":2}],"Extras":"Milk|Sugar","Prices":[1.5,2],"Result":"0x80004005"}'
DECODED="$ORDER"'
Café-Shop: Closed {}
Till: Paid {"Cents":-350}
Till: Paid {"Cents":7,"more_hex":"01"}
Café-Shop: EventID(9) {"hex":"01"}'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$ROOT/tests/data/shop.man" .
	gen-script trace.etl <<-END
		1001 $SHOP 1 ip4:10.0.0.7 u16:2 wstr:tea u32:1 wstr:bun u32:2 u32:5 f32:1.5 f32:2 u32:0x80004005
		1002 $SHOP 16 v=1
		1003 66666666-0000-0000-0000-000000000006 1 u64:-350
		1004 66666666-0000-0000-0000-000000000006 1 v=3 u64:7 u8:1
		1005 $SHOP 9 u8:1
	END
}

decoded() {
	etw-dump --events --range 1 2 "$@" trace.etl | pick event '"\(.provider): \(.name) \(.fields)"'
}

# broken SED_SCRIPT MESSAGE
broken() {
	sed "$1" shop.man >broken.man
	run -1 --separate-stderr etw-dump --manifest broken.man trace.etl
	has "$stderr" "broken.man: $2"
}

@test "--manifest decodes structs, counted arrays, maps and several providers" {
	same "$(decoded --manifest shop.man)" "$DECODED"
	same "$(etw-dump --stats --manifest shop.man --provider Till trace.etl | pick event_count '[.name, .count]')" '["Paid",2]'
}

@test "a manifest may be saved with a mark, as UTF-16, as Windows-1252 and with CRLF" {
	need iconv
	sed $'s/$/\r/' shop.man >crlf.man
	{ printf '\xef\xbb\xbf' && cat crlf.man; } >marked.man
	{ printf '\xff\xfe' && sed 's/utf-8/utf-16/' crlf.man | iconv -f UTF-8 -t UTF-16LE; } >wide.man
	{ printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE crlf.man; } >big.man
	iconv -f UTF-8 -t CP1252 crlf.man >ansi.man
	for form in crlf marked wide big ansi; do
		same "$(decoded --manifest $form.man)" "$DECODED"
	done
}

@test "the config's manifests count from its folder, after those of the command line" {
	mkdir study && mv shop.man study/
	echo 'manifests: [shop.man]' >study/cfg.yaml
	same "$(decoded -c study/cfg.yaml)" "$DECODED"
	sed 's/Paid/Settled/' study/shop.man >newer.man
	has "$(decoded -c study/cfg.yaml --manifest newer.man)" 'Till: Settled'
}

@test "a broken manifest gets an error with its line" {
	broken 's,</valueMap>,,' 'line 20: mismatched tag'
	broken 's/-AAAA-/-AAAG-/' "line 7: the provider's guid"
	broken 's/win:UInt16/win:Uint16/' "line 24: the inType 'win:Uint16'"
	broken 's/Float" count="Line count/Float" count="Lines count/' "line 30: the count or length 'Lines count'"
	broken 's/"Paid" template="Order/"Paid" template="Bill/' "line 43: event 1 has the template 'Bill'"
	broken 's/"0x10"/"70000"/' "line 10: '70000' is not a number"
	broken '7,45d' 'line 22: it ends without a <provider>'
	run -1 --separate-stderr etw-dump --manifest absent.man trace.etl
	has "$stderr" absent.man
}

@test "a manifest, given or logged, serves the events of a known provider that have no layout" {
	xml="<provider name='Other' guid='0063715b-eeda-4007-9429-ad526f62696e'><template tid='T'><data name='Theirs' inType='win:UnicodeString'/></template><event value='103' task='A' template='T'/><event value='204' task='B' template='T'/></provider>"
	events=$'1001 Services 103 wstr:x\n1002 Services 204 wstr:y'
	wanted=$'StartingGroup/Start {"GroupName":"x"}\nB {"Theirs":"y"}'
	echo "$xml" >services.man
	gen-script trace.etl <<<"$events"
	same "$(decoded --manifest services.man | cut -d ' ' -f 2-)" "$wanted"
	gen-script trace.etl <<<"$events"$'\n'"5 Services 65534 hex:0101005b01000000 \"astr:$xml\""
	same "$(decoded | cut -d ' ' -f 2-)" "$wanted"
}

@test "real traces: a stored schema leaves an event with the process that our layout names" {
	need_samples
	same "$(etw-dump --name ProcessStart/Start "$ETW_SAMPLES/etl/net.4.5.2.x64.etl" | pick event '[.pid, .fields.ProcessID, .fields.ParentProcessID]')" '[3676,3676,3508]'
}
