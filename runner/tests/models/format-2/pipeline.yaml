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
- reweight:
    source-exponent: 0.5
    target-exponent: 0.5
    source-dewhiten: source
    target-dewhiten: target
    width: null
    preprocess:
    - unit
    - center
    - unit
    words: null
