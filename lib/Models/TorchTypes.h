// What PyTorch's types are called in C++ and in Python.

#ifndef CULINT_MODELS_TORCHTYPES_H
#define CULINT_MODELS_TORCHTYPES_H

#include "Support/LLVM.h"

namespace culint {

inline constexpr StringLiteral DefaultTorchType = "float32";

/// The `torch.dtype` of elements of the C++ type \p Spelling; empty for none.
StringRef torchTypeNamed(StringRef Spelling);
/// Likewise for a value of `c10::ScalarType`.
StringRef torchTypeNumbered(int64_t Number);

/// These take a parameter's type as the demangler writes it.
bool isTorchTensor(StringRef Type);
bool isOptional(StringRef Type);

} // namespace culint

#endif
