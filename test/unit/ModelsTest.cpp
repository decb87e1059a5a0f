// Reads the models against the prototypes in the toolkit's headers, and feeds
// their reader bad files.

#include "Build/Toolkit.h"
#include "Facts/Facts.h"
#include "Models/Model.h"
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
    }
  }
  return All;
}

constexpr StringLiteral Stream = "cudaStream_t|CUstream ";

/// What the parameter that is \p Which of \p E must look like.
StringRef patternOf(const Effect &E, Operand Which) {
  bool IsTransfer = E.Does == Primitive::Copy || E.Does == Primitive::Fill;
  switch (Which) {
  case Operand::From:
    return IsTransfer ? "src|symbol" : "";
  case Operand::Bytes:
    return E.Does == Primitive::AllowShared
               ? "int"
               : "(size_t|int) +(byte|size|count|width|N|sharedMem)";
  case Operand::Direction:
    return "cudaMemcpyKind";
  case Operand::Rows:
    return "height";
  case Operand::Pitch:
  case Operand::FromPitch:
    return "pitch";
  case Operand::Stream:
    return Stream;
  case Operand::Subject:
    break;
  default:
    return "";
  }
  switch (E.Does) {
  case Primitive::Copy:
  case Primitive::Fill:
    return "dst|devPtr|symbol";
  case Primitive::Free:
  case Primitive::Register:
    return R"(void +\*|CUdeviceptr)";
  case Primitive::Launch:
  case Primitive::AllowShared:
    return "func|kernel|entry";
  case Primitive::Enqueue:
  case Primitive::WaitForStream:
  case Primitive::BeginCapture:
    return Stream;
  case Primitive::Record:
  case Primitive::FollowEvent:
  case Primitive::WaitForEvent:
    return "event";
  default:
    return "";
  }
}

TEST(Models, OperandsAreTheParametersThatTheToolkitDeclares) {
  unsigned Checked = 0;
  for (const Prototype &P : prototypes()) {
    Symbol Function{.LibraryName = Name(P.Function)};
    Function.Declared.Parameters.resize(P.Parameters.size());
    const Model *Own = findModel(Function);
    for (const Effect &E : Own ? ArrayRef(Own->Effects) : ArrayRef<Effect>())
      for (Operand Which : llvm::make_first_range(E.Operands))
        if (std::optional<uint32_t> Index = Own->parameterOf(E, Which);
            Index && !patternOf(E, Which).empty()) {
          P.has(*Index, patternOf(E, Which));
          ++Checked;
        }
  }
  EXPECT_GT(Checked, 250U);
}

std::string errorOf(const Twine &Models) {
  ModelLibrary Read;
  Error Failed =
      readModels(("version: 1\nmodels:\n" + Models).str(), "own.yaml", Read);
  return Failed ? toString(std::move(Failed)) : "";
}

TEST(Models, AMistakeIsNamedWithItsLine) {
  using testing::ContainsRegex;
  EXPECT_EQ(
      errorOf("- {name: f, params: [p], effects: [{free: p, space: host}]}"),
      "");
  EXPECT_THAT(errorOf("- {name: f, effects: [{explode: 1}]}"),
              ContainsRegex("own.yaml:3.*explode"));
  EXPECT_THAT(errorOf("- {name: f, effects: [{free: lost}]}"),
              ContainsRegex("own.yaml:3.*lost"));
  EXPECT_THAT(errorOf("- name: f\n  effects: [{return: 1 +}]"),
              ContainsRegex("own.yaml:4"));
}

} // namespace
} // namespace culint
