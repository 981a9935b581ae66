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
from unhusk.select.model.links import UNIT, add_rows
from unhusk.select.model.outline import CHANNELS
from unhusk.select.selection import KINDS


@dataclass(frozen=True)
class Recipe:
    """A network's size, and how to train it."""

    width: int
    rounds: int
    epochs: int
    rate: float
    f1_weight: float
    """Of the smooth F1 in the loss, against cross-entropy."""
    seed: int = 0


BATCH = 8
ALTERED = 0.6
"""How often a page is shown as a random one of its copies."""
DROPOUT = 0.05
HIDDEN_TOKENS = np.float32((0.03, 0.4, 0.4))
"""The share of tags, class names and words that is hidden."""
HIDDEN_CHANNELS = (0, 0.2, 0.3)
"""The share of pages on which all of them are."""
SITES_NEEDED = (6, 6, 20)
"""How many sites must use a tag, a class name or a word for the model to learn it."""


class _Route(torch.autograd.Function):
    """`Links` as a differentiable function. Its gradient is the same links, turned round and run backward."""

    @staticmethod
    def forward(context, links, blocks, groups):
        context.links, context.shapes = links, (blocks.shape, groups.shape)
        return torch.from_numpy(links(blocks.detach().numpy(), groups.detach().numpy()))

    @staticmethod
    def backward(context, gradient):
        links, (blocks, groups) = context.links, context.shapes
        table = torch.zeros(links.height * UNIT)
        table[-gradient.numel() :] = gradient.flatten()
        rows = table.view(-1, UNIT).numpy()
        add_rows(rows, rows, links.ends[::-1, ::-1].copy(), links.weights[::-1].copy())
        return None, table[: blocks.numel()].view(blocks), table[blocks.numel() :][: groups.numel()].view(groups)


class _Embed(torch.autograd.Function):
    """`Operations.embed` as a differentiable function."""

    @staticmethod
    def forward(context, table, tokens, weights, nodes):
        context.saved = table.shape, tokens, weights
        return torch.from_numpy(network.Operations({"embedding": table.detach().numpy()}).embed(tokens, weights, nodes))

    @staticmethod
    def backward(context, gradient):
        shape, tokens, weights = context.saved
        table = torch.zeros(shape)
        add_rows(table.numpy(), gradient.reshape(-1, UNIT).numpy(), tokens[:, ::-1].copy(), weights)
        return table, None, None, None


class Trainable(network.Operations):
    """The network's operations in PyTorch. Each weight is made when it is first used."""

    def __init__(self, recipe: Recipe, vocabulary: int) -> None:
        super().__init__({"embedding": (torch.randn(vocabulary + 1, UNIT) * 0.02).requires_grad_()})
        self.width = recipe.width
        self.guesses = {}
        """The logit of each layer's first output, in the last run."""
        self.kept = (torch.rand(1 << 22) >= DROPOUT) / (1 - DROPOUT)

    def embed(self, tokens, weights, nodes):
        return _Embed.apply(self.weights["embedding"], tokens, weights, nodes)

    def join(self, features, embedded):
        return torch.cat((torch.from_numpy(features), embedded), dim=1)

    def route(self, links, blocks, groups):
        return _Route.apply(links, blocks, groups)

    def divide(self, values, columns, by):
        result = values.clone()
        result[:, columns] = values[:, columns] / (values[:, by, None] + 1e-3)
        return result

    def linear(self, name, values):
        if name not in self.weights:
            width = {"score": 1, "kind": len(KINDS)}.get(name, self.width)
            self.weights[name] = (torch.randn(values.shape[1], width) / math.sqrt(values.shape[1])).requires_grad_()
        return values @ self.weights[name]

    def layer(self, name, values, state=None):
        result = self.linear(name, values)
        result = result + self.weights.setdefault(name + ".bias", torch.zeros(self.width, requires_grad=True))
        first, rest = result[:, :1], result[:, 1:].relu()
        self.guesses[name] = first
        if rest.numel() < len(self.kept):  # dropout: a slice of a ready-made mask is far cheaper than fresh numbers
            start = torch.randint(len(self.kept) - rest.numel(), ()).item()
            rest = rest * self.kept[start : start + rest.numel()].view(rest.shape)
        if state is not None:
            rest = rest + state[:, 1:]
        return torch.cat((0.5 + 0.5 * first / (4 + first * first).sqrt(), rest), dim=1)


def vocabulary_of(sources: list[Source]) -> np.ndarray:
    """The tokens that enough different sites use. Rarer ones would only let the model recognise a site."""
    sites: dict[str, set[tuple[int, int]]] = {}
    for source in sources:
        graph = source.examples[0].graph
        pairs = zip((graph.tokens[:, 0] % CHANNELS).tolist(), graph.tokens[:, 1].tolist(), strict=True)
        sites.setdefault(source.record["site"], set()).update(pairs)
    counts = Counter(pair for pairs in sites.values() for pair in pairs)
    return np.array(
        sorted({token for (channel, token), count in counts.items() if count >= SITES_NEEDED[channel]}), np.intc
    )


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
        shift = np.where(graph.tokens[:, 0] < own * CHANNELS, blocks[index], blocks[-1] + groups[index] - own)
        moved.append(
            graph._replace(
                tokens=graph.tokens + np.outer(shift, (CHANNELS, 0)).astype(np.intc),
                parents=graph.parents + np.intc(groups[index]),
                above=graph.above + np.intc(groups[index]),
                paths=graph.paths + np.intc(paths[index]),
            )
        )
    return Graph(*map(np.concatenate, zip(*moved, strict=True)))


def _tokens(examples: list[Example], graph: Graph, table: Table, rng: np.random.Generator):
    """The graph's known tokens and their weights. Some are hidden, and on some pages all class names or words."""
    shown = rng.random((len(examples), CHANNELS)) >= HIDDEN_CHANNELS
    pages = np.repeat(np.arange(len(examples)), [len(example.graph.tokens) for example in examples])
    channels = graph.tokens[:, 0] % CHANNELS
    tokens = table.translate(
        graph.tokens[shown[pages, channels] & (rng.random(len(pages), np.float32) >= HIDDEN_TOKENS[channels])]
    )
    return tokens, 1 / (1 - HIDDEN_TOKENS[tokens[:, 0] % CHANNELS])


def _loss(
    ops: Trainable, output: network.Output, graph: Graph, examples: list[Example], kinds: list[int], recipe: Recipe
):
    """Cross-entropy with each block weighted by its share of the page's body, plus a smooth F1 and the page's kind."""
    weights = []
    for example in examples:
        known, labels = ~np.isnan(example.labels), np.nan_to_num(example.labels)
        if example.whole:
            size = example.graph.sizes**0.7
            weights.append(np.minimum(known * size / max((size * labels).sum(), 5), 1))
        else:
            weights.append(known * np.float32(0.3 / max(known.sum(), 4)))
    weight = torch.from_numpy(np.concatenate(weights).astype(np.float32))
    raw = np.concatenate([example.labels for example in examples])
    labels, sizes = torch.from_numpy(np.nan_to_num(raw)), torch.from_numpy(graph.sizes * ~np.isnan(raw))
    loss = sum(
        functional.binary_cross_entropy_with_logits(logits[:, 0], labels, weight, reduction="sum") * share
        for logits, share in [
            (output.logits, 1),
            *((ops.guesses[f"down.{step}"], 0.15) for step in range(recipe.rounds)),
        ]
    )
    pages = torch.from_numpy(np.repeat(np.arange(len(examples)), [len(example.labels) for example in examples]))
    scores = output.logits[:, 0].sigmoid()
    sums = torch.zeros(len(examples), 2).index_add(
        0, pages, torch.stack((scores * labels, scores + labels), 1) * sizes[:, None]
    )
    whole = torch.tensor([example.whole for example in examples])
    loss = loss + recipe.f1_weight * ((1 - 2 * sums[:, 0] / (sums[:, 1] + 1e-3)) * whole).sum()
    tops = np.flatnonzero(graph.above == np.arange(len(graph.above)))
    loss = loss + 0.15 * functional.cross_entropy(
        ops.linear("kind", output.groups[tops]), torch.tensor(kinds), reduction="sum"
    )
    return loss / len(examples)


def fit(sources: list[Source], recipe: Recipe) -> dict[str, np.ndarray]:
    """Train on the usable sources, and return the arrays of a weights file."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(recipe.seed)
    rng = np.random.default_rng(recipe.seed)
    sources = [source for source in sources if source.usable]
    vocabulary = vocabulary_of(sources)
    table = Table(vocabulary, np.arange(1, len(vocabulary) + 1, dtype=np.intc))
    ops = Trainable(recipe, len(vocabulary))

    def loss_of(batch: list[Source]):
        examples = [
            source.examples[rng.integers(len(source.examples)) if rng.random() < ALTERED else 0] for source in batch
        ]
        graph = join([example.graph for example in examples])
        output = network.run(ops, graph, *_tokens(examples, graph, table, rng), recipe.rounds)
        return _loss(ops, output, graph, examples, [KINDS.index(source.record["kind"]) for source in batch], recipe)

    loss_of(sources[:1])  # makes the weights
    parameters = list(ops.weights.values())
    # The embeddings come first. They overfit soonest, so they learn at half the rate.
    groups = [{"params": parameters[1:]}, {"params": parameters[:1], "weight_decay": 0.2}]
    optimiser = torch.optim.AdamW(groups, recipe.rate, (0.9, 0.99), weight_decay=0.1, fused=True)
    # The corpus is short of Chinese pages and of forums, so they come round twice.
    turns = np.repeat(
        np.arange(len(sources)), [2 if source.wide or source.record["kind"] == "forum" else 1 for source in sources]
    )
    order = np.concatenate([rng.permutation(turns) for _ in range(recipe.epochs)])
    steps = math.ceil(len(order) / BATCH)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = recipe.rate * min((step + 1) / (0.05 * steps), 1 - step / steps)
        optimiser.param_groups[1]["lr"] = optimiser.param_groups[0]["lr"] / 2
        optimiser.zero_grad()
        loss_of([sources[index] for index in order[step * BATCH : (step + 1) * BATCH]]).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
    arrays = {name: weight.detach().numpy() for name, weight in ops.weights.items()}
    return arrays | {"vocabulary": vocabulary}
