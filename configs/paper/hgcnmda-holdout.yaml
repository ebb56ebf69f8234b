# HGCNMDA's 80/10/10 split, drawn five times.
data:
  root: ../../data/hgcnmda
  links: {file: bio-diease-mirna.csv, types: [disease, mirna], columns: [Mesh.id, mirNA]}
  networks:
    - {file: bio-diease-gene.csv, types: [disease, gene]}
    - {file: bio-mirna-gene.csv, types: [mirna, gene]}
    - {file: bio-ppi.csv, types: [gene, gene]}
  require: gene
model: {name: hgcnmda, node2vec: {dimensions: 128}, centre: false, filter: gcn, layers: 2,
        width: 32, negatives: farthest, negative_ratio: 1, epochs: 100, learning_rate: 0.001,
        l2: 5e-4, anneal: false}
evaluation: {split: holdout, repeats: 5, negatives: farthest}
