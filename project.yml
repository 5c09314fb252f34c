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
  ready-made: [en, en-fast, xx]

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

  - name: en
    help: Build the ready-made English pipeline, and put it in the package.
    script:
      - python scripts/ready_made.py mix en
      - >-
        python -m spacy_absa train corpus/en --config en --gpu-id ${vars.gpu_id}
        --training.max_steps 2976 --training.eval_frequency 1488
        --output training/en
      - python scripts/ready_made.py ship en --rank 24

  - name: en-fast
    help: Train a small encoder as `en` was, and then distil `en` into it.
    script:
      - python scripts/ready_made.py mix en
      - >-
        python -m spacy_absa train corpus/en --config en --gpu-id ${vars.gpu_id}
        --encoder sentence-transformers/all-MiniLM-L6-v2
        --components.absa_transformer.model.adapter_rank 64
        --training.optimizer.encoder_learn_rate 0.001
        --training.max_steps 2000 --training.eval_frequency 2000
        --output training/en-small
      - python scripts/ready_made.py teach training/en-small/model-best en-fast --rank 48
      - python scripts/ready_made.py ship en-fast --rank 112

  - name: xx
    help: Build the ready-made pipeline for other and mixed languages.
    script:
      - python scripts/ready_made.py mix xx
      - >-
        python -m spacy_absa train corpus/xx --config en --gpu-id ${vars.gpu_id}
        --encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
        --components.absa_transformer.model.adapter_rank 48
        --training.optimizer.encoder_learn_rate 0.0008
        --training.max_steps 1532 --training.eval_frequency 766
        --output training/xx
      - python scripts/ready_made.py ship xx --rank 48
