// What is learnt from the preprocessor and from errors, not from the AST.

#ifndef CULINT_FRONTEND_WATCHERS_H
#define CULINT_FRONTEND_WATCHERS_H

#include "Frontend/Parse.h"
#include "Frontend/Places.h"

#include "clang/Basic/Diagnostic.h"

namespace clang {
class Preprocessor;
class Sema;
} // namespace clang

namespace culint {

/// Sets \p Into's DependsOnSide and DependsOnArch as the unit is read.
void watchArchMacros(clang::Preprocessor &PP, ParsedView &Into);

/// Records the launches and qualifiers that reach a host compiler's parser.
void watchCudaSyntax(clang::Preprocessor &PP, Places &Where, UnitFacts &Into);

/// Tells the errors that lose some of the project's code from those that come
/// of reading nvcc's dialect with Clang.
class ErrorWatcher : public clang::DiagnosticConsumer {
public:
  ErrorWatcher(const Unit &U, ParsedView &Into) : U(U), Into(Into) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Set while they exist.
  clang::Sema *Analysis = nullptr;
  Places *Where = nullptr;

private:
  bool isConfinedToLibrary(const clang::Diagnostic &Info) const;
  void noteUndeclaredName(const clang::Diagnostic &Info);
  void noteLostFunction();

  const Unit &U;
  ParsedView &Into;
};

} // namespace culint

#endif
