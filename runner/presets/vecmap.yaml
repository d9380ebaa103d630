# VecMap's unsupervised method, with its full schedule (Artetxe et al. 2018)
initializer: vecmap
refiners: [sdi, reweight]
