#include "Frontend/ArchitectureTests.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

namespace culint {

using namespace clang;

static constexpr StringLiteral ArchitectureMacro = "__CUDA_ARCH";

/// Calls \p Visit with the name and the rest of each directive in \p Text.
static void forEachDirective(StringRef Text,
                             function_ref<void(StringRef, StringRef)> Visit) {
  for (StringRef Line : llvm::split(Text, '\n'))
    if (Line = Line.trim(); Line.consume_front("#")) {
      StringRef Directive = Line.ltrim().take_while(llvm::isAlpha);
      Visit(Directive, Line.ltrim().drop_front(Directive.size()).ltrim());
    }
}

static bool isWordPart(char C) { return isAsciiIdentifierContinue(C); }

/// Whether \p Text defines \p Macro under a test of the architecture.
static bool definesUnderTest(StringRef Text, StringRef Macro) {
  SmallVector<bool> Open;
  bool Found = false;
  forEachDirective(Text, [&](StringRef Directive, StringRef Rest) {
    if (Directive.starts_with("if"))
      Open.push_back(Rest.contains(ArchitectureMacro));
    else if (Directive == "endif" && !Open.empty())
      Open.pop_back();
    else if (Directive == "define" && Rest.take_while(isWordPart) == Macro)
      Found |=
          llvm::is_contained(Open, true) || Rest.contains(ArchitectureMacro);
  });
  return Found;
}

bool ArchitectureTests::isOfArchitecture(StringRef Macro) {
  auto [Own, IsNew] =
      Known.try_emplace(Macro, Macro.starts_with(ArchitectureMacro));
  for (auto File = Sources.fileinfo_begin();
       IsNew && !Own->second && File != Sources.fileinfo_end(); ++File)
    if (std::optional<StringRef> Text = File->second->getBufferDataIfLoaded())
      Own->second = Text->contains(ArchitectureMacro) &&
                    Text->contains(Macro) && definesUnderTest(*Text, Macro);
  return Own->second;
}

bool ArchitectureTests::areIn(const FunctionDecl &Definition) {
  CharSourceRange Range =
      Sources.getExpansionRange(Definition.getBody()->getSourceRange());
  StringRef Text =
      Lexer::getSourceText(Range, Sources, Definition.getLangOpts());
  bool Found = false;
  if (Text.contains('#'))
    forEachDirective(Text, [&](StringRef Directive, StringRef Rest) {
      // `#ifdef __CUDA_ARCH__` holds on all of them.
      bool Compares = Rest.find_first_of("<=>") != StringRef::npos;
      while (Directive.contains("if") && Directive != "endif" && !Found &&
             !Rest.empty()) {
        StringRef Word = Rest.take_while(isWordPart);
        Found = !Word.empty() && !llvm::isDigit(Word.front()) &&
                Word != "defined" && (Compares || Word != "__CUDA_ARCH__") &&
                isOfArchitecture(Word);
        Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1));
      }
    });
  return Found;
}

} // namespace culint
