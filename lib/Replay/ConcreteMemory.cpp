#include "Replay/ConcreteMemory.h"

namespace culint {

using Kind = Concrete::Kind;
using Cell = ConcreteObject::Cell;

/// What \p Bits bits hold that start \p Skipped bits into \p Whole.
static Concrete partOf(const Cell &Whole, int64_t Skipped, int64_t Bits) {
  const Concrete &V = Whole.Holds;
  if (Bits == Whole.Bits || V.K == Kind::Input || V.asInteger() == 0)
    return V;
  if (V.K != Kind::Integer || Whole.Bits > 64)
    return {};
  return Concrete::integer(
      wrap(V.Number >> Skipped, ScalarType::integer(Bits, /*IsSigned=*/false)));
}

/// The first cell that ends after \p At.
static auto firstAfter(auto &Cells, int64_t At) {
  auto It = Cells.upper_bound(At);
  if (It != Cells.begin() &&
      std::prev(It)->first + std::prev(It)->second.Bits > At)
    --It;
  return It;
}

Concrete ConcreteObject::read(int64_t At, int64_t Bits) const {
  auto It = firstAfter(Cells, At);
  if (It == Cells.end() || It->first >= At + Bits)
    return Default;
  if (It->first > At || It->first + It->second.Bits < At + Bits)
    return {};
  return partOf(It->second, At - It->first, Bits);
}

void ConcreteObject::write(int64_t At, int64_t Bits, const Concrete &V) {
  int64_t End = At + Bits;
  for (auto It = firstAfter(Cells, At); It != Cells.end() && It->first < End;) {
    auto [Begin, Old] = *It;
    It = Cells.erase(It);
    if (Begin < At)
      Cells[Begin] = {At - Begin, partOf(Old, 0, At - Begin)};
    if (int64_t Rest = Begin + Old.Bits - End; Rest > 0)
      Cells[End] = {Rest, partOf(Old, End - Begin, Rest)};
  }
  if (Bits > 0)
    Cells[At] = {Bits, V};
}

void ConcreteObject::copy(int64_t At, const ConcreteObject &From,
                          int64_t FromBit, int64_t Bits) {
  auto Moved = [&](Concrete V) {
    V.Number += V.K == Kind::Input ? (FromBit - At) / 8 : 0;
    return V;
  };
  std::vector<std::pair<int64_t, Cell>> Parts;
  for (auto It = firstAfter(From.Cells, FromBit);
       It != From.Cells.end() && It->first < FromBit + Bits; ++It) {
    int64_t Begin = std::max(It->first, FromBit),
            Length =
                std::min(It->first + It->second.Bits, FromBit + Bits) - Begin;
    Parts.push_back(
        {Begin - FromBit + At,
         {Length, Moved(partOf(It->second, Begin - It->first, Length))}});
  }
  write(At, Bits, Moved(From.Default));
  for (const auto &[Begin, Part] : Parts)
    write(Begin, Part.Bits, Part.Holds);
}

void ConcreteObject::poisonNumbers() {
  Default = {};
  std::erase_if(Cells, [](const auto &Each) {
    return Each.second.Holds.K != Kind::Pointer;
  });
}

} // namespace culint
