#include "Exec/Tensors.h"

#include "Models/Tensors.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {

using namespace descriptor;

Bounds describeTensorMember(const Region &Descriptor, Wide Offset,
                            FreeVariable &Is) {
  constexpr Wide MaxSize = Wide{1} << 40, MaxElementSize = 16;
  Is.Spelling = {};
  // The descriptor's owner is the tensor.
  Is.Owner = Is.Owner ? Descriptor.Base->Variable->Owner : nullptr;
  if (Offset == RankAt)
    return {0, MaxRank};
  // It goes with the type, in a way that is not modelled.
  if (Offset == ElementSizeAt) {
    Is.K = FreeVariable::Kind::Unknown;
    return {1, MaxElementSize};
  }
  if (Offset < SizesAt)
    return {};
  auto Axis = static_cast<int64_t>((Offset - SizesAt) / 8);
  Is.Spelling = Name(
      formatv("size({0})", Axis < MaxRank - AxesFromEnd ? Axis : Axis - MaxRank)
          .str());
  Is.IsInnerDimension = Axis != 0;
  Is.IsImplied = Axis != 0;
  return {Axis != 0, MaxSize};
}

} // namespace culint
