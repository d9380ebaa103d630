# WGAN-GP both ways, then the Sinkhorn distance, which takes hours on a CPU (Xu et al. 2018)
initializer:
  # With no epochs this gives the random orthogonal start.
  wgan-gp: { preprocess: [standardize], start: random, epochs: 0 }
refiners:
  - sinkhorn:
      preprocess: [standardize]
      words: 20000
      batch: 2048
      adversarial: { epochs: 2000 }
      epochs: 22000
      patience: 4000
