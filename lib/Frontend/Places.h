#ifndef CULINT_FRONTEND_PLACES_H
#define CULINT_FRONTEND_PLACES_H

#include "IR/Location.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace culint {

/// Turns Clang's locations into ones that outlive the parse.
class Places {
public:
  Places(const clang::SourceManager &Sources, const clang::LangOptions &Options)
      : Sources(Sources), Options(Options) {}

  /// With no length.
  Location at(clang::SourceLocation Loc);
  /// Underlines the tokens of \p Range, as far as they are on its first line.
  Location over(clang::SourceRange Range);
  /// The `#include` directives that lead to \p Loc, innermost first.
  std::vector<Location> includeChain(clang::SourceLocation Loc);

  /// \p Loc, or the project's `#include` that leads to it.
  clang::SourceLocation inProject(clang::SourceLocation Loc) const;

  /// The text of its file up to \p Loc, or to the macro that expands to it.
  StringRef textBefore(clang::SourceLocation Loc) const {
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
    return Sources.getBufferDataOrNone(File).value_or("").take_front(Offset);
  }

  Name pathOf(clang::FileID File);

  /// Library code is what system headers hold, the toolkit's among them.
  bool isLibrary(clang::SourceLocation Loc) const {
    return Loc.isInvalid() || Sources.isInSystemHeader(Loc);
  }

private:
  Location measure(clang::SourceRange Range);

  const clang::SourceManager &Sources;
  const clang::LangOptions &Options;
  DenseMap<clang::FileID, Name> Paths;
  /// Each instantiation of a template asks for the same ones.
  DenseMap<clang::SourceRange, Location> Ranges;
};

} // namespace culint

#endif
