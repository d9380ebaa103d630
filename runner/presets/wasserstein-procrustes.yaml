# A convex start, then stochastic Wasserstein Procrustes (Grave, Joulin and Berthet 2019)
initializer: convex
refiners:
  - wasserstein-procrustes: { epochs: 5, steps: 5000 }
