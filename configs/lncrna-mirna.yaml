# Fusion on the GCLMI study (lncRNASNP) with profiles and sequences. `make data` fetches the files.
data:
  root: ../data/lncrnasnp
  links: {file: links.tsv, types: [lncrna, mirna]}
  nodes: {lncrna: lncrna_nodes.tsv, mirna: mirna_nodes.tsv}
  features: {lncrna: lncrna_expression.tsv, mirna: mirna_expression.tsv}
  sequences: {lncrna: lncrna_sequences.tsv, mirna: mirna_sequences.tsv}
model: {name: fusion}
