// How the models in data/tensors.yaml keep a tensor. Its first word points to a
// *descriptor*, which has the address of its elements and its shape.

#ifndef CULINT_MODELS_TENSORS_H
#define CULINT_MODELS_TENSORS_H

#include "Facts/OwnFunctions.h"
#include "Support/LLVM.h"

namespace culint {

namespace descriptor {

/// In bytes. Each member has eight.
inline constexpr int64_t RankAt = 8, TypeAt = 16, ElementSizeAt = 24,
                         SizesAt = 32;

/// A tensor whose rank is not known has this many dimensions, of which
/// `size(0)` is the first and `size(-1)` the last.
inline constexpr int64_t MaxRank = 8;
/// Of those, the last ones, which only a negative axis names.
inline constexpr int64_t AxesFromEnd = 2;

} // namespace descriptor

/// A list of models for the member functions of \p Tensors; empty for none.
std::string modelsOfTensors(ArrayRef<OwnTensor> Tensors);

} // namespace culint

#endif
