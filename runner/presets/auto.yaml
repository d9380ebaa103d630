# The default: learns from seed pairs if there are any, and searches from spellings and vectors
initializer:
  best-of:
    until: aligned
    words: 4000
    preprocess: &axes150 [unit, center, unit, { pca: { width: 150, whitening: 0.25 } }, unit]
    candidates:
      # With seed pairs: the finish that does best on a held-out fifth of them.
      - initializer: { dictionary: { pin: 4 } }
        refiners:
          - best-of:
              by: held-out
              candidates:
                - refiners: [reweight]
                - refiners:
                    - reweight: { preprocess: &half [unit, center, unit, { pca: { width: 300, whitening: 0.5 } }, unit] }
                    - &mutual { reweight: { handover: { direction: intersection }, preprocess: *half } }
                - refiners: [rcsls]
                - refiners: [{ contrastive: { preprocess: *half } }]
                - refiners:
                    - &settle
                      sdi: { words: 4000, max-rounds: 50, patience: 100, refresh: 25, rank-prior: 0.005, preprocess: *axes150 }
                    - &widen
                      sdi:
                        words: 8000
                        max-rounds: 40
                        patience: 100
                        refresh: 25
                        rank-prior: 0.005
                        preprocess: [unit, center, unit, { pca: { width: 200, whitening: 0.5 } }, unit]
                    - &finish
                      sdi:
                        max-rounds: 13
                        preprocess: [unit, center, unit, { pca: { width: 300, whitening: 0.75 } }, unit]
                    - *mutual
      # Otherwise the `unsupervised` preset, where spellings and seed pairs compete as starts too.
      - initializer:
          best-of:
            until: aligned
            words: 4000
            preprocess: *axes150
            candidates:
              - initializer:
                  consensus:
                    population: 7
                    generations: 2
                    parents: 3
                    agreement: 0.9
                    starts: [dictionary, romanized, { topics: { draws: 2 } }]
                refiners: [*settle]
              - initializer: &search
                  consensus:
                    population: 8
                    starts: [dictionary, romanized, { topics: { draws: 3 } }]
                    grow: &grow
                      - sdi:
                          words: 4000
                          max-rounds: 80
                          patience: 100
                          refresh: 25
                          rank-prior: 0.015
                          preprocess: [unit, center, unit, { pca: { width: 100, whitening: 0.1, rows: 6000 } }, unit]
                refiners: [*settle]
              - { effort: normal, restarts: 9, initializer: *search, refiners: [*settle] }
              - effort: thorough
                restarts: 8
                initializer:
                  consensus:
                    population: 20
                    generations: 10
                    parents: 3
                    starts: [dictionary, romanized, { topics: { draws: 4 } }]
                    grow: *grow
                refiners: [*settle]
        refiners: [*widen, *finish, *mutual]
