#include "Rules/AccessWording.h"
#include "Rules/ConflictWording.h"
#include "Rules/Rule.h"
#include "Rules/ThreadCheck.h"
#include "Rules/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

bool isCreated(const Stream &On) {
  return (On.K == Stream::Kind::Blocking ||
          On.K == Stream::Kind::NonBlocking) &&
         !On.MayBeNull;
}

/// The first read of global memory that may come before the kernel before has
/// written it.
const ThreadEvent *findEarlyRead(const KernelSummary &Kernel) {
  const auto &Written = Kernel.Run->WrittenBefore;
  auto Waits = [](const ThreadEvent &Each) {
    return Each.is(ThreadEvent::Kind::DependencyWait);
  };
  auto Wait = llvm::find_if(Kernel.Events, Waits);
  for (const ThreadEvent &Each :
       llvm::make_range(Kernel.Events.begin(), Wait)) {
    // Code that is not seen may be where it waits.
    if (Each.is(ThreadEvent::Kind::Barrier) &&
        Each.Scope == ThreadScope::Unknown)
      break;
    // Of a caller's buffers, some may be constants that are read ahead.
    if (Each.is(ThreadEvent::Kind::Read) && Each.Buffer && !Each.isShared() &&
        (Written ? llvm::is_contained(*Written, Each.Buffer)
                 : Each.Buffer->Base && !Kernel.isOwn(*Each.Buffer->Base) &&
                       Wait == Kernel.Events.end()))
      return &Each;
  }
  return nullptr;
}

class StreamRaceCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onWork(const Work &New, bool IsDropped) override {
    if (IsDropped || isCreated(New.On))
      conclude(New.where(), IsDropped ? Conclusion::unknown({Reason::Budget})
                                      : Conclusion::safe());
  }

  bool onUnorderedWork(const Conflict &Found) override {
    const Work &Earlier = *Found.Earlier, &Later = *Found.Later;
    bool AreOfTwoDevices = Earlier.On.K == Later.On.K && Earlier.On.isDefault();
    if (!AreOfTwoDevices && (!isCreated(Earlier.On) || !isCreated(Later.On)))
      return false;
    // What is missing is one wait, before the call that starts the later work.
    Occasion On{callsApart(Later, Earlier).front().Where};
    if (tries(On) && Found.overlaps())
      reportOn(On, {}, {.Also = Found.While},
               [&] { reportRace(Found, On.Place, AreOfTwoDevices); });
    return isReported(On);
  }

  void onKernel(KernelAnalysis &Threads) override {
    const KernelSummary &Kernel = Threads.Kernel;
    // Older GPUs take no notice of the attribute.
    if (!Kernel.Run->StartsEarly || Kernel.DeviceView != 0 ||
        !targetsHopper(Kernel.Run->Kernel.In->Build))
      return;
    const ThreadEvent *Read = findEarlyRead(Kernel);
    if (!Read)
      return;
    reportOn(
        {Kernel.Run->Kernel.S->Where}, {}, {Kernel.Run->Path, Kernel.Run}, [&] {
          conclude(Kernel.Run->Where, {Conclusion::Kind::Faulty});
          Finding &F = report(
              "dependent-launch", Read->At->Where,
              formatv("kernel {0} reads {1} without waiting for the kernel "
                      "before it, which may still be writing it",
                      quoted(Kernel.Run->Spelling),
                      describeBuffer(*Read->Buffer, Read->Trace)));
          F.Notes.push_back({Kernel.Run->Where,
                             "it is launched here with programmatic stream "
                             "serialization, and so starts early"});
          F.Help.emplace_back("before the first such read, "
                              "call:\ncudaGridDependencySynchronize();");
        });
  }

private:
  static bool targetsHopper(const Unit &Built) {
    return !Built.Archs.empty() && Built.Archs.back().Number >= 90;
  }

  void reportRace(const Conflict &Found, Location Start, bool AreOfTwoDevices) {
    const Work &Earlier = *Found.Earlier, &Later = *Found.Later;
    conclude(Later.where(), {Conclusion::Kind::Faulty});
    Finding &F = report(
        Found.LaterUse->How == Use::Read ? "read-early" : "overwritten",
        Later.where(),
        formatv("{0} {1} memory that {2} {3} on another {4}, and "
                "nothing orders the two",
                describe(Later),
                Later.IsFree ? "frees" : describe(Found.LaterUse->How),
                describe(Earlier),
                Earlier.IsFree ? "frees" : describe(Found.EarlierUse->How),
                AreOfTwoDevices ? "device" : "stream"));
    F.Cause = causeAt(Start);
    if (F.Witness && Earlier.IsKernel)
      F.Witness->Kernel = {.Spelling = Earlier.Spelling};
    noteCalls(F, Later, Earlier);
    F.Notes.push_back(
        {Earlier.where(),
         describe(Earlier) + " is started here, and may still be running"});
    noteCalls(F, Earlier, Later);
    noteCircumstances(F, Found);
    F.Help.emplace_back(
        "record an event after the first, and have the second's stream wait "
        "for it:\n"
        "cudaEventRecord(done, first);\ncudaStreamWaitEvent(second, done);");
    F.Help.emplace_back("or give each stream a buffer of its own");
  }
};

constexpr StringLiteral Patterns[] = {"read-early", "overwritten",
                                      "dependent-launch"};

} // namespace

extern const Rule StreamRace = {"stream-race", Level::Warning,
                                "Work on two streams shares memory, and one "
                                "writes it, with nothing to order them",
                                Patterns, create<StreamRaceCheck>};

} // namespace culint
