# Fusion on the HGCNMDA study with all side data. `make data` fetches the files.
data:
  root: ../data/hgcnmda
  links: {file: bio-diease-mirna.csv, types: [disease, mirna], columns: [Mesh.id, mirNA]}
  networks:
    - {file: bio-diease-gene.csv, types: [disease, gene]}
    - {file: bio-mirna-gene.csv, types: [mirna, gene]}
    - {file: bio-ppi.csv, types: [gene, gene]}
  require: gene
  names:
    disease: {file: ../mesh/disease_tree.tsv, columns: [mesh_id, name]}
  ontology:
    disease: {file: ../mesh/disease_tree.tsv, columns: [mesh_id, tree_number]}
  groups:
    mirna: {file: ../mirbase/family.tsv, columns: [mirna, family]}
  sequences:
    mirna: {file: ../mirbase/hairpin.tsv, columns: [mirna, sequence]}
model: {name: fusion}
