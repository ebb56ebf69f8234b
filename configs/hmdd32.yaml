# Fusion on HMDD v3.2: train on the links up to a cut-off and foresee the later ones.
# PubMed identifiers grow with time, so a link's first one serves as its date. links.tsv has
# the columns `mirna`, `mesh_id`, `disease` and `first_pmid`; `make data` fetches MeSH and miRBase.
data:
  root: ../data/hmdd32
  links: {file: links.tsv, types: [disease, mirna], columns: [mesh_id, mirna], date: first_pmid}
  names:
    disease: {file: links.tsv, columns: [mesh_id, disease]}
  ontology:
    disease: {file: ../mesh/disease_tree.tsv, columns: [mesh_id, tree_number]}
  groups:
    mirna: {file: ../mirbase/family.tsv, columns: [mirna, family]}
  sequences:
    mirna: {file: ../mirbase/hairpin.tsv, columns: [mirna, sequence]}
model: {name: fusion}
evaluation: {split: time, cutoff: 27000000}
