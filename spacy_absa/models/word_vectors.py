from typing import Any

from spacy.ml.featureextractor import FeatureExtractor
from spacy.ml.staticvectors import StaticVectors
from spacy.util import registry
from thinc.api import HashEmbed, Model, chain, ragged2list, with_array

N_RANDOM_VECTORS = 10_000


@registry.architectures("spacy-absa.WordVectors.v1")
def build_word_vectors(width: int, vectors: str | None) -> Model:
    """One vector for each word, with no context: a projection of the pipeline's
    static vectors or, if `vectors` names none, a randomly initialised one."""
    layers: list[Any] = [StaticVectors(width), ragged2list()]
    if vectors is None:
        table: Any = HashEmbed(width, N_RANDOM_VECTORS, column=0, seed=0)
        layers = [FeatureExtractor(["LOWER"]), with_array(table)]
    return chain(*layers)
