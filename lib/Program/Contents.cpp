#include "Program/Contents.h"

#include <numeric>

namespace culint {
namespace {

using Kind = Value::Kind;

constexpr size_t MostExactCells = 128;
constexpr size_t MostSpreadCells = 24;

enum class Overlap : uint8_t { None, Aligned, Partial };

std::pair<int64_t, int64_t> bounds(const Span &S) {
  if (!S.isExact() && S.Count == 0)
    return {INT64_MIN, INT64_MAX};
  return {S.Offset,
          S.end() + int64_t{S.Stride} * (S.isExact() ? 0 : S.Count - 1)};
}

Overlap overlap(const Span &A, const Span &B) {
  if (bounds(A).second <= bounds(B).first ||
      bounds(B).second <= bounds(A).first)
    return Overlap::None;
  int64_t Period = std::gcd(A.Stride, B.Stride);
  if (Period == 0)
    return A.Offset == B.Offset && A.Size == B.Size ? Overlap::Aligned
                                                    : Overlap::Partial;
  int64_t Shift = llvm::mod(B.Offset - A.Offset, Period);
  if (Shift == 0 && A.Size == B.Size && A.Size <= Period)
    return Overlap::Aligned;
  return Shift >= A.Size && Period - Shift >= B.Size ? Overlap::None
                                                     : Overlap::Partial;
}

/// Whether every part of \p V is \p V again.
bool isUniform(const Value &V) { return V.K <= Kind::Unknown || V.isNull(); }

Value seenThrough(Overlap How, const Value &V) {
  if (How == Overlap::Aligned)
    return V;
  return isUniform(V) ? Value::of(V.K) : Value();
}

/// A fill that is wider than a write to an unknown place stays as it is, and
/// the write shows through it. Any other cell takes the write in.
bool takesIn(const Contents::Cell &C, const Span &Written) {
  constexpr int64_t WidestScalar = 8;
  return C.Where.Size <= std::max(Written.Size, WidestScalar) ||
         !isUniform(C.Holds);
}

void mayBeWritten(Contents::Cell &C, const Contents::Cell &Write,
                  ValuePool &Pool) {
  if (Overlap How = overlap(C.Where, Write.Where);
      How != Overlap::None && takesIn(C, Write.Where))
    C.Holds = Pool.join(C.Holds, seenThrough(How, Write.Holds));
}

/// Unset memory gives way to any other value, so the code after a loop must
/// learn that the loop has filled it.
bool changesMemory(const Value &Old, const Value &New) {
  return isNews(Old, New) || (Old.is(Kind::Unset) && !New.is(Kind::Unset));
}

bool isOfFirst(const Value &V) {
  return V.Sampled != Sampling::None || V.IsFirstTwin;
}

Value withoutSamples(Value V, ValuePool &Pool) {
  auto Clear = [](Value &Option) {
    Option.Sampled = Sampling::None;
    Option.IsFirstTwin = false;
  };
  Clear(V);
  return Pool.map(V, Clear);
}

} // namespace

bool Span::mayOverlap(const Span &Other) const {
  return overlap(*this, Other) != Overlap::None;
}

Value Contents::read(Span Where, ValuePool &Pool) const {
  Value Result = Value::unset();
  bool IsCovered = false;
  for (const Cell &C : Exact) {
    Overlap How = overlap(C.Where, Where);
    if (How == Overlap::None)
      continue;
    if (How == Overlap::Aligned && Where.isExact())
      return C.Holds;
    Result = Pool.join(Result, seenThrough(How, C.Holds),
                       ValuePool::Offsets::KeepBounds);
    IsCovered |= C.Where.Offset <= bounds(Where).first &&
                 bounds(Where).second <= C.Where.end();
  }
  for (const Cell &C : Spread)
    if (Overlap How = overlap(C.Where, Where); How != Overlap::None)
      Result = Pool.join(Result, seenThrough(How, C.Holds));
  return IsCovered ? Result : Pool.join(Result, Default);
}

Contents::Cell Contents::partOf(const Cell &Whole, int64_t Begin, int64_t End,
                                ValuePool &Pool) const {
  if (End - Begin == Whole.Where.Size)
    return Whole;
  Cell Part{{Begin, End - Begin}, seenThrough(Overlap::Partial, Whole.Holds)};
  for (const Cell &Write : Spread)
    mayBeWritten(Part, Write, Pool);
  return Part;
}

void Contents::overwrite(Span Where, const Value &V, ValuePool &Pool) {
  Cell *First = llvm::partition_point(
      Exact, [&](const Cell &C) { return C.Where.end() <= Where.Offset; });
  Cell *Last = std::find_if(First, Exact.end(), [&](const Cell &C) {
    return C.Where.Offset >= Where.end();
  });
  SmallVector<Cell, 3> New;
  auto KeepPart = [&](const Cell &C, int64_t Begin, int64_t End) {
    if (Begin < End)
      New.push_back(partOf(C, Begin, End, Pool));
  };
  if (First != Last)
    KeepPart(*First, First->Where.Offset, Where.Offset);
  New.push_back({Where, V});
  if (First != Last)
    KeepPart(Last[-1], Where.end(), Last[-1].Where.end());
  Exact.insert(Exact.erase(First, Last), New.begin(), New.end());
}

void Contents::addSpread(const Cell &Write, ValuePool &Pool) {
  for (Cell &C : Exact)
    mayBeWritten(C, Write, Pool);
  auto *Same = llvm::find_if(
      Spread, [&](const Cell &C) { return C.Where == Write.Where; });
  if (Same != Spread.end())
    Same->Holds = Pool.join(Same->Holds, Write.Holds);
  else
    Spread.push_back(Write);
}

void Contents::write(Span Where, const Value &V, bool IsCertain,
                     ValuePool &Pool) {
  if (Where.Size <= 0)
    return;
  if (Where.isExact() && IsCertain) {
    llvm::erase_if(Spread, [&](const Cell &C) {
      return Where.Offset <= bounds(C.Where).first &&
             bounds(C.Where).second <= Where.end();
    });
    overwrite(Where, V, Pool);
  } else if (llvm::any_of(V.options(), isOfFirst)) {
    // What holds of the first element would be read from any.
    return write(Where, withoutSamples(V, Pool), IsCertain, Pool);
  } else if (!V.is(Kind::Unset)) {
    if (V.isPointer() || !Default.is(Kind::Unknown) || !Exact.empty() ||
        !Spread.empty())
      addSpread({Where, V}, Pool);
  }
  forgetIfLarge();
}

void Contents::forgetIfLarge() {
  if (Exact.size() <= MostExactCells && Spread.size() <= MostSpreadCells)
    return;
  // Numbers go first; pointers are what the rules are after.
  Default = Value();
  auto IsNumber = [](const Cell &C) { return !C.Holds.isPointer(); };
  llvm::erase_if(Exact, IsNumber);
  llvm::erase_if(Spread, IsNumber);
  if (Exact.size() <= MostExactCells - 16 &&
      Spread.size() <= MostSpreadCells - 4)
    return;
  forEachPointer(lose);
  *this = Contents();
}

Contents Contents::extract(Span Where, ValuePool &Pool) const {
  Contents Result(Where.isExact() ? Default : Value());
  auto TakeAt = [&](int64_t Offset, int64_t Size) {
    if (Offset >= 0 && Offset + Size <= Where.Size)
      Result.overwrite(
          {Offset, Size},
          read({Where.Offset + Offset, Size, Where.Stride, Where.Count}, Pool),
          Pool);
  };
  if (!Where.isExact()) {
    for (const Cell &C : llvm::concat<const Cell>(Exact, Spread))
      if (C.Holds.isPointer())
        TakeAt(llvm::mod(C.Where.Offset - Where.Offset, int64_t{Where.Stride}),
               C.Where.Size);
    return Result;
  }

  for (const Cell &C : Exact) {
    int64_t Begin = std::max(C.Where.Offset, Where.Offset);
    int64_t End = std::min(C.Where.end(), Where.end());
    if (Begin < End)
      Result.Exact.emplace_back(partOf(C, Begin, End, Pool)).Where.Offset -=
          Where.Offset;
  }
  for (Cell C : Spread) {
    if (overlap(C.Where, Where) == Overlap::None)
      continue;
    C.Where.Offset -= Where.Offset;
    if (!C.Where.isExact() && C.Where.Count == 0 &&
        Where.Size < Span::Unbounded) {
      C.Where.Offset = llvm::mod(C.Where.Offset, int64_t{C.Where.Stride});
      C.Where.Count = std::min<uint64_t>(
          llvm::divideCeil(Where.Size - C.Where.Offset, C.Where.Stride),
          UINT32_MAX);
    }
    Result.Spread.push_back(C);
  }
  return Result;
}

void Contents::paste(Span Where, const Contents &From, bool IsCertain,
                     ValuePool &Pool) {
  auto Place = [&](Span Inner) {
    Inner.Offset += Where.Offset;
    if (!Where.isExact()) {
      Inner.Count = Inner.isExact() ? Where.Count : 0;
      Inner.Stride = std::gcd(Inner.Stride, Where.Stride);
    }
    return Inner;
  };
  IsCertain &= Where.isExact() && Where.Size < Span::Unbounded;
  if (IsCertain) {
    write(Where, From.Default, true, Pool);
  } else {
    if (Default.isNull() && From.Default.is(Kind::Unknown))
      Default = Value();
    for (Cell &C : llvm::concat<Cell>(Exact, Spread)) {
      if (overlap(C.Where, Where) == Overlap::None)
        continue;
      Span Inner = C.Where;
      Inner.Offset -= Where.Offset;
      if (!Where.isExact())
        Inner = {llvm::mod(Inner.Offset, int64_t{Where.Stride}), Inner.Size};
      C.Holds = Pool.join(C.Holds, From.read(Inner, Pool));
    }
    // What lies between the source's cells arrives too.
    int64_t Begin = 0;
    auto FillTo = [&](int64_t End) {
      if (Default.is(Kind::Unset))
        write(Place({Begin, End - Begin}), From.Default, false, Pool);
    };
    for (const Cell &C : From.Exact) {
      FillTo(C.Where.Offset);
      Begin = C.Where.end();
    }
    FillTo(Where.Size);
  }
  // The source's spread cells show through its fills, here as there. So none
  // may be forgotten before those fills have come.
  for (const Cell &C : From.Spread)
    addSpread({Place(C.Where), C.Holds}, Pool);
  for (const Cell &C : From.Exact)
    if (IsCertain)
      overwrite(Place(C.Where), C.Holds, Pool);
    else
      write(Place(C.Where), C.Holds, /*IsCertain=*/false, Pool);
  forgetIfLarge();
}

bool Contents::isChangedBy(const Cell &Write, ValuePool &Pool) const {
  auto Changes = [&](const Value &Old) {
    return changesMemory(Old, Pool.join(Old, Write.Holds));
  };
  // Read as a whole, one unknown element would hide that others are known.
  auto ChangesCell = [&](const Cell &C) {
    return C.Holds.K > Kind::Unknown && C.Where.mayOverlap(Write.Where) &&
           Changes(C.Holds);
  };
  return Changes(read(Write.Where, Pool)) ||
         (Default.isNull() && Changes(Default)) ||
         llvm::any_of(Exact, ChangesCell) || llvm::any_of(Spread, ChangesCell);
}

bool Contents::join(const Contents &Other, ValuePool &Pool) {
  Contents Result(Pool.join(Default, Other.Default));
  bool Changed = changesMemory(Default, Result.Default);
  Result.Spread = Spread;
  for (const Cell &C : Other.Spread) {
    auto *Same = llvm::find_if(
        Result.Spread, [&](const Cell &Mine) { return Mine.Where == C.Where; });
    if (Same == Result.Spread.end()) {
      Changed = Changed || isChangedBy(C, Pool);
      Result.Spread.push_back(C);
      continue;
    }
    Value New = Pool.join(Same->Holds, C.Holds);
    Changed |= isNews(Same->Holds, New);
    Same->Holds = New;
  }

  SmallVector<Span, 8> Places;
  for (const Cell &C : llvm::concat<const Cell>(Exact, Other.Exact))
    Places.push_back(C.Where);
  // Small cells are written last, over the fills that they lie in.
  llvm::sort(Places, [](const Span &A, const Span &B) {
    return std::pair(-A.Size, A.Offset) < std::pair(-B.Size, B.Offset);
  });
  Places.erase(llvm::unique(Places), Places.end());
  for (Span Where : Places) {
    Value Old = read(Where, Pool),
          New = Pool.join(Old, Other.read(Where, Pool));
    Result.overwrite(Where, New, Pool);
    Changed |= changesMemory(Old, New);
  }
  Result.forgetIfLarge();
  *this = std::move(Result);
  return Changed;
}

void Contents::forEachPointer(function_ref<void(const Value &)> Visit) const {
  for (const Cell &C : llvm::concat<const Cell>(Exact, Spread))
    if (C.Holds.isPointer())
      Visit(C.Holds);
}

void Contents::addStep(const Step &Next, ValuePool &Pool) {
  for (Cell &C : llvm::concat<Cell>(Exact, Spread))
    C.Holds = Pool.withStep(C.Holds, Next);
}

} // namespace culint
