#ifndef CULINT_FRONTEND_SOURCEFILES_H
#define CULINT_FRONTEND_SOURCEFILES_H

#include "Build/Project.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace culint {

/// The files as Clang is to see them for \p U: the disk, under the prelude and
/// \p Overlays, and respelled by respellForClang.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
makeSourceFiles(const Unit &U, const StringMap<std::string> &Overlays);

/// Mends what only nvcc's parser accepts: `<< <` and `>> >` around a launch's
/// configuration, and asm operands with no comma between them. No other token
/// moves, so locations stay true.
void respellForClang(llvm::MutableArrayRef<char> Text);

} // namespace culint

#endif
