# What the diagnostics run. `ubdi diagnose --set PATH=VALUE` changes any of it.
preprocess: []
words: 20000
graph-words: 10000
normalize: [unit, center, unit]
drop-top-axis: [dropmax]
narrow: [{ pca: { width: 50 } }]
start: vecmap
learning: [sdi]
finish: [reweight]
success: 0.05
shuffles: 3
adversary: gan
points: 21
offset: 0
