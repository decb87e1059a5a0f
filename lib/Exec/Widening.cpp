#include "Exec/Widening.h"

namespace culint {

using Kind = Value::Kind;

const Loop::Carried *Widening::localAt(Where At) const {
  const auto *Found = llvm::find_if(L.Locals, [&](const Loop::Carried &Each) {
    return At.first == Locals && Each.Local == At.second;
  });
  return Found == L.Locals.end() ? nullptr : Found;
}

bool Widening::areUniform(const Value &A, const Value &B) const {
  return M.Regions.isInKernel() && A.term() && B.term() &&
         ((A.Number->Varies | B.Number->Varies) & ~ByBlock) == 0;
}

/// It keeps only the unit of \p Like, and whether that is data.
Value Widening::unknown(Where At, const Value &Like, bool IsUniform) {
  const Loop::Carried *Local = localAt(At);
  OpaqueSource From{
      .Gives = {.Why = {Reason::Loop, Local ? Local->Spelling : Name(),
                        M.Stack.here()}}};
  bool IsOpaque = Like.is(Kind::Opaque) && Like.From &&
                  Like.From->Gives.K != FreeVariable::Kind::Input;
  if (IsOpaque)
    From.Gives = Like.From->Gives;
  From.Gives.IsFunctionOfSource = false;
  From.Gives.First = nullptr;
  if (!Local || !Local->Type.isFloat())
    From.Gives.Source = nullptr;
  if (IsUniform) {
    From.Gives.Source = M.Terms.Zero;
    From.Gives.Varies = ByBlock;
  }
  Value New = M.Values.newBytes(From);
  OwnSources.insert(New.From);
  // A local gets its variable when it is first read.
  if (Local || M.Regions.isInKernel())
    New.Number = nullptr;
  New.Counts = Like.Counts;
  return New;
}

Value Widening::advancing(Where At, const Value &From, const Term *By) {
  Steps[At] = {From, By};
  Value Any = From;
  Any.Number = M.Terms.add(From.Number, M.Terms.multiply(Counter, By));
  return Any;
}

Value Widening::guess(Where At, const Value &Before, const Value &After) {
  const Loop::Carried *Local = localAt(At);
  bool AreAlike = Before.K == After.K && (After.term() || After.target()) &&
                  Before.target() == After.target() &&
                  (!Local || (Local->Advances && !Local->Type.isFloat()));
  if (AreAlike) {
    const Term *By = M.Terms.subtract(M.Terms.withoutWraps(After.Number),
                                      M.Terms.withoutWraps(Before.Number));
    // The bits of a float that grows are no progression.
    if (!isNew(By) && !isNew(After.Number) &&
        (!By->isConstant() || magnitude(By->Number) < (1 << 20) || Local))
      return advancing(At, After, By);
  }
  // A flag, or a pointer, is often set once and then stays.
  if (After.isPointer() || After.is(Kind::Unset) ||
      (After.term() && After.Number->isConstant() &&
       magnitude(After.Number->Number) <= 1))
    return After;
  if (!After.term() || !Local)
    return unknown(At, After, areUniform(Before, After));
  return Before.term() ? widenNumber(At, Before, After) : After;
}

void Widening::extrapolate(const PathState &Before, PathState &Head) {
  BackPath = Head.Path;
  for (const Loop::Carried &Each : L.Locals)
    if (Value Old = Before.Locals[Each.Local], New = Head.Locals[Each.Local];
        Old != New)
      Head.Locals.edit(Each.Local) = guess({Locals, Each.Local}, Old, New);
  Head.Memory.forEachDifference(Before.Memory, [&](size_t Index) {
    const Region &R = M.Regions.regionAt(Index);
    // An array's first element says nothing of what the next iteration sets.
    if (R.Serial > Start.LastRegion ||
        (M.Regions.isInKernel() && !R.isThreadPrivate()))
      return;
    const Contents &Old = M.Regions.contentsOf(R, Before);
    M.Regions.edit(R, Head).revise(
        Old,
        [&](const Span &Bits, const Value &New, const Value &Was, bool) {
          return New.term() && !Was.term() ? New
                 : New.is(Kind::Opaque) && !Was.is(Kind::Opaque)
                     ? New
                     : guess({Index, Bits.First}, Was, New);
        },
        M.Values);
  });
  if (Head.Epoch != Before.Epoch) {
    M.Regions.startEpoch(Head);
    HasOwnEpoch = true;
  }
}

void Widening::extrapolate(PathState &Head) {
  for (const Loop::Carried &Each : L.Locals) {
    Value Old = Head.Locals[Each.Local];
    Where At{Locals, Each.Local};
    // The first pass has to see that a sum starts from nothing.
    if (Old.is(Kind::Unset) && (Each.Advances || Each.Type.isFloat()))
      continue;
    if (Each.Step && (Old.term() || Old.target()))
      Head.Locals.edit(Each.Local) =
          advancing(At, Old, M.Terms.constant(*Each.Step));
    else if (Each.Type.isFloat())
      Head.Locals.edit(Each.Local) =
          unknown(At, M.Values.dataFrom(sourceOf(Old)));
    else if (!Old.isPointer() && !Each.Type.isPointer())
      Head.Locals.edit(Each.Local) = unknown(At, Old);
  }
}

void Widening::extrapolateShifts(const PathState &Entry, PathState &Head) {
  for (const Loop::Carried &Each : L.Locals) {
    Value First = Entry.Locals[Each.Local];
    if (!Each.Scaling || !First.term() || isNew(First.Number))
      continue;
    Shifted[{Locals, Each.Local}] = First;
    Head.Locals.edit(Each.Local) = Value::number(M.Terms.apply(
        Each.Shift > 0 ? BinaryOperator::ShiftLeft : BinaryOperator::ShiftRight,
        First.Number, M.Terms.scale(Counter, std::abs(Each.Shift))));
  }
}

void Widening::noteFirstValues(const PathState &Entry, const PathState &Head) {
  for (const Loop::Carried &Each : L.Locals) {
    const Value &Any = Head.Locals[Each.Local];
    const FreeVariable *Is = nullptr;
    if (Any.is(Kind::Opaque) && OwnSources.contains(Any.From))
      Is = &Any.From->Gives;
    else if (Any.term() && Any.Number->is(Term::Kind::Variable) &&
             Any.Number->Id > Counter->Id)
      Is = Any.Number->Variable;
    if (Is && !Each.Type.isFloat()) {
      Is->First = Entry.Locals[Each.Local].term();
      Is->Counter = Counter;
    }
  }
}

bool Widening::shiftsOnce(const Loop::Carried &Local, const Value &Head,
                          const Value &Back) {
  BinaryOperator Operator = Local.Scaling->binaryOperator();
  bool IsShift = Operator == BinaryOperator::ShiftLeft ||
                 Operator == BinaryOperator::ShiftRight;
  Wide Bits = std::abs(Local.Shift);
  const Term *Next =
      M.Terms.apply(Operator, M.Terms.withoutWraps(Head.Number),
                    M.Terms.constant(IsShift ? Bits : Wide{1} << Bits));
  return Back.term() && M.Terms.withoutWraps(Back.Number) == Next;
}

/// Whether \p Head is a variable of this loop's, scaled, that can be \p Back.
bool Widening::covers(const Term *Head, const Term *Back, bool IsWeak) {
  if (Head == Back)
    return true;
  auto [Base, Factor, Offset] = M.Terms.linearise(Head);
  if (!Base->is(Term::Kind::Variable) || (!IsWeak && !isNew(Base)) ||
      (Base->Variable->Why.Is != Reason::Loop &&
       Base->Variable->Why.Is != Reason::Element) ||
      Base == Counter)
    return false;
  Bounds Known = M.Solver.boundsOf(BackPath, Back);
  // No offset goes as far as a widened one.
  if (Head->Range.Max > Wide{1} << 43)
    Known.Max = std::min(Known.Max, Head->Range.Max);
  if (Head->Range.Min < -(Wide{1} << 43))
    Known.Min = std::max(Known.Min, Head->Range.Min);
  return Head->Range.contains(Known) &&
         M.Terms.divideExactly(M.Terms.add(Back, -Offset),
                               M.Terms.constant(Factor));
}

/// It keeps each bound that the iteration has kept to.
Value Widening::widenNumber(Where At, const Value &Head, const Value &Back) {
  const Loop::Carried *Local = localAt(At);
  if (!Local || !Local->Type || Local->Type.isFloat() || IsGivingUp)
    return unknown(At, Head.Counts.countsTheSame(Back.Counts) ? Head : Value(),
                   areUniform(Head, Back));
  Bounds All = Bounds::of(Local->Type), Old = Head.Number->Range.meet(All),
         New = M.Solver.boundsOf(BackPath, Back.Number).meet(All);
  Bounds Range{New.Min >= Old.Min ? Old.Min
               : New.Min >= 0     ? 0
                                  : All.Min,
               New.Max <= Old.Max ? Old.Max : All.Max};
  if (Old.isEmpty() || New.isEmpty())
    Range = All;
  bool IsUniform = areUniform(Head, Back);
  if (Head.Number->is(Term::Kind::Variable) && isNew(Head.Number) &&
      Head.Number->Variable->Why.Is == Reason::Loop && Range == Old &&
      (IsUniform || !Head.Number->Variable->Source))
    return Head;
  return Value::number(
      M.Terms.variable({.Why = {Reason::Loop, Local->Spelling, M.Stack.here()},
                        .Varies = static_cast<uint8_t>(IsUniform ? ByBlock : 0),
                        .Source = IsUniform ? M.Terms.Zero : nullptr},
                       Range),
      Head.isNull() ? Back.Counts : join(Head.Counts, Back.Counts));
}

Value Widening::widenPointer(const Value &Head, const Value &Back,
                             bool IsWeak) {
  SmallVector<Value, 4> Options(Head.options());
  bool IsWider = Head.HasExactGuards;
  for (Value New : Back.options()) {
    // Each iteration would get another region from code that is not followed.
    if (New.target() && New.Target->Base && isNew(New.Target->Base) &&
        llvm::none_of(Options, [&](const Value &Old) {
          return Old.target() == New.Target;
        }))
      New = Value::opaque();
    if (!New.isPointer() && !New.isNull())
      New = M.Values.anything(causeOf(Back));
    Value *Old = llvm::find_if(Options, [&](const Value &Each) {
      return New.target()
                 ? Each.target() == New.Target && Each.Taken == New.Taken &&
                       Each.Window == New.Window
             : New.isNull() ? Each.isNull()
                            : Each.is(Kind::Opaque);
    });
    if (Old != Options.end() &&
        (!New.target() || covers(Old->Number, New.Number, IsWeak)))
      continue;
    IsWider = true;
    if (IsGivingUp)
      Options.push_back(M.Values.anything({Reason::Loop, {}, M.Stack.here()}));
    else if (Old != Options.end())
      Old->Number = M.Values.offsetCovering(
          Old->Number, New.Number, Reason::Loop, /*KeepsBounds=*/false);
    if (Old == Options.end() || IsGivingUp) {
      if (New.target() && isNew(New.Number))
        New.Number = M.Values.offsetCovering(
            New.Number, New.Number, Reason::Loop, /*KeepsBounds=*/false);
      Options.push_back(New);
    }
  }
  if (!IsWider)
    return Head;
  Value Any;
  for (Value &Option : Options) {
    Option.Guard = nullptr;
    Any = M.Values.merge(Any, Option, Reason::Loop);
  }
  return Any;
}

Value Widening::widen(Where At, const Value &Head, const Value &Back,
                      bool IsWeak) {
  if (auto Known = Shifted.find(At); Known != Shifted.end()) {
    if (shiftsOnce(*localAt(At), Head, Back))
      return Head;
    Value First = Known->second;
    Shifted.erase(Known);
    HasChanged = true;
    return Back.term() ? widenNumber(At, First, Back) : unknown(At, Back);
  }
  if (auto Known = Steps.find(At); Known != Steps.end() && !IsWeak) {
    auto [First, By] = Known->second;
    if (Head.K == Back.K && Head.target() == Back.target() &&
        M.Terms.withoutWraps(M.Solver.simplify(BackPath, Back.Number)) ==
            M.Terms.withoutWraps(
                M.Solver.simplify(BackPath, M.Terms.add(Head.Number, By))))
      return Head;
    Steps.erase(Known);
    HasChanged = true;
    if (Head == Back)
      return First;
    return First.term() && Back.term() ? widenNumber(At, First, Back)
           : First.term() && !Back.isPointer()
               ? unknown(At, Back)
               : widenPointer(First, Back, IsWeak);
  }
  if (Head == Back || Back.is(Kind::Unset))
    return Head;
  if (Head.is(Kind::Opaque) && OwnSources.contains(Head.From) &&
      Head.From->Gives.Varies == ByBlock) {
    if (const Term *Source = sourceOf(Back);
        Source && !Source->varies(~unsigned{ByBlock}))
      return Head;
    HasChanged = true;
    return unknown(At, Value());
  }
  // A sum differs between threads as what is added to it does.
  if (Head.is(Kind::Opaque) && OwnSources.contains(Head.From) &&
      Head.From->Gives.Source) {
    const Term *Source = sourceOf(Back);
    Head.From->Gives.Source =
        Source ? M.Terms.substitute(Source, Counter, M.Terms.Zero) : nullptr;
  }
  Value Wider;
  if (Head.isPointer() || Back.isPointer())
    Wider = widenPointer(Head.is(Kind::Unset) ? M.Values.integer(0) : Head,
                         Back, IsWeak);
  else if (Head.is(Kind::Opaque) &&
           (OwnSources.contains(Head.From) || (!Head.Number && !localAt(At))))
    Wider = Head;
  else if (IsWeak && Head.is(Kind::Unset))
    Wider = M.Values.forAnyElement(Back);
  else if (IsWeak && !Head.is(Kind::Opaque))
    Wider = M.Values.merge(Head, Back, Reason::Loop);
  else if (Head.term() && Back.term())
    Wider = widenNumber(At, Head, Back);
  else if (Head.is(Kind::Unset) && Back.term() && !isNew(Back.Number))
    Wider = Back;
  else
    Wider = unknown(At, Back);
  // A local that held nothing is not read before it is set.
  HasChanged |= Wider != Head;
  return Wider;
}

void Widening::widenRegion(const Region &R, PathState &Head,
                           const PathState &Back) {
  const Contents &Theirs = M.Regions.contentsOf(R, Back);
  if (Lifetime Old = M.Regions.contentsOf(R, Head).Life;
      !Old.MayBeFreed &&
      (Theirs.Life.MayBeFreed || Old.IsFreed != Theirs.Life.IsFreed)) {
    M.Regions.edit(R, Head).Life = {.MayBeFreed = true};
    HasChanged = true;
  }
  if (M.Regions.contentsOf(R, Head).HasEscaped && HasOwnEpoch &&
      Head.Epoch != Back.Epoch && !Head.Memory[*R.Index])
    return;
  Contents &Mine = M.Regions.edit(R, Head);
  auto Lose = [&](bool &Own, bool To) {
    HasChanged |= std::exchange(Own, To) != To;
  };
  if (Mine.Extent && (!Theirs.Extent || *Mine.Extent != *Theirs.Extent)) {
    Mine.Extent = nullptr;
    HasChanged = true;
  }
  Lose(Mine.HasSpareRoom, Mine.HasSpareRoom || Theirs.HasSpareRoom);
  Lose(Mine.IsRegistered, Mine.IsRegistered && Theirs.IsRegistered);
  Lose(Mine.HasEscaped, Mine.HasEscaped || Theirs.HasEscaped);
  if (Mine.HasEscaped && HasOwnEpoch) {
    // It is of no epoch, and so holds nothing that is known.
    Mine.Epoch = 0;
    return;
  }
  Mine.Epoch = Head.Epoch;
  Mine.combine(
      Theirs,
      [&](const Span &Bits, const Value &Old, const Value &New, bool IsWeak) {
        return widen({*R.Index, Bits.First}, Old, New, IsWeak);
      },
      M.Values);
}

void Widening::transform(PathState &State, const PathState &Base,
                         function_ref<Value(const Value &)> Change) {
  State.Locals.forEachDifference(Base.Locals, [&](size_t Index) {
    Value New = Change(State.Locals[Index]);
    State.Locals.edit(Index) = New;
  });
  State.Memory.forEachDifference(Base.Memory, [&](size_t Index) {
    if (State.Memory[Index])
      M.Regions.edit(M.Regions.regionAt(Index), State).transform(Change);
  });
}

void Widening::summariseAllocations(PathState &Back, const PathState &Head,
                                    Moment Pass) {
  llvm::SmallSetVector<Region *, 4> Kept;
  auto Rename = [&](const Value &V) {
    auto IsNew = [&](const Value &Option) {
      const Region *R = Option.target();
      return R && R->Serial > Pass.LastRegion && R->Key != 0 && R->Index &&
             !R->Base;
    };
    if (llvm::none_of(V.options(), IsNew))
      return V;
    Value Any;
    for (Value Option : V.options()) {
      if (IsNew(Option)) {
        Region &Own = *Option.Target;
        Region *&Summary = Summaries[Own.Key];
        if (!Summary) {
          Summary = &M.Regions.allocate(Own.In, Contents());
          Summary->IsSummary = true;
          Summary->Key = Own.Key;
          Summary->HasPitch = Own.HasPitch;
          Summary->Born = Head.Path;
        }
        Summary->MayBeRegistered |= Own.MayBeRegistered;
        Kept.insert(&Own);
        Option.Target = Summary;
      }
      Option.Guard = nullptr;
      Any = M.Values.merge(Any, Option);
    }
    return Any;
  };
  for (const Loop::Carried &Each : L.Locals) {
    Value Renamed = Rename(Back.Locals[Each.Local]);
    Back.Locals.edit(Each.Local) = Renamed;
  }
  Back.Memory.forEachDifference(Head.Memory, [&](size_t Index) {
    const Region &R = M.Regions.regionAt(Index);
    if (Back.Memory[Index] &&
        (R.Serial <= Pass.LastRegion || R.Base || R.Variable))
      M.Regions.edit(R, Back).transform(Rename);
  });
  for (size_t Next = 0; Next != Kept.size(); ++Next) {
    Contents Own(M.Regions.contentsOf(*Kept[Next], Back));
    Own.transform(
        [&](const Value &V) { return M.Values.forAnyElement(Rename(V)); });
    Contents &All = M.Regions.edit(*Summaries.lookup(Kept[Next]->Key), Back);
    All.HasEscaped |= Own.HasEscaped;
    All.combine(
        Own,
        [&](const Span &, const Value &A, const Value &B, bool) {
          return M.Values.merge(A, B);
        },
        M.Values);
  }
}

bool Widening::widen(PathState &Head, PathState Back, Moment Pass,
                     bool GivesUp) {
  HasChanged = false;
  IsGivingUp = GivesUp;
  BackPath = Back.Path;
  if (M.Regions.hasAllocatedSince(Pass.LastRegion))
    summariseAllocations(Back, Head, Pass);
  if (Head.Epoch != Back.Epoch && !std::exchange(HasOwnEpoch, true)) {
    M.Regions.startEpoch(Head);
    HasChanged = true;
  }
  for (const Loop::Carried &Each : L.Locals) {
    Value Old = Head.Locals[Each.Local];
    Value New = widen({Locals, Each.Local}, Old, Back.Locals[Each.Local],
                      /*IsWeak=*/false);
    if (New != Old)
      Head.Locals.edit(Each.Local) = New;
  }

  // What was guessed to advance may have stayed as it was.
  SmallVector<std::pair<Where, Value>> Still;
  for (const auto &[At, Step] : Steps)
    if (At.first != Locals &&
        M.Regions.contentsOf(M.Regions.regionAt(At.first), Back)
                .valueAt(At.second) ==
            M.Regions.contentsOf(M.Regions.regionAt(At.first), Head)
                .valueAt(At.second))
      Still.emplace_back(At, Step.first);
  Head.Memory.forEachDifference(Back.Memory, [&](size_t Index) {
    // One that the iteration has made, and no summary, is made anew by the
    // next.
    const Region &R = M.Regions.regionAt(Index);
    bool IsOwn = R.Serial > Start.LastRegion && !R.Variable && !R.Base &&
                 (R.Key == 0 || (R.Serial > Pass.LastRegion &&
                                 Summaries.lookup(R.Key) != &R));
    if (!IsOwn && !(R.Base && R.Base->Newest > Pass.LastTerm))
      widenRegion(R, Head, Back);
  });
  for (const auto &[At, First] : Still) {
    Steps.erase(At);
    M.Regions.edit(M.Regions.regionAt(At.first), Head)
        .setValueAt(At.second, First);
    HasChanged = true;
  }
  Environment::Extra Wider = M.Env.widen(Head.Extra, Back.Extra, Counter);
  return std::exchange(Head.Extra, Wider) != Wider || HasChanged;
}

void Widening::abandon(PathState &Exit, const PathState &Head,
                       const PathState &Back) {
  Value Unknown = M.Values.anything({Reason::Budget, {}, M.Stack.here()});
  auto Either = [&](const Value &A, const Value &B) {
    return A.isPointer() || B.isPointer()
               ? M.Values.forAnyElement(M.Values.merge(A, B))
               : Unknown;
  };
  for (const Loop::Carried &Each : L.Locals)
    if (!Steps.contains({Locals, Each.Local})) {
      Value Any = Either(Exit.Locals[Each.Local], Back.Locals[Each.Local]);
      Exit.Locals.edit(Each.Local) = Any;
    }
  Back.Memory.forEachDifference(Head.Memory, [&](size_t Index) {
    const Region &R = M.Regions.regionAt(Index);
    const Contents &Theirs = M.Regions.contentsOf(R, Back);
    Contents &Mine = M.Regions.edit(R, Exit);
    Mine.Extent = Mine.Extent == Theirs.Extent ? Mine.Extent : nullptr;
    if (Mine.Life != Theirs.Life)
      Mine.Life = {.MayBeFreed = true};
    Mine.HasEscaped |= Theirs.HasEscaped;
    Mine.combine(
        Theirs,
        [&](const Span &, const Value &A, const Value &B, bool) {
          return Either(A, B);
        },
        M.Values);
  });
  if (Head.Epoch != Back.Epoch)
    M.Regions.startEpoch(Exit);
}

void Widening::close(PathState &Exit, const PathState &Entry,
                     const Term *Trips) {
  transform(Exit, Entry, [&](Value V) {
    if ((V.term() || V.target()) && mentions(V.Number, Counter))
      V.Number = M.Terms.substitute(V.Number, Counter, Trips);
    return V;
  });
}

} // namespace culint
