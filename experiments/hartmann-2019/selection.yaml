title: "Hartmann et al. 2019: the best of ten runs, chosen without gold pairs"
notes: [Each pipeline makes its own ten restarts.]
pairs:
  - { name: et-en, source: "fasttext:et", target: "fasttext:en", gold: "muse:et-en" }
  - { name: fa-en, source: "fasttext:fa", target: "fasttext:en", gold: "muse:fa-en" }
  - { name: fi-en, source: "fasttext:fi", target: "fasttext:en", gold: "muse:fi-en" }
  - { name: lv-en, source: "fasttext:lv", target: "fasttext:en", gold: "muse:lv-en" }
  - { name: tr-en, source: "fasttext:tr", target: "fasttext:en", gold: "muse:tr-en" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en" }
pipelines:
  - { name: C-MUSE + Procrustes, preset: c-muse, refiners: [] }
  - { name: C-MUSE + stochastic induction, preset: c-muse }
  - name: VecMap
    initializer: { best-of: { restarts: 10, candidates: [{ initializer: vecmap, refiners: [sdi, reweight] }] } }
fails-below: 2
tables: [chosen, seconds]
published:
  chosen:
    C-MUSE + Procrustes: [27.5, 40.9, 58.9, 33.2, 60.6, 51.3]
    C-MUSE + stochastic induction: [47.6, 41.5, 62.5, 44.1, 62.8, 54.3]
    VecMap: [47.6, 40.2, 63.6, 41.6, 60.6, 0.3]
