# GCLMI's Table 1: 10 folds, 20 times.
data:
  root: ../../data/lncrnasnp
  links: {file: links.tsv, types: [lncrna, mirna]}
  nodes: {lncrna: lncrna_nodes.tsv, mirna: mirna_nodes.tsv}
  features: {lncrna: lncrna_expression.tsv, mirna: mirna_expression.tsv}
model: {name: gclmi, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 3}
evaluation: {split: links, folds: 10, repeats: 20}
