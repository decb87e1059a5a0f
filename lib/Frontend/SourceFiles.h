#ifndef CULINT_FRONTEND_SOURCEFILES_H
#define CULINT_FRONTEND_SOURCEFILES_H

#include "Build/Project.h"
#include "Frontend/FileLog.h"

namespace culint {

/// \p Disk, and the prelude.
FileSystem withPrelude(const FileSystem &Disk);

/// Likewise, and respelled by respellForClang if \p U is CUDA.
FileSystem filesFor(const Unit &U, const FileSystem &Disk);

/// Mends what only nvcc's parser accepts. No other token moves, so locations
/// stay true.
/// - `<< <` and `>> >` around a launch's configuration.
/// - Operands of an asm statement with no comma between them.
/// - `#define UNROLL #pragma unroll`, which works since nvcc reads its own
///   preprocessed text again. The macro becomes empty.
/// - `class A = class T::alias` among a template's parameters.
/// - `int n = n` among a function's, where nvcc takes an outer `n`. That
///   becomes the prelude's `$`, whose value is not known.
void respellForClang(llvm::MutableArrayRef<char> Text);

} // namespace culint

#endif
