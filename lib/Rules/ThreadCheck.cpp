#include "Rules/ThreadCheck.h"

#include "Host/Witnesses.h"
#include "Rules/AccessWording.h"
#include "Rules/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace culint {

static std::string describeShape(const BlockShape &Shape) {
  std::string Text = std::to_string(Shape[0]);
  for (unsigned Axis : {1, 2})
    if (Shape[Axis] * Shape[2] != 1)
      Text += formatv(" x {0}", Shape[Axis]);
  return Text + (Text == "1" ? " thread" : " threads");
}

static void noteCalls(std::vector<Note> &Notes, const Site &Place) {
  auto IsOwn = [](const Site *In) {
    return !In->In.S->IsLibrary && !In->In.S->IsImplicit;
  };
  for (const Site *In = &Place; In->Caller; In = In->Caller)
    if (IsOwn(In))
      Notes.push_back({In->Caller->Where,
                       "in " + quoted(In->In.S->Spelling) + ", called here"});
}

static Circumstances circumstancesIn(const Launch &Run,
                                     const LaunchWitness &Witness) {
  Circumstances Fault{.Path = Run.Path, .Run = &Run, .Values = Witness.Values};
  std::array<Wide, 6> &Sizes = Fault.Sizes.emplace();
  for (size_t Axis = 0; Axis != 3; ++Axis) {
    Sizes[Axis] = Witness.Under->Shape[Axis];
    for (const ThreadWitness &Each : Witness.Threads)
      Sizes[Axis + 3] = std::max(Sizes[Axis + 3], Each.Index[Axis + 3] + 1);
  }
  Fault.Buffer =
      Witness.Threads.empty() ? nullptr : Witness.Threads.front().Event->Buffer;
  return Fault;
}

Finding *ThreadCheck::reportAt(const KernelAnalysis &Threads,
                               const LaunchWitness &Witness, StringRef Pattern,
                               const Site &Place, const Twine &Message,
                               std::vector<Note> Notes, std::string Help,
                               std::vector<Location> Route) {
  conclude(Place.Where, {Conclusion::Kind::Faulty});
  noteCalls(Notes, Place);
  const Launch &Run = *Threads.Kernel.Run;
  std::string Kernel = (Threads.Kernel.isOfKernel() ? "kernel " : "") +
                       quoted(Run.Kernel.S->Spelling),
              Shape = describeShape(Witness.Under->Shape);
  Notes.push_back(
      {Run.Where ? Run.Where : Run.Kernel.S->Where,
       Witness.Under->TriesBlock
           ? formatv("the size of the blocks of {0} is not known, "
                     "so {1} {2} tried",
                     Kernel, Shape, Shape == "1 thread" ? "was" : "were")
                 .str()
           : Kernel + " is launched with blocks of " + Shape});
  llvm::erase_if(Notes, [](const Note &Each) { return !Each.Where; });
  if (Threads.Kernel.DeviceView != 0)
    Notes.push_back({{},
                     "this is in the code for an older architecture than the "
                     "newest of the build"});
  // Instantiations of one template may part within a line.
  Location Line{Place.Where.File, Place.Where.Line};
  Finding *New = nullptr;
  reportOn({Line, std::move(Route)},
           {.Inputs = describeInputs(Witness.Decisive)},
           circumstancesIn(Run, Witness), [&] {
             New = &report(Pattern, Place.Where, Message);
             New->Cause = causeAt(Line);
             New->Notes = std::move(Notes);
             New->Help.push_back(std::move(Help));
           });
  return New;
}

void ThreadCheck::concludeAll(const KernelAnalysis &Threads,
                              function_ref<bool(const ThreadEvent &)> Matches) {
  for (const ThreadEvent &Each :
       llvm::make_filter_range(Threads.Kernel.Events, Matches)) {
    const Cause *Doubt = Threads.doubtOn(Each);
    conclude(Each.At->Where,
             Doubt ? Conclusion::unknown(*Doubt) : Conclusion::safe());
  }
}

void ThreadCheck::concludeUnchecked(
    KernelAnalysis &Threads, function_ref<bool(const ThreadEvent &)> Matches) {
  if (!Threads.blocks().empty())
    return;
  const Symbol &Entry = *Threads.Kernel.Run->Kernel.S;
  for (const ThreadEvent &Each :
       llvm::make_filter_range(Threads.Kernel.Events, Matches))
    conclude(
        (Each.Call ? Each.Call->At : Each.At)->Where,
        Conclusion::unknown({Reason::NoContext, Entry.Spelling, Entry.Where}));
}

static std::string describeIndex(ArrayRef<Wide> Index, size_t Axes) {
  std::string Text =
      llvm::join(llvm::map_range(Index.take_front(Axes),
                                 [](Wide Each) { return toString(Each); }),
                 ", ");
  return Axes == 1 ? Text : "(" + Text + ")";
}

std::string describeThread(const LaunchWitness &Witness,
                           const ThreadWitness &Who) {
  const BlockShape &Shape = Witness.Under->Shape;
  return "thread " + describeIndex(Who.Index, Shape[2] != 1   ? 3
                                              : Shape[1] != 1 ? 2
                                                              : 1);
}

std::string describeThreadInGrid(const LaunchWitness &Witness,
                                 const ThreadWitness &Who) {
  size_t Axes = 1;
  for (const ThreadWitness &Each : Witness.Threads)
    Axes = std::max<size_t>(Axes, Each.Index[5] != 0   ? 3
                                  : Each.Index[4] != 0 ? 2
                                                       : 1);
  return describeThread(Witness, Who) + " of block " +
         describeIndex(ArrayRef(Who.Index).drop_front(3), Axes);
}

StringRef verbOf(const ThreadEvent &Access) {
  return Access.is(ThreadEvent::Kind::Read)    ? "reads"
         : Access.is(ThreadEvent::Kind::Write) ? "writes"
                                               : "updates";
}

std::string describePlace(const ThreadWitness &Who) {
  const ThreadEvent &Access = *Who.Event;
  std::string Text = describeBuffer(*Access.Buffer, Access.Trace);
  if (Who.Offset && !Access.Offset->equals(0))
    Text += " at byte " + toString(*Who.Offset);
  return Text;
}

std::string barrierDiverges(const KernelSummary &Kernel) {
  return "a barrier diverges in " + causeAt(Kernel.Run->Kernel.S->Where) +
         Kernel.Run->Kernel.S->Key.str().str();
}

} // namespace culint
