# Our own path for the UTF-16 strings of events, beside the system's converter.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

agree "The paths as UTF-8" "$(gen-paths ours)" "$(gen-paths system)"
goal "UTF-16 paths, the system's converter / our own" "$(time_ratio 5 'gen-paths '{system,ours})" x at-least 2
