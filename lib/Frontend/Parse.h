// One run of Clang over one unit.

#ifndef CULINT_FRONTEND_PARSE_H
#define CULINT_FRONTEND_PARSE_H

#include "Frontend/Dialect.h"
#include "Frontend/Frontend.h"

#include "llvm/ADT/BitVector.h"

namespace clang {
class FunctionDecl;
class Preprocessor;
class Sema;
} // namespace clang

namespace culint {

/// A set of lines for each of the project's files.
using LineSets = DenseMap<Name, llvm::BitVector>;

/// What the preprocessor makes of the project's code for one architecture.
struct ArchLines {
  LineSets Compiled;
  /// The barriers and fences that the newest architecture has, and it has not.
  LineSets SkippedWaits;
};

/// An error that counts only if the view needs its function: in a template's
/// body, which nvcc reads only to instantiate it, or in the device's code.
struct LatentError {
  const clang::FunctionDecl *In;
  std::string Message;
  Location Where;
  std::string Details;
};

struct ParsedView {
  /// With exactly one view, unless nothing was analysed.
  UnitFacts Facts;
  /// The project's code asks whether `__CUDA_ARCH__` is defined, or uses it.
  bool DependsOnSide = false;
  /// The project's conditionals read its value.
  bool DependsOnArch = false;
  /// An error suggests ViewSpec::ForOldCode.
  bool LooksOld = false;
  size_t ErrorCount = 0;
  /// Meaningless once the parse is over.
  std::vector<LatentError> Latent;
  /// The lines of the functions and classes that this view does not emit.
  LineSets Unused;
  /// From activeLinesByArch, in the newest architecture's view if they differ.
  std::vector<ArchLines> Active;
};

class ParseListener {
public:
  virtual ~ParseListener() = default;

  /// Before anything is read.
  virtual void onStart(clang::Preprocessor &PP) = 0;
  /// After a declaration at the top level, where \p Rehearse describes the code
  /// so far and drops the result; and without it before a body in a namespace.
  virtual void onBoundary(clang::Sema &Analysis,
                          function_ref<void()> Rehearse) = 0;
};

ParsedView parseView(const Unit &U, const ViewSpec &Spec,
                     const FileSystem &Files,
                     ParseListener *Listener = nullptr);

/// For each of \p U's architectures, the project's lines of code that the
/// preprocessor keeps. Far cheaper than a parse: only the project's
/// directives are read, with the libraries' macros as \p Parsed has them.
std::vector<ArchLines> activeLinesByArch(const Unit &U, const FileSystem &Files,
                                         clang::Preprocessor &Parsed);

} // namespace culint

#endif
