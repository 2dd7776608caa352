"""Prints welch.ndjson: synthetic stats, and what SciPy says of them. Needs SciPy 1.11 or later."""
import json
import random

from scipy import stats

random.seed(1)
SIZES = [(2, 2), (3, 3), (2, 9), (5, 3), (10, 10), (30, 4), (150, 200)]
for number, sizes in enumerate(SIZES):
    cases = []
    for entity, shift in enumerate([0, 0.02, -0.1, 0.3, -0.5, 2]):
        spreads = random.uniform(0.5, 15), 0 if entity == 3 else random.uniform(0.5, 15)
        a, b = ([round(random.gauss(mean, spread), 3) for _ in range(n)]
                for mean, spread, n in zip((100, 100 * (1 + shift)), spreads, sizes))
        test = stats.ttest_ind(b, a, equal_var=False)
        low, high = test.confidence_interval()
        key = {"metric": f"m{number}", "entity": f"e{entity}"}
        for scenario, values in ("A", a), ("B", b):
            print(json.dumps({"type": "stat", **key, "scenario": scenario, "values": values}, separators=(",", ":")))
        cases.append({"type": "scipy", **key, "ci_low": low, "ci_high": high, "p": test.pvalue})
    for case, q in zip(cases, stats.false_discovery_control([case["p"] for case in cases])):
        print(json.dumps({**case, "q": q}, separators=(",", ":")))
