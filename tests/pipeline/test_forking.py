from fractions import Fraction

import catalogue
import pytest
import srsly


def test_a_codec_can_still_be_added_after_a_fork(trained, monkeypatch):
    list(trained.pipe(["The soup was cold."] * 2, n_process=2, batch_size=1))
    with pytest.raises(TypeError):
        srsly.msgpack_dumps(Fraction(1, 2))

    def encode(value, chain):
        return str(value) if isinstance(value, Fraction) else chain(value)

    monkeypatch.setitem(catalogue.REGISTRY, ("srsly", "msgpack_encoders", "x"), encode)
    assert srsly.msgpack_loads(srsly.msgpack_dumps(Fraction(1, 2))) == "1/2"
