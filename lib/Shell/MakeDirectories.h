#ifndef CULINT_SHELL_MAKEDIRECTORIES_H
#define CULINT_SHELL_MAKEDIRECTORIES_H

#include "Shell/Script.h"

namespace culint::shell {

/// Follows the folder in which each line of make's output starts.
class MakeDirectories {
public:
  explicit MakeDirectories(StringRef Top) : Stack{Top.str()} {}

  /// A line such as "make[1]: Entering directory '/src'", in any language.
  void readMessage(StringRef Line);
  /// Looks out for a make that may not say where it goes.
  void noteCommand(const Command &C);
  /// The line has left its shell in \p Directory, for good if \p Lasts.
  void endLine(const std::string &Directory, bool Lasts);

  const std::string &current() const { return Stack.back(); }
  /// Null if there are none.
  const std::shared_ptr<const std::vector<OtherDirectory>> &others() const {
    return Others;
  }

private:
  void enterOrLeave(StringRef Make, StringRef Folder);

  std::vector<std::string> Stack;
  /// Each make whose message is not in English, with its folder.
  SmallVector<std::pair<StringRef, StringRef>> Entered;
  std::shared_ptr<const std::vector<OtherDirectory>> Others;
  /// Those that the current line sends a make to.
  std::vector<std::string> Started;
};

} // namespace culint::shell

#endif
