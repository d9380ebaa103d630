# One orthogonal map fitted to seed pairs; needs --dictionary
initializer: dictionary
refiners:
  - procrustes: { rounds: 0, preprocess: [unit, center, unit] }
