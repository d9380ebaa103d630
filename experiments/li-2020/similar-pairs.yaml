title: "Li et al. 2020: similar pairs, with IDR at each width"
pairs:
  - { name: en-es, source: "fasttext:en", target: "fasttext:es", gold: "muse:en-es" }
  - { name: es-en, source: "fasttext:es", target: "fasttext:en", gold: "muse:es-en" }
  - { name: en-fr, source: "fasttext:en", target: "fasttext:fr", gold: "muse:en-fr" }
  - { name: fr-en, source: "fasttext:fr", target: "fasttext:en", gold: "muse:fr-en" }
  - { name: en-it, source: "fasttext:en", target: "fasttext:it", gold: "muse:en-it" }
  - { name: it-en, source: "fasttext:it", target: "fasttext:en", gold: "muse:it-en" }
  - { name: en-de, source: "fasttext:en", target: "fasttext:de", gold: "muse:en-de" }
  - { name: de-en, source: "fasttext:de", target: "fasttext:en", gold: "muse:de-en" }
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
    MUSE: [83.20, 83.66, 82.66, 82.39, 78.20, 77.90, 75.10, 72.93]
    VecMap: [82.33, 84.60, 82.47, 83.60, 79.13, 79.80, 75.33, 74.27]
    C-MUSE: [82.33, 84.73, 82.40, 83.73, 79.13, 79.67, 75.27, 74.20]
    POSTPROC: [82.73, 85.47, 82.73, 84.00, 79.13, 80.60, 76.00, 75.33]
    IDR, idr.stop=50: [40.33, 37.40, 53.53, 48.07, 48.13, 45.00, 31.60, 30.33]
    IDR, idr.stop=100: [63.47, 61.80, 72.73, 71.13, 68.40, 66.73, 63.67, 61.27]
    IDR, idr.stop=200: [80.33, 80.27, 80.40, 79.67, 76.47, 76.67, 71.27, 71.20]
    IDR, idr.stop=300: [82.40, 84.60, 82.60, 83.67, 78.93, 79.67, 75.33, 74.33]
