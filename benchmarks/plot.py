"""Draw docs/images/accuracy-speed.png from the last results of benchmarks.accuracy and benchmarks.speed."""

import json
from statistics import fmean

from matplotlib.figure import Figure

from benchmarks import accuracy, speed


def main():
    scores, times = (json.loads(module.RESULTS.read_text()) for module in (accuracy, speed))
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, table in scores.items():
        ours = name in ("auto", "blocks")
        point = 1000 / times[name], fmean(score for key, score in table.items() if "/" not in key)
        axes.scatter(*point, s=70, color="#c2410c" if ours else "#64748b", zorder=3)
        label = f"unhusk ({name})" if ours else name
        axes.annotate(label, point, xytext=(0, 9), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="pages a second on one core", ylabel="F1, mean of the ten sets")
    axes.set_xticks([30, 100, 300, 1000], labels=["30", "100", "300", "1,000"])
    axes.margins(0.15)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig("docs/images/accuracy-speed.png", dpi=130)


if __name__ == "__main__":
    main()
