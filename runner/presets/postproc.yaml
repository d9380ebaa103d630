# POSTPROC: the best of 25 VecMap runs, over each side's order of similarity (Vulić et al. 2020)
initializer:
  best-of:
    vary:
      source.postproc.alpha: [0, -0.15, 0.15, -0.25, 0.25]
      target.postproc.alpha: [0, -0.15, 0.15, -0.25, 0.25]
    candidates:
      - initializer:
          vecmap: &view { preprocess: [unit, center, unit, postproc, unit, center, unit] }
        refiners: [{ sdi: *view }, { reweight: *view }]
