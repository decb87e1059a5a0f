#ifndef CULINT_SUPPORT_TEMPORARYFOLDER_H
#define CULINT_SUPPORT_TEMPORARYFOLDER_H

#include "Support/LLVM.h"

#include <memory>
#include <string>

namespace culint {

/// A folder that lasts as long as this does, or the process that made it.
class TemporaryFolder {
public:
  static Expected<std::unique_ptr<TemporaryFolder>> create();
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const std::string &path() const { return Path; }

  /// Those of this process; safe in a signal handler.
  static void removeAll();

private:
  explicit TemporaryFolder(StringRef Path);

  std::string Path;
  int Owner;
  TemporaryFolder *Older;
};

} // namespace culint

#endif
