# etw-export asks for wpaexporter only where the native tables cannot serve a metric.
# shellcheck disable=SC2154
load ../helpers

# export_with BLOCK: of the metric `mine`. Gives the engine in $output.
export_with() {
	echo "{trace_metrics: {General: [mine]}, blocks: {b: {$1}}}" >cfg.yaml
	run -0 --separate-stderr etw-export -c cfg.yaml -d out t.etl
	echo "$output" >stream
	output=$(pick run .engine <stream)
}

@test "a column that the native tables have needs no wpaexporter" {
	gen-etl known t.etl
	for names in '' 'csv_filename_aliases: "Disk_Usage*",' 'csv_filename_aliases: Disk_by_Disk,'; do
		export_with "$names entity: process, metrics: {mine: Disk Service Time}"
		same "$stderr" 'etw-export: General: using the native reader'
		same "$(wpacsv-norm <stream | pick sample 'select(.entity == "app.exe") | .value')" 14
	done
	export_with 'entity: process, metrics: {mine: Queue Depth}'
	has "$stderr" 'mine needs wpaexporter'
	export_with 'entity: Disk, metrics: {mine: Disk Service Time}'
	has "$stderr" 'mine needs wpaexporter'
	export_with 'metrics: {misspelt: Size}'
	lacks "$stderr" 'needs wpaexporter'
}

@test "an installed wpaexporter is taken for a table that only it names" {
	gen-etl known t.etl
	mkdir bin
	cp "$BUILD/tests/gen-wpaexporter" bin/wpaexporter
	PATH=$PWD/bin:$PATH
	export_with 'csv_filename_aliases: "Disk_Usage*", metrics: {mine: Disk Service Time}'
	same "$output" native
	export_with 'csv_filename_aliases: "File_I_O*", metrics: {mine: Size}'
	same "$output" wpa
	has "$stderr" 'no native table has the name that mine asks for'
}
