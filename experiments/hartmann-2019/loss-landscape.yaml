title: "Hartmann et al. 2019: a frozen discriminator's loss, from its GAN's map (0) to the gold one (1)"
notes:
  - For a failed GAN, the paper finds that P@1 and the criterion rise at once, while the loss stays flat until near 1.
  - The curves at an offset leave the straight line at random. The size of the offset is our own.
pairs:
  - { name: et-en, source: "fasttext:et", target: "fasttext:en", gold: "muse:et-en", dictionary: "muse:et-en" }
  - { name: fa-en, source: "fasttext:fa", target: "fasttext:en", gold: "muse:fa-en", dictionary: "muse:fa-en" }
  - { name: fi-en, source: "fasttext:fi", target: "fasttext:en", gold: "muse:fi-en", dictionary: "muse:fi-en" }
  - { name: lv-en, source: "fasttext:lv", target: "fasttext:en", gold: "muse:lv-en", dictionary: "muse:lv-en" }
  - { name: tr-en, source: "fasttext:tr", target: "fasttext:en", gold: "muse:tr-en", dictionary: "muse:tr-en" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en", dictionary: "muse:vi-en" }
diagnostics:
  - name: GAN
    measures: [loss-landscape]
    set: { adversary: { gan: { preprocess: [], words: 200000, hidden: [2048, 2048], epochs: 5, steps: 31250 } } }
    sweep: { offset: [0, 0.1] }
tables: [loss_landscape.loss, loss_landscape.p_at_1, loss_landscape.criterion]
