# What the tests of timelines share.
# shellcheck shell=bash

# values METRIC [ENTITY]: of one track on stdin.
values() {
	jq -c --arg metric "$1" --arg entity "${2:-}" \
		'select(.type == "track" and .metric == $metric and (.entity // "") == $entity) | .values'
}

# entities METRIC: those that have a track on stdin, in order.
entities() {
	pick track "select(.metric == \"$1\") | .entity // empty" | xargs
}

# differences TRACE [OPTION...]: holds every summed track to the exported tables, as the stages after
# etw-export read them. Prints each that differs, and last the number of tracks that were compared.
differences() {
	echo 'ignore_processes: [idle]' >idle.yaml
	etw-export -q -d out -c idle.yaml "$@" | etw-timeline -q | wpacsv-norm -q | svc-resolve -q |
		jq -rs 'map(select(.type == "sample")) as $samples
		| [.[] | select(.type == "track" and .reduce == "sum") | . as $track
			| {metric, entity, track: (.values | add), table: ([$samples[] | select(.metric == $track.metric and
				($track.entity == null or (.entity | ascii_downcase) == ($track.entity | ascii_downcase))) | .value] | add // 0)}]
		| (.[] | select(.track - .table | fabs > 0.001) | tojson), length'
}
