target_sources(hgcn PRIVATE
)
