"""Gold categories as tensors, for the two components that learn from them."""

from itertools import product
from typing import NamedTuple

import numpy
import torch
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
    pipe: AbsaPipe,
    batch: Batch,
    records: list[Record],
    keys: list[str],
    categories: list[str],
) -> CategoryGold:
    """`keys` names the list to read in each record."""
    scopes: list[Range] = []
    complete: list[bool] = []
    labels = []
    for i, (record, key) in enumerate(zip(records, keys)):
        if key not in record or not batch.doc_segments[i]:
            continue
        # "Not mentioned" with no offsets holds for each sentence on its own.
        absent = [x for x in record[key] if x["polarity"] is None and "start" not in x]
        placed = [x for x in record[key] if x["polarity"] is not None or "start" in x]
        own, places = batch.scopes(i, [batch.locate(i, item) for item in placed])
        for item, place in (*zip(placed, places), *product(absent, range(len(own)))):
            category = pipe.label_index(categories, category_name(item))
            labels.append((len(scopes) + place, category, item["polarity"]))
        scopes += own
        complete += [is_complete(record, key)] * len(own)

    shape = len(scopes), len(categories)
    mentioned, labelled = numpy.zeros((2, *shape), bool)
    polarities = numpy.zeros((*shape, len(pipe.polarities)), bool)
    for scope, category, polarity in labels:
        labelled[scope, category] = True
        mentioned[scope, category] |= polarity is not None
        if polarity not in (None, CONFLICT):
            column = pipe.label_index(pipe.polarities, polarity)
            polarities[scope, category, column] = True
    arrays = mentioned, polarities, labelled, complete
    return CategoryGold(scopes, *(tensor(array, torch.bool) for array in arrays))
