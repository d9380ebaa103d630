# Iterative closest points, with its 100 restarts (Hoshen and Wolf 2018)
initializer:
  icp:
    preprocess: []
    restarts: 100
    orient-axes: false
    standardize-rows: true
    procrustes-start: false
    search-epochs: 100
    train-epochs: 50
    tune-epochs: 50
