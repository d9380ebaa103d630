title: "Hartmann et al. 2019: the GAN with a quarter more words, made of noise"
notes: [The paper finds that the noise changes nothing. The published row is that of its main table.]
pairs:
  - { name: et-en, source: "fasttext:et", target: "fasttext:en", gold: "muse:et-en" }
  - { name: fa-en, source: "fasttext:fa", target: "fasttext:en", gold: "muse:fa-en" }
  - { name: fi-en, source: "fasttext:fi", target: "fasttext:en", gold: "muse:fi-en" }
  - { name: lv-en, source: "fasttext:lv", target: "fasttext:en", gold: "muse:lv-en" }
  - { name: tr-en, source: "fasttext:tr", target: "fasttext:en", gold: "muse:tr-en" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en" }
presets: [muse]
perturbations: [{}, { noise-injection: 0.25 }]
seeds: 10
fails-below: 2
published:
  best:
    muse: [27.5, 40.9, 58.9, 33.2, 60.6, 51.3]
  failures:
    muse: [9, 3, 1, 9, 2, 9]
