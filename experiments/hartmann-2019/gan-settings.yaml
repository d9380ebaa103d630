title: "Hartmann et al. 2019: the GAN's preprocessing, width, batch and rates"
notes:
  - The paper finds that 90% of runs fail on unit vectors, and that PCA hurts.
  - It finds wider discriminators mixed, and larger batches and other rates worse. The values tried here are our own.
pairs:
  - { name: et-en, source: "fasttext:et", target: "fasttext:en", gold: "muse:et-en" }
  - { name: fa-en, source: "fasttext:fa", target: "fasttext:en", gold: "muse:fa-en" }
  - { name: fi-en, source: "fasttext:fi", target: "fasttext:en", gold: "muse:fi-en" }
  - { name: lv-en, source: "fasttext:lv", target: "fasttext:en", gold: "muse:lv-en" }
  - { name: tr-en, source: "fasttext:tr", target: "fasttext:en", gold: "muse:tr-en" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en" }
pipelines:
  - { name: GAN, preset: muse }
  - { name: unit length, preset: muse, set: { gan.preprocess: &unit [unit], procrustes.preprocess: *unit } }
  - { name: PCA, preset: muse, set: { gan.preprocess: &pca [pca], procrustes.preprocess: *pca } }
  - { name: wider, preset: muse, set: { gan.hidden: [4096, 4096] } }
  - { name: larger batches, preset: muse, sweep: { gan.batch: [128, 512] } }
  - { name: discriminator's rate, preset: muse, sweep: { gan.critic-rate: [0.01, 0.5] } }
  - { name: map's rate, preset: muse, sweep: { gan.map-rate: [0.01, 0.5] } }
seeds: 10
fails-below: 2
published:
  best:
    GAN: [27.5, 40.9, 58.9, 33.2, 60.6, 51.3]
  failures:
    GAN: [9, 3, 1, 9, 2, 9]
    unit length: [null, 6, 10, null, null, null]
