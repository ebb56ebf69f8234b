# HGCNMDA on its paper's study, with our default settings. `make data` fetches the files.
data:
  root: ../data/hgcnmda
  links: {file: bio-diease-mirna.csv, types: [disease, mirna], columns: [Mesh.id, mirNA]}
  networks:
    - {file: bio-diease-gene.csv, types: [disease, gene]}
    - {file: bio-mirna-gene.csv, types: [mirna, gene]}
    - {file: bio-ppi.csv, types: [gene, gene]}
  require: gene
model: {name: hgcnmda}
