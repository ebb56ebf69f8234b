# GCLMI on its paper's study, with our default settings. `make data` fetches the files.
data:
  root: ../data/lncrnasnp
  links: {file: links.tsv, types: [lncrna, mirna]}
  nodes: {lncrna: lncrna_nodes.tsv, mirna: mirna_nodes.tsv}
  features: {lncrna: lncrna_expression.tsv, mirna: mirna_expression.tsv}
model: {name: gclmi}
