target_sources(hgcn PRIVATE
  checksum.cpp
  files.cpp
  safetensors.cpp
  yaml.cpp
  bytes.cpp
  cells.cpp
  columns.cpp
  delimited.cpp
  fasta.cpp
  header.cpp
  numbers.cpp
  records.cpp
  row_filter.cpp
  separator.cpp
  table.cpp
  table_writer.cpp
)
if(HGCN_WITH_ARCHIVES)
  target_sources(hgcn PRIVATE workbook.cpp zip.cpp)
endif()
