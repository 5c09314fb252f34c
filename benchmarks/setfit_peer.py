"""SetFit's AbsaModel, as a server for the other benchmarks.

It runs in an environment of its own, with `setfit[absa]` and `en_core_web_sm`. Each
line of standard input is a JSON request, and each line of output the answer.
"""

import json
import os
import sys
import tempfile
import time

import torch
from datasets import Dataset
from setfit import AbsaModel, AbsaTrainer, TrainingArguments

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_SIZE = 16


class Peer:
    def train(self, records, steps, seed=0):
        """Returns the pairs a second of the polarity model's training."""
        rows = [
            {
                "text": record["text"],
                "span": (span := record["text"][term["start"] : term["end"]]),
                "label": term["polarity"],
                "ordinal": record["text"][: term["start"]].count(span),
            }
            for record in records
            for term in record["terms"]
            if term["polarity"] != "conflict"
        ]
        self.model = AbsaModel.from_pretrained(ENCODER, spacy_model="en_core_web_sm")
        with tempfile.TemporaryDirectory() as scratch:
            arguments = TrainingArguments(
                output_dir=scratch,
                batch_size=BATCH_SIZE,
                max_steps=steps,
                seed=seed,
                save_strategy="no",
                report_to="none",
            )
            trainer = AbsaTrainer(
                self.model, args=arguments, train_dataset=Dataset.from_list(rows)
            )
            trainer.train()
        # Its own timing of the steps leaves out making the pairs and fitting the head.
        log = trainer.polarity_trainer.st_trainer.state.log_history[-1]
        return log["step"] * BATCH_SIZE / log["train_runtime"]

    def seconds(self, texts, one_by_one, threads):
        torch.set_num_threads(threads)
        start = time.perf_counter()
        if one_by_one:
            for text in texts:
                self.model.predict(text)
        else:
            self.model.predict(texts)
        return time.perf_counter() - start

    def terms(self, texts):
        """As `predict` does it, but keeping the offsets that `predict` drops."""
        docs, spans = self.model.aspect_extractor(texts)
        spans = self.model.aspect_model(docs, spans)
        polarities = self.model.polarity_model(docs, spans)
        return [
            [
                {"start": doc[s].start_char, "end": doc[s].end_char, "polarity": str(p)}
                for s, p in zip(own, labels)
            ]
            for doc, own, labels in zip(docs, spans, polarities)
        ]


if __name__ == "__main__":
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # SetFit's own printing must not mix with the answers
    peer = Peer()
    for line in sys.stdin:
        method, arguments = json.loads(line)
        print(json.dumps(getattr(peer, method)(**arguments)), file=answers, flush=True)
