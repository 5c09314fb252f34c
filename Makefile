PYTHON ?= python3
MODEL := training/starter/model-best
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: demo test lint

demo: .venv/installed
	.venv/bin/spacy project run train
	.venv/bin/python scripts/demo.py $(MODEL)
	mkdir -p demo
	.venv/bin/spacy-absa analyze $(MODEL) assets/sample-reviews.csv --output demo/results.jsonl
	.venv/bin/spacy-absa report demo/results.jsonl --by branch --date date --output demo/report.html

test: .venv/installed-dev
	.venv/bin/pytest

lint: .venv/installed-dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

.venv/installed: setup.cfg constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/pip install --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	.venv/bin/pip install --constraint constraints.txt --editable '.[dev,adapters,onnx,ray]'
	touch $@
