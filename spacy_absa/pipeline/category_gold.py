"""Gold categories as tensors, for the two components that learn from them."""

from typing import NamedTuple

import torch
from thinc.api import get_torch_default_device
from torch import Tensor

from ..models.batch import Batch, Range, tensor
from ..records import CONFLICT, Record, category_name, is_complete
from .base import AbsaPipe


class CategoryGold(NamedTuple):
    scopes: list[Range]
    mentioned: Tensor  # [scopes, categories]
    polarities: Tensor  # [scopes, categories, polarities]
    labelled: Tensor  # [scopes, categories], listed, if only as "not mentioned"
    complete: Tensor  # [scopes]


def read_category_gold(
    pipe: AbsaPipe, batch: Batch, records: list[Record], keys: list[str]
) -> CategoryGold:
    """`keys` names the list to read in each record."""
    scopes: list[Range] = []
    complete: list[bool] = []
    labels = []
    for i, (record, key) in enumerate(zip(records, keys)):
        if key not in record or not batch.doc_segments[i]:
            continue
        extents = [batch.locate(i, item) for item in record[key]]
        own, places = batch.scopes(i, extents)
        for item, place in zip(record[key], places):
            category = pipe.label_index(pipe.categories, category_name(item))
            labels.append((len(scopes) + place, category, item["polarity"]))
        scopes += own
        complete += [is_complete(record, key)] * len(own)

    shape = len(scopes), len(pipe.categories)
    mentioned, labelled = torch.zeros(2, *shape, dtype=torch.bool)
    polarities = torch.zeros(*shape, len(pipe.polarities), dtype=torch.bool)
    for scope, category, polarity in labels:
        labelled[scope, category] = True
        mentioned[scope, category] |= polarity is not None
        if polarity not in (None, CONFLICT):
            column = pipe.label_index(pipe.polarities, polarity)
            polarities[scope, category, column] = True
    device = get_torch_default_device()
    return CategoryGold(
        scopes,
        mentioned.to(device),
        polarities.to(device),
        labelled.to(device),
        tensor(complete, torch.bool),
    )
