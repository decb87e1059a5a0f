#include "Program/DeviceWrites.h"

#include <numeric>

namespace culint {

static constexpr size_t MostWritesPerObject = 16;

static bool mayOverlap(const Span &A, const Span &B) {
  int64_t Period = std::gcd(A.Stride, B.Stride);
  if (Period == 0)
    return A.Offset < B.end() && B.Offset < A.end();
  auto IsBefore = [](const Span &First, const Span &Second) {
    auto IsBounded = [](const Span &S) { return S.isExact() || S.Count != 0; };
    int64_t Steps = First.isExact() ? 0 : First.Count - 1;
    return IsBounded(First) && IsBounded(Second) &&
           First.end() + Steps * First.Stride <= Second.Offset;
  };
  // Two members of an array's elements never meet.
  int64_t Gap = llvm::mod(B.Offset - A.Offset, Period);
  return !IsBefore(A, B) && !IsBefore(B, A) &&
         (Gap < A.Size || Period - Gap < B.Size);
}

void DeviceWrites::add(const Launch *Run, const Value &Address, int64_t Size,
                       function_ref<void(Write &)> Describe) {
  if (!Address.is(Value::Kind::Address))
    return;
  std::vector<Write> &Known = All[{Run, Address.Target}];
  Span Bytes = Span::at(Address, Size);
  if (Known.size() < MostWritesPerObject &&
      llvm::none_of(Known, [&](const Write &W) { return W.Bytes == Bytes; }))
    Describe(Known.emplace_back(Write{Bytes}));
}

const DeviceWrites::Write *DeviceWrites::findFirst(const Launch *Run,
                                                   const Value &Address,
                                                   int64_t Size) const {
  for (const Value &Option : Address.options()) {
    if (!Option.is(Value::Kind::Address))
      continue;
    if (auto It = All.find({Run, Option.Target}); It != All.end())
      for (const Write &W : It->second)
        if (mayOverlap(W.Bytes, Span::at(Option, Size)))
          return &W;
  }
  return nullptr;
}

} // namespace culint
