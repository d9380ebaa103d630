title: "Li et al. 2020: the share of target words that are some word's nearest, before and after dropmax"
notes: ["The paper finds that dropmax raises it, by more than 9% for en-zh."]
pairs:
  - { name: en-es, source: "fasttext:en", target: "fasttext:es", gold: "muse:en-es", dictionary: "muse:en-es" }
  - { name: es-en, source: "fasttext:es", target: "fasttext:en", gold: "muse:es-en", dictionary: "muse:es-en" }
  - { name: en-fr, source: "fasttext:en", target: "fasttext:fr", gold: "muse:en-fr", dictionary: "muse:en-fr" }
  - { name: fr-en, source: "fasttext:fr", target: "fasttext:en", gold: "muse:fr-en", dictionary: "muse:fr-en" }
  - { name: en-it, source: "fasttext:en", target: "fasttext:it", gold: "muse:en-it", dictionary: "muse:en-it" }
  - { name: it-en, source: "fasttext:it", target: "fasttext:en", gold: "muse:it-en", dictionary: "muse:it-en" }
  - { name: en-de, source: "fasttext:en", target: "fasttext:de", gold: "muse:en-de", dictionary: "muse:en-de" }
  - { name: de-en, source: "fasttext:de", target: "fasttext:en", gold: "muse:de-en", dictionary: "muse:de-en" }
  - { name: en-zh, source: "fasttext:en", target: "fasttext:zh", gold: "muse:en-zh", dictionary: "muse:en-zh" }
  - { name: zh-en, source: "fasttext:zh", target: "fasttext:en", gold: "muse:zh-en", dictionary: "muse:zh-en" }
  - { name: en-ja, source: "fasttext:en", target: "fasttext:ja", gold: "muse:en-ja", dictionary: "muse:en-ja" }
  - { name: ja-en, source: "fasttext:ja", target: "fasttext:en", gold: "muse:ja-en", dictionary: "muse:ja-en" }
  - { name: en-vi, source: "fasttext:en", target: "fasttext:vi", gold: "muse:en-vi", dictionary: "muse:en-vi" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en", dictionary: "muse:vi-en" }
  - { name: en-th, source: "fasttext:en", target: "fasttext:th", gold: "muse:en-th", dictionary: "muse:en-th" }
  - { name: th-en, source: "fasttext:th", target: "fasttext:en", gold: "muse:th-en", dictionary: "muse:th-en" }
diagnostics:
  - { name: fastText, measures: [hubness] }
tables: [hubness.value, hubness.without_top_axis]
