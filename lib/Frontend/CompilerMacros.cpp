#include "Frontend/CompilerMacros.h"

#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"

namespace culint {
namespace {

using namespace clang;

/// Each compiler's value is kept in a macro of its own, which also gets it
/// through a precompiled header.
constexpr StringLiteral OfClang = "__CULINT_CLANG", OfGcc = "__CULINT_GCC";

struct Switched {
  StringLiteral Macro;
  StringLiteral ClangValue;
  /// Which part of GCC's version it is, if GCC defines it.
  std::optional<unsigned> Part;
};

constexpr Switched Macros[] = {
    {"__clang__", "1"},
    {"__llvm__", "1"},
    {"__clang_major__", CLANG_VERSION_MAJOR_STRING},
    {"__clang_minor__", "1"},
    {"__clang_patchlevel__", "0"},
    {"__clang_version__", "\"" CLANG_VERSION_STRING "\""},
    {"__GNUC__", "4", 0},
    {"__GNUG__", "4", 0},
    {"__GNUC_MINOR__", "2", 1},
    {"__GNUC_PATCHLEVEL__", "1", 2}};

class Switcher : public PPCallbacks {
public:
  explicit Switcher(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation At, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    bool IsProject = !SrcMgr::isSystem(Kind);
    // The command line has not been read yet.
    if (InProject == IsProject || !valueOf(OfGcc, "__GNUC__"))
      return;
    InProject = IsProject;
    for (const Switched &Each : Macros) {
      if (Each.Macro == "__GNUG__" && !PP.getLangOpts().CPlusPlus)
        continue;
      IdentifierInfo *Identifier = PP.getIdentifierInfo(Each.Macro);
      if (MacroInfo *Value = valueOf(IsProject ? OfGcc : OfClang, Each.Macro))
        PP.appendDefMacroDirective(Identifier, Value, At);
      else if (PP.isMacroDefined(Identifier))
        PP.appendMacroDirective(Identifier, new (PP.getPreprocessorAllocator())
                                                UndefMacroDirective(At));
    }
  }

private:
  MacroInfo *valueOf(StringRef Compiler, StringRef Macro) const {
    return PP.getMacroInfo(PP.getIdentifierInfo((Compiler + Macro).str()));
  }

  Preprocessor &PP;
  std::optional<bool> InProject;
};

/// The one hook that Clang calls for each preprocessor that it makes.
class Installer : public DependencyCollector {
  void attachToPreprocessor(Preprocessor &PP) override {
    PP.addPPCallbacks(std::make_unique<Switcher>(PP));
  }
  void attachToASTReader(ASTReader &) override {}
};

} // namespace

std::vector<std::string> compilerMacroArguments(StringRef GccVersion) {
  std::vector<std::string> Arguments;
  if (GccVersion.empty())
    return Arguments;
  SmallVector<StringRef> Parts;
  GccVersion.split(Parts, '.');
  // Debian's folder has the major version alone, and the first release is N.1.
  Parts.resize(std::max<size_t>(Parts.size(), 2), "1");
  Parts.resize(3, "0");
  for (const Switched &Each : Macros) {
    Arguments.push_back(
        formatv("-D{0}{1}={2}", OfClang, Each.Macro, Each.ClangValue));
    if (Each.Part)
      Arguments.push_back(
          formatv("-D{0}{1}={2}", OfGcc, Each.Macro, Parts[*Each.Part]));
  }
  return Arguments;
}

void showGccToProject(CompilerInstance &Compiler) {
  Compiler.addDependencyCollector(std::make_shared<Installer>());
}

} // namespace culint
