# Each model is a chain of stages, and each stage continues the adapter of the one before. The
# first continues `continues`: another model, or this one as it was at that commit.
# `train` and `dev` give the share of each source that is used, and `taught` the number of its
# texts that the teacher gives soft targets for. `topics` is the share of rows that keep theirs.
settings:
  data.warm_start: false
  model.head: attention
  model.opinions: true
  model.topics: true
  model.requests: true
  model.questions: true
  model.informal: true
  model.languages: [en]
  model.transformer.dropout: 0
  train.augment: 0
  train.choose_after: 1
  train.contrast: 1
  train.epochs: 1
  train.even_batches: false
  train.layer_decay: 1
  train.monitor: [accuracy, opinion_overlap_f1]
  train.negate: 0
  train.noise: 0.3
  train.topic_weight: 1
  train.tag_weight: 3
  train.warm_share: 0
  train.warmup: 0.05

# The limits were chosen on dev. The rest is what a user's `train --init` starts from.
shipped:
  model.pairs.min_peak: 0.4
  model.pairs.min_word: 0.3
  model.pairs.min_score: 0.12
  model.pairs.min_aspect: 0.1
  model.pairs.min_link: 0
  model.pairs.min_extra_link: 0.7
  model.topic_floor: 0.32
  train.batch_size: 12
  train.noise: 0
  train.rehearse: 300
  train.epochs: 2
  train.encoder_learning_rate: 3.0e-4
  train.learning_rate: 5.0e-4
  train.monitor: [accuracy, extraction_f1]

reviews-small:
  preset: encoder-small
  continues: 293092f
  settings:
    model.transformer.rank: 56
    train.batch_size: 24
  stages:
    - train: {english: 1, lists: 0.7, mams: 0.5, dmaste: 0.2}
      dev: {feedback: 1, mams: 0.3}
      settings: {train.encoder_learning_rate: 1.3e-3}
    - train:
        with-reasons: 0.5
        without-reasons: 0.1
        hard-cases: 1.5
        lists: 0.7
        mams: 0.3
        dmaste: 0.08
        cebab: 0.05
        roast-phones: 0.15
      dev: {feedback: 1, mams: 0.3}
      settings: {train.encoder_learning_rate: 8.0e-4, train.learning_rate: 7.0e-4}
    - train:
        with-reasons: 0.22
        hard-cases: 0.5
        non-answers: 1.5
        lists: 0.3
        mams: 0.7
        dmaste: 0.12
        cebab: 0.03
      dev: {feedback: 1, mams: 0.3}
      settings: {train.encoder_learning_rate: 4.5e-4, train.learning_rate: 4.0e-4}
    - train:
        with-reasons: 1
        hard-cases: 0.5
        non-answers: 1.5
        lists: 0.3
        mams: 1
        dmaste: 0.35
        cebab: 0.03
      topics: 0.5
      taught: &short-texts
        electronics: 5000
        home: 5000
        fashion: 5000
        opinosis: 4000
        banking77: 8000
        steam: 2000
        without-reasons: 8000
        lists: 4000
        cebab: 9000
      dev: {feedback: 1, mams: 0.3}
      settings: {train.batch_size: 32, train.encoder_learning_rate: 9.0e-4, train.learning_rate: 7.0e-4}
    - train: &everything
        with-reasons: 1.2
        hard-cases: 0.5
        non-answers: 0.5
        lists: 0.3
        mams: 1
        dmaste: 0.7
        cebab: 0.03
      topics: 0.6
      taught: *short-texts
      dev: {feedback: 1, mams: 0.3}
      settings: {train.batch_size: 32, train.encoder_learning_rate: 8.0e-4, train.learning_rate: 6.0e-4}
  shipped: {model.pairs.min_score: 0.09}

reviews-fast:
  preset: encoder-small
  continues: reviews-small
  settings:
    model.transformer.layers: 3
    model.transformer.rank: 112
    train.batch_size: 32
  stages:
    - train: *everything
      topics: 0.6
      taught: *short-texts
      dev: {feedback: 1, mams: 0.3}
      settings: {train.encoder_learning_rate: 1.1e-3, train.learning_rate: 8.0e-4}
  shipped: {model.pairs.min_score: 0.09}

reviews-base:
  preset: encoder-base
  continues: 293092f
  settings:
    model.transformer.rank: 12
    model.transformer.frozen_layers: 4
    train.batch_size: 16
  stages:
    - train: {with-reasons: 0.36, without-reasons: 0.09, lists: 0.34, mams: 0.1}
      dev: {feedback: 0.4, mams: 0.1}
      settings: {train.encoder_learning_rate: 7.0e-4}
    - train:
        with-reasons: 0.9
        without-reasons: 0.15
        hard-cases: 0.7
        non-answers: 1.5
        lists: 1
        mams: 0.7
        dmaste: 0.5
      topics: 0.2
      dev: {feedback: 1, mams: 0.3}
      settings: {train.encoder_learning_rate: 6.0e-4, train.learning_rate: 7.0e-4}
    - train:
        with-reasons: 0.7
        without-reasons: 0.1
        hard-cases: 0.4
        non-answers: 0.3
        lists: 0.3
        mams: 1
        dmaste: 0.7
      topics: 0.15
      dev: {feedback: 1, mams: 0.3}
      settings: {train.encoder_learning_rate: 5.0e-4, train.learning_rate: 5.0e-4}
  shipped: {train.encoder_learning_rate: 2.0e-4}

reviews-multilingual:
  preset: encoder-multilingual
  continues: 293092f
  settings:
    model.languages: []
    model.transformer.rank: 40
    model.transformer.frozen_layers: 4
    train.batch_size: 24
  stages:
    - train:
        other-languages: 2
        with-reasons: 0.4
        hard-cases: 0.5
        non-answers: 1
        lists: 0.5
        mams: 0.3
        dmaste: 0.1
      topics: 0.3
      taught: {cebab: 3000}
      dev: {feedback: 0.5, other-languages: 1}
      settings: {train.encoder_learning_rate: 9.0e-4}
  shipped: {}
