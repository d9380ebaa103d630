# C-MUSE cut to minutes on a CPU: four short runs with a narrow discriminator
initializer:
  best-of:
    restarts: 4
    candidates:
      - initializer:
          gan: { preprocess: [center, rescale], hidden: [256, 256], epochs: 4, steps: 2500 }
        refiners: [{ procrustes: { preprocess: [center, rescale], words: 20000 } }]
refiners: [sdi, reweight]
