"""Count the false reports over many simulated sites. Exits 1 if a target is missed.

python -m benchmarks.simulation [--runs 1000] [--first 0]     the seeds from --first on
python -m benchmarks.simulation --seed N [N ...]              each request, and what differed
"""

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from statistics import mean

from benchmarks.simulation.trial import run_trial

MOST_FALSE_INCOMPLETE = 0.02


def verdict(trial):
    word = "Complete" if trial.is_complete and not trial.is_false_incomplete else "Incomplete"
    word = f"FALSE {word}" if trial.is_false_complete or trial.is_false_incomplete else word
    found = trial.differences + [f"closed: post {number}" for number in trial.closed]
    about = f"{trial.kind}; {', '.join(trial.faults) or 'healthy'}"
    return [f"seed {trial.seed} ({about}): {word}", *found]


def print_counts(trials):
    """Print the figures, and return whether they meet the targets."""
    healthy = [trial for trial in trials if not trial.faults]
    faulty = [trial for trial in trials if trial.faults]
    recovered = [trial for trial in faulty if not trial.differences]
    false_complete = sum(trial.is_false_complete for trial in trials)
    false_incomplete = sum(trial.is_false_incomplete for trial in healthy)
    print(f"runs: {len(trials)}, {mean(trial.cpu for trial in trials):.2f} CPU seconds each")
    print(f"false Complete: {false_complete}")
    print(f"false Incomplete: {false_incomplete} of {len(healthy)} healthy sites")
    print(f"recovered in full: {len(recovered)} of {len(faulty)} faulty sites")
    print(f"  and called Complete: {sum(trial.is_complete for trial in recovered)}")
    return not false_complete and false_incomplete < MOST_FALSE_INCOMPLETE * max(len(healthy), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seed", type=int, nargs="+", help="replay these runs")
    parser.add_argument("--processes", type=int, default=4)
    options = parser.parse_args()
    seeds = options.seed or range(options.first, options.first + options.runs)
    trials = []
    with ProcessPoolExecutor(options.processes, multiprocessing.get_context("fork")) as pool:
        for trial in pool.map(run_trial, seeds):
            trials.append(trial)
            if options.seed:
                print(trial.account, *verdict(trial), "", sep="\n")
            elif trial.is_false_complete or trial.is_false_incomplete:
                print(*verdict(trial)[:3], sep="\n    ", flush=True)
            if len(trials) % 100 == 0:
                print(f"{len(trials)} of {len(seeds)} runs", file=sys.stderr)
    return 0 if print_counts(trials) else 1


if __name__ == "__main__":
    sys.exit(main())
