#ifndef CULINT_SUPPORT_RELOCATION_H
#define CULINT_SUPPORT_RELOCATION_H

#include "Support/LLVM.h"

#include <string>

namespace culint {

/// Replaces a project's folders by marks, and back, so that what is stored
/// about it holds for a checkout in another place.
class Relocation {
public:
  Relocation() = default;
  Relocation(StringRef SourceRoot, StringRef BuildRoot);

  std::string portable(StringRef Text) const;
  std::string local(StringRef Text) const;

  /// Whether \p Text is a path, in either form.
  static bool isPath(StringRef Text) {
    return !Text.empty() && StringRef("/\2\3").contains(Text.front());
  }

private:
  /// The longer first, since one may lie in the other.
  SmallVector<std::pair<std::string, char>, 2> Marks;
};

/// The deepest folder that holds both; \p Folder may be empty at first.
StringRef commonFolder(StringRef Folder, StringRef Other);

} // namespace culint

#endif
