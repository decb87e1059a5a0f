#include "Host/Budgets.h"

namespace culint {

/// The steps that a function may take over all its calls, unless it is large.
static constexpr int64_t StepsPerFunction = 50000;
/// Until a task has taken this much, each may take twenty times as many.
/// Nested loops in `main` would else use up the budget of what they call.
static constexpr int64_t StepsAtEase = 8000000, UnitStepsAtEase = 200000;
static constexpr size_t ShortFunction = 64;
/// For all of a library's code, in each program but the first that uses it.
static constexpr int64_t StepsOnBorrowedCode = 300000;
/// Else a library's dispatcher would be walked again after any edit.
static constexpr size_t MaxAdmittedUnits = 6;

Budgets::Budgets(const FlowTask &Task)
    : Task(Task), Own(Task.New->allModules()) {}

bool Budgets::admits(const Module &M) {
  if (!Task.Divided || !Task.Divided->test(M.Id) || &M == Task.Unit)
    return true;
  if (Admitted.size() < MaxAdmittedUnits)
    Admitted.insert(&M);
  return Admitted.contains(&M);
}

bool Budgets::isShort(const Symbol &Function) {
  return Function.Code.size() <= ShortFunction;
}

bool Budgets::allows(Definition Callee, const Account &Payer) {
  const Account &Theirs = of(*Callee.S);
  if (isShort(*Callee.S)) {
    // In a dense call graph, each caller would spend as much on the same few.
    bool IsDry = Payer.Spent >= 64 * StepsPerFunction;
    HasRunDry |= IsDry;
    return !IsDry && !(Theirs.IsCostly && HasRunDry);
  }
  int64_t Size = Callee.S->Code.size();
  int64_t Allowed =
      StepsPerFunction *
      (SpentInAll < (Task.Unit ? UnitStepsAtEase : StepsAtEase) ? 20 : 1);
  return Theirs.Spent < std::max(Allowed, 16 * Size) &&
         (SpentOnBorrowed < StepsOnBorrowedCode || !isBorrowed(*Callee.In));
}

void Budgets::charge(Account &Payer, const Module &In, int64_t Steps) {
  Payer.Spent += Steps;
  SpentInAll += Steps;
  SpentOnBorrowed += isBorrowed(In) ? Steps : 0;
}

void Budgets::noteCall(const Symbol &Function, int64_t Steps) {
  if (Steps > StepsPerFunction)
    of(Function).IsCostly = true;
}

} // namespace culint
