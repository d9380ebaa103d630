title: "Li et al. 2020: each space's strongest axis, and its mean cosine before and after dropmax"
# Only each pair's source is shown.
pairs:
  - { name: en, source: "fasttext:en", target: "fasttext:en" }
  - { name: es, source: "fasttext:es", target: "fasttext:en" }
  - { name: fr, source: "fasttext:fr", target: "fasttext:en" }
  - { name: it, source: "fasttext:it", target: "fasttext:en" }
  - { name: de, source: "fasttext:de", target: "fasttext:en" }
  - { name: zh, source: "fasttext:zh", target: "fasttext:en" }
  - { name: ja, source: "fasttext:ja", target: "fasttext:en" }
  - { name: vi, source: "fasttext:vi", target: "fasttext:en" }
  - { name: th, source: "fasttext:th", target: "fasttext:en" }
diagnostics:
  - { name: fastText, measures: [top-variance] }
max-vocab: 20000
tables: [top_variance.source.share, top_variance.source.mean_cosine, top_variance.source.without_top_axis.mean_cosine]
published:
  top_variance.source.share:
    fastText: [0.0693, 0.05636, 0.04331, 0.04508, 0.04446, 0.4917, 0.9671, 0.08632, 0.1119]
  top_variance.source.mean_cosine:
    fastText: [0.155, 0.158, 0.156, 0.158, 0.163, 0.812, 0.991, 0.179, 0.186]
  top_variance.source.without_top_axis.mean_cosine:
    fastText: [0.062, 0.029, 0.042, 0.023, 0.025, 0.051, 0.033, 0.012, 0.012]
