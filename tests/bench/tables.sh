# wpacsv-norm on one large table beside DuckDB, Polars and pandas, and on many small ones.
# Each contender sums the same three columns by process. TABLE_MB sets the size.
# shellcheck shell=bash source=tests/bench/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

python=$(PATH=$ROOT/build/extra/bin:$PATH type -P python3 || true)
needs DuckDB duckdb --version
needs 'Python with pandas and Polars' "$python" -c 'import pandas, polars'

mb=${TABLE_MB:-300}
gen-table --kb "${mb}000" --answers answers.tsv >cpu.csv
gen-table --kb "${mb}00" >tenth.csv

# From lines of process, switches, CPU ms and ready ms to a digest. Sums in floating point are
# good to about a microsecond.
digest() {
	awk -F '\t' '{ printf "%s %.0f %.1f %.1f\n", $1, $2, $3 + 5e-7, $4 + 5e-7 }' | LC_ALL=C sort | cksum
}
known=$(awk -F '\t' '{ printf "%s (%s)\t%s\t%.6f\t%.6f\n", $1, $2, $3, $4 / 1e6, $5 / 1e6 }' answers.tsv | digest)

agree wpacsv-norm "$known" "$(wpacsv-norm cpu.csv | jq -rs 'map(select(.type == "sample"))
	| group_by(.pid)[] | (map({(.metric): .value}) | add) as $m
	| ["\(.[0].entity) (\(.[0].pid))", $m.context_switches, $m.cpu_time, $m.cpu_ready] | @tsv' | digest)"

# Of DuckDB's two ways to read grouped thousands, the faster one counts.
cat >replace.sql <<'SQL'
SELECT "New Process", sum(replace("Count", ',', '')::BIGINT),
	sum(replace("CPU Usage (in view) (ms)", ',', '')::DOUBLE),
	sum(replace("Ready (µs)", ',', '')::DOUBLE) / 1000
FROM read_csv('cpu.csv', header = true, delim = ',', quote = '"', all_varchar = true) GROUP BY 1;
SQL
cat >thousands.sql <<'SQL'
SELECT "New Process", sum("Count"), sum("CPU Usage (in view) (ms)"), sum("Ready (µs)") / 1000
FROM read_csv('cpu.csv', header = true, delim = ',', quote = '"', thousands = ',',
	types = {'Count': 'DOUBLE', 'CPU Usage (in view) (ms)': 'DOUBLE', 'Ready (µs)': 'DOUBLE'})
GROUP BY 1;
SQL
cat >with_polars.py <<'PYTHON'
import polars as pl
def total(name): return pl.col(name).str.replace_all(",", "", literal=True).cast(pl.Float64).sum()
sums = pl.scan_csv("cpu.csv", infer_schema=False).group_by("New Process").agg(
    total("Count"), total("CPU Usage (in view) (ms)"), total("Ready (µs)") / 1000).collect()
for row in sums.iter_rows(): print(*row, sep="\t")
PYTHON
cat >with_pandas.py <<'PYTHON'
import pandas as pd
columns = ["Count", "CPU Usage (in view) (ms)", "Ready (µs)"]
sums = pd.read_csv("cpu.csv", thousands=",", usecols=["New Process"] + columns).groupby("New Process")[columns].sum()
for name, count, cpu, ready in sums.itertuples(): print(name, count, cpu, ready / 1000, sep="\t")
PYTHON

duck="duckdb -list -noheader -separator \$'\\t'"
contenders=("$duck <replace.sql" "$duck <thousands.sql" "'$python' with_polars.py" "'$python' with_pandas.py")
for contender in "${contenders[@]}"; do
	agree "$contender" "$known" "$(bash -o pipefail -c "$contender" | digest)"
done
times=$(median_seconds 9 'wpacsv-norm cpu.csv' "${contenders[@]}")
read -r ours by_replace by_option polars pandas <<<"$times"
duckdb=$(printf '%s\n' "$by_replace" "$by_option" | sort -g | sed -n 1p)

figure "wpacsv-norm, a CPU table of $mb MB" "$ours" s
figure '  DuckDB' "$duckdb" s
figure '  Polars' "$polars" s
figure '  pandas' "$pandas" s
goal "  speed against DuckDB's" "$(ratio "$duckdb" "$ours")" x at-least 3
figure "  speed against Polars'" "$(ratio "$polars" "$ours")" x
figure "  speed against pandas'" "$(ratio "$pandas" "$ours")" x
goal '  memory' "$(peak_mb wpacsv-norm cpu.csv)" MB at-most 32
goal '  time for ten times the rows' "$(time_ratio 9 'wpacsv-norm '{cpu,tenth}.csv)" x at-most 12
rm cpu.csv tenth.csv

mkdir small
gen-table --kb 10 >small/table
table=$(cat small/table)
for i in $(seq 5000); do
	printf '%s\n' "$table" >"small/$i.csv"
	printf '{"type":"file","kind":"csv","run":"Run%d","path":"%s"}\n' "$i" "$PWD/small/$i.csv"
done >5000.ndjson
head -n 500 5000.ndjson >500.ndjson
agree 'small tables' 15000 "$(wpacsv-norm <5000.ndjson | grep -c '"type":"coverage"')"
times=$(median_seconds 5 'wpacsv-norm <'{5000,500}.ndjson)
read -r many few <<<"$times"
figure 'wpacsv-norm, 5,000 tables of 10 kB' "$many" s
figure '  memory' "$(peak_mb wpacsv-norm -i 5000.ndjson)" MB
goal '  time for ten times the tables' "$(ratio "$many" "$few")" x at-most 12
