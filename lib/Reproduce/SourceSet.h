#ifndef CULINT_REPRODUCE_SOURCESET_H
#define CULINT_REPRODUCE_SOURCESET_H

#include "Build/Project.h"
#include "Probe/Patch.h"

#include "llvm/ADT/StringSet.h"

namespace culint {

/// The files that some units need, each with its place in a reproducer. Those
/// of the toolkit, of the system and of PyTorch are left out.
class SourceSet {
public:
  /// \p Root is the project's top.
  static Expected<SourceSet> gather(ArrayRef<const Unit *> Units,
                                    StringRef Root);

  /// Where the file or folder \p Path goes; none if it stays where it is.
  std::optional<std::string> placeOf(StringRef Path) const;
  /// Whether any file comes from below \p Folder.
  bool uses(StringRef Folder) const;

  /// By their places.
  probe::Sources Files;
  /// The folder that becomes `src/`.
  std::string Top;
  /// Some file includes a header of PyTorch's.
  bool NeedsTorch = false;

private:
  Error add(const std::string &Path, ArrayRef<std::string> SearchPath);

  /// The include folders outside Top; and those of PyTorch and its Python.
  std::vector<std::string> External, OfTorch;
  llvm::StringSet<> Seen;
};

/// For one of Unit::Flags that names a file or a folder: its option, and that
/// path.
std::optional<std::pair<StringRef, StringRef>> splitPathFlag(StringRef Flag);

} // namespace culint

#endif
