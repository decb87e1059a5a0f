#include "Reproduce/Method.h"

#include "Rules/Rule.h"
#include "Support/Error.h"

namespace culint {

namespace {

using Trial = Method::Trial;

// Without padding, a kernel's overrun may land in the next buffer. With it, a
// copy's succeeds.
constexpr StringLiteral Memcheck = "--tool memcheck",
                        Padded = "--tool memcheck --padding 4096";
constexpr StringLiteral
    BadAccess = "compute-sanitizer reports an invalid access",
    BadCall = "compute-sanitizer reports an invalid access or a failed call",
    Refused = "compute-sanitizer reports that the launch fails",
    Stale = "the kernel's result changes with what shared memory held before",
    Wrong = "its buffers end up other than on the fixed side";

struct Entry {
  /// An empty pattern stands for all that no earlier entry names.
  StringLiteral Rule, Pattern;
  /// With nothing that it shows, there is no method.
  Method Is;
  StringLiteral WhyNone = "";
};

constexpr StringLiteral Unseen = "compute-sanitizer cannot see this fault";

constexpr Entry Entries[] = {
    {"out-of-bounds",
     "row",
     {},
     "the access stays within its array, so compute-sanitizer cannot see it"},
    {"out-of-bounds", "copy", {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"out-of-bounds", "library", {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"out-of-bounds",
     "",
     {.Sanitizer = Padded,
      .Shows = BadAccess,
      .IsOfKernel = true,
      .NeedsDebugCode = true}},
    {"null-device-pointer",
     "kernel",
     {.Sanitizer = Memcheck, .Shows = BadAccess, .IsOfKernel = true}},
    {"null-device-pointer", "", {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"incomplete-grid",
     "",
     {.Tries = Trial::LargerGrid,
      .Shows = "one more block writes elements that the launch leaves out"}},
    {"invalid-launch-config",
     "uneven-reduction",
     {.Tries = Trial::Result, .Shows = Wrong}},
    {"invalid-launch-config", "", {.Sanitizer = Memcheck, .Shows = Refused}},
    {"unbounded-launch-size", "", {.Sanitizer = Memcheck, .Shows = Refused}},
    {"index-overflow",
     "wraps",
     {.Tries = Trial::Result, .Shows = Wrong, .IsOfKernel = true}},
    {"index-overflow",
     "on-host",
     {.Sanitizer = Memcheck,
      .Tries = Trial::Result,
      .Shows = Wrong,
      .ShowsAtStep = true}},
    {"index-overflow",
     "",
     {.Sanitizer = Memcheck,
      .Tries = Trial::Result,
      .Shows = "compute-sanitizer reports an invalid access, or its buffers "
               "end up other than on the fixed side",
      .IsOfKernel = true,
      .ShowsAtStep = true}},
    {"misaligned-access",
     "local-array",
     {.Sanitizer = Memcheck,
      .Shows = BadAccess,
      .IsOfKernel = true,
      .NeedsDebugCode = true}},
    {"misaligned-access",
     "",
     {.Sanitizer = Memcheck, .Shows = BadAccess, .IsOfKernel = true}},
    {"missing-barrier",
     "",
     {.Sanitizer = "--tool racecheck",
      .Shows = "compute-sanitizer reports a race",
      .IsOfKernel = true,
      .IsOfBlock = true,
      .NeedsDebugCode = true,
      .NeedsVariedData = true}},
    {"global-race",
     "",
     {.Tries = Trial::Orders,
      .Shows = "the kernel's result changes when its threads run one by one",
      .IsOfKernel = true,
      .NeedsVariedData = true}},
    {"stream-race",
     "dependent-launch",
     {},
     "whether a kernel starts early is up to the GPU"},
    {"stream-race",
     "",
     {.Tries = Trial::Streams,
      .Shows = "its buffers change when the earlier work is held back"}},
    {"uninitialized-memory", "local", {}, Unseen},
    {"uninitialized-memory",
     "pointer",
     {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"uninitialized-memory",
     "shared",
     {.Tries = Trial::StaleShared, .Shows = Stale, .IsOfKernel = true}},
    {"uninitialized-memory",
     "unwritten-slot",
     {.Tries = Trial::StaleShared, .Shows = Stale, .IsOfKernel = true}},
    {"uninitialized-memory",
     "",
     {.Sanitizer = "--tool initcheck",
      .Shows = "compute-sanitizer reports a read of uninitialised memory"}},
    {"use-after-free", "", {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"double-free", "", {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"device-memory-leak", "handle", {}, Unseen},
    {"device-memory-leak",
     "",
     {.Sanitizer = "--tool memcheck --leak-check full",
      .Shows = "compute-sanitizer reports a leak"}},
    {"illegal-during-capture", "escapes", {}, Unseen},
    {"illegal-during-capture", "", {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"library-pointer-space", "", {.Sanitizer = Memcheck, .Shows = BadCall}},
    {"host-memory-in-kernel",
     "",
     {.Sanitizer = Memcheck, .Shows = BadAccess, .ShowsAtStep = true}},
    {"device-function-address",
     "host-call",
     {},
     "it ends the program with no message, so nothing would tie that to the "
     "finding"},
    {"device-function-address",
     "host-read",
     {},
     "a call through a null pointer may spin on the GPU"},
    {"device-function-address",
     "copy-symbol",
     {.Sanitizer = Memcheck, .Shows = BadCall}},
    // Optimised code jumps by the address's low bits, and may land in an
    // endless loop.
    {"device-function-address",
     "",
     {.Sanitizer = Memcheck,
      .Shows = "compute-sanitizer reports a jump to an invalid address",
      .ShowsAtStep = true,
      .NeedsDebugCode = true}},
};

Expected<Method::Start> chooseStart(const WitnessRecord &Witness,
                                    const Method &Own, bool ProgramMayHang) {
  bool CanLaunch =
      Own.IsOfKernel && Witness.Kernel && Witness.Kernel->Arguments;
  bool MayHang = ProgramMayHang || Witness.MayWait;
  bool CanBuild = !Witness.Whole.Units.empty();
  if (Witness.CommandLine && CanBuild && !Witness.Whole.NeedsOtherLibraries &&
      !MayHang && !(Witness.Whole.ReadsFiles && CanLaunch))
    return Method::Start::Program;
  // The allocator that gives tensors their exact sizes waits for all streams.
  if (Witness.FromPython && CanBuild && !MayHang && Own.Tries != Trial::Streams)
    return Method::Start::Python;
  if (Witness.Entry && Witness.Entry->Arguments && CanBuild && !MayHang &&
      !(Witness.Whole.NeedsOtherLibraries && CanLaunch))
    return Method::Start::Launcher;
  if (CanLaunch)
    return Method::Start::Kernel;
  if (Own.IsOfKernel && Witness.Kernel)
    return makeError(
        "its kernel calls through pointers, which cannot be made up");
  return makeError(
      Twine("it shows only with the host's code, ") +
      (MayHang               ? "and another kernel of the program may never end"
       : !CanBuild           ? "and that program is too large to copy"
       : Witness.CommandLine ? "which needs libraries from outside the build"
       : Witness.Entry ? "which takes objects that cannot be made up"
                       : "and no arguments of a program or of a library's "
                         "function lead there"));
}

} // namespace

bool mayHang(const Finding &F) {
  return llvm::is_contained(
             {"divergent-barrier", "warp-mask", "host-vtable-on-device"},
             F.Of->Id) ||
         F.Pattern == "host-read";
}

Expected<Method> chooseMethod(const Finding &F, bool ProgramMayHang) {
  const Entry *Own = llvm::find_if(Entries, [&](const Entry &Each) {
    return Each.Rule == F.Of->Id &&
           (Each.Pattern.empty() || Each.Pattern == F.Pattern);
  });
  if (Own == std::end(Entries))
    return makeError(mayHang(F) ? "it may deadlock on the GPU"
                                : "this rule has only probes; see --confirm");
  if (Own->Is.Shows.empty())
    return makeError(Own->WhyNone);
  if (!F.Witness)
    return makeError("it has no witness");
  if (F.Witness->MayNotEnd)
    return makeError("its kernel has a loop that may never end");
  Method Chosen = Own->Is;
  if (Error E =
          chooseStart(*F.Witness, Chosen, ProgramMayHang).moveInto(Chosen.From))
    return E;
  return Chosen;
}

} // namespace culint
