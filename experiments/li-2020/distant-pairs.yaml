title: "Li et al. 2020: distant pairs, with IDR at each width"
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
  - { name: MUSE, preset: muse }
  - { name: VecMap, preset: vecmap }
  - { name: C-MUSE, preset: c-muse }
  - { name: POSTPROC, preset: postproc }
  - { name: IDR, preset: idr, sweep: { idr.stop: [50, 100, 200, 300] } }
# The paper trains on the first 20,000 words, as the other stages do already.
set: { best-of.words: 20000, gan.words: 20000, procrustes.words: 20000 }
seeds: 3
published:
  chosen:
    MUSE: [34.93, 32.33, 0.06, 5.09, 0, 0, 0, 0]
    VecMap: [0.07, 0, 1.03, 32.67, 0.73, 0.73, 0, 0.07]
    C-MUSE: [39.80, 34.53, 0.27, 32.18, 0, 56.8, 0, 0]
    POSTPROC: [0.00, 44.07, 0.00, 34.60, 0.13, 0.07, 0.07, 0.00]
    IDR, idr.stop=50: [0.07, 0, 10.08, 6.89, 0.13, 0.20, 0.40, 0]
    IDR, idr.stop=100: [0.2, 24.47, 27.55, 19.99, 0.87, 0.40, 10.40, 5.87]
    IDR, idr.stop=200: [34.13, 35.93, 39.07, 28.67, 2.60, 2.13, 19.47, 11.75]
    IDR, idr.stop=300: [37.33, 35.27, 48.87, 33.08, 47.6, 55.53, 21.60, 13.64]
