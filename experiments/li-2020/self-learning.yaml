title: "Li et al. 2020: what self-learning reaches from gold pairs, and how few it needs"
pairs:
  - { name: en-zh, source: "fasttext:en", target: "fasttext:zh", gold: "muse:en-zh", dictionary: "muse:en-zh" }
  - { name: zh-en, source: "fasttext:zh", target: "fasttext:en", gold: "muse:zh-en", dictionary: "muse:zh-en" }
  - { name: en-ja, source: "fasttext:en", target: "fasttext:ja", gold: "muse:en-ja", dictionary: "muse:en-ja" }
  - { name: ja-en, source: "fasttext:ja", target: "fasttext:en", gold: "muse:ja-en", dictionary: "muse:ja-en" }
  - { name: en-vi, source: "fasttext:en", target: "fasttext:vi", gold: "muse:en-vi", dictionary: "muse:en-vi" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en", dictionary: "muse:vi-en" }
  - { name: en-th, source: "fasttext:en", target: "fasttext:th", gold: "muse:en-th", dictionary: "muse:en-th" }
  - { name: th-en, source: "fasttext:th", target: "fasttext:en", gold: "muse:th-en", dictionary: "muse:th-en" }
diagnostics:
  - { name: VecMap, measures: [max-learning-accuracy, min-seed-size] }
tables: [max_learning_accuracy.value, min_seed_size.value]
published:
  max_learning_accuracy.value:
    VecMap: [0.3707, 0.352, 0.4901, 0.3336, 0.4713, 0.578, 0.242, 0.1776]
  min_seed_size.value:
    VecMap: [150, 74, 74, 97, 137, 110, 147, 154]
