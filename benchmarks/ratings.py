"""Normalization and cleaning: accuracy, coverage, speed against R, and growth with size.

python benchmarks/ratings.py accuracy|pilots --data DIR
python benchmarks/ratings.py coverage|clickers|growth
python benchmarks/ratings.py lme4|glmmTMB|clmm --data DIR     (needs R and that package)
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import factive

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulated_ratings import RATERS, add_clickers, logit_normal, simulate

COLUMNS = ["participant", "item", "response"]
METHODS = ("mean", "z", "kl", "auto")
SEEDS = range(100, 105)  # the model was chosen on seeds below 100
PEERS = {"lme4": "intensionality", "glmmTMB": "intensionality", "clmm": "veridicality"}
DESIGNS = {
    "96 items, 10 raters, lists": ({}, 40),
    "480 items, 10 raters, at random": ({"items": 480, "length": 30, "in_lists": False}, 6),
    "12 items, 8 raters": ({"items": 12, "raters": 8, "length": 12}, 100),
    "40 items, 60 raters": ({"items": 40, "raters": 60, "length": 40}, 60),
}


def read(dataset: str, data: Path) -> pd.DataFrame:
    table = factive.read_megaattitude(dataset, data)
    return table[~table["conditional"]] if "conditional" in table else table


def real_studies(data: Path) -> dict[str, pd.DataFrame]:
    studies = {}
    for name in ("intensionality", "negraising", "veridicality", "validation", "acceptability"):
        table = read(name, data)
        studies[name] = table[COLUMNS]
        if "acceptability" in table:
            second = table.assign(response=table["acceptability"])
            studies[f"{name}'s acceptability"] = second[COLUMNS]
    return studies


def scores(judgments: pd.DataFrame, method: str, scale: factive.Scale | str) -> pd.DataFrame:
    return factive.normalize(judgments, method, scale, keep_repeats=True).set_index("item")


def split_half(judgments: pd.DataFrame, scale: factive.Scale, seed: int) -> dict[str, float]:
    people = np.random.default_rng(seed).permutation(judgments["participant"].unique())
    first = judgments["participant"].isin(people[::2])
    correlations = {}
    for method in METHODS:
        halves = (scores(judgments[half], method, scale) for half in (first, ~first))
        one, other = (half["score"][half["n"] > 1] for half in halves)
        correlations[method] = one.corr(other)
    return correlations


def accuracy(data: Path) -> None:
    rows = {}
    for name, judgments in real_studies(data).items():
        scale = factive.fit_ratings(judgments, "mean").scale
        rows[name] = pd.DataFrame([split_half(judgments, scale, seed) for seed in SEEDS]).mean()
    print(pd.DataFrame(rows).T.round(3))


def pilots(data: Path) -> None:
    """Split-half correlations within three real lists, drawn 30 times."""
    random, rows = np.random.default_rng(SEEDS[0]), {}
    for name, judgments in real_studies(data).items():
        scale = factive.fit_ratings(judgments, "mean").scale
        person = pd.factorize(judgments["participant"])[0]
        # Items with the same raters are one list.
        tags = pd.Series(random.integers(2**40, size=person.max() + 1)[person], judgments.index)
        lists = tags.groupby(judgments["item"]).transform("sum")
        sizes = judgments.groupby(lists)["item"].nunique()
        draws = (random.choice(sizes.index[sizes >= 20], 3, replace=False) for _ in range(30))
        found = [split_half(judgments[lists.isin(draw)], scale, SEEDS[0]) for draw in draws]
        rows[name] = pd.DataFrame(found).mean()
    print(pd.DataFrame(rows).T.round(3))


def coverage() -> None:
    """The share of 95% intervals that hold the truth; RMSE as a multiple of the plain means'."""
    rows = {}
    for rater in RATERS:
        for name, (design, runs) in DESIGNS.items():
            parts = []
            for seed in range(SEEDS[0], SEEDS[0] + runs):
                judgments = simulate(rater, **design, seed=seed)
                plain = judgments.groupby("item")["response"].mean()
                parts.append(scores(judgments, "auto", "0-1").assign(plain=plain))
            fit = pd.concat(parts)
            errors = fit[["score", "plain"]].sub(fit["truth"], axis=0).pow(2).mean() ** 0.5
            covered = fit["truth"].between(fit["low"], fit["high"]).mean()
            rows.setdefault(rater.__name__, {})[name] = (
                f"{covered:.1%} ({errors['score'] / errors['plain']:.2f})"
            )
    print(pd.DataFrame(rows).T.to_string())


def clickers() -> None:
    """The shares of random clickers and of honest participants that the default rules exclude."""

    def report(name: str, studies: list[pd.DataFrame], scale: str) -> None:
        parts = [
            factive.clean(study, scale=scale).participants.join(
                study.groupby("participant")["clicker"].first(), on="participant"
            )
            for study in studies
        ]
        excluded = pd.concat(parts).groupby("clicker")["excluded"].mean()
        print(f"{excluded[True]:6.1%} {excluded[False]:5.1%}  {name}")

    seeds = range(SEEDS[0], SEEDS[0] + 60)
    with tempfile.TemporaryDirectory() as folder:
        for template in ("pilot", "communicatives"):
            factive.init_study(study := Path(folder, template), template)
            factive.design_study(study)
            lists = factive.load_lists(study)
            for scale in ("0-1", "1-7", "no,maybe,yes"):
                honest = (factive.simulate(lists, scale=scale, careless=0, seed=s) for s in seeds)
                studies = [add_clickers(one, seed=s) for s, one in zip(seeds, honest, strict=True)]
                report(f"{template} template, {scale}", studies, scale)
    for rater in RATERS:
        studies = [add_clickers(simulate(rater, seed=seed), seed=seed) for seed in seeds]
        report(f"{rater.__name__}, no checks", studies, "0-1")


def run(*command: object) -> tuple[float, float, float]:
    """A command's seconds on the clock and on the processor, and its peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def speed(peer: str, data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        read(PEERS[peer], data)[COLUMNS].to_csv(file := Path(folder, "ratings.csv"), index=False)
        ours = statistics.median(
            run(sys.executable, "-m", "factive", "normalize", file)[0] for _ in range(5)
        )
        script = Path(__file__).with_name("ratings_peers.R")
        theirs = run("Rscript", script, peer, file, Path(folder, "theirs.csv"))[0]
    print(f"{PEERS[peer]}: {peer} {theirs:.1f} s, factive {ours:.2f} s, {theirs / ours:.1f}×")


def growth() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for size in (40_000, 400_000, 4_000_000):
            judgments = simulate(logit_normal, size // 10, length=100)[COLUMNS]
            factive.write_table(judgments, file := Path(folder, "ratings.csv"))
            for command in ("normalize", "clean"):
                _, seconds, megabytes = run(sys.executable, "-m", "factive", command, file)
                print(f"{size:9,} ratings  {command:9} {seconds:5.1f} CPU s {megabytes:5.0f} MB")


if __name__ == "__main__":
    simulated = {"coverage": coverage, "clickers": clickers, "growth": growth}
    real = {"accuracy": accuracy, "pilots": pilots}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=[*real, *simulated, *PEERS])
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    if options.what in simulated:
        simulated[options.what]()
    elif options.what in real:
        real[options.what](options.data)
    else:
        speed(options.what, options.data)
