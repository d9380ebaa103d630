title: "Li et al. 2020: IDR without its widths, and without dropmax"
pairs:
  - { name: en-zh, source: "fasttext:en", target: "fasttext:zh", gold: "muse:en-zh" }
  - { name: zh-en, source: "fasttext:zh", target: "fasttext:en", gold: "muse:zh-en" }
  - { name: en-ja, source: "fasttext:en", target: "fasttext:ja", gold: "muse:en-ja" }
  - { name: ja-en, source: "fasttext:ja", target: "fasttext:en", gold: "muse:ja-en" }
  - { name: en-vi, source: "fasttext:en", target: "fasttext:vi", gold: "muse:en-vi" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en" }
  - { name: en-th, source: "fasttext:en", target: "fasttext:th", gold: "muse:en-th" }
  - { name: th-en, source: "fasttext:th", target: "fasttext:en", gold: "muse:th-en" }
pipelines:
  - { name: VecMap, preset: vecmap }
  - { name: IDR, preset: idr, set: { idr.stop: 300 } }
  - { name: dropmax only, preset: idr, set: { dropmax.width: 300, idr.start: 300 } }
  - name: IDR without dropmax
    preset: idr
    set: { vecmap.preprocess.0: { pca: { width: 50 } }, idr.reduce: pca }
seeds: 3
published:
  chosen:
    VecMap: [0.07, 0, 1.03, 32.67, 0.73, 0.73, 0, 0.07]
    IDR: [37.33, 35.27, 48.87, 33.08, 47.6, 55.53, 21.60, 13.64]
    dropmax only: [40.20, 41.07, 47.64, 34.18, 0.13, 0.20, 0.07, 0]
    IDR without dropmax: [0, 0, 0, 0, 0.33, 0.27, 20.73, 14.25]
