title: "Li et al. 2020: VecMap's starting dictionary, across pairs and widths"
notes:
  - The paper finds that the start's accuracy rises with structural similarity.
  - It finds that the eigenvector measure, which is higher for less alike spaces, falls sharply with the width.
pairs:
  - { name: en-es, source: "fasttext:en", target: "fasttext:es", gold: "muse:en-es" }
  - { name: es-en, source: "fasttext:es", target: "fasttext:en", gold: "muse:es-en" }
  - { name: en-fr, source: "fasttext:en", target: "fasttext:fr", gold: "muse:en-fr" }
  - { name: fr-en, source: "fasttext:fr", target: "fasttext:en", gold: "muse:fr-en" }
  - { name: en-it, source: "fasttext:en", target: "fasttext:it", gold: "muse:en-it" }
  - { name: it-en, source: "fasttext:it", target: "fasttext:en", gold: "muse:it-en" }
  - { name: en-de, source: "fasttext:en", target: "fasttext:de", gold: "muse:en-de" }
  - { name: de-en, source: "fasttext:de", target: "fasttext:en", gold: "muse:de-en" }
  - { name: en-zh, source: "fasttext:en", target: "fasttext:zh", gold: "muse:en-zh" }
  - { name: zh-en, source: "fasttext:zh", target: "fasttext:en", gold: "muse:zh-en" }
  - { name: en-ja, source: "fasttext:en", target: "fasttext:ja", gold: "muse:en-ja" }
  - { name: ja-en, source: "fasttext:ja", target: "fasttext:en", gold: "muse:ja-en" }
  - { name: en-vi, source: "fasttext:en", target: "fasttext:vi", gold: "muse:en-vi" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en" }
  - { name: en-th, source: "fasttext:en", target: "fasttext:th", gold: "muse:en-th" }
  - { name: th-en, source: "fasttext:th", target: "fasttext:en", gold: "muse:th-en" }
diagnostics:
  - name: as loaded
    measures: &measures [dictionary-similarity, max-start-accuracy, structural-similarity, eigenvector-similarity]
  - name: PCA
    measures: *measures
    preprocess: [pca]
    sweep: { preprocess.0.pca.width: [50, 100, 200] }
  - name: dropmax
    measures: *measures
    preprocess: [dropmax]
    sweep: { preprocess.0.dropmax.width: [50, 100, 200, 300] }
tables:
  - dictionary_similarity.accuracy
  - max_start_accuracy.value
  - dictionary_similarity.value
  - structural_similarity.value
  - eigenvector_similarity.value
