# VecMap's supervised method; needs --dictionary
initializer: dictionary
refiners: [reweight]
