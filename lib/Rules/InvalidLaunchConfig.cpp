#include "Program/Placement.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// The same on every GPU since compute capability 3.0.
constexpr std::array<int64_t, 3> MostInGrid = {INT32_MAX, 65535, 65535};
constexpr std::array<int64_t, 3> MostInBlock = {1024, 1024, 64};
constexpr int64_t MostThreads = 1024, MostSharedByDefault = 48 << 10;

class LaunchConfigCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onLaunch(FlowPoint &At, const Launch &Run) override {
    for (size_t Axis = 0; Axis != MostInGrid.size(); ++Axis) {
      checkAxis(At, Run, "grid", Axis, Run.Grid[Axis], MostInGrid[Axis]);
      checkAxis(At, Run, "block", Axis, Run.Block[Axis], MostInBlock[Axis]);
    }
    // An axis that is not known is at least 1.
    int64_t Threads = 1;
    NumberSource OfBlock;
    for (const Value &Size : Run.Block) {
      Threads *= std::clamp<int64_t>(Size.asInteger().value_or(1), 1, 1 << 20);
      OfBlock = OfBlock + Size.Source;
    }
    if (Threads > MostThreads)
      add(At, Run, OfBlock, "block-size",
          formatv("with {0} threads in a block; the most is {1}", Threads,
                  MostThreads),
          "use smaller blocks, and more of them");
    else if (uint32_t Bound = boundOf(Run); Bound != 0 && Threads > Bound)
      add(At, Run, OfBlock, "launch-bounds",
          formatv("with {0} threads in a block, but its __launch_bounds__ "
                  "allow {1}",
                  Threads, Bound),
          "use smaller blocks, or raise the bound",
          {Run.Kernel.S->Where, "the bound is set here"});

    if (Run.Kernel && Run.SharedBytes.asInteger() > MostSharedByDefault)
      At.onceSettled(
          [this, &Run, Calls = At.callsFrom(Run.SharedBytes.Source.Depth)] {
            LargeShared.push_back({Run.Where, Run.Kernel.S->Key, Run.Spelling,
                                   Run.SharedBytes.Number, Calls});
          });
  }

  void onAccess(FlowPoint &At, const Value &Address, Name) override {
    const Launch *Run = At.launch();
    if (!Run || !Run->SharedBytes.isNull())
      return;
    if (const Value *Dynamic = Address.ifAlways([](const Value &V) {
          return memoryAt(V) == Memory::Shared &&
                 !V.Target->Variable.S->IsDefined;
        }))
      add(At, *Run, {}, "shared-size-missing",
          "with no dynamic shared memory, but uses " +
              quoted(Dynamic->Target->Variable.S->Spelling),
          "give its size in bytes as the launch's third argument: <<<grid, "
          "block, bytes>>>",
          {At.here(), "the extern __shared__ array is used here"});
  }

  void onKnownCall(FlowPoint &At, const KnownFunction &Known, const Symbol &,
                   const Call &C) override {
    const Launch *Run = At.launch();
    if (Known.Does == Effect::ConfiguresKernel) {
      // cudaFuncAttributeMaxDynamicSharedMemorySize, in the driver's API too.
      constexpr int64_t Attribute = 8;
      bool IsFirst = Known.First == 0;
      if (C[IsFirst ? 1 : 0].asInteger().value_or(Attribute) != Attribute)
        return;
      Value Kernel = C[Known.First];
      for (const Value &Option : Kernel.options()) {
        if (!Option.is(Value::Kind::Function) &&
            (Option.isNull() || At.isDeadCode()))
          continue;
        int64_t &Allowed =
            Configured[Option.is(Value::Kind::Function) ? Option.Named->Key
                                                        : Name()];
        Allowed = std::max(Allowed,
                           C[IsFirst ? 2 : 1].asInteger().value_or(INT64_MAX));
      }
    } else if (Known.Does == Effect::TestsGrid && Run) {
      TestsGrid.insert(Run->Where);
    } else if (Known.Does == Effect::SynchronisesGrid && Run &&
               !Run->MayBeCooperative && !TestsGrid.contains(Run->Where)) {
      add(At, *Run, {}, "grid-sync", "plainly, but synchronises its whole grid",
          "launch it with cudaLaunchCooperativeKernel",
          {At.here(), "this needs a cooperative launch"});
    }
  }

  /// The opt-in may be anywhere, and may name its kernel by a pointer that is
  /// not known.
  void finish() override {
    auto OptIn = [](Name Kernel) { return ("opts in " + Kernel.str()).str(); };
    for (const auto &[Kernel, Bytes] : Configured)
      if (Bytes > MostSharedByDefault)
        excuse(OptIn(Kernel));
    for (const SharedRequest &Each : LargeShared) {
      int64_t Most = std::max({MostSharedByDefault, Configured.lookup(Each.Key),
                               Configured.lookup(Name())});
      if (Each.Bytes <= Most || !Build.isComplete())
        continue;
      Finding &F =
          report("shared-memory-limit", Each.Where,
                 formatv("kernel {0} is launched with {1} bytes of dynamic "
                         "shared memory, but has opted in to no more than {2}",
                         quoted(Each.Spelling), Each.Bytes, Most));
      F.Route = Each.Calls;
      noteOutermostCall(F, Each.Calls);
      F.Help.push_back(
          formatv("opt in before the launch:\ncudaFuncSetAttribute({0}, "
                  "cudaFuncAttributeMaxDynamicSharedMemorySize, {1});",
                  Each.Spelling.str(), Each.Bytes));
      if (Most == MostSharedByDefault)
        F.Unless = {OptIn(Each.Key), OptIn(Name())};
    }
  }

private:
  /// The widest of any architecture; zero for none.
  static uint32_t boundOf(const Launch &Run) {
    uint32_t Widest = 0;
    if (Run.Kernel)
      for (const Symbol *Variant :
           Run.Kernel.In->deviceVariants(Run.Kernel.S->Key))
        Widest =
            std::max(Widest, Variant->MostThreads == 0 ? UINT32_MAX
                                                       : Variant->MostThreads);
    return Widest == UINT32_MAX ? 0 : Widest;
  }

  void checkAxis(FlowPoint &At, const Launch &Run, StringRef Of, size_t Axis,
                 const Value &Size, int64_t Most) {
    if (Size.isNull())
      add(At, Run, Size.Source, "zero-grid",
          formatv("with a {0} whose {1} is zero", Of, "xyz"[Axis]),
          "round up, as in (n + block - 1) / block, and skip the launch when "
          "there is no work");
    else if (Size.asInteger() > Most)
      add(At, Run, Size.Source, Of == "grid" ? "grid-size" : "block-size",
          formatv("with a {0} whose {1} is {2}; the most is {3}", Of,
                  "xyz"[Axis], Size.Number, Most),
          Of == "grid" ? "put the long axis in x, or loop in the kernel"
                       : "use smaller blocks, and more of them");
  }

  void add(FlowPoint &At, const Launch &Run, const NumberSource &Wrong,
           StringRef Pattern, std::string How, StringRef Advice,
           Note Extra = {}) {
    std::vector<Location> Calls = At.callsFrom(Wrong.Depth);
    once(
        At, Run.Where, Calls,
        [=, this, &Run, How = std::move(How), Extra = std::move(Extra)] {
          Finding &F = report(
              Pattern, Run.Where,
              (Run.Spelling ? "kernel " + quoted(Run.Spelling) : "a kernel") +
                  " is launched " + How);
          if (Extra.Where)
            F.Notes.push_back(Extra);
          noteOutermostCall(F, Calls);
          F.Help.push_back(Advice.str());
        },
        Pattern);
  }

  struct SharedRequest {
    Location Where;
    Name Key, Spelling;
    int64_t Bytes;
    std::vector<Location> Calls;
  };
  std::vector<SharedRequest> LargeShared;
  /// The most that each kernel has opted in to; no name for any kernel.
  DenseMap<Name, int64_t> Configured;
  std::set<Location> TestsGrid;
};

constexpr StringLiteral Patterns[] = {
    "block-size",          "launch-bounds",       "grid-size", "zero-grid",
    "shared-memory-limit", "shared-size-missing", "grid-sync"};

} // namespace

extern const Rule InvalidLaunchConfig = {
    "invalid-launch-config", Level::Error,
    "A launch's configuration is past a limit, or lacks what its kernel needs",
    Patterns, create<LaunchConfigCheck>};

} // namespace culint
