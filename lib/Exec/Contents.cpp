#include "Exec/Contents.h"

namespace culint {

using Kind = Value::Kind;
using Overlap = Span::Overlap;

static constexpr size_t MaxExactCells = 512, MaxWeakCells = 192, MaxRecent = 16;
static constexpr int64_t WidestScalar = 64;

static bool isFill(const Value &V) { return V.K <= Kind::Opaque || V.isNull(); }

static bool showsWeakWrites(const Span &Where, const Value &V) {
  return Where.Size > WidestScalar && isFill(V);
}

/// What some of the bits of \p V are.
static Value seenThrough(Overlap How, const Value &V) {
  if (How == Overlap::Aligned || isFill(V))
    return V;
  return Value::opaque();
}

/// The fill \p V, for a region that starts \p Bytes further on.
static Value rebased(Value V, const Term *Bytes, TermPool &Terms) {
  if (V.is(Kind::Opaque) && V.Number)
    V.Number = Bytes ? Terms.add(V.Number, Bytes) : nullptr;
  return V;
}

static const Term *offsetOf(const Place &At, TermPool &Terms) {
  return At.Bits.isExact() && !At.Offset ? Terms.constant(At.Bits.First / 8)
                                         : At.Offset;
}

ArrayRef<Contents::Cell> Contents::exactCellsIn(const Span &Where) const {
  const Cell *First = llvm::partition_point(
      Exact, [&](const Cell &C) { return C.Where.end() <= Where.First; });
  return {First, std::partition_point(First, Exact.end(), [&](const Cell &C) {
            return C.Where.First < Where.end();
          })};
}

Value Contents::partOf(const Cell &Whole, const Span &Part,
                       ValuePool &Pool) const {
  if (Part == Whole.Where)
    return Whole.Holds;
  if (!isFill(Whole.Holds) && Whole.Holds.asInteger() &&
      Whole.Where.Size <= WidestScalar && Whole.Where.covers(Part))
    return Pool.integer(
        wrap(Whole.Holds.Number->Number >> (Part.First - Whole.Where.First),
             ScalarType::integer(Part.Size, /*IsSigned=*/false)));
  Value Result = seenThrough(Overlap::Partial, Whole.Holds);
  if (showsWeakWrites(Whole.Where, Whole.Holds) && Part.Size <= WidestScalar)
    for (const Cell &C : Weak)
      if (Overlap How = C.Where.overlap(Part); How != Overlap::None)
        Result = Pool.merge(Result, seenThrough(How, C.Holds));
  return Result;
}

Value Contents::segment(const Span &Where, ValuePool &Pool) const {
  ArrayRef<Cell> Cells = exactCellsIn(Where);
  return partOf(Cells.empty() ? Cell{Everywhere, Default} : Cells.front(),
                Where, Pool);
}

Value Contents::read(const Place &At, ValuePool &Pool) const {
  const Span &Where = At.Bits;
  for (const Recent &Each : Latest)
    if (Each.At.Offset == At.Offset && Each.At.Bits.Size == Where.Size &&
        (Each.At.Bits.First - Where.First) % 8 == 0)
      return Each.Holds;
  ArrayRef<Cell> Cells = exactCellsIn(Where);
  bool IsInOne = Cells.size() == 1 && Cells[0].Where.covers(Where);
  if (Where.isExact() && Weak.empty() && (IsInOne || Cells.empty()))
    return IsInOne ? partOf(Cells[0], Where, Pool) : Default;
  if (IsInOne && Where.isExact() &&
      !showsWeakWrites(Cells[0].Where, Cells[0].Holds))
    return partOf(Cells[0], Where, Pool);

  Value Result;
  int64_t Covered = Where.First;
  for (const Cell &C : Cells) {
    if (Overlap How = C.Where.overlap(Where); How != Overlap::None)
      Result = Pool.merge(Result, seenThrough(How, C.Holds));
    // What lies between the elements' members is not read.
    if (C.Where.First <= Covered && C.Where.end() >= Covered + Where.Size &&
        !Where.isExact())
      Covered += ((C.Where.end() - Covered - Where.Size) / Where.Stride + 1) *
                 Where.Stride;
    else if (C.Where.First <= Covered && Where.isExact())
      Covered = C.Where.end();
  }
  for (const Cell &C : Weak)
    if (Overlap How = C.Where.overlap(Where); How != Overlap::None)
      Result = Pool.merge(Result, seenThrough(How, C.Holds));
  if (Covered < (Where.isExact() ? Where.end() : Where.Last + 1))
    Result = Pool.merge(Result, Default);
  return Result.isPointer() ? Pool.forAnyElement(Result) : Result;
}

void Contents::overwrite(const Span &Where, const Value &V, ValuePool &Pool) {
  ArrayRef<Cell> Old = exactCellsIn(Where);
  Cell *At = Exact.begin() + (Old.data() - Exact.data());
  if (Old.size() == 1 && Old[0].Where == Where) {
    At->Holds = V;
    return;
  }
  SmallVector<Cell, 3> New;
  auto KeepPart = [&](const Cell &C, int64_t Begin, int64_t End) {
    if (Span Part = Span::exactly(Begin, End - Begin); Begin < End)
      New.push_back({Part, partOf(C, Part, Pool)});
  };
  if (!Old.empty())
    KeepPart(Old.front(), Old.front().Where.First, Where.First);
  New.push_back({Where, V});
  if (!Old.empty())
    KeepPart(Old.back(), Where.end(), Old.back().Where.end());
  Exact.insert(Exact.erase(At, At + Old.size()), New.begin(), New.end());
}

void Contents::addWeak(const Span &Where, const Value &V, ValuePool &Pool) {
  bool IsHidden = false;
  for (const Cell &Old : exactCellsIn(Where)) {
    Cell &C = Exact[&Old - Exact.data()];
    Overlap How = C.Where.overlap(Where);
    if (How == Overlap::None || showsWeakWrites(C.Where, C.Holds))
      continue;
    C.Holds = Pool.merge(C.Holds, seenThrough(How, V));
    IsHidden |= C.Where.covers(Where);
  }
  if (IsHidden)
    return;
  for (Cell &C : Weak)
    if (C.Where == Where || (C.Where.overlap(Where) == Overlap::Aligned &&
                             C.Where.Stride == Where.Stride)) {
      C.Where.First = std::min(C.Where.First, Where.First);
      C.Where.Last = std::max(C.Where.Last, Where.Last);
      C.Holds = Pool.merge(C.Holds, V);
      return;
    }
  Weak.push_back({Where, V});
}

void Contents::invalidateRecent(const Place &Written) {
  llvm::erase_if(Latest, [&](const Recent &Each) {
    return Each.At.Bits.mayOverlap(Written.Bits);
  });
  if (Latest.size() == MaxRecent)
    Latest.erase(Latest.begin());
}

void Contents::write(const Place &At, const Value &V, bool IsCertain,
                     ValuePool &Pool) {
  const Span &Where = At.Bits;
  if (Where.Size <= 0)
    return;
  invalidateRecent(At);
  if (Where.isExact() && IsCertain) {
    llvm::erase_if(Weak, [&](const Cell &C) { return Where.covers(C.Where); });
    overwrite(Where, V, Pool);
  } else if (!V.is(Kind::Unset)) {
    addWeak(Where, Pool.forAnyElement(V), Pool);
    if (IsCertain && At.Offset && Where.Size <= WidestScalar &&
        !V.is(Kind::Opaque))
      Latest.push_back({At, V});
  }
  havocIfLarge(Pool);
}

void Contents::reset(const Value &Fill) {
  Default = Fill;
  Exact.clear();
  Weak.clear();
  Latest.clear();
}

void Contents::assign(const Contents &Other) {
  reset(Other.Default);
  Exact = Other.Exact;
  Weak = Other.Weak;
}

void Contents::fillGaps(const Value &Fill) {
  auto IsNumber = [](const Cell &C) { return !C.Holds.isPointer(); };
  llvm::erase_if(Exact, IsNumber);
  llvm::erase_if(Weak, IsNumber);
  Latest.clear();
  Default = Fill;
}

void Contents::fillUnset(const Value &Fill) {
  auto Filled = [&](const Value &V) { return V.is(Kind::Unset) ? Fill : V; };
  transform(Filled);
  Default = Filled(Default);
}

void Contents::havocNumbers(const Span &Where, const Value &Fill,
                            ValuePool &Pool) {
  if (!read({Where}, Pool).isPointer())
    write({Where}, Fill, /*IsCertain=*/false, Pool);
}

void Contents::havocIfLarge(ValuePool &Pool) {
  if (Exact.size() <= MaxExactCells && Weak.size() <= MaxWeakCells)
    return;
  // Numbers go first; pointers are what most rules are after.
  fillGaps(Pool.anything({Reason::Budget}));
  if (Exact.size() <= MaxExactCells / 2 && Weak.size() <= MaxWeakCells / 2)
    return;
  forEachValue([&](const Value &V) {
    for (const Value &Option : V.options())
      if (Option.target())
        Pool.Dropped.push_back(Option.Target);
  });
  reset(Value(Default));
}

Contents Contents::extract(const Place &From, ValuePool &Pool) const {
  const Span &Where = From.Bits;
  TermPool &Terms = Pool.Terms;
  const Term *Offset = offsetOf(From, Terms);
  Contents Result(rebased(Default, Offset, Terms));
  if (Where.isExact()) {
    for (const Cell &C : exactCellsIn(Where)) {
      int64_t Begin = std::max(C.Where.First, Where.First);
      Span Part =
          Span::exactly(Begin, std::min(C.Where.end(), Where.end()) - Begin);
      Result.Exact.push_back({Part.movedBy(-Where.First),
                              rebased(partOf(C, Part, Pool), Offset, Terms)});
    }
    for (const Cell &C : Weak) {
      if (!C.Where.mayOverlap(Where))
        continue;
      Span Part = C.Where.movedBy(-Where.First);
      if (!Part.isExact()) {
        Part.First +=
            std::max<int64_t>(0, (-Part.First - Part.Size) / Part.Stride + 1) *
            Part.Stride;
        Part.First -= Part.First > Part.Last ? Part.Stride : 0;
        Part.Last = std::min(
            Part.Last,
            Part.First + std::max<int64_t>(0, Where.Size - 1 - Part.First) /
                             Part.Stride * Part.Stride);
        Part.Stride = Part.isExact() ? 0 : Part.Stride;
      }
      Result.Weak.push_back({Part, C.Holds});
    }
    return Result;
  }

  // Of an element that is not known, each member is read by itself.
  SmallVector<Span, 8> Members;
  for (const Cell &C : llvm::concat<const Cell>(Exact, Weak)) {
    if (!C.Where.mayOverlap(Where))
      continue;
    int64_t Start = llvm::mod(C.Where.First - Where.First, Where.Stride);
    bool IsOneMember = C.Where.Size <= WidestScalar &&
                       Where.Size <= Where.Stride &&
                       C.Where.Stride % Where.Stride == 0 &&
                       Start + C.Where.Size <= Where.Size;
    if (Span Member = Span::exactly(Start, C.Where.Size); !IsOneMember)
      Result.Default =
          Pool.merge(Result.Default, seenThrough(Overlap::Partial, C.Holds));
    else if (!llvm::is_contained(Members, Member))
      Members.push_back(Member);
  }
  for (const Span &Member : Members) {
    Place Inner{Where.movedBy(Member.First),
                Offset ? Terms.add(Offset, Member.First / 8) : nullptr};
    Inner.Bits.Size = Member.Size;
    Result.overwrite(Member, rebased(read(Inner, Pool), Offset, Terms), Pool);
  }
  return Result;
}

void Contents::paste(const Place &To, const Contents &Bytes, bool IsCertain,
                     ValuePool &Pool) {
  const Span &Where = To.Bits;
  TermPool &Terms = Pool.Terms;
  const Term *Offset = offsetOf(To, Terms);
  const Term *Back = Offset ? Terms.scale(Offset, -1) : nullptr;
  auto PlaceOf = [&](const Span &Inner) {
    Span Bits{Where.First + Inner.First, Where.Last + Inner.Last, Inner.Size,
              std::gcd(Where.Stride, Inner.Stride)};
    return Place{Bits, To.Offset && Inner.isExact()
                           ? Terms.add(Offset, Inner.First / 8)
                           : nullptr};
  };
  auto Write = [&](const Span &Inner, const Value &V) {
    write(PlaceOf(Inner), rebased(V, Back, Terms), IsCertain, Pool);
  };
  // The source's weak writes show through its fills, here as there. They must
  // not reach its scalars, which come last.
  int64_t Begin = 0;
  for (const Cell &C : Bytes.Exact) {
    Write(Span::exactly(Begin, C.Where.First - Begin), Bytes.Default);
    if (showsWeakWrites(C.Where, C.Holds))
      Write(C.Where, C.Holds);
    Begin = C.Where.end();
  }
  Write(Span::exactly(Begin, Where.Size - Begin), Bytes.Default);
  for (const Cell &C : Bytes.Weak)
    write(PlaceOf(C.Where), C.Holds, /*IsCertain=*/false, Pool);
  for (const Cell &C : Bytes.Exact)
    if (!showsWeakWrites(C.Where, C.Holds))
      Write(C.Where, C.Holds);
}

void Contents::combine(const Contents &Other, Combiner Combine,
                       ValuePool &Pool) {
  auto Both = [&](const Span &Where, const Value &A, const Value &B,
                  bool IsWeak) {
    return A == B ? A : Combine(Where, A, B, IsWeak);
  };
  Pool.Terms.Effort += 16 * (1 + Exact.size() + Other.Exact.size()) +
                       Weak.size() * (Exact.size() + Other.Weak.size());
  SmallVector<int64_t, 32> Ends;
  for (const Cell &C : llvm::concat<const Cell>(Exact, Other.Exact))
    llvm::append_values(Ends, C.Where.First, C.Where.end());
  llvm::sort(Ends);
  Ends.erase(llvm::unique(Ends), Ends.end());
  SmallVector<Cell, 1> Cells;
  for (size_t Index = 1; Index < Ends.size(); ++Index) {
    Span Where = Span::exactly(Ends[Index - 1], Ends[Index] - Ends[Index - 1]);
    if (!exactCellsIn(Where).empty() || !Other.exactCellsIn(Where).empty())
      Cells.push_back(
          {Where, Both(Where, segment(Where, Pool), Other.segment(Where, Pool),
                       Where.Size > WidestScalar)});
  }
  Exact = std::move(Cells);
  Default = Both(Everywhere, Default, Other.Default, /*IsWeak=*/true);

  for (const Cell &Theirs : Other.Weak) {
    Cell *Mine = llvm::find_if(Weak, [&](const Cell &C) {
      return C.Where == Theirs.Where ||
             (C.Where.Stride == Theirs.Where.Stride &&
              C.Where.overlap(Theirs.Where) == Overlap::Aligned);
    });
    if (Mine == Weak.end())
      Mine = &Weak.emplace_back(Cell{Theirs.Where, {}});
    if (!Mine->Where.covers(Theirs.Where)) {
      // Going all the way at once lets a loop settle.
      Mine->Where.First = std::min(Mine->Where.First, Theirs.Where.First);
      if (int64_t Stride = Mine->Where.Stride;
          Theirs.Where.Last > Mine->Where.Last)
        Mine->Where.Last += (Span::Far - Mine->Where.Last) / Stride * Stride;
      Combine(Mine->Where, {}, Theirs.Holds, /*IsWeak=*/true);
    }
    Mine->Holds = Both(Mine->Where, Mine->Holds, Theirs.Holds, /*IsWeak=*/true);
  }
  llvm::erase_if(Latest, [&](const Recent &Mine) {
    if (llvm::any_of(Other.Latest, [&](const Recent &Theirs) {
          return Theirs.At.Offset == Mine.At.Offset &&
                 Theirs.At.Bits == Mine.At.Bits && Theirs.Holds == Mine.Holds;
        }))
      return false;
    Combine(Mine.At.Bits, {}, Mine.Holds, /*IsWeak=*/true);
    return true;
  });
  havocIfLarge(Pool);
}

void Contents::revise(const Contents &Other, Combiner Revise, ValuePool &Pool) {
  for (Cell &C : Exact)
    if (C.Where.Size <= WidestScalar)
      if (Value Theirs = Other.read({C.Where}, Pool); Theirs != C.Holds)
        C.Holds = Revise(C.Where, C.Holds, Theirs, /*IsWeak=*/false);
  Latest.clear();
}

Value Contents::valueAt(int64_t Bit) const {
  ArrayRef<Cell> Cells = exactCellsIn(Span::exactly(Bit, 1));
  return Cells.empty() ? Value() : Cells.front().Holds;
}

void Contents::setValueAt(int64_t Bit, const Value &V) {
  for (const Cell &C : exactCellsIn(Span::exactly(Bit, 1)))
    Exact[&C - Exact.data()].Holds = V;
}

void Contents::forEachValue(function_ref<void(const Value &)> Visit,
                            Span Within) const {
  ArrayRef<Cell> Cells = exactCellsIn(Within);
  for (const Cell &C : llvm::concat<const Cell>(Cells, Weak))
    if (C.Where.mayOverlap(Within))
      Visit(C.Holds);
  for (const Recent &Each : Latest)
    if (Each.At.Bits.mayOverlap(Within))
      Visit(Each.Holds);
  if (Cells.size() != 1 || !Cells[0].Where.covers(Within))
    Visit(Default);
}

void Contents::forEachScalar(
    function_ref<void(const Span &, const Value &)> Visit) const {
  for (const Cell &C : Exact)
    if (C.Where.Size <= WidestScalar && (C.Holds.term() || C.Holds.isPointer()))
      Visit(C.Where, C.Holds);
}

void Contents::transform(function_ref<Value(const Value &)> Change) {
  for (Cell &C : llvm::concat<Cell>(Exact, Weak))
    C.Holds = Change(C.Holds);
  for (Recent &Each : Latest)
    Each.Holds = Change(Each.Holds);
}

bool Contents::isOpaque(const Span &Where) const {
  auto IsAnonymous = [](const Value &V) {
    return V.is(Kind::Opaque) && !V.Number;
  };
  bool IsFilled =
      IsAnonymous(Default) || llvm::any_of(Weak, [&](const Cell &C) {
        return IsAnonymous(C.Holds) && C.Where.covers(Where);
      });
  ArrayRef<Cell> Cells = exactCellsIn(Where);
  return Latest.empty() &&
         (IsFilled || (Cells.size() == 1 && Cells[0].Where.covers(Where) &&
                       IsAnonymous(Cells[0].Holds))) &&
         llvm::all_of(Cells, [&](const Cell &C) {
           return IsAnonymous(C.Holds) || !C.Where.mayOverlap(Where) ||
                  showsWeakWrites(C.Where, C.Holds);
         });
}

} // namespace culint
