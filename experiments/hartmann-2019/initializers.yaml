title: "Hartmann et al. 2019: initializers, alone and with Procrustes"
pairs:
  - { name: et-en, source: "fasttext:et", target: "fasttext:en", gold: "muse:et-en" }
  - { name: fa-en, source: "fasttext:fa", target: "fasttext:en", gold: "muse:fa-en" }
  - { name: fi-en, source: "fasttext:fi", target: "fasttext:en", gold: "muse:fi-en" }
  - { name: lv-en, source: "fasttext:lv", target: "fasttext:en", gold: "muse:lv-en" }
  - { name: tr-en, source: "fasttext:tr", target: "fasttext:en", gold: "muse:tr-en" }
  - { name: vi-en, source: "fasttext:vi", target: "fasttext:en", gold: "muse:vi-en" }
pipelines:
  - { name: GAN, preset: muse, refiners: [] }
  - { name: ICP, preset: icp, set: &once { icp.restarts: 1, icp.axes: 50 } }
  - { name: VecMap's start, initializer: vecmap }
  - { name: Gromov-Wasserstein, preset: gromov-wasserstein }
  - { name: GAN + Procrustes, preset: muse }
  - { name: ICP + Procrustes, preset: icp, refiners: [procrustes], set: *once }
  - name: VecMap's start + Procrustes
    initializer: vecmap
    refiners: &on-unit-vectors [{ procrustes: { preprocess: [unit, center, unit] } }]
  - { name: Gromov-Wasserstein + Procrustes, preset: gromov-wasserstein, refiners: *on-unit-vectors }
seeds: 10
fails-below: 2
published:
  best:
    GAN: [6.4, 22.5, 28.5, 14.3, 32.1, 2.4]
    ICP: [0.1, 0, 0, 0, 0, 0]
    VecMap's start: [0, 0.1, 0.1, 0.1, 0.1, 0.1]
    Gromov-Wasserstein: [0, 0, 0, 0, 0, 0]
    GAN + Procrustes: [27.5, 40.9, 58.9, 33.2, 60.6, 51.3]
    ICP + Procrustes: [0.1, 0, 0, 0, 0, 0]
    VecMap's start + Procrustes: [1.1, 40.2, 60.5, 0.1, 59.6, 0.3]
    Gromov-Wasserstein + Procrustes: [0, 0, 0, 0, 0, 0]
  failures:
    GAN: [9, 3, 1, 9, 2, 9]
    ICP: [10, 10, 10, 10, 10, 10]
    VecMap's start: [10, 10, 10, 10, 10, 10]
    Gromov-Wasserstein: [10, 10, 10, 10, 10, 10]
    GAN + Procrustes: [9, 3, 1, 9, 2, 9]
    ICP + Procrustes: [10, 10, 10, 10, 10, 10]
    VecMap's start + Procrustes: [10, 0, 0, 10, 0, 10]
    Gromov-Wasserstein + Procrustes: [10, 10, 10, 10, 10, 10]
