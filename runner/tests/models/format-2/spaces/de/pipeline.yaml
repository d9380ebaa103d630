seed: 0
effort: normal
max-vocab: 200000
initializer:
  dictionary:
    pin: null
    preprocess:
    - unit
    - center
    - unit
    words: null
refiners:
- procrustes:
    rounds: 0
    direction: forward
    max-rank: 15000
    max-pairs: null
    min-margin: null
    preprocess:
    - unit
    - center
    - unit
    words: null
