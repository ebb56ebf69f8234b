# GCLMI as published. The paper states no width, rate or penalty; these are the first author's for
# the sister model GCMDR.
data:
  root: ../../data/lncrnasnp
  links: {file: links.tsv, types: [lncrna, mirna]}
  nodes: {lncrna: lncrna_nodes.tsv, mirna: mirna_nodes.tsv}
  features: {lncrna: lncrna_expression.tsv, mirna: mirna_expression.tsv}
model:
  name: gclmi
  width: 25
  negative_ratio: 3
  epochs: 200
  learning_rate: 0.001
  l2: 5e-4
  anneal: false
evaluation: {split: links, folds: 5, repeats: 20}
