# The dictionaries come from a checkout beside this file:
#   git clone https://github.com/codogogo/xling-eval experiments/xling-eval
title: "XLING: the 28 pairs of Glavaš et al. 2019"
notes: ["The supervised pipelines learn from the 5,000 training pairs. No other sees them."]
pairs:
  - name: de-fi
    source: fasttext:de
    target: fasttext:fi
    gold: xling-eval/bli_datasets/de-fi/yacle.test.freq.2k.de-fi.tsv
    dictionary: xling-eval/bli_datasets/de-fi/yacle.train.freq.5k.de-fi.tsv
  - name: de-fr
    source: fasttext:de
    target: fasttext:fr
    gold: xling-eval/bli_datasets/de-fr/yacle.test.freq.2k.de-fr.tsv
    dictionary: xling-eval/bli_datasets/de-fr/yacle.train.freq.5k.de-fr.tsv
  - name: de-hr
    source: fasttext:de
    target: fasttext:hr
    gold: xling-eval/bli_datasets/de-hr/yacle.test.freq.2k.de-hr.tsv
    dictionary: xling-eval/bli_datasets/de-hr/yacle.train.freq.5k.de-hr.tsv
  - name: de-it
    source: fasttext:de
    target: fasttext:it
    gold: xling-eval/bli_datasets/de-it/yacle.test.freq.2k.de-it.tsv
    dictionary: xling-eval/bli_datasets/de-it/yacle.train.freq.5k.de-it.tsv
  - name: de-ru
    source: fasttext:de
    target: fasttext:ru
    gold: xling-eval/bli_datasets/de-ru/yacle.test.freq.2k.de-ru.tsv
    dictionary: xling-eval/bli_datasets/de-ru/yacle.train.freq.5k.de-ru.tsv
  - name: de-tr
    source: fasttext:de
    target: fasttext:tr
    gold: xling-eval/bli_datasets/de-tr/yacle.test.freq.2k.de-tr.tsv
    dictionary: xling-eval/bli_datasets/de-tr/yacle.train.freq.5k.de-tr.tsv
  - name: en-de
    source: fasttext:en
    target: fasttext:de
    gold: xling-eval/bli_datasets/en-de/yacle.test.freq.2k.en-de.tsv
    dictionary: xling-eval/bli_datasets/en-de/yacle.train.freq.5k.en-de.tsv
  - name: en-fi
    source: fasttext:en
    target: fasttext:fi
    gold: xling-eval/bli_datasets/en-fi/yacle.test.freq.2k.en-fi.tsv
    dictionary: xling-eval/bli_datasets/en-fi/yacle.train.freq.5k.en-fi.tsv
  - name: en-fr
    source: fasttext:en
    target: fasttext:fr
    gold: xling-eval/bli_datasets/en-fr/yacle.test.freq.2k.en-fr.tsv
    dictionary: xling-eval/bli_datasets/en-fr/yacle.train.freq.5k.en-fr.tsv
  - name: en-hr
    source: fasttext:en
    target: fasttext:hr
    gold: xling-eval/bli_datasets/en-hr/yacle.test.freq.2k.en-hr.tsv
    dictionary: xling-eval/bli_datasets/en-hr/yacle.train.freq.5k.en-hr.tsv
  - name: en-it
    source: fasttext:en
    target: fasttext:it
    gold: xling-eval/bli_datasets/en-it/yacle.test.freq.2k.en-it.tsv
    dictionary: xling-eval/bli_datasets/en-it/yacle.train.freq.5k.en-it.tsv
  - name: en-ru
    source: fasttext:en
    target: fasttext:ru
    gold: xling-eval/bli_datasets/en-ru/yacle.test.freq.2k.en-ru.tsv
    dictionary: xling-eval/bli_datasets/en-ru/yacle.train.freq.5k.en-ru.tsv
  - name: en-tr
    source: fasttext:en
    target: fasttext:tr
    gold: xling-eval/bli_datasets/en-tr/yacle.test.freq.2k.en-tr.tsv
    dictionary: xling-eval/bli_datasets/en-tr/yacle.train.freq.5k.en-tr.tsv
  - name: fi-fr
    source: fasttext:fi
    target: fasttext:fr
    gold: xling-eval/bli_datasets/fi-fr/yacle.test.freq.2k.fi-fr.tsv
    dictionary: xling-eval/bli_datasets/fi-fr/yacle.train.freq.5k.fi-fr.tsv
  - name: fi-hr
    source: fasttext:fi
    target: fasttext:hr
    gold: xling-eval/bli_datasets/fi-hr/yacle.test.freq.2k.fi-hr.tsv
    dictionary: xling-eval/bli_datasets/fi-hr/yacle.train.freq.5k.fi-hr.tsv
  - name: fi-it
    source: fasttext:fi
    target: fasttext:it
    gold: xling-eval/bli_datasets/fi-it/yacle.test.freq.2k.fi-it.tsv
    dictionary: xling-eval/bli_datasets/fi-it/yacle.train.freq.5k.fi-it.tsv
  - name: fi-ru
    source: fasttext:fi
    target: fasttext:ru
    gold: xling-eval/bli_datasets/fi-ru/yacle.test.freq.2k.fi-ru.tsv
    dictionary: xling-eval/bli_datasets/fi-ru/yacle.train.freq.5k.fi-ru.tsv
  - name: hr-fr
    source: fasttext:hr
    target: fasttext:fr
    gold: xling-eval/bli_datasets/hr-fr/yacle.test.freq.2k.hr-fr.tsv
    dictionary: xling-eval/bli_datasets/hr-fr/yacle.train.freq.5k.hr-fr.tsv
  - name: hr-it
    source: fasttext:hr
    target: fasttext:it
    gold: xling-eval/bli_datasets/hr-it/yacle.test.freq.2k.hr-it.tsv
    dictionary: xling-eval/bli_datasets/hr-it/yacle.train.freq.5k.hr-it.tsv
  - name: hr-ru
    source: fasttext:hr
    target: fasttext:ru
    gold: xling-eval/bli_datasets/hr-ru/yacle.test.freq.2k.hr-ru.tsv
    dictionary: xling-eval/bli_datasets/hr-ru/yacle.train.freq.5k.hr-ru.tsv
  - name: it-fr
    source: fasttext:it
    target: fasttext:fr
    gold: xling-eval/bli_datasets/it-fr/yacle.test.freq.2k.it-fr.tsv
    dictionary: xling-eval/bli_datasets/it-fr/yacle.train.freq.5k.it-fr.tsv
  - name: ru-fr
    source: fasttext:ru
    target: fasttext:fr
    gold: xling-eval/bli_datasets/ru-fr/yacle.test.freq.2k.ru-fr.tsv
    dictionary: xling-eval/bli_datasets/ru-fr/yacle.train.freq.5k.ru-fr.tsv
  - name: ru-it
    source: fasttext:ru
    target: fasttext:it
    gold: xling-eval/bli_datasets/ru-it/yacle.test.freq.2k.ru-it.tsv
    dictionary: xling-eval/bli_datasets/ru-it/yacle.train.freq.5k.ru-it.tsv
  - name: tr-fi
    source: fasttext:tr
    target: fasttext:fi
    gold: xling-eval/bli_datasets/tr-fi/yacle.test.freq.2k.tr-fi.tsv
    dictionary: xling-eval/bli_datasets/tr-fi/yacle.train.freq.5k.tr-fi.tsv
  - name: tr-fr
    source: fasttext:tr
    target: fasttext:fr
    gold: xling-eval/bli_datasets/tr-fr/yacle.test.freq.2k.tr-fr.tsv
    dictionary: xling-eval/bli_datasets/tr-fr/yacle.train.freq.5k.tr-fr.tsv
  - name: tr-hr
    source: fasttext:tr
    target: fasttext:hr
    gold: xling-eval/bli_datasets/tr-hr/yacle.test.freq.2k.tr-hr.tsv
    dictionary: xling-eval/bli_datasets/tr-hr/yacle.train.freq.5k.tr-hr.tsv
  - name: tr-it
    source: fasttext:tr
    target: fasttext:it
    gold: xling-eval/bli_datasets/tr-it/yacle.test.freq.2k.tr-it.tsv
    dictionary: xling-eval/bli_datasets/tr-it/yacle.train.freq.5k.tr-it.tsv
  - name: tr-ru
    source: fasttext:tr
    target: fasttext:ru
    gold: xling-eval/bli_datasets/tr-ru/yacle.test.freq.2k.tr-ru.tsv
    dictionary: xling-eval/bli_datasets/tr-ru/yacle.train.freq.5k.tr-ru.tsv
presets: [unsupervised, vecmap]
pipelines:
  - { name: supervised Procrustes, preset: procrustes }
  - { name: supervised RCSLS, initializer: dictionary, refiners: [rcsls] }
  - { name: supervised auto, preset: auto }
score: mrr
seeds: 3
