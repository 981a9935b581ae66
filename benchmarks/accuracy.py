"""Score unhusk's methods beside other extractors on a folder of labelled pages.

    python -m benchmarks.accuracy CORPUS [--folds DIR] [--no-peers] [--worst N]
    python -m benchmarks.accuracy CORPUS --check

The shipped model has seen the train-* files, so `auto` is scored on them only with the folds' weights that
`training.model` writes: each page by the model that did not see its site.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import unhusk
from benchmarks.corpus import FOLDS, fold_of, load
from benchmarks.peers import PEERS
from benchmarks.scoring import page_f1, text_scores
from unhusk.page.walk import read
from unhusk.render.text import to_text
from unhusk.select import auto
from unhusk.select.body import find_body
from unhusk.select.model.scorer import Scorer

FLOORS = {"auto": {"daniel": 0.932, "daniel-zh": 0.968}, "blocks": {"daniel": 0.848, "daniel-zh": 0.877}}
"""What `--check` demands: today's figures, less 0.003."""
RESULTS = Path("build/accuracy.json")


def with_weights(record, scorer, favor="balance"):
    """What `extract` does, with other weights. Gives the text and the selection."""

    def select(page, wording, method, options):
        return auto.select(page, wording, favor, scorer)

    body = find_body(read(record["html"], record["url"] or None), "auto", unhusk.Options(), select)
    return to_text(body.page, body.kept), body.selection


def report_certainty(results):
    """How well `confidence` predicts F1, and how often `kind` is right where all kinds occur."""
    rows = np.array([(chosen.confidence, page_f1(text, page)) for page, text, chosen in results if "text" in page])
    confidence, f1 = rows.T
    print(f"\nconfidence: correlation with F1 {np.corrcoef(confidence, f1)[0, 1]:.2f},", end=" ")
    print(f"mean error {abs(confidence - f1).mean():.3f} (always guessing the mean: {abs(f1.mean() - f1).mean():.3f})")
    print("\n| confidence | pages | mean confidence | mean F1 |\n|---|---|---|---|")
    for low, high in ((0, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 0.95), (0.95, 1)):
        if len(part := rows[(low <= confidence) & (confidence < high)]):
            print(f"| {low} to {high} | {len(part)} | {part[:, 0].mean():.3f} | {part[:, 1].mean():.3f} |")
    if right := [chosen.kind == page["kind"] for page, _, chosen in results if page["set"] == "wcxb"]:
        print(f"\nkind: right on {np.mean(right):.1%} of wcxb")


def check(pages):
    failures = 0
    for method, floors in FLOORS.items():
        scores = text_scores((page, unhusk.extract(page["html"], method=method).text) for page in pages)
        for name, floor in floors.items():
            print(f"{method} on {name}: {scores[name]:.3f} (floor {floor})")
            failures += scores[name] < floor
    if failures:
        raise SystemExit("accuracy has dropped")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=Path, default=Path("build/folds"))
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--worst", type=int, default=0, help="list this many of auto's lowest-scoring training pages")
    parser.add_argument("--check", action="store_true", help="fail if accuracy on check-* is below the floors")
    args = parser.parse_args()
    unseen = list(load(args.corpus, "check-*"))
    if args.check:
        return check(unseen)
    seen = list(load(args.corpus, "train-*"))
    pages, folded = seen + unseen, []
    if args.folds.is_dir():
        scorers = [Scorer(np.load(args.folds / f"{fold}.npz")) for fold in range(FOLDS)]
        folded = [(page, *with_weights(page, scorers[fold_of(page)])) for page in seen]
    results = folded + [(page, *with_weights(page, None)) for page in unseen]
    columns = {
        "auto": text_scores((page, text) for page, text, _ in results),
        "blocks": text_scores((page, unhusk.extract(page["html"], method="blocks").text) for page in pages),
    }
    for name, peer in () if args.no_peers else PEERS.items():
        columns[name] = text_scores((p, peer(p["html"], p["url"] or None, p["kind"] == "forum")) for p in pages)

    print("| set |", " | ".join(columns), "|\n|---" + "|---" * len(columns) + "|")
    for name in columns["blocks"]:
        print(f"| {name} |", " | ".join(f"{c[name]:.3f}" if name in c else "" for c in columns.values()), "|")
    report_certainty(results)
    ranked = sorted((page_f1(text, page), page["id"], page["url"]) for page, text, _ in folded if "text" in page)
    for f1, page_id, url in ranked[: args.worst]:
        print(f"{f1:.3f} {page_id} {url}")
    if not args.no_peers:
        RESULTS.parent.mkdir(exist_ok=True)
        RESULTS.write_text(json.dumps(columns, indent=1))
    return None


if __name__ == "__main__":
    main()
