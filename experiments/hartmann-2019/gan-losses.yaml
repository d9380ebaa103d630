title: "Hartmann et al. 2019: other losses in MUSE's game"
notes:
  - The paper finds that WGAN fails, that WGAN-GP is close to the GAN and no more stable, and that CT-GAN is worse.
  - It tunes WGAN-GP's penalty and rate and gives no values, so those tried here are our own, as are WGAN's.
pairs:
  - { name: et-en, source: "fasttext:et", target: "fasttext:en", gold: "muse:et-en" }
  - { name: fa-en, source: "fasttext:fa", target: "fasttext:en", gold: "muse:fa-en" }
  - { name: fi-en, source: "fasttext:fi", target: "fasttext:en", gold: "muse:fi-en" }
  - { name: lv-en, source: "fasttext:lv", target: "fasttext:en", gold: "muse:lv-en" }
  - { name: tr-en, source: "fasttext:tr", target: "fasttext:en", gold: "muse:tr-en" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en" }
pipelines:
  - { name: GAN, preset: muse }
  - name: WGAN
    preset: muse
    initializer:
      wgan: { preprocess: [], words: 200000, hidden: [2048, 2048], epochs: 5, steps: 31250, start: identity, batch: 32 }
    set: { wgan.leak: 0.2, wgan.orthogonality: 0.001, wgan.clip: 0.01, wgan.critic-rate: 0.0005 }
  - name: WGAN-GP
    preset: muse
    initializer:
      wgan-gp: &sized
        { preprocess: [], words: 200000, hidden: [2048, 2048], epochs: 5, steps: 31250, orthogonality: 0.001 }
    sweep: { wgan-gp.penalty: [1, 10], wgan-gp.critic-rate: [0.0001, 0.001] }
  - { name: CT-GAN, preset: muse, initializer: { ct-gan: *sized }, set: { ct-gan.dropout: 0.5 } }
seeds: 10
fails-below: 2
published:
  best:
    GAN: [27.5, 40.9, 58.9, 33.2, 60.6, 51.3]
  failures:
    GAN: [9, 3, 1, 9, 2, 9]
