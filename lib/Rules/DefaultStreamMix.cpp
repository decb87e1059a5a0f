#include "Host/Handles.h"
#include "Rules/Check.h"
#include "Rules/ConflictWording.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

/// Whether work on \p Default neither waits for \p Other nor holds it up.
bool runsBeside(const Stream &Default, const Stream &Other) {
  return Default.isDefault() && (Other.K == Stream::Kind::NonBlocking ||
                                 (Other.K == Stream::Kind::Blocking &&
                                  Default.K == Stream::Kind::PerThread));
}

/// A helper's launch is one fault for each call that puts it beside other work.
std::vector<Location> routeOfPair(const Work &Default, const Work &Other) {
  Location Call = callsApart(Default, Other).front().Where;
  return Call == Default.where() ? std::vector<Location>() : std::vector{Call};
}

class DefaultStreamMixCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  bool onUnorderedWork(const Conflict &Found) override {
    const Work *Default = Found.Earlier, *Other = Found.Later;
    bool IsDefaultFirst = runsBeside(Default->On, Other->On);
    if (!IsDefaultFirst)
      std::swap(Default, Other);
    if (!runsBeside(Default->On, Other->On))
      return false;
    Occasion On{Default->where(), routeOfPair(*Default, *Other)};
    if (tries(On) && Found.overlaps())
      reportOn(On, {}, {}, [&] { reportMix(Found, IsDefaultFirst); });
    return isReported(On);
  }

  /// PyTorch's own work is on its current stream, which its caller may set.
  void onLaunch(FlowPoint &At, const Launch &Run) override {
    if (HasWaited || At.side() == Side::Device || !Run.Stream ||
        !(Run.Stream->isNull() ||
          Run.Stream->asInteger() == Handles::PerThread))
      return;
    for (const Passed &Each : Run.Arguments) {
      // An accessor starts with its address.
      Value Pointer = Each.Written.ObjectSize >= PointerSize
                          ? At.peek(Each.V, PointerSize)
                          : Each.V;
      if (Pointer.ifAlways([](const Value &V) {
            return V.target() && V.Target->HasCurrentStream;
          }))
        return once(At, Suspect(), {Run.Where},
                    [this, &Run] { reportCurrentStream(Run); });
    }
  }

  void onEffect(FlowPoint &, const EffectCall &E) override {
    HasWaited |=
        E.does(Primitive::WaitForDevice) || E.does(Primitive::WaitForStream);
  }

  void onWalkEnd() override { HasWaited = false; }

private:
  void reportCurrentStream(const Launch &Run) {
    Finding &F =
        report("current-stream", Run.Where,
               (Run.Spelling ? "kernel " + quoted(Run.Spelling) : "a kernel") +
                   " uses a tensor on the default stream, and not on PyTorch's "
                   "current one");
    F.Notes.push_back({{},
                       "under torch.cuda.stream() or in a CUDA graph, nothing "
                       "orders it with the work before and after it"});
    F.Help.emplace_back(
        "include <ATen/cuda/CUDAContext.h>, and give the launch that stream:\n"
        "<<<grid, block, 0, at::cuda::getCurrentCUDAStream()>>>");
  }

  void reportMix(const Conflict &Found, bool IsDefaultFirst) {
    const Work *Default = Found.Earlier, *Other = Found.Later;
    Use ByDefault = Found.EarlierUse->How, ByOther = Found.LaterUse->How;
    if (!IsDefaultFirst) {
      std::swap(Default, Other);
      std::swap(ByDefault, ByOther);
    }
    bool IsPerThread = Default->On.K == Stream::Kind::PerThread;
    Finding &F = report(
        IsPerThread         ? "per-thread"
        : Default->IsKernel ? "launch"
                            : "copy",
        Default->where(),
        formatv("{0} on the {1}default stream {2} memory that {3} {4} on {5} "
                "stream, and nothing orders the two",
                describe(*Default), IsPerThread ? "per-thread " : "",
                describe(ByDefault), describe(*Other), describe(ByOther),
                IsPerThread ? "another" : "a non-blocking"));
    F.SuppressedBy = {escapesCapture(Default->where())};
    noteCalls(F, *Default, *Other);
    F.Notes.push_back(
        {Other->where(),
         describe(*Other) + " is started here, and " +
             (IsDefaultFirst ? "may overtake it" : "may still be running")});
    noteCalls(F, *Other, *Default);
    if (std::vector<Step> Steps = stepsTo(Other->On.Trace); !Steps.empty())
      noteSteps(F, Steps.front());
    noteCircumstances(F, Found);
    F.Help.emplace_back(
        Default->IsKernel
            ? "give the launch the same stream: <<<grid, block, 0, stream>>>"
            : "give it the same stream, with the Async form of a copy or set");
    F.Help.emplace_back("or order the two streams, with cudaEventRecord and "
                        "cudaStreamWaitEvent or with cudaStreamSynchronize");
  }

  /// The walk has met code that orders its work by waiting.
  bool HasWaited = false;
};

constexpr StringLiteral Patterns[] = {"launch", "copy", "per-thread",
                                      "current-stream"};

} // namespace

extern const Rule DefaultStreamMix = {
    "default-stream-mix", Level::Warning,
    "Work on the default stream shares memory with work on a stream that it is "
    "not ordered with",
    Patterns, create<DefaultStreamMixCheck>};

} // namespace culint
