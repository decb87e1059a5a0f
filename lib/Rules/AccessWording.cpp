#include "Rules/AccessWording.h"

#include "Rules/Check.h"
#include "Rules/Wording.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {

/// The last that gives the pointer a name.
static const Step *namingStep(const Value &Pointer) {
  for (const Step *S = Pointer.Trace; S; S = S->Previous)
    if (S->K == Step::Kind::Stored ||
        ((S->K == Step::Kind::Passed || S->K == Step::Kind::Launched) &&
         S->Detail && !S->IsInObject))
      return S;
  return nullptr;
}

static Name nameIn(const Step &S) {
  return S.K == Step::Kind::Stored ? S.Subject : S.Detail;
}

Name bufferName(const Value &Pointer) {
  if (const Symbol *Variable = Pointer.Target->Variable.S) {
    // A function's own variable needs no scope.
    StringRef Spelling = Variable->Spelling.str();
    return Name(Spelling.substr(Spelling.rfind(':') + 1));
  }
  if (const Step *First = Pointer.origin();
      First && First->K == Step::Kind::AddressTaken)
    return First->Subject;
  const Step *Naming = namingStep(Pointer);
  return Naming && !Naming->IsInner ? nameIn(*Naming) : Name();
}

std::string describeBuffer(const Value &Pointer) {
  if (Name Own = bufferName(Pointer))
    return quoted(Own);
  const Step *Naming = namingStep(Pointer);
  return Naming ? "the buffer that " + quoted(nameIn(*Naming)) + " points into"
                : "its buffer";
}

std::string describeBuffer(Region &Buffer, const Step *Trace) {
  Value Pointer{.K = Value::Kind::Address, .Trace = Trace};
  Pointer.Target = &Buffer;
  return describeBuffer(Pointer);
}

std::string describeParameter(const EffectCall &E) {
  std::optional<uint32_t> Index = E.indexOf(Operand::Subject);
  return Index ? "argument " + quoted(StringRef(E.Of.Parameters[*Index]))
               : "argument";
}

std::string withInputs(StringRef Inputs) {
  return Inputs.empty() ? "" : "with " + Inputs.str() + ", ";
}

/// The three coordinates from \p First on, as far as \p Sizes uses their axes.
static SmallVector<std::string, 3> axesOf(const Launch &Run, size_t First,
                                          size_t Sizes, TermValues ValueOf) {
  size_t Count = 3;
  while (Count != 1 && ValueOf(Run.Coordinates[Sizes + Count - 1]) <= 1)
    --Count;
  SmallVector<std::string, 3> All;
  for (const Term *Each : ArrayRef(Run.Coordinates).slice(First, Count))
    All.push_back(toString(ValueOf(Each)));
  return All;
}

std::string describeThread(const Launch &Run, TermValues ValueOf) {
  auto Index = [&](size_t First) {
    SmallVector<std::string, 3> All = axesOf(Run, First, First + 6, ValueOf);
    return All.size() == 1 ? All[0] : "(" + llvm::join(All, ", ") + ")";
  };
  return "thread " + Index(0) + " of block " + Index(3);
}

void noteLaunch(Finding &F, const Launch &Run, TermValues ValueOf) {
  auto Count = [&](size_t First, StringRef Noun) {
    if (llvm::any_of(
            ArrayRef(Run.Coordinates).slice(First, 3), [&](const Term *Each) {
              return Each->hasOpaque() &&
                     ValueOf(Each) <= std::max<Wide>(Each->Range.Min, 0);
            }))
      return ("some " + Noun + "s").str();
    std::string Text = llvm::join(axesOf(Run, First, First, ValueOf), " x ");
    return (Text + " " + Noun + (Text == "1" ? "" : "s")).str();
  };
  F.Notes.push_back({Run.Where, "launched here, as " + Count(9, "block") +
                                    " of " + Count(6, "thread")});
}

void noteBuffer(Finding &F, const Value &Pointer, Wide Bytes) {
  std::string Size = countOf(static_cast<size_t>(Bytes), "byte");
  const Step *First = Pointer.origin();
  if (const Symbol *Variable = Pointer.Target->Variable.S)
    F.Notes.push_back(
        {Variable->Where, Variable->IsDefined
                              ? "declared here, as " + Size
                              : "declared here; the launch gives it " + Size});
  else if (First && !Pointer.Target->Base)
    F.Notes.push_back({First->Where, (First->K == Step::Kind::Allocated
                                          ? "allocated here, as "
                                          : "declared here, as ") +
                                         Size});
}

std::string overrunIsExplained(Location Origin) {
  return "explains the overrun of " + causeAt(Origin);
}

std::string overrunIsExplained(const Value &Pointer) {
  const Step *First = Pointer.origin();
  const Symbol *Variable =
      Pointer.target() ? Pointer.Target->Variable.S : nullptr;
  return overrunIsExplained(Variable ? Variable->Where
                            : First  ? First->Where
                                     : Location());
}

} // namespace culint
