# Maximum mean discrepancy from VecMap's start, then Procrustes (Yang et al. 2019)
initializer: vecmap
refiners:
  - mmd: { batch: 1280, epochs: 5, steps: 1000 }
  - procrustes: { preprocess: [unit, center, unit] }
