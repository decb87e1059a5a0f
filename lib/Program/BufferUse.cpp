#include "Program/BufferUse.h"

#include "Program/Placement.h"

namespace culint {

using Kind = Value::Kind;

std::optional<BufferUse> BufferUse::at(const Value &Address, int64_t Size,
                                       Use How) {
  const Value *Only = Address.ifAlways(
      [](const Value &Option) { return Option.is(Kind::Address); });
  if (!Only || How == Use::Unknown ||
      llvm::count_if(Address.options(), std::mem_fn(&Value::isPointer)) != 1)
    return std::nullopt;
  Object &Buffer = *Only->Target;
  if (Buffer.In == Memory::DeviceStack || Buffer.In == Memory::Shared ||
      Buffer.In == Memory::DeviceHeap || isStandIn(*Only) ||
      (Buffer.HasTwins && !Only->IsFirstTwin))
    return std::nullopt;
  return BufferUse{.Buffer = &Buffer,
                   .How = How,
                   .Bytes = Span::at(*Only, Size),
                   .Start = Only->sample(),
                   .IsOfFirstPass =
                       Buffer.HasTwins || Only->Sampled == Sampling::FirstPass,
                   .Trace = Only->Trace};
}

std::optional<BufferUse> BufferUse::ofRange(const Value &Address,
                                            const Value &Bytes, Use How) {
  if (Bytes.isNull())
    return std::nullopt;
  int64_t Size =
      std::clamp<int64_t>(Bytes.asInteger().value_or(1), 1, Span::Unbounded);
  std::optional<BufferUse> Range = at(Address, Size, How);
  if (Range && Range->Bytes.isExact() && Range->Start == 0 &&
      Bytes.Number != 0 && Bytes.K == Range->Buffer->Bytes.K &&
      Bytes.Number == Range->Buffer->Bytes.Number &&
      (Bytes.is(Kind::Integer) ||
       Bytes.byteUnit() == Range->Buffer->Bytes.byteUnit())) {
    Range->IsWhole = true;
    Range->Bytes.Size = Span::Unbounded;
  }
  return Range;
}

void BufferUse::coverIfCounts(const Value &Count) {
  IsWhole |= Start && *Start < Bytes.Stride && !IsOfFirstPass &&
             Count.countsElementsOf(Buffer->Bytes, Bytes.Stride);
}

bool BufferUse::meets(const BufferUse &Other) const {
  if (Buffer != Other.Buffer)
    return false;
  if (IsWhole || Other.IsWhole)
    return Bytes.mayOverlap(Other.Bytes);
  return Start && Other.Start &&
         Span{*Start, Bytes.Size}.mayOverlap({*Other.Start, Other.Bytes.Size});
}

bool BufferUse::isSameAs(const BufferUse &Other) const {
  return Buffer == Other.Buffer && How == Other.How && Bytes == Other.Bytes &&
         Start == Other.Start;
}

} // namespace culint
