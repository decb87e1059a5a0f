#include "Models/LibraryNames.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"

namespace culint {
namespace {

class HostSyntaxCheck : public Check {
public:
  using Check::Check;

  void checkModule(const Module &M) override {
    if (M.Build.isCuda())
      return;
    llvm::MapVector<Name, std::vector<const CudaSyntax *>> ByFile;
    for (const CudaSyntax &Use : M.Facts->Syntax)
      // Where the parse has stopped short, as at a header that is not found, a
      // qualifier may only lack its macro.
      if (Use.K == CudaSyntax::Kind::Launch ||
          M.Facts->Analysed != Coverage::None)
        ByFile[Use.Where.File].push_back(&Use);
    for (auto &[File, Uses] : ByFile)
      reportFile(M, Uses);

    // device_launch_parameters.h declares them, so only the linker objects.
    for (const Reached &R : M.reached(Side::Host))
      if (R.S->IsLibrary && !R.S->IsDefined && !R.S->isFunction() &&
          isDeviceBuiltin(R.S->Spelling.str()))
        if (const Reached *Use = nearestProjectUse(R)) {
          Finding &F =
              reportUse(M, "declared-builtin", Use->At, quoted(R.S->Spelling));
          noteUsers(F, *Use, [](const Symbol &) { return true; });
        }
  }

private:
  static std::string describe(const CudaSyntax &Use) {
    return Use.K == CudaSyntax::Kind::Launch ? "a kernel launch"
                                             : quoted(Use.Spelling);
  }

  void reportFile(const Module &M, std::vector<const CudaSyntax *> &Uses) {
    // A launch says most about what has to move.
    const CudaSyntax &First =
        **llvm::min_element(Uses, [](const CudaSyntax *A, const CudaSyntax *B) {
          return A->K < B->K;
        });
    constexpr StringLiteral ByKind[] = {"launch", "builtin", "qualifier"};
    Finding &F = reportUse(M, ByKind[static_cast<size_t>(First.K)], First.Where,
                           describe(First));
    for (Location Directive : First.IncludedFrom)
      F.Notes.push_back({Directive, "included from here"});

    constexpr size_t MaxOthers = 3;
    DenseSet<Name> Shown = {First.Spelling};
    for (const CudaSyntax *Other : Uses)
      if (Shown.size() <= MaxOthers && Shown.insert(Other->Spelling).second)
        F.Notes.push_back({Other->Where, describe(*Other) + " needs nvcc too"});
    if (First.K == CudaSyntax::Kind::Qualifier)
      F.Help.insert(
          F.Help.begin(),
          "if only the qualifier is in the way, put it behind a macro that is "
          "empty unless __CUDACC__ is defined");
  }

  Finding &reportUse(const Module &M, StringRef Pattern, Location Where,
                     StringRef What) {
    Finding &F = report(Pattern, Where,
                        What + " reaches the host compiler, which compiles " +
                            quoted(M));
    F.Cause = Where.File.str();
    F.Help.emplace_back(
        "move the kernels and their launches to a .cu file, and declare only "
        "a plain function that launches them for host code to call");
    F.Help.push_back(M.Build.CMakeTarget.empty()
                         ? "or compile " + quoted(M) + " with nvcc -x cu"
                         : ("or have nvcc compile it; in CMakeLists.txt:\n"
                            "set_source_files_properties(" +
                            llvm::sys::path::filename(M.Build.Source) +
                            " PROPERTIES LANGUAGE CUDA)")
                               .str());
    return F;
  }
};

constexpr StringLiteral Patterns[] = {"launch", "builtin", "declared-builtin",
                                      "qualifier"};

} // namespace

extern const Rule CudaSyntaxInHostFile = {
    "cuda-syntax-in-host-file",
    Level::Error,
    "A launch or a device built-in reaches the host compiler",
    Patterns,
    create<HostSyntaxCheck>,
    /*OnByDefault=*/true,
    /*IsOfLink=*/true};

} // namespace culint
