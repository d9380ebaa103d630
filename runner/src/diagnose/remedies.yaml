# The commands that the advice gives: the arguments of `ubdi align` after its inputs.
search: [-o, aligned]
drop-top-axis:
  [-o, aligned-dropmax, --preset, vecmap,
   --set, "vecmap.preprocess=[dropmax,unit,center,unit]",
   --set, "sdi.preprocess=[dropmax,unit,center,unit]",
   --set, "reweight.preprocess=[dropmax,unit,center,unit]"]
published: [-o, aligned-vecmap, --preset, vecmap]
restart-adversary: [-o, aligned-restarts, --preset, c-muse-cpu]
seeds: [-o, aligned-seeded]
