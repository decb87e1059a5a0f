// What the rules' fixes have in common.

#ifndef CULINT_RULES_FIXVOTES_H
#define CULINT_RULES_FIXVOTES_H

#include "Host/Flow.h"
#include "Rules/Finding.h"

namespace culint {

/// One place may be run with many values, in many instances and programs. Each
/// run says what it wants of \p Topic there, by giving voteOn() to
/// Check::suppress, and a FixRequest with that Ballot stands only if all agree.
std::string ballotOn(StringRef Topic, Location Where);
/// An empty \p Wish is for leaving it as it is.
inline std::string voteOn(StringRef Topic, Location Where, const Twine &Wish) {
  return ballotOn(Topic, Where) + Wish.str();
}

/// One run of a call of a library's function.
class CallSite {
public:
  CallSite(const FlowPoint &At, const Symbol &Callee,
           ArrayRef<Value> Pointers = {});

  Change change(Change::Kind K, std::vector<uint32_t> Indices = {},
                StringRef Old = "", StringRef New = "") const {
    return {K, Where, Function, std::move(Indices), Old.str(), New.str()};
  }

  /// Gives \p F the fix. If \p DependsOnCaller, the fault may as well be the
  /// caller's, so it is unsafe; and if there may be callers unseen, none. It is
  /// unsafe too if a branch may keep one of the call's pointers from it.
  void propose(Finding &F, FixRequest Wanted, bool DependsOnCaller) const;

  Location Where;
  Name Function;
  const Module *In;
  /// The device runs the same code, and may not have the function to call.
  bool IsInDeviceCode;

private:
  bool IsGuarded;
  bool SeesAllCallers;
  /// Its arguments are not in the order of those that are written.
  bool IsStandIn;
};

/// Whether \p Pointer was given to the function that has it now.
bool comesFromCaller(const Value &Pointer);

} // namespace culint

#endif
