#ifndef CULINT_SUPPRESS_SOURCES_H
#define CULINT_SUPPRESS_SOURCES_H

#include "Support/Files.h"
#include "Support/Name.h"
#include "Support/Text.h"
#include "Suppress/Outline.h"

#include <map>

namespace culint {

/// The project's files as they were checked, each read once.
class Sources {
public:
  explicit Sources(const StringMap<std::string> &Overlays)
      : Overlays(Overlays) {}

  /// As readTextFile, of the unsaved contents if there are any.
  Expected<std::string> read(StringRef Path, StringRef What) const {
    auto It = Overlays.find(Path);
    if (It == Overlays.end())
      return readTextFile(Path, What);
    return withoutByteOrderMark(It->second).str();
  }

  struct File {
    /// Empty if it cannot be read.
    std::string Text;
    std::vector<StringRef> Lines;
  };

  const File &operator[](Name Path) {
    auto [It, IsNew] = Files.try_emplace(Path);
    if (File &New = It->second; IsNew) {
      New.Text =
          llvm::expectedToOptional(read(Path.str(), "source")).value_or("");
      New.Lines = splitLines(New.Text);
    }
    return It->second;
  }

  const Outline &outlineOf(Name Path) {
    return Outlines.try_emplace(Path, StringRef((*this)[Path].Text))
        .first->second;
  }

private:
  const StringMap<std::string> &Overlays;
  std::map<Name, File> Files;
  std::map<Name, Outline> Outlines;
};

} // namespace culint

#endif
