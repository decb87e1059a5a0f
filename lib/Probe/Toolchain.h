#ifndef CULINT_PROBE_TOOLCHAIN_H
#define CULINT_PROBE_TOOLCHAIN_H

#include "Probe/Result.h"
#include "Shell/Script.h"

namespace culint::probe {

/// What the user asked for. Anything may be empty.
struct ToolchainRequest {
  std::string Nvcc;
  std::string HostCompiler;
  std::string Arch;
  std::vector<std::string> Flags;
};

/// The user's compilers, which stand in for the `nvcc` and `g++` of a pair's
/// build steps.
class Toolchain {
public:
  /// Fails if nvcc refuses the architecture or a flag, which would otherwise
  /// look like the failure of every fix. \p Device gives the default
  /// architecture.
  static Expected<Toolchain> find(const ToolchainRequest &Request,
                                  const std::optional<Gpu> &Device);

  /// \p Step as it is to be run here.
  Command translate(const Command &Step) const;

  const Compilers &description() const { return Description; }

private:
  /// Each is a program and its first arguments.
  std::vector<std::string> Nvcc;
  std::vector<std::string> Host;
  /// Where the toolkit's libraries are.
  std::vector<std::string> LibraryFolders;
  Compilers Description;
};

/// The compute-sanitizer on the PATH, or else beside \p Nvcc or the default
/// nvcc; empty if there is none.
std::string findSanitizer(StringRef Nvcc);

} // namespace culint::probe

#endif
