#ifndef CULINT_SUPPRESS_CHANGES_H
#define CULINT_SUPPRESS_CHANGES_H

#include "Git/Commit.h"
#include "IR/Location.h"
#include "Suppress/Sources.h"

namespace culint {

/// The lines of a checkout that differ from a commit, whether they have been
/// committed, staged or neither. Only the files that are asked about are read.
class Changes {
public:
  explicit Changes(const Commit &Base) : Base(Base) {}

  /// The lines on either side of a deletion count too.
  Expected<bool> touch(Location Where, Sources &Files);

private:
  /// Each from the first line to the last.
  using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;

  Expected<Ranges> changedIn(Name File, Sources &Files);

  const Commit &Base;
  DenseMap<Name, Ranges> Known;
};

} // namespace culint

#endif
