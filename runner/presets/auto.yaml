# The default: learns from seed pairs if there are any, and searches from spellings and vectors
initializer:
  best-of:
    until: aligned
    words: 4000
    preprocess: &axes150 [unit, center, unit, { pca: { width: 150, whitening: 0.25 } }, unit]
    candidates:
      # With seed pairs: the finish that does best on a held-out fifth of them.
      - rows: words
        initializer: { dictionary: { pin: 4 } }
        refiners:
          - best-of:
              by: held-out
              candidates:
                - refiners: [reweight]
                - refiners:
                    - reweight: { preprocess: &half [unit, center, unit, { pca: { width: 300, whitening: 0.5 } }, unit] }
                    - reweight: { handover: { direction: intersection }, preprocess: *half }
                - refiners: [rcsls]
                - refiners: [{ contrastive: { preprocess: *half } }]
                - refiners:
                    - &settle
                      sdi: { words: 4000, max-rounds: 50, patience: 100, refresh: 25, rank-prior: 0.005, preprocess: *axes150 }
                    - &polish { polish: { words: 8000, frequency-prior: 0.06, preprocess: *half } }
                    - &finish { polish: { rounds: 4, frequency-prior: 0.06, preprocess: *half } }
      # Otherwise the `unsupervised` preset, where spellings and seed pairs compete as starts too.
      - rows: words
        initializer:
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
                  consensus:
                    population: 20
                    generations: 10
                    parents: 3
                    starts: [dictionary, romanized, { topics: { draws: 4 } }]
                    grow: *grow
                refiners: *widen
        refiners: [*polish, *finish]
      # Sentences with seed pairs: a rotation for a few, re-weighting for many, or self-learning on the unpaired rows.
      - rows: sentences
        initializer: { dictionary: { pin: 4 } }
        refiners:
          - best-of:
              by: held-out
              candidates:
                - refiners: [{ procrustes: { rounds: 0, preprocess: [unit, center, unit] } }]
                - refiners: [reweight]
                - refiners:
                    - &sentences-settle
                      sdi:
                        words: 8000
                        max-rounds: 40
                        patience: 100
                        refresh: 25
                        preprocess: &axes100 [unit, center, unit, { pca: { width: 100, whitening: 0.25 } }, unit]
                    # Where no row has a true partner, self-learning on more axes learns its own errors by heart.
                    - &sentences-widen
                      sdi:
                        words: 12000
                        max-rounds: 12
                        preprocess: [unit, center, unit, { pca: { width: 160, whitening: 0.5 } }, unit]
                    - &sentences-finish
                      reweight:
                        handover: { direction: union }
                        preprocess: [unit, center, unit, { pca: { width: 300, whitening: 0.5 } }, unit]
      # Sentences without: one matching of topics is often enough.
      - rows: sentences
        initializer:
          best-of:
            until: aligned
            words: 8000
            preprocess: *axes100
            candidates:
              - initializer: { topics: { draws: 4, words: 8000, preprocess: *axes100 } }
                refiners: [*sentences-settle]
              - initializer: &sentences-search
                  consensus:
                    generations: 2
                    parents: 3
                    words: 6000
                    preprocess: *axes100
                    starts: [dictionary, { topics: { draws: 3, words: 12000, preprocess: *axes100 } }]
                    grow: &sentences-grow
                      - sdi: { words: 6000, max-rounds: 40, patience: 100, refresh: 25, preprocess: *axes100 }
                refiners: [*sentences-settle]
              - { effort: normal, restarts: 2, initializer: *sentences-search, refiners: [*sentences-settle] }
              - effort: thorough
                restarts: 4
                initializer:
                  consensus:
                    population: 20
                    generations: 10
                    parents: 3
                    words: 6000
                    preprocess: *axes100
                    starts: [dictionary, { topics: { draws: 4, words: 20000, preprocess: *axes100 } }]
                    grow: *sentences-grow
                refiners: [*sentences-settle]
            # With no true partners, a wrong map can pass every test but that of being found twice.
            confirm:
              - initializer: { topics: { draws: 2, words: 8000, preprocess: *axes100 } }
                refiners: [{ sdi: { words: 4000, max-rounds: 30, preprocess: *axes100 } }]
              - { initializer: { topics: { draws: 4, words: 8000, preprocess: *axes100 } }, refiners: [*sentences-settle] }
              - { initializer: *sentences-search, refiners: [*sentences-settle] }
        refiners: [*sentences-widen, *sentences-finish]
