// Runs the preprocessor on directives alone.

#ifndef CULINT_FRONTEND_DIRECTIVES_H
#define CULINT_FRONTEND_DIRECTIVES_H

#include "Frontend/Parse.h"

#include "clang/Lex/DependencyDirectivesScanner.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace culint {

/// Each file is scanned once, however many runs read it.
class DirectiveReader {
public:
  /// \p Watch sets up the callbacks.
  void run(const Unit &U, const ViewSpec &Spec, const FileSystem &Files,
           function_ref<void(clang::Preprocessor &)> Watch);

  struct ScannedFile {
    SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
    SmallVector<clang::dependency_directives_scan::Directive, 0> Directives;
    bool Failed = true;
  };

private:
  StringMap<ScannedFile> Scanned;
};

} // namespace culint

#endif
