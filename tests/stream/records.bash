# Hand-made records, for the tests of the stages after wpacsv-norm.
# shellcheck shell=bash

# sample SCENARIO RUN ENTITY VALUE [PID [METRIC]]
sample() {
	printf '{"type":"sample","scenario":"%s","run":"%s","metric":"%s","entity":"%s","pid":%s,"value":%s}\n' \
		"$1" "$2" "${6:-cpu_time}" "$3" "${5:-null}" "$4"
}

# coverage SCENARIO RUN [METRIC]
coverage() {
	printf '{"type":"coverage","scenario":"%s","run":"%s","metric":"%s"}\n' "$1" "$2" "${3:-cpu_time}"
}

# service SCENARIO RUN PID NAME,...     The run `shared` stands for the scenario's svchost/ folder.
service() {
	local run="\"$2\""
	[ "$2" != shared ] || run='null,"shared":true'
	printf '{"type":"service","scenario":"%s","run":%s,"pid":%s,"services":["%s"]}\n' \
		"$1" "$run" "$3" "${4//,/\",\"}"
}

# trace SCENARIO RUN SECONDS [FIELDS]
trace() {
	printf '{"type":"run","scenario":"%s","run":"%s","duration_s":%s%s}\n' "$1" "$2" "$3" "${4:+,$4}"
}

# stats SCENARIO ENTITY VALUE,... [METRIC]     The entity `total` gives a total.
stats() {
	local head="\"stat\",\"entity\":\"$2\""
	[ "$2" != total ] || head='"total"'
	printf '{"type":%s,"scenario":"%s","metric":"%s","values":[%s]}\n' "$head" "$1" "${4:-cpu_time}" "$3"
}
