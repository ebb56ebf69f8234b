target_sources(hgcn PRIVATE
  candidates.cpp
  comparison.cpp
  evaluation.cpp
  folds_file.cpp
  job_json.cpp
  job_runner.cpp
  job_store.cpp
  metrics.cpp
  options.cpp
  outcome.cpp
  rank_fold.cpp
  scheduling.cpp
  sort.cpp
  splits.cpp
  statistics.cpp
  test_negatives.cpp
  tuning.cpp
)
# Kept jobs are named after the build, so it must have an identity that any change alters.
target_link_options(hgcn PRIVATE LINKER:--build-id)
