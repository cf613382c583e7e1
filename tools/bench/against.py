"""The benchmarks of two builds side by side: the best wall-clock time of each, taken in turns.

Run it as `python3 tools/bench/against.py OLD_BENCH NEW_BENCH [Google Benchmark's options]`.
"""

import json
import subprocess
import sys

TRIALS = 3
MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3}


def times_of(program: str, options: list[str]) -> dict[str, float]:
    words = [program, "--benchmark_format=json", "--benchmark_min_time=0.2", *options]
    runs = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)["benchmarks"]
    return {
        run["name"].removesuffix("/real_time"): run["real_time"] * MILLISECONDS[run["time_unit"]]
        for run in runs
        if not run.get("error_occurred")
    }


def main() -> None:
    old, new, *options = sys.argv[1:]
    trials = [(times_of(old, options), times_of(new, options)) for _ in range(TRIALS)]
    print(f"{'':62}{'old, ms':>10}{'new, ms':>10}  times as fast")
    for name in trials[0][1]:
        if name in trials[0][0]:
            before, after = (min(trial[side][name] for trial in trials) for side in (0, 1))
            print(f"{name:62}{before:10.3f}{after:10.3f}{before / after:7.2f}")


if __name__ == "__main__":
    main()
