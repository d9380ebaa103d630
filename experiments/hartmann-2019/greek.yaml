title: "Hartmann et al. 2019: Greek, where Gromov-Wasserstein beats the GAN"
notes: ["The direction is taken to be into English, as for the paper's other pairs."]
pairs:
  - { name: el-en, source: "fasttext:el", target: "fasttext:en", gold: "muse:el-en" }
presets: [gromov-wasserstein, muse]
seeds: 10
fails-below: 2
published:
  best:
    gromov-wasserstein: [85.6]
    muse: [59.5]
