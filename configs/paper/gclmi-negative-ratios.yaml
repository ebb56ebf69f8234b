# GCLMI's Figures 5 and 6: p negatives for each link. The report has the loss and error curves.
data:
  root: ../../data/lncrnasnp
  links: {file: links.tsv, types: [lncrna, mirna]}
  nodes: {lncrna: lncrna_nodes.tsv, mirna: mirna_nodes.tsv}
  features: {lncrna: lncrna_expression.tsv, mirna: mirna_expression.tsv}
model: {name: gclmi, label: p = 3, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 3}
compare:
  - {name: gclmi, label: p = 0, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 0}
  - {name: gclmi, label: p = 0.5, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 0.5}
  - {name: gclmi, label: p = 1, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 1}
  - {name: gclmi, label: p = 5, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 5}
  - {name: gclmi, label: p = 10, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 10}
evaluation: {split: links, folds: 5, repeats: 2}
