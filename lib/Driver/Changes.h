#ifndef CULINT_DRIVER_CHANGES_H
#define CULINT_DRIVER_CHANGES_H

#include "Driver/Sources.h"
#include "Facts/Location.h"

namespace culint {

/// The lines of a checkout that differ from a commit, whether they have been
/// committed, staged or neither. Only the files that are asked about are read.
class Changes {
public:
  /// Since the checkout at \p Top branched off \p Revision.
  static Expected<Changes> since(StringRef Top, StringRef Revision,
                                 std::vector<std::string> &Notes);

  /// The lines on either side of a deletion count too.
  Expected<bool> touch(Location Where, Sources &Files);

private:
  /// Each from the first line to the last.
  using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;

  static Expected<Changes> fromCommit(StringRef Top, StringRef Commit);
  Expected<Ranges> changedIn(Name File, Sources &Files);

  std::string Top;
  /// By today's path from Top: the commit's blobs, and its submodules' commits.
  StringMap<std::string> Blobs, Submodules;
  std::map<std::string, Changes> Inner;
  DenseMap<Name, Ranges> Known;
};

} // namespace culint

#endif
