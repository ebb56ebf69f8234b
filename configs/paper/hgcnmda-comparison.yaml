# HGCNMDA's Figure 7: three similarity methods on the same folds and negatives.
data:
  root: ../../data/hgcnmda
  links: {file: bio-diease-mirna.csv, types: [disease, mirna], columns: [Mesh.id, mirNA]}
  networks:
    - {file: bio-diease-gene.csv, types: [disease, gene]}
    - {file: bio-mirna-gene.csv, types: [mirna, gene]}
    - {file: bio-ppi.csv, types: [gene, gene]}
  require: gene
  ontology: {disease: ../mesh/disease_tree.tsv}
model: {name: hgcnmda, node2vec: {dimensions: 128}, centre: false, filter: gcn, layers: 2,
        width: 32, negatives: farthest, negative_ratio: 1, epochs: 100, learning_rate: 0.001,
        l2: 5e-4, anneal: false}
compare: [imcmda, glnmda, spm]
evaluation: {split: links, folds: 5, negatives: farthest}
