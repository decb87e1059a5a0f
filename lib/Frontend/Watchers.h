// What is learnt from the preprocessor and from errors, not from the AST.

#ifndef CULINT_FRONTEND_WATCHERS_H
#define CULINT_FRONTEND_WATCHERS_H

#include "Frontend/Parse.h"
#include "Frontend/Places.h"

#include "clang/Basic/Diagnostic.h"

namespace clang {
class CompilerInstance;
class Sema;
} // namespace clang

namespace culint {

/// Tells the errors that lose some of the project's code from those that come
/// of reading nvcc's dialect with Clang.
class ErrorWatcher : public clang::DiagnosticConsumer {
public:
  ErrorWatcher(const Unit &U, ParsedView &Into) : U(U), Into(Into) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Also sets the view's DependsOnSide and DependsOnArch as \p Compiler reads,
  /// and records NOLINT comments and the CUDA syntax that reaches a host
  /// compiler.
  Places &watch(clang::CompilerInstance &Compiler);

  /// Among the errors that are dropped as a library's. Later in the unit, the
  /// same instantiation might have gone well.
  bool SawFailedInstantiation = false;

private:
  bool isConfinedToLibrary(const clang::Diagnostic &Info) const;
  void noteUndeclaredName(const clang::Diagnostic &Info);
  void noteLostFunction();
  const clang::FunctionDecl *
  excusingFunction(const clang::Diagnostic &Info) const;
  void show(clang::DiagnosticsEngine::Level Level,
            const clang::Diagnostic &Info);
  clang::Sema *analysis() const;

  const Unit &U;
  ParsedView &Into;
  clang::CompilerInstance *Watched = nullptr;
  std::optional<Places> Where;
  /// Where the last error is shown, with the notes that follow it; null if it
  /// is dropped.
  std::string *Details = nullptr;
};

} // namespace culint

#endif
