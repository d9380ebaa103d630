# Searches from the vectors alone, and never looks at a spelling
initializer:
  # Ever larger searches on 4,000 words and 100 axes, until one is sure.
  best-of:
    until: aligned
    words: 4000
    preprocess: &axes150 [unit, center, unit, { pca: { width: 150, whitening: 0.25 } }, unit]
    candidates:
      - initializer: { consensus: { population: 6, generations: 2, parents: 3, agreement: 0.9 } }
        refiners:
          - &settle
            sdi: { words: 4000, max-rounds: 50, patience: 100, refresh: 25, rank-prior: 0.005, preprocess: *axes150 }
      - initializer: &search
          consensus:
            starts: [{ topics: { draws: 3 } }]
            grow: &grow
              - sdi:
                  words: 4000
                  max-rounds: 80
                  patience: 100
                  refresh: 25
                  rank-prior: 0.015
                  preprocess: [unit, center, unit, { pca: { width: 100, whitening: 0.1, rows: 6000 } }, unit]
        # Between distant spaces, 4,000 words find only a part of the map.
        refiners: &widen
          - *settle
          - sdi:
              words: 8000
              max-rounds: 60
              patience: 100
              refresh: 25
              rank-prior: 0.005
              preprocess: [unit, center, unit, { pca: { width: 200, whitening: 0.5 } }, unit]
      - { effort: normal, restarts: 9, initializer: *search, refiners: *widen }
      - effort: thorough
        restarts: 8
        initializer:
          consensus: { population: 20, generations: 10, parents: 3, starts: [{ topics: { draws: 4 } }], grow: *grow }
        refiners: *widen
# More axes, then more words, on the surest pairs.
refiners:
  - polish:
      words: 8000
      frequency-prior: 0.06
      preprocess: &half [unit, center, unit, { pca: { width: 300, whitening: 0.5 } }, unit]
  - polish: { rounds: 4, frequency-prior: 0.06, preprocess: *half }
