// Runs the preprocessor on directives alone.

#ifndef CULINT_FRONTEND_DIRECTIVES_H
#define CULINT_FRONTEND_DIRECTIVES_H

#include "Frontend/Parse.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class Preprocessor;
class IdentifierInfo;
} // namespace clang

namespace culint {

/// Each file is looked up, read and scanned once, however many runs need it. So
/// all runs must be over the same files.
class DirectiveReader {
public:
  /// \p Watch sets up the callbacks.
  void run(const Unit &U, const ViewSpec &Spec, const FileSystem &Files,
           function_ref<void(clang::Preprocessor &)> Watch);

  /// The `#define` lines of the library macros that the directives read so far
  /// name, as \p PP has them now.
  std::string libraryMacrosIn(clang::Preprocessor &PP);

  /// If set, runs read no library header, and start with these lines instead.
  std::optional<std::string> InPlaceOfLibraries;

  struct ScannedFile {
    SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
    SmallVector<clang::dependency_directives_scan::Directive, 0> Directives;
    bool Failed = true;
    /// The identifiers of its directives, until libraryMacrosIn has seen them.
    std::vector<Name> Words;
  };

private:
  llvm::IntrusiveRefCntPtr<clang::FileManager> Found;
  /// For Read, which outlives each run's own.
  clang::DiagnosticOptions Options;
  clang::DiagnosticsEngine Silent{clang::DiagnosticIDs::create(), Options,
                                  new clang::IgnoringDiagConsumer};
  llvm::IntrusiveRefCntPtr<clang::SourceManager> Read;
  StringMap<ScannedFile> Scanned;
  llvm::SetVector<const clang::IdentifierInfo *> Named;
  std::string MacroLines;
};

} // namespace culint

#endif
