// fs::TempFile, and so writeToOutput, replaces every `%` of its path with a
// random letter, and so fails in a folder such as `feature%2Fx`.

#ifndef CULINT_SUPPORT_TEMPORARYFILE_H
#define CULINT_SUPPORT_TEMPORARYFILE_H

#include "Support/LLVM.h"

#include <memory>
#include <string>

#include "llvm/Support/ErrorOr.h"

namespace culint {

/// A new file that is removed with this object, or by a signal, unless it has
/// been kept.
class TemporaryFile {
public:
  /// Its path is \p Prefix and some random letters.
  static llvm::ErrorOr<std::unique_ptr<TemporaryFile>>
  create(const Twine &Prefix, unsigned Mode = 0666);
  TemporaryFile(const TemporaryFile &) = delete;
  ~TemporaryFile();

  std::error_code write(function_ref<void(raw_ostream &)> Write) const;
  /// Replaces \p Target in one step.
  std::error_code keepAs(const Twine &Target);

  const std::string Path;
  const int Descriptor;

private:
  TemporaryFile(std::string Path, int Descriptor);

  bool IsKept = false;
};

/// Replaces the plain file \p Path in one step, or leaves it as it is.
std::error_code replaceFile(const Twine &Path,
                            function_ref<void(raw_ostream &)> Write);

/// \p Name in the system's folder for temporary files.
std::string inTemporaryFolder(StringRef Name);
/// Makes a new folder there, whose name starts with \p Prefix.
llvm::ErrorOr<std::string> createTemporaryFolder(StringRef Prefix);

} // namespace culint

#endif
