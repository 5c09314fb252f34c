import json
import subprocess
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def setfit(python):
    """A function that calls a method of `setfit_peer.Peer` in another environment."""
    command = [python, Path(__file__).with_name("setfit_peer.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:

        def call(method, **arguments):
            print(json.dumps([method, arguments]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call
