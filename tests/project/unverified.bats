# What the documentation says was checked is what the analyses declare.
load ../helpers

@test "docs/traces.md has each native metric once, checked on what its analysis declares" {
	documented=$(sed -n '/^## The tables/,/^## The window/p' "$ROOT/docs/traces.md" | awk -F '|' '
		NF == 6 && $3 ~ /`/ {
			checked = $5 ~ /^ Synthetic/ ? "synthetic" : $5 ~ /synthetic/ ? "mixed" : $5 ~ /^ Real/ ? "real" : "unsaid"
			gsub(/[`,]/, "", $3)
			for (i = split($3, keys, " "); i; i--) print keys[i], checked
		}' | sort)
	same "$documented" "$(gen-metric-checks | tr -d '\r' | sort -u)"
}
