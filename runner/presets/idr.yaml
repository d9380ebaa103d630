# Iterative dimension reduction: VecMap on 50 principal axes, then on ever more (Li et al. 2020)
initializer:
  vecmap:
    # The paper's ablations: `pca` for `dropmax` keeps the strongest axis, and a width of 300 runs one stage.
    preprocess: [&reduce { dropmax: { width: &start 50 } }, unit, center, unit]
refiners:
  - idr: { start: *start, reduce: *reduce, stages: [sdi, reweight] }
