#include "Rules/Check.h"
#include "Rules/ConflictWording.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

class ReadBeforeSyncCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  /// What is missing is one wait, after the call that starts the write.
  bool onEarlyRead(const Conflict &Found) override {
    Occasion On{callsApart(*Found.Earlier, *Found.Later).front().Where};
    if (Found.Later->where() && tries(On) && Found.overlaps())
      reportOn(On, {}, {}, [&] { reportRead(Found, On.Place); });
    return isReported(On);
  }

private:
  void reportRead(const Conflict &Found, Location Start) {
    const Work &Writer = *Found.Earlier, &Reader = *Found.Later;
    Memory In = Found.LaterUse->Buffer->In;
    Finding &F =
        report(Found.WrongWait   ? "wrong-wait"
               : Writer.IsKernel ? "kernel-write"
                                 : "async-copy",
               Reader.where(),
               describe(Reader) + " reads " +
                   describe(In == Memory::Managed ? In : Memory::Pinned) +
                   " that " + describe(Writer) + " may still be writing");
    F.Cause = causeAt(Start);
    noteCalls(F, Reader, Writer);
    F.Notes.push_back({Writer.where(), describe(Writer) +
                                           " is started here, and the host "
                                           "goes on without waiting"});
    noteCalls(F, Writer, Reader);
    if (Location Write = Found.EarlierUse->Where)
      F.Notes.push_back({Write, "written here"});
    noteCircumstances(F, Found);
    F.Help.emplace_back(
        Writer.On.isDefault()
            ? "before the read, call cudaDeviceSynchronize, or wait for the "
              "default stream or for an event recorded in it after the write"
            : "before the read, call cudaStreamSynchronize on the stream of "
              "the write, or wait for an event recorded there after it");
  }
};

constexpr StringLiteral Patterns[] = {"async-copy", "kernel-write",
                                      "wrong-wait"};

} // namespace

extern const Rule ReadBeforeSync = {
    "read-before-sync", Level::Warning,
    "The host reads what a kernel or an asynchronous copy may still be writing",
    Patterns, create<ReadBeforeSyncCheck>};

} // namespace culint
