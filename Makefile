PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: demo test lint

demo: .venv/installed
	.venv/bin/python scripts/demo.py
	.venv/bin/spacy-absa analyze en assets/sample-reviews.csv --topics assets/sample-topics.txt --output demo/results.jsonl
	.venv/bin/spacy-absa report demo/results.jsonl --by branch --date date --rating rating --output demo/report.html

test: .venv/installed-dev
	.venv/bin/pytest --numprocesses 2 --dist worksteal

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
