# Fusion on HMDD v2.0, the field's usual benchmark, from links alone.
data:
  root: ../data/hmdd2
  links: {file: links.tsv, types: [disease, mirna], columns: [disease, mirna]}
model: {name: fusion}
