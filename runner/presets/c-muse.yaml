# C-MUSE: the best of ten MUSE runs, then self-learning, which takes days on a CPU (Hartmann et al. 2019)
initializer:
  best-of:
    restarts: 10
    words: 200000
    candidates:
      - initializer:
          gan: { preprocess: [], words: 200000, hidden: [2048, 2048], epochs: 5, steps: 31250 }
        refiners: [{ procrustes: { preprocess: [], words: 200000 } }]
refiners: [sdi, reweight]
