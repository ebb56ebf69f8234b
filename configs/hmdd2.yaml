# Fusion on HMDD v2.0, the field's usual benchmark, from links alone.
# links.tsv has one link a row, in the columns `disease` and `mirna`.
data:
  root: ../data/hmdd2
  links: {file: links.tsv, types: [disease, mirna], columns: [disease, mirna]}
model: {name: fusion}
