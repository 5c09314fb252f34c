"""Work on ranges of rows in one flat [tokens, width] tensor.

Sentences and spans are [n, 2] tensors of start and end rows. Nothing is padded to
the longest text of a batch, so one long review cannot slow down its neighbours.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

Range = tuple[int, int]

EVIDENCE_SIZE = 8
MAX_PADDED_ROWS = 4096
# Compiling a kernel for a new shape takes longer than running it on this many rows.
FEW_ROWS = 256


class Evidence(NamedTuple):
    """Where the most attention fell. Both tensors are [..., EVIDENCE_SIZE]."""

    rows: Tensor
    weights: Tensor


def length_groups(lengths: list[int], max_items: int) -> Iterator[list[int]]:
    """Indices of similar length, in groups that pad to at most `max_items`."""
    group: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[i] > max_items:
            yield group
            group = []
        group.append(i)
    if group:
        yield group


def padded_length(n_members: int, longest: int) -> int:
    """Small groups, as from `nlp(text)`, are padded further, to have few shapes."""
    return longest if n_members * longest > FEW_ROWS else 8 * math.ceil(longest / 8)


def map_padded(
    function: Callable[[Tensor, Tensor, Tensor], tuple[Tensor, ...]], ranges: Tensor
) -> list[Tensor]:
    """Call `function(members [b], rows [b, t], mask [b, t])` on groups of similar
    length, and join its outputs in the order of `ranges`, which is not empty."""
    lengths = (ranges[:, 1] - ranges[:, 0]).tolist()
    order, outputs = [], []
    for group in length_groups(lengths, MAX_PADDED_ROWS):
        members = ranges.new_tensor(group)
        starts, ends = ranges[members].T[..., None]
        width = max(padded_length(len(group), lengths[group[-1]]), EVIDENCE_SIZE)
        rows = starts + torch.arange(width, device=ranges.device)
        order.append(members)
        outputs.append(function(members, rows.minimum(ends - 1), rows < ends))
    restore = torch.cat(order).argsort()
    return [torch.cat(parts)[restore] for parts in zip(*outputs)]


def strongest(attention: Tensor, rows: Tensor) -> Evidence:
    """The most attended of `rows`, which broadcasts to `attention` [..., t]."""
    weights, positions = attention.detach().topk(EVIDENCE_SIZE)
    return Evidence(rows.expand_as(attention).gather(-1, positions), weights)


def expand(ranges: Tensor) -> tuple[Tensor, Tensor]:
    """Every row of every range, and where each range begins in that list."""
    lengths = ranges[:, 1] - ranges[:, 0]
    firsts = lengths.cumsum(0) - lengths
    shifts = (ranges[:, 0] - firsts).repeat_interleave(lengths)
    return shifts + torch.arange(len(shifts), device=ranges.device), firsts


def pool(values: Tensor, ranges: Tensor, mode: str) -> Tensor:
    """The "sum", "mean" or "max" of each range of `values`: [n, width]."""
    rows, firsts = expand(ranges)
    return functional.embedding_bag(rows, values, firsts, mode=mode)
