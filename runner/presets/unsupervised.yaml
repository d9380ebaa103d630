# Searches from the vectors alone, and never looks at a spelling
initializer:
  best-of:
    until: aligned
    words: 4000
    preprocess: [unit, center, unit, { pca: { width: 150, whitening: 0.25 } }, unit]
    candidates:
      - initializer: { consensus: { population: 8, generations: 3, agreement: 0.8 } }
        refiners: &settle
          - sdi:
              words: 4000
              max-rounds: 60
              refresh: 20
              rank-prior: 0.005
              preprocess: [unit, center, unit, { pca: { width: 150, whitening: 0.25 } }, unit]
refiners:
  - sdi:
      words: 8000
      max-rounds: 40
      refresh: 20
      rank-prior: 0.005
      preprocess: [unit, center, unit, { pca: { width: 200, whitening: 0.5 } }, unit]
  - sdi:
      max-rounds: 13
      preprocess: [unit, center, unit, { pca: { width: 300, whitening: 0.75 } }, unit]
  - reweight:
      handover: { direction: intersection }
      preprocess: [unit, center, unit, { pca: { width: 300, whitening: 0.5 } }, unit]
