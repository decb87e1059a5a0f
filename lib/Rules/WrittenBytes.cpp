#include "Rules/WrittenBytes.h"

#include "Kernel/LimitSearch.h"

namespace culint {

/// A bound on \p T in all threads and iterations on \p Path; null if none is
/// found. With `i < n`, that of `4 * i + 4` is `4 * n`.
static const Term *upperBound(TermPool &Terms, PathCondition Path,
                              const Term *T) {
  T = Terms.withoutWraps(T);
  for (; Path && isRunning(T); Path = Path->Previous) {
    if (!Path->Holds->is(Term::Kind::Within) || !isRunning(Path->Holds))
      continue;
    Bounds Limits = Path->Holds->limits();
    const Term *Base = Terms.withoutWraps(Path->Holds->Operands[0]);
    const Term *Slack = Limits.Max < Bounds::Infinity
                            ? Terms.subtract(Terms.constant(Limits.Max), Base)
                            : Terms.add(Base, -Limits.Min);
    // The multiple of it that takes out its latest index.
    Polynomial Parts(Slack);
    auto Index = llvm::find_if(llvm::reverse(Parts.Addends),
                               [](const Polynomial::Addend &Each) {
                                 return isRunning(Each.Monomial);
                               });
    if (Index == Parts.Addends.rend() || Index->Factor >= 0 ||
        !Index->Monomial->is(Term::Kind::Variable))
      continue;
    const Term *With =
        Terms.subtract(T, Terms.substitute(T, Index->Monomial, Terms.Zero));
    const Term *Times =
        Terms.divideExactly(With, Terms.scale(Index->Monomial, -Index->Factor));
    if (Times && !isRunning(Times) && Times->Range.Max > 0 &&
        Polynomial(Times).Addends.size() <= 1)
      T = Terms.add(T, Terms.multiply(Times, Slack));
  }
  if (isRunning(T) && !T->IsOpenEnded && !T->hasOpaque())
    T = Terms.constant(T->Range.Max);
  return isRunning(T) || T->hasOpaque() ? nullptr : T;
}

const Term *WrittenBytes::endOf(TermPool &Terms, const Region &Buffer) const {
  return Buffer.IsHandedOut || Buffer.IsInspected
             ? nullptr
             : Ends.lookup_or(&Buffer, Terms.Zero);
}

void WrittenBytes::addWrite(TermPool &Terms, PathCondition Path,
                            const Value &Option, const Term *Bytes) {
  constexpr uint32_t MaxSize = 40;
  const Term *Old = endOf(Terms, *Option.Target);
  const Term *New =
      Old && Bytes ? upperBound(Terms, Path, Terms.add(Option.Number, Bytes))
                   : nullptr;
  if (New && Old != Terms.Zero)
    New = Terms.apply(BinaryOperator::Maximum, Old, New);
  Ends[Option.Target] =
      New && New->Size <= MaxSize && New != Terms.Zero ? New : nullptr;
}

WrittenBytes::InLaunch &WrittenBytes::of(TermPool &Terms, const Launch &Run,
                                         const Region &Buffer) {
  bool IsShared = Buffer.In == Memory::Shared;
  // All `extern __shared__` arrays are one.
  const void *Memory =
      IsShared && Buffer.DeclaredBytes == 0 ? nullptr : &Buffer;
  auto [Own, IsNew] = Launches.try_emplace({&Run, Memory});
  if (IsNew)
    Own->second.End = IsShared ? Terms.Zero : endOf(Terms, Buffer);
  return Own->second;
}

} // namespace culint
