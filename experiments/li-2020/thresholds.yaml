title: "Li et al. 2020: the start's dictionary similarity, and the least from which self-learning succeeds"
notes:
  - At each width here the start is VecMap's own. The paper's figures may be of the dictionary that IDR carried there.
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
  - { name: as loaded, measures: [similarity-threshold] }
  - { name: 50 axes, measures: [similarity-threshold], preprocess: [{ dropmax: { width: 50 } }] }
  - { name: 100 axes, measures: [similarity-threshold], preprocess: [{ dropmax: { width: 100 } }] }
  - { name: 200 axes, measures: [similarity-threshold], preprocess: [{ dropmax: { width: 200 } }] }
  - { name: 300 axes, measures: [similarity-threshold], preprocess: [{ dropmax: { width: 300 } }] }
tables: [similarity_threshold.start, similarity_threshold.value]
published:
  similarity_threshold.start:
    50 axes: [null, null, null, null, null, null, 0.15, null]
    100 axes: [null, null, null, null, null, null, 0.51, null]
    200 axes: [null, null, null, null, 0.15, null, null, null]
    300 axes: [null, null, null, null, 0.58, null, null, null]
  similarity_threshold.value:
    50 axes: [null, null, null, null, null, null, 0.2, null]
    100 axes: [null, null, null, null, null, null, 0.15, null]
    200 axes: [null, null, null, null, 0.17, null, null, null]
    300 axes: [null, null, null, null, 0.15, null, null, null]
