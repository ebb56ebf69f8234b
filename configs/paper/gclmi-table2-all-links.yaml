# GCLMI's Table 2, on all links.
data:
  root: ../../data/lncrnasnp
  links: {file: links.tsv, types: [lncrna, mirna]}
  nodes: {lncrna: lncrna_nodes.tsv, mirna: mirna_nodes.tsv}
  features: {lncrna: lncrna_expression.tsv, mirna: mirna_expression.tsv}
model: {name: gclmi, width: 25, epochs: 200, learning_rate: 0.001, l2: 5e-4, anneal: false, negative_ratio: 3}
compare: [{name: gclmi, label: gclmi (defaults)}, row-cf, column-cf, svd, katz, latent-factor, eplmi, gklomli]
evaluation: {split: links, folds: 5, repeats: 5}
