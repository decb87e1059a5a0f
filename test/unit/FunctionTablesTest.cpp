// Reads the tables of lib/Facts against the prototypes in the toolkit's
// headers.

#include "Build/Toolkit.h"
#include "Facts/KnownFunctions.h"
#include "Facts/Overloads.h"
#include "Facts/StreamFunctions.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

struct Prototype {
  std::string Function;
  /// As written, with type and name.
  std::vector<std::string> Parameters;

  /// Expects the parameter to match \p Pattern.
  void has(size_t Index, StringRef Pattern) const {
    std::string Written = Index < Parameters.size() ? Parameters[Index] : "";
    EXPECT_TRUE(llvm::Regex(Pattern, llvm::Regex::IgnoreCase).match(Written))
        << Function << ": parameter " << Index << " is '" << Written
        << "', not " << Pattern.str();
  }
};

std::vector<Prototype> prototypes() {
  ToolkitFinder Toolkits("");
  std::string Folder = llvm::cantFail(Toolkits.find({})).Found.IncludeDir;
  std::vector<Prototype> All;
  for (auto [Header, Mark] : {std::pair("/cuda.h", "CUDAAPI "),
                              {"/cuda_runtime_api.h", "CUDARTAPI "},
                              {"/cuda_runtime.h", "__host__ cudaError_t "}}) {
    std::string Text = llvm::cantFail(readTextFile(Folder + Header, "header"));
    for (StringRef After : llvm::split(Text, Mark)) {
      auto [Function, Rest] = After.split('(');
      if (!Function.starts_with("cu") || Function.contains(' '))
        continue;
      Prototype &P = All.emplace_back(Function.str());
      for (StringRef Each :
           llvm::split(Rest.take_front(Rest.find_first_of(";{")), ','))
        P.Parameters.push_back(Each.trim().str());
      P.Function = nameOfOverload(Function, P.Parameters.size());
    }
  }
  return All;
}

constexpr StringLiteral Target = "dst|devPtr|dptr|symbol";
constexpr StringLiteral Source = "src|symbol";
constexpr StringLiteral Address = R"(void +\*|CUdeviceptr)";
constexpr StringLiteral Size =
    "(size_t|int) +((byte)?(size|count)|width(InBytes)?|N)([^a-z]|$)";
constexpr StringLiteral Stream = "cudaStream_t|CUstream ";

TEST(FunctionTables, MemoryFunctionsHaveTheirParameters) {
  unsigned Checked = 0;
  for (const Prototype &P : prototypes()) {
    const KnownFunction *F = findKnownFunction(Name(P.Function));
    if (!F)
      continue;
    ++Checked;
    switch (F->Does) {
    case Effect::Allocates:
      P.has(F->First, R"((\*|CUdeviceptr[_v1]*|PitchedPtr) *\*)");
      if (F->Second != 0)
        P.has(F->Second, "pitch");
      if (F->Third != NoArgument)
        P.has(F->Third, Size);
      break;
    case Effect::Copies:
    case Effect::CopiesToSymbol:
    case Effect::CopiesFromSymbol:
      P.has(F->First, Target);
      P.has(F->Second, Source);
      P.has(F->Third, Size);
      if (F->Kind != 0)
        P.has(F->Kind, "cudaMemcpyKind");
      break;
    case Effect::Fills:
      P.has(F->First, Target);
      P.has(F->Second, "value");
      P.has(F->Third, Size);
      break;
    case Effect::MapsAddress:
      P.has(F->Second, R"(symbol|void +\*p)");
      break;
    case Effect::Frees:
    case Effect::Registers:
    case Effect::Classifies:
      P.has(F->First, Address);
      break;
    case Effect::LaunchesWithArray:
      P.has(F->Second, "args");
      [[fallthrough]];
    case Effect::LaunchesWithArguments:
    case Effect::ConfiguresKernel:
      P.has(F->First, "func|kernel|entry");
      break;
    default:
      break;
    }
  }
  EXPECT_GT(Checked, 100U);
}

TEST(FunctionTables, StreamFunctionsHaveTheirParameters) {
  unsigned Checked = 0;
  for (const Prototype &P : prototypes()) {
    const StreamFunction &F = findStreamFunction(Name(P.Function));
    if (F.Does == StreamRole::MayWait || F.Does == StreamRole::Harmless)
      continue;
    ++Checked;
    auto HasIfUsed = [&](uint8_t Index, StringRef Pattern) {
      if (Index != NoArgument)
        P.has(Index, Pattern);
    };
    if (F.Stream != NoArgument) {
      P.has(std::min<size_t>(F.Stream, P.Parameters.size() - 1), Stream);
    } else if (F.Does != StreamRole::CreatesStream) {
      EXPECT_FALSE(llvm::Regex(Stream).match(llvm::join(P.Parameters, ",")))
          << P.Function << " takes a stream";
    }
    switch (F.Does) {
    case StreamRole::Copies:
    case StreamRole::Fills:
    case StreamRole::Frees:
      HasIfUsed(F.First, Target);
      HasIfUsed(F.Second, Source);
      HasIfUsed(F.Third, Size);
      break;
    case StreamRole::CreatesStream:
      HasIfUsed(F.First, "flags");
      break;
    case StreamRole::Records:
    case StreamRole::MakesStreamWait:
    case StreamRole::WaitsForEvent:
      P.has(F.First, "event");
      break;
    case StreamRole::EndsCapture:
    case StreamRole::Instantiates:
    case StreamRole::LaunchesGraph:
      P.has(F.First, "graph");
      break;
    default:
      break;
    }
  }
  EXPECT_GT(Checked, 150U);
}

} // namespace
} // namespace culint
