# Two corpora of one language: one rotation, fitted on identical words, that keeps each space's own cosines
initializer: { identical: { preprocess: [unit] } }
refiners:
  - procrustes: { rounds: 0, preprocess: [unit] }
