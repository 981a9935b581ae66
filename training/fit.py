"""Fit the network's weights with PyTorch."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from training.examples import Example, Source
from unhusk.page.lookup import Table
from unhusk.select.model import network
from unhusk.select.model.graph import Graph
from unhusk.select.model.links import Links
from unhusk.select.model.outline import CHANNELS
from unhusk.select.selection import KINDS


@dataclass(frozen=True)
class Recipe:
    embedding: int = 16
    blocks: int = 48
    groups: int = 32
    down: int = 16
    rounds: int = 2
    epochs: int = 20
    batch: int = 8
    rate: float = 4e-3
    decay: float = 0.1
    dropout: float = 0.1
    token_dropout: float = 0.2
    hide_names: float = 0.2
    hide_words: float = 0.3
    altered: float = 0.5
    name_sites: int = 6
    word_sites: int = 20
    f1_weight: float = 1.0
    snippet_weight: float = 0.3
    power: float = 0.7
    copies: int = 4
    seed: int = 0


class _Sparse(torch.autograd.Function):
    """`Links.gather` or `Links.carry`. The gradient of either is the same operation on the reversed links."""

    @staticmethod
    def forward(context, values, links, operation):
        context.links, context.operation = links.reversed(len(values)), operation
        return torch.from_numpy(operation(links, values.detach().contiguous().numpy()))

    @staticmethod
    def backward(context, gradient):
        return torch.from_numpy(context.operation(context.links, gradient.contiguous().numpy())), None, None


class Trainable(network.Operations):
    """The network's operations in PyTorch. Each weight is made when it is first used."""

    def __init__(self, recipe: Recipe, vocabulary: int) -> None:
        super().__init__({"embedding": (torch.randn(vocabulary + 1, recipe.embedding) * 0.02).requires_grad_()})
        self.dropout = recipe.dropout
        self.widths = {
            "blocks": recipe.blocks,
            "groups": recipe.groups,
            "down": recipe.down,
            "score": 1,
            "kind": len(KINDS),
        }
        self.noise = (torch.rand(1 << 22) >= recipe.dropout) / (1 - recipe.dropout)

    def constant(self, values):
        return torch.from_numpy(values)

    def join(self, *parts):
        return torch.cat(parts, dim=1)

    def take(self, values, rows):
        links = Links(np.arange(len(rows), dtype=np.intc), rows, np.ones(len(rows), np.float32), len(rows))
        return self.gather(links, values)

    def gather(self, links, values):
        return _Sparse.apply(values, links, Links.gather)

    def carry(self, links, values):
        return _Sparse.apply(values, links, Links.carry)

    def sigmoid(self, values):
        return values.sigmoid()

    def linear(self, name, values):
        if name not in self.weights:
            family = name.partition(".")[0]
            scale = (0.3 if family == "down" else 1) / math.sqrt(values.shape[1])
            self.weights[name] = (torch.randn(values.shape[1], self.widths[family]) * scale).requires_grad_()
        return values @ self.weights[name]

    def layer(self, name, *parts):
        result = self.linear(name, self.join(*parts))
        bias = self.weights.setdefault(name + ".bias", torch.zeros(result.shape[1], requires_grad=True))
        result = (result + bias).relu()
        if result.numel() < len(self.noise):  # a slice of ready-made noise is far cheaper than fresh random numbers
            start = torch.randint(len(self.noise) - result.numel(), ()).item()
            result = result * self.noise[start : start + result.numel()].view_as(result)
        return result


def vocabulary_of(sources: list[Source], recipe: Recipe) -> np.ndarray:
    """The tokens that enough different sites use. Rarer ones would only let the model recognise a site."""
    sites: dict[str, set[tuple[int, int]]] = {}
    for source in sources:
        graph = source.examples[0].graph
        pairs = zip((graph.bags % CHANNELS).tolist(), graph.tokens.tolist(), strict=True)
        sites.setdefault(source.record["site"], set()).update(pairs)
    counts = Counter(pair for pairs in sites.values() for pair in pairs)
    needed = (recipe.name_sites, recipe.name_sites, recipe.word_sites)
    return np.array(sorted({token for (channel, token), count in counts.items() if count >= needed[channel]}), np.intc)


def join(graphs: list[Graph]) -> Graph:
    """Several pages as one graph."""
    blocks, groups = (
        np.cumsum([0] + [len(part) for part in parts])
        for parts in zip(*((g.parents, g.above) for g in graphs), strict=True)
    )
    paths = np.cumsum([0] + [graph.paths.max() + 1 for graph in graphs])
    moved = []
    for index, graph in enumerate(graphs):
        own = len(graph.parents)
        shift = np.where(graph.bags < own * CHANNELS, blocks[index], blocks[-1] + groups[index] - own)
        moved.append(
            graph._replace(
                bags=(graph.bags + shift * CHANNELS).astype(np.intc),
                parents=graph.parents + np.intc(groups[index]),
                above=graph.above + np.intc(groups[index]),
                paths=graph.paths + np.intc(paths[index]),
            )
        )
    return Graph(*map(np.concatenate, zip(*moved, strict=True)))


def _bags(examples: list[Example], graph: Graph, table: Table, recipe: Recipe, rng: np.random.Generator) -> Links:
    """Hide single tokens, and on some pages all class names or all words."""
    shown = rng.random((len(examples), CHANNELS)) >= (0, recipe.hide_names, recipe.hide_words)
    pages = np.repeat(np.arange(len(examples)), [len(example.graph.bags) for example in examples])
    channels, rows = graph.bags % CHANNELS, table(graph.tokens)
    rates = np.float32((0.03, recipe.token_dropout, recipe.token_dropout))[channels]
    kept = shown[pages, channels] & (rng.random(len(rows), np.float32) >= rates) & (rows > 0)
    return Links(
        graph.bags[kept], rows[kept], 1 / (1 - rates[kept]), (len(graph.parents) + len(graph.above)) * CHANNELS
    )


def _loss(output: network.Output, graph: Graph, examples: list[Example], kinds: list[int], recipe: Recipe):
    """Cross-entropy with each block weighted by its share of the page's body, plus a smooth F1 and the page's kind."""
    weights = []
    for example in examples:
        known, labels = ~np.isnan(example.labels), np.nan_to_num(example.labels)
        if example.whole:
            size = example.graph.sizes**recipe.power
            weights.append(np.minimum(known * size / max((size * labels).sum(), 5), 1))
        else:
            weights.append(known * np.float32(recipe.snippet_weight / max(known.sum(), 4)))
    weight = torch.from_numpy(np.concatenate(weights).astype(np.float32))
    raw = np.concatenate([example.labels for example in examples])
    labels, sizes = torch.from_numpy(np.nan_to_num(raw)), torch.from_numpy(graph.sizes * ~np.isnan(raw))
    loss = sum(
        functional.binary_cross_entropy_with_logits(logits[:, 0], labels, weight, reduction="sum") * share
        for logits, share in zip(output.logits, [0.15] * recipe.rounds + [1], strict=True)
    )
    pages = torch.from_numpy(np.repeat(np.arange(len(examples)), [len(example.labels) for example in examples]))
    scores = output.logits[-1][:, 0].sigmoid()
    sums = torch.zeros(len(examples), 2).index_add(
        0, pages, torch.stack((scores * labels, scores + labels), 1) * sizes[:, None]
    )
    whole = torch.tensor([example.whole for example in examples])
    loss = loss + recipe.f1_weight * ((1 - 2 * sums[:, 0] / (sums[:, 1] + 1e-3)) * whole).sum()
    tops = np.flatnonzero(graph.above == np.arange(len(graph.above)))
    loss = loss + 0.1 * functional.cross_entropy(output.kinds[tops], torch.tensor(kinds), reduction="sum")
    return loss / len(examples)


def fit(sources: list[Source], recipe: Recipe) -> dict[str, np.ndarray]:
    """Train on the usable sources, and return the arrays of a weights file."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(recipe.seed)
    rng = np.random.default_rng(recipe.seed)
    sources = [source for source in sources if source.usable]
    vocabulary = vocabulary_of(sources, recipe)
    table = Table(vocabulary, np.arange(1, len(vocabulary) + 1, dtype=np.intc))
    ops = Trainable(recipe, len(vocabulary))

    def loss_of(batch: list[Source]):
        examples = [
            source.examples[rng.integers(len(source.examples)) if rng.random() < recipe.altered else 0]
            for source in batch
        ]
        graph = join([example.graph for example in examples])
        output = network.run(ops, graph, _bags(examples, graph, table, recipe, rng), recipe.rounds)
        return _loss(output, graph, examples, [KINDS.index(source.record["kind"]) for source in batch], recipe)

    loss_of(sources[:1])  # makes the weights
    parameters = list(ops.weights.values())
    optimiser = torch.optim.AdamW(parameters, recipe.rate, (0.9, 0.99), weight_decay=recipe.decay, fused=True)
    order = np.concatenate([rng.permutation(len(sources)) for _ in range(recipe.epochs)])
    steps = math.ceil(len(order) / recipe.batch)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = recipe.rate * min((step + 1) / (0.05 * steps), 1 - step / steps)
        optimiser.zero_grad()
        loss_of([sources[index] for index in order[step * recipe.batch : (step + 1) * recipe.batch]]).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
    arrays = {name: weight.detach().numpy() for name, weight in ops.weights.items()}
    arrays["embedding"][0] = 0  # the row of unknown tokens
    return arrays | {"vocabulary": vocabulary}
