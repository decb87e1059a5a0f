version: 1
fault: >-
  A kernel reaches `std::max`, a `constexpr` host function, with a value that is
  known only at run time. nvcc warns, and drops the call.
fix: >-
  Compile with `--expt-relaxed-constexpr`.
fails-at: run
shows: 'wrong value: the larger'
