# Entropic Gromov-Wasserstein on 2,000 words, then one orthogonal map (Alvarez-Melis and Jaakkola 2018)
initializer:
  gromov-wasserstein: { max-rounds: 1000 }
