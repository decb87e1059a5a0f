#include "Link/HostCalls.h"
#include "Link/Recursion.h"
#include "Models/LibraryNames.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// The value of cudaLimitStackSize, and of the driver's CU_LIMIT_STACK_SIZE.
constexpr uint64_t StackLimit = 0;

bool mayRaiseLimit(const Module &M) {
  DenseSet<Name> Setters;
  for (const Reached &R : M.reached(Side::Host))
    if (setsDeviceLimit(R.S->LibraryName.str()))
      Setters.insert(R.S->Key);
  if (Setters.empty())
    return !M.isComplete();
  auto Sets = [&](const auto &I) {
    return I.usesSymbol() && Setters.contains(I.Label);
  };
  for (const Reached &R : M.reached(Side::Host)) {
    if (llvm::none_of(R.S->Code.mentions(), Sets))
      continue;
    auto Arguments = findArgumentRanges({&M, R.S}, Side::Host, {});
    for (const Instruction &I : R.S->Code->Instructions)
      if (const Ranges &Passed = Arguments.lookup(&I);
          Sets(I) && (Passed.size() != 2 ||
                      (Passed[0].getUnsignedMin() == StackLimit &&
                       Passed[1].getUnsignedMax().ugt(DefaultStackSize))))
        return true;
  }
  return !M.isComplete();
}

/// What the host gives a kernel, followed up through a few of its callers.
class LaunchArguments {
public:
  explicit LaunchArguments(const HostCallGraph &Graph) : Graph(Graph) {}

  std::vector<Ranges> of(const Reached &Kernel) {
    constexpr unsigned MaxCallers = 4;
    const HostSymbol *Stub = Graph.find(*Kernel.In, Kernel.S->Key);
    return Stub && Kernel.S->isKernel() ? parametersOf(*Stub, MaxCallers)
                                        : std::vector<Ranges>(1);
  }

private:
  std::vector<Ranges> parametersOf(const HostSymbol &F, unsigned Levels) {
    constexpr size_t MaxWays = 16;
    if (auto It = Known.find({&F, Levels}); It != Known.end())
      return It->second;
    std::vector<Ranges> All;
    if (Levels != 0)
      addUses(F, Levels, All);
    if (All.empty() || All.size() > MaxWays)
      All.assign(1, {});
    return Known[{&F, Levels}] = All;
  }

  void addUses(const HostSymbol &F, unsigned Levels, std::vector<Ranges> &All) {
    auto Add = [&](const Ranges &Passed) {
      if (!llvm::is_contained(All, Passed))
        All.push_back(Passed);
    };
    for (const HostSymbol *Alias : F.Aliases)
      if (Alias->S->isFunction())
        addUses(*Alias, Levels, All);
      else
        Add({});
    for (auto [User, R] : F.Users) {
      const Instruction *Use = callAt(*User->S->Code, R);
      if (!Use) {
        Add({});
        continue;
      }
      size_t First = Use->Op == Opcode::Launch ? LaunchConfigSize : 0;
      for (const Ranges &Outer : parametersOf(*User, Levels - 1)) {
        auto Arguments = findArgumentRanges(*User, Side::Host, Outer);
        if (auto It = Arguments.find(Use); It != Arguments.end())
          Add(ArrayRef(It->second).drop_front(First).vec());
      }
    }
  }

  /// The call that \p R is, or the launch of the kernel that it names.
  static const Instruction *callAt(const Body &Code, Register R) {
    if (Code.Instructions[R].isCall())
      return &Code.Instructions[R];
    for (const Instruction &I : llvm::drop_begin(Code.Instructions, R))
      if (I.Op == Opcode::Launch && I.A == R)
        return &I;
    return nullptr;
  }

  const HostCallGraph &Graph;
  DenseMap<std::pair<const HostSymbol *, unsigned>, std::vector<Ranges>> Known;
};

class DeviceRecursionCheck : public Check {
public:
  using Check::Check;

  void checkModule(const Module &M) override {
    if (mayRaiseLimit(M))
      Raisers.insert(&M);
  }

  void checkProgram(const Program &P) override {
    if (mayRunRaised(P))
      return;
    checkMembers(P, P);
    for (const Program *Library : P.Libraries)
      if (SeenLibraries.insert(Library).second)
        checkMembers(*Library, P);
  }

private:
  /// A library's limit may be set by any program of the build that loads it.
  bool mayRunRaised(const Program &P) {
    if (P.Link.Kind != TargetKind::Executable)
      return !Raisers.empty();
    return !P.isComplete() || hasRaiser(P) ||
           llvm::any_of(P.Libraries, [&](const Program *Library) {
             auto [It, IsNew] = LibraryRaises.try_emplace(Library);
             if (IsNew)
               It->second = hasRaiser(*Library);
             return It->second;
           });
  }

  bool hasRaiser(const Program &P) const {
    return llvm::any_of(P.Members,
                        [&](const Module *M) { return Raisers.contains(M); });
  }

  void checkMembers(const Program &Home, const Program &Whole) {
    std::vector<const Module *> New;
    for (const Module *M : Home.Members)
      if (M->Build.isCuda() && Seen.insert(M).second)
        New.push_back(M);
    DeviceCallGraph Graph(Home, New);
    RecursionFinder Finder(Graph);
    auto Recurses = [&](const DeviceFunction *F) {
      return Finder.leadsToCycle(*F);
    };
    if (llvm::none_of(Graph.Roots, Recurses))
      return;
    HostCallGraph Callers;
    Callers.add(Whole);
    Callers.add(Home);
    LaunchArguments Launches(Callers);
    for (const DeviceFunction *Root :
         llvm::make_filter_range(Graph.Roots, Recurses))
      for (const Ranges &Passed : Launches.of(*Root))
        for (const Cycle *C : Finder.findOverflows(*Root, Passed))
          reportCycle(*C, *Root);
  }

  void reportCycle(const Cycle &C, const DeviceFunction &Root) {
    auto [Caller, First] = C.Calls.front();
    if (Caller->S->IsLibrary || !First->At->Where)
      return;
    bool UsesTable = llvm::any_of(C.Calls, [](const auto &Step) {
      return Step.second->K == DeviceCall::Kind::Table;
    });
    std::string Way = C.Calls.size() > 1
                          ? " by way of " + describe(*First->To->S)
                      : UsesTable ? " through a table"
                                  : "";
    Finding &F =
        report(UsesTable ? "function-table" : "call-cycle", First->At->Where,
               describe(*Caller->S) + " calls itself" + Way +
                   ", and nothing raises the stack limit of 1 KiB");
    for (auto [From, Call] : llvm::drop_begin(C.Calls))
      if (!From->S->IsLibrary && Call->At->Where)
        F.Notes.push_back({Call->At->Where, describe(*From->S) + " calls " +
                                                describe(*Call->To->S)});
    if (!Root.S->IsLibrary)
      F.Notes.push_back({Root.S->Where, "reached from " + describe(*Root.S)});
    F.Help.push_back(
        formatv("each level takes at least {0} bytes; before the launch, set a "
                "limit that holds the deepest call, such as:\n"
                "cudaDeviceSetLimit(cudaLimitStackSize, 32 * 1024);",
                C.FrameSize));
    F.Help.emplace_back("or turn the recursion into a loop");
  }

  DenseSet<const Module *> Raisers, Seen;
  DenseSet<const Program *> SeenLibraries;
  DenseMap<const Program *, bool> LibraryRaises;
};

constexpr StringLiteral Patterns[] = {"call-cycle", "function-table"};

} // namespace

extern const Rule DeviceRecursion = {
    "device-recursion", Level::Warning,
    "Device code recurses, and nothing raises the stack limit", Patterns,
    create<DeviceRecursionCheck>};

} // namespace culint
