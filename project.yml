title: spacy-absa
description: >
  Train, score and package an aspect-based sentiment pipeline. Choose the data with
  `spacy project run train . --vars.corpus rest16`; docs/corpora.md lists the names.

vars:
  corpus: starter
  config: cpu
  gpu_id: -1
  version: 0.1.0

directories: [corpus, training, metrics, packages]

workflows:
  train: [convert, fit, evaluate]

commands:
  - name: convert
    help: Fetch the corpus and write it as .spacy files.
    script:
      - python -m spacy_absa convert ${vars.corpus} --output corpus/${vars.corpus}

  - name: fit
    help: Fill in the config for the corpus and run spaCy's training.
    script:
      - >-
        python -m spacy_absa train corpus/${vars.corpus}
        --config ${vars.config} --gpu-id ${vars.gpu_id}
        --output training/${vars.corpus}
    deps:
      - corpus/${vars.corpus}

  - name: evaluate
    help: Score the best checkpoint on the test set, or on the dev set if there is none.
    script:
      - >-
        python -m spacy_absa evaluate training/${vars.corpus}/model-best
        corpus/${vars.corpus} --gpu-id ${vars.gpu_id}
        --output metrics/${vars.corpus}.json
    deps:
      - training/${vars.corpus}/model-best

  - name: package
    help: Build the pipeline's wheel, and the library's beside it.
    script:
      - python scripts/package.py ${vars.corpus} ${vars.version}
    deps:
      - training/${vars.corpus}/model-best
