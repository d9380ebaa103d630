# MUSE: its GAN and five rounds of Procrustes, which takes hours on a CPU (Conneau et al. 2018)
initializer:
  gan: { preprocess: [], words: 200000, hidden: [2048, 2048], epochs: 5, steps: 31250 }
refiners: [{ procrustes: { preprocess: [], words: 200000 } }]
