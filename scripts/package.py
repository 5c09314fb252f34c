"""Build a trained pipeline's wheel and the library's wheel into packages/."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.cli.package import package

PACKAGES = Path("packages")


def main(corpus: str, version: str) -> None:
    name = "absa_" + re.sub(r"\W", "_", corpus)
    with TemporaryDirectory() as scratch:
        package(
            Path("training", corpus, "model-best"),
            Path(scratch),
            name=name,
            version=version,
            create_sdist=False,
            create_wheel=True,
        )
        (wheel,) = Path(scratch).glob("*/dist/*.whl")
        shutil.copy(wheel, PACKAGES)
        # By way of the sdist, so that nothing stale in build/ gets in.
        subprocess.run([sys.executable, "-m", "build", "--outdir", scratch], check=True)
        (library,) = Path(scratch).glob("*.whl")
        shutil.copy(library, PACKAGES)
    print(f"pip install {PACKAGES / library.name} {PACKAGES / wheel.name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
