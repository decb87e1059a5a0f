- id: culint
  name: culint
  description: Check the whole CUDA project, and report what touches the changed files.
  entry: packaging/pre-commit.sh
  language: script
  files: '\.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tpp)$'
  require_serial: true
