// Reads the models of the math and communication libraries against the
// prototypes in their headers.

#include "Build/Toolkit.h"
#include "Facts/Facts.h"
#include "Models/Model.h"
#include "Models/NamePatterns.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

struct Parameter {
  std::string Spelling;
  /// With its type, and without a default.
  std::string Written;

  size_t indirections() const {
    return StringRef(Written).count('*') + StringRef(Written).count('[');
  }
  bool pointsTo(StringRef Word) const {
    return indirections() == 1 &&
           StringRef(Written).split('*').first.contains(Word);
  }
};

struct Prototype {
  std::string Function;
  std::vector<Parameter> Parameters;

  bool has(StringRef Spelling) const {
    return llvm::any_of(Parameters, [&](const Parameter &Each) {
      return Spelling.equals_insensitive(Each.Spelling);
    });
  }
};

const std::string &includeFolder() {
  static const std::string Folder = [] {
    ToolkitFinder Toolkits("");
    return std::string(llvm::cantFail(Toolkits.find({})).Found.IncludeDir);
  }();
  return Folder;
}

/// Without comments and directives; empty if the header is not installed.
std::string codeOf(const std::string &Path) {
  if (!llvm::sys::fs::exists(Path))
    return "";
  std::string Text = llvm::cantFail(readTextFile(Path, "header")), Code;
  for (StringRef Rest = Text; !Rest.empty();) {
    if (Rest.consume_front("/*")) {
      Rest = Rest.split("*/").second;
      Code += ' ';
    } else if (Rest.starts_with("//") || Rest.starts_with("#")) {
      Rest = Rest.substr(Rest.find('\n'));
    } else {
      Code += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return Code;
}

StringRef lastWord(StringRef Text) {
  Text = Text.rtrim();
  size_t Begin = Text.size();
  while (Begin != 0 &&
         (llvm::isAlnum(Text[Begin - 1]) || Text[Begin - 1] == '_'))
    --Begin;
  return Text.substr(Begin);
}

/// \p List starts after the opening parenthesis.
std::vector<Parameter> parametersOf(StringRef List) {
  std::vector<Parameter> All;
  int Depth = 0;
  for (size_t Begin = 0, At = 0; At != List.size() && Depth >= 0; ++At) {
    char Next = List[At];
    Depth += (Next == '(' || Next == '<') - (Next == ')' || Next == '>');
    if (Depth > 0 || (Depth == 0 && Next != ','))
      continue;
    StringRef Written = List.slice(Begin, At).split('=').first.trim();
    if (!Written.empty() && Written != "void")
      All.push_back({lastWord(Written.split('[').first).str(), Written.str()});
    Begin = At + 1;
  }
  return All;
}

/// The functions that \p Code declares, whose names start with \p Prefix and
/// a capital.
std::vector<Prototype> prototypesIn(StringRef Code, StringRef Prefix) {
  std::vector<Prototype> All;
  for (size_t Open = Code.find('('); Open != StringRef::npos;
       Open = Code.find('(', Open + 1)) {
    StringRef Before = Code.take_front(Open).rtrim();
    StringRef Function = lastWord(Before);
    Before = Before.drop_back(Function.size()).rtrim();
    bool FollowsType = Before.ends_with("*") || (!lastWord(Before).empty() &&
                                                 lastWord(Before) != "return");
    if (FollowsType && Function.starts_with(Prefix) &&
        Function.size() > Prefix.size() &&
        llvm::isUpper(Function[Prefix.size()]))
      All.push_back({Function.str(), parametersOf(Code.substr(Open + 1))});
  }
  return All;
}

std::vector<Prototype> prototypesOf(StringRef Header, StringRef Prefix) {
  return prototypesIn(codeOf(includeFolder() + "/" + Header.str()), Prefix);
}

const Model *modelOf(const Prototype &P) {
  Symbol Function{.LibraryName = Name(P.Function)};
  Function.Declared.Parameters.resize(P.Parameters.size());
  return findModel(Function);
}

/// Findings quote the operands' names, so a model of work has those of the
/// first function that it lists. The others, such as the S, D, C and Z forms,
/// may call a parameter something else, but may not have it in another place.
bool namesAgree(const Model &Own, const Prototype &P) {
  bool MayRename = !Own.has(Primitive::Submit) ||
                   plainName(P.Function) != StringRef(Own.Names.front());
  if (Own.Parameters.size() > P.Parameters.size())
    return false;
  for (size_t Index = 0; Index != Own.Parameters.size(); ++Index) {
    StringRef Mine = Own.Parameters[Index];
    const Parameter &Theirs = P.Parameters[Index];
    if (Mine.equals_insensitive(Theirs.Spelling))
      continue;
    if (!MayRename || P.has(Mine) ||
        (Mine == "handle" && !StringRef(Theirs.Written).contains("Handle")))
      return false;
  }
  return true;
}

bool countsElements(const Effect &E) {
  const Expression *Bytes = E.find(Operand::Bytes);
  return Bytes && !Bytes->Operands.empty() &&
         Bytes->Operands.back().K == Expression::Kind::Pointee;
}

/// A template may take an iterator of any type in place of a pointer.
void checkOperands(const Model &Own, const Prototype &P, bool IsTemplate) {
  for (const Effect &E : Own.Effects) {
    std::optional<uint32_t> Index = Own.parameterOf(E, Operand::Subject);
    if (!E.isOfWork() || !Index)
      continue;
    const Parameter &Given = P.Parameters[*Index];
    std::string Where = P.Function + ": " + Given.Written;
    EXPECT_TRUE(IsTemplate || Given.indirections() != 0) << Where;
    EXPECT_TRUE(E.Does == Primitive::Input || !Given.pointsTo("const"))
        << Where;
    EXPECT_FALSE(countsElements(E) && Given.pointsTo("void")) << Where;
  }
}

TEST(LibraryModels, ParametersAreThoseOfThePrototypes) {
  constexpr std::pair<StringLiteral, StringLiteral> Libraries[] = {
      {"cublas", "cublas_api.h cublasLt.h cublasXt.h"},
      {"cudnn", "cudnn_graph.h cudnn_ops.h cudnn_cnn.h cudnn_adv.h"},
      {"cufft", "cufft.h cufftXt.h"},
      {"curand", "curand.h"},
      {"cusolver", "cusolver_common.h cusolverDn.h cusolverRf.h cusolverSp.h "
                   "cusolverSp_LOWLEVEL_PREVIEW.h"},
      {"cusparse", "cusparse.h"},
      {"nccl", "nccl.h"}};
  std::vector<Prototype> All;
  for (const auto &[Prefix, Headers] : Libraries)
    for (StringRef Header : llvm::split(Headers, ' '))
      llvm::append_range(All, prototypesOf(Header, Prefix));

  unsigned Checked = 0;
  for (const Prototype &P : All) {
    for (const Model *Each : modelsOf(Name(P.Function)))
      EXPECT_TRUE(
          !llvm::is_contained(Each->Names, plainName(P.Function).str()) ||
          Each->Arity.value_or(P.Parameters.size()) == P.Parameters.size())
          << P.Function << " has " << P.Parameters.size() << " parameters";
    const Model *Own = modelOf(P);
    if (!Own)
      continue;
    ++Checked;
    if (namesAgree(*Own, P))
      checkOperands(*Own, P, /*IsTemplate=*/false);
    else
      ADD_FAILURE() << P.Function << " does not take "
                    << llvm::join(Own->Parameters, ", ");
  }
  EXPECT_GT(Checked, 300U) << "cuBLAS's headers are needed";
}

TEST(LibraryModels, NoCublasFunctionLosesItsHandle) {
  unsigned Routines = 0;
  for (const Prototype &P : prototypesOf("cublas_api.h", "cublas")) {
    if (!P.has("handle"))
      continue;
    const Model *Own = modelOf(P);
    EXPECT_NE(Own, nullptr) << P.Function;
    // The routines on vectors and matrices all have an n. One is deprecated,
    // and only keeps its handle.
    if (Own && P.has("n") && P.Function != "cublasUint8gemmBias") {
      EXPECT_TRUE(Own->has(Primitive::Submit)) << P.Function;
      ++Routines;
    }
  }
  EXPECT_GT(Routines, 200U) << "cuBLAS's headers are needed";
}

TEST(LibraryModels, NoneFitsTheLegacyCublas) {
  std::vector<Prototype> All = prototypesOf("cublas.h", "cublas");
  EXPECT_GT(All.size(), 100U) << "cuBLAS's headers are needed";
  for (const Prototype &P : All)
    EXPECT_EQ(modelOf(P), nullptr) << P.Function;
}

/// The header of cub::DeviceRadixSort is device_radix_sort.cuh.
std::vector<Prototype> membersOf(StringRef Class) {
  std::string Header =
      "cub/device/" + llvm::convertToSnakeFromCamelCase(Class) + ".cuh";
  std::vector<Prototype> All = prototypesOf("cccl/" + Header, "");
  if (All.empty())
    All = prototypesOf(Header, "");
  for (Prototype &Each : All)
    Each.Function = "cub::" + Class.str() + "::" + Each.Function;
  return All;
}

bool shapesAgree(const Model &Own, const Prototype &P) {
  if (Own.Shapes.size() != P.Parameters.size())
    return false;
  for (size_t Index = 0; Index != Own.Shapes.size(); ++Index)
    if ((Own.Shapes[Index] == ReferenceShape) !=
        StringRef(P.Parameters[Index].Written).contains('&'))
      return false;
  return true;
}

TEST(LibraryModels, EachOfCubIsForOneOfItsOverloads) {
  StringMap<std::vector<Prototype>> Classes;
  unsigned Checked = 0;
  for (const Model &Own : builtinModels().Models)
    for (StringRef Function : Own.Names) {
      if (!Function.starts_with("cub::Device"))
        continue;
      StringRef Class = Function.split("::").second.split("::").first;
      std::vector<Prototype> &Members = Classes[Class];
      if (Members.empty())
        Members = membersOf(Class);
      auto Found = llvm::find_if(Members, [&](const Prototype &P) {
        return Function == P.Function && shapesAgree(Own, P) &&
               namesAgree(Own, P);
      });
      ASSERT_TRUE(Found != Members.end())
          << Function.str() << " has no overload " << Own.Shapes;
      checkOperands(Own, *Found, /*IsTemplate=*/true);
      ++Checked;
    }
  EXPECT_GT(Checked, 50U);
}

} // namespace
} // namespace culint
