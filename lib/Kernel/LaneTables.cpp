#include "Kernel/LaneTables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <numeric>

namespace culint {

ArrayRef<uint16_t> LaneTable::order() const {
  if (Order.empty()) {
    Order.resize(Values.size());
    std::iota(Order.begin(), Order.end(), 0);
    llvm::stable_sort(
        Order, [&](uint16_t A, uint16_t B) { return Values[A] < Values[B]; });
  }
  return Order;
}

LaneTables::LaneTables(BlockShape Shape)
    : Shape(Shape), Count(Shape[0] * Shape[1] * Shape[2]) {
  All = where([](ThreadId) { return true; });
  unsigned Stride = 1;
  for (size_t Axis = 0; Axis != 3; Stride *= Shape[Axis++])
    Indices[Axis] = tabulate(
        [&](ThreadId Thread) { return Thread / Stride % Shape[Axis]; });
}

Lanes LaneTables::tabulate(function_ref<int64_t(ThreadId)> ValueIn) {
  LaneTable New{.Values = std::vector<int64_t>(Count)};
  int64_t Base = ValueIn(0);
  for (ThreadId Thread = 1; Thread != Count; ++Thread) {
    auto Own =
        static_cast<int64_t>(static_cast<uint64_t>(ValueIn(Thread)) - Base);
    New.Values[Thread] = Own;
    New.Min = std::min(New.Min, Own);
    New.Max = std::max(New.Max, Own);
  }
  if (New.Min == New.Max)
    return {Base};
  // The top values are DenseMap's own.
  const LaneTable *&Known =
      ByHash[llvm::xxh3_64bits(
                 {reinterpret_cast<const uint8_t *>(New.Values.data()),
                  Count * sizeof(int64_t)}) >>
             1];
  if (!Known || Known->Values != New.Values)
    Known = &Tables.emplace_back(std::move(New));
  return {Base, Known};
}

Lanes LaneTables::apply(uint64_t How, Lanes A, Lanes B,
                        function_ref<int64_t(int64_t, int64_t)> Compute) {
  if (!A.Table && !B.Table)
    return {Compute(A.Base, B.Base)};
  auto [It, IsNew] =
      Results.try_emplace({How, A.Table, A.Base, B.Table, B.Base});
  if (IsNew)
    It->second = tabulate(
        [&](ThreadId Thread) { return Compute(A.in(Thread), B.in(Thread)); });
  return It->second;
}

Lanes LaneTables::add(Lanes A, Lanes B, int64_t Factor) {
  auto Sum = [Factor](uint64_t X, uint64_t Y) {
    return static_cast<int64_t>(X + Y * Factor);
  };
  int64_t Base = Sum(A.Base, B.Base);
  if (!B.Table || (!A.Table && Factor == 1))
    return {Base, B.Table ? B.Table : A.Table};
  // The factor stands in the key where no base is needed.
  return {Base,
          apply(0, {0, A.Table}, {Factor, B.Table}, [&](int64_t X, int64_t Y) {
            return Sum(X, static_cast<uint64_t>(Y) - Factor);
          }).Table};
}

LaneMask LaneTables::where(function_ref<bool(ThreadId)> Holds) const {
  LaneMask Threads;
  for (ThreadId Thread = 0; Thread != Count; ++Thread)
    Threads[Thread] = Holds(Thread);
  return Threads;
}

const LaneMask &LaneTables::within(Lanes A, Bounds Limits) {
  static const LaneMask None;
  Bounds Met = Limits.meet(A.range());
  if (Met.isEmpty() || Met == A.range())
    return Met.isEmpty() ? None : All;
  Met = Met + Bounds::exactly(-Wide{A.Base});
  auto [It, IsNew] = Masks.try_emplace({A.Table, Met.Min, Met.Max});
  if (IsNew)
    It->second = where([&](ThreadId Thread) {
      return Met.contains(Wide{A.Table->Values[Thread]});
    });
  return It->second;
}

/// Whether no byte of one lies between the first and the last of the other.
static bool areFarApart(const LaneSpan &A, const LaneSpan &B) {
  Bounds X = A.At.range(), Y = B.At.range();
  return X.Min >= Y.Max + B.Size || Y.Min >= X.Max + A.Size;
}

bool LaneTables::mayOverlap(const LaneSpan &A, const LaneSpan &B,
                            bool OfTwoBlocks) {
  if (areFarApart(A, B))
    return false;
  auto [It, IsNew] = Overlaps.try_emplace(
      {uint64_t{A.Size} << 32 | B.Size, A.At.Table,
       static_cast<int64_t>(static_cast<uint64_t>(A.At.Base) - B.At.Base),
       B.At.Table, OfTwoBlocks});
  bool &Found = It->second;
  if (IsNew)
    forEachOverlap(A, All, B, All, [&](ThreadId First, ThreadId Second) {
      return Found = OfTwoBlocks || First != Second;
    });
  return Found;
}

void LaneTables::forEachOverlap(
    const LaneSpan &A, const LaneMask &InA, const LaneSpan &B,
    const LaneMask &InB, function_ref<bool(ThreadId, ThreadId)> Visit) const {
  auto InOrder = [&](const Lanes &Address, const LaneMask &Present) {
    SmallVector<std::pair<Wide, ThreadId>, 128> Threads;
    ArrayRef<uint16_t> Order =
        Address.Table ? Address.Table->order() : ArrayRef<uint16_t>();
    for (ThreadId Rank = 0; Rank != Count; ++Rank)
      if (ThreadId Thread = Order.empty() ? Rank : Order[Rank]; Present[Thread])
        Threads.emplace_back(
            Wide{Address.Base} +
                (Address.Table ? Address.Table->Values[Thread] : 0),
            Thread);
    return Threads;
  };
  auto Others = InOrder(B.At, InB);
  ArrayRef Rest(Others);
  for (auto [Begin, First] : InOrder(A.At, InA)) {
    while (!Rest.empty() && Rest.front().first + B.Size <= Begin)
      Rest = Rest.drop_front();
    for (auto [Offset, Second] : Rest) {
      if (Offset >= Begin + A.Size)
        break;
      if (Visit(First, Second))
        return;
    }
  }
}

void LaneTableCache::trim() {
  constexpr size_t MaxBytes = size_t{32} << 20;
  size_t Bytes = 0;
  for (const LaneTables &Each : llvm::make_second_range(All))
    Bytes += Each.bytes();
  if (Bytes > MaxBytes)
    All.clear();
}

} // namespace culint
