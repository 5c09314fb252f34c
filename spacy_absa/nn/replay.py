import random
from collections import OrderedDict

from .mdp import Episode


class ReplayMemory:
    """The latest episodes of each text.

    It holds actions and no features: those go stale while the encoder trains, so
    an episode is replayed when its text comes round again.
    """

    def __init__(self, per_text: int = 4, max_texts: int = 100_000) -> None:
        self.per_text = per_text
        self.max_texts = max_texts
        self.episodes: OrderedDict[int, list[Episode]] = OrderedDict()

    def add(self, key: int, episode: Episode) -> None:
        self.episodes[key] = [*self.episodes.pop(key, ()), episode][-self.per_text :]
        if len(self.episodes) > self.max_texts:
            self.episodes.popitem(last=False)

    def sample(self, key: int, size: int) -> list[Episode]:
        stored = self.episodes.get(key, [])
        return random.sample(stored, min(size, len(stored)))
