// What kernels call. It is less than what the device's code consists of: a
// virtual function counts only if something calls it.

#ifndef CULINT_LINK_DEVICECALLS_H
#define CULINT_LINK_DEVICECALLS_H

#include "Link/Program.h"

namespace culint {

struct DeviceFunction;

struct DeviceCall {
  enum class Kind : uint8_t {
    Direct,
    /// Through a variable whose initialiser holds the callee.
    Table,
    /// The callee is an override in some class that the device constructs.
    /// Only the first call of each virtual function is listed.
    Virtual,
  };
  Kind K;
  /// The caller, as the architecture that makes this call sees it.
  const Symbol *From;
  const Mention *At;
  const DeviceFunction *To;

  const Instruction &instruction() const {
    return From->Code->Instructions[At->At];
  }
};

/// A host function is listed, but has no calls.
struct DeviceFunction : Reached {
  std::vector<DeviceCall> Calls;
};

class DeviceCallGraph {
public:
  /// Starts from the kernels of \p Modules, and from the function objects that
  /// they give to a library's kernels.
  DeviceCallGraph(const Program &P, ArrayRef<const Module *> Modules);
  DeviceCallGraph(const DeviceCallGraph &) = delete;

  /// Each after its first caller.
  std::deque<DeviceFunction> Functions;
  std::vector<const DeviceFunction *> Roots;

private:
  DeviceFunction *reach(const Module &From, Name Key, const Reached *By,
                        Location At);
  void follow(DeviceFunction &F, const Symbol &Variant, const Mention &I);
  void followTable(DeviceFunction &F, const Symbol &Variant, const Mention &I);
  void linkVirtualCalls(Name Declared);

  /// The first call of a virtual function, and the overrides that it lacks.
  struct Dispatch {
    DeviceFunction *Caller = nullptr;
    DeviceCall Call = {};
    std::vector<std::pair<const Module *, Name>> Overrides;
  };

  const Program &P;
  DenseMap<std::pair<const Module *, Name>, DeviceFunction *> Known;
  DenseMap<Name, Dispatch> Virtuals;
};

} // namespace culint

#endif
