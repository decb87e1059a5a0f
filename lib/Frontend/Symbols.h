#ifndef CULINT_FRONTEND_SYMBOLS_H
#define CULINT_FRONTEND_SYMBOLS_H

#include "Frontend/ArchitectureTests.h"
#include "Frontend/Declarations.h"
#include "Frontend/LibraryCode.h"

#include <deque>
#include <set>

namespace clang {
class MangleContext;
} // namespace clang

namespace culint {

struct OwnFunctions;

/// Describes the declarations that it is asked for, and all that their code
/// refers to, as the symbols of one view.
class SymbolCollector {
public:
  SymbolCollector(clang::Sema &Analysis, Places &Where, View &Into);
  ~SymbolCollector();

  /// The key of a function or variable, which the view will describe.
  Name use(const clang::ValueDecl &D);
  Name useVTable(const clang::CXXRecordDecl &Class);
  /// That of a function which only the models have, as \p LibraryName.
  Name useStandIn(StringRef LibraryName, Name Spelling);
  /// The key alone.
  Name keyOf(const clang::ValueDecl &D);

  void describeAll();

  /// The functions whose code is in the view.
  std::vector<const clang::FunctionDecl *> Lowered;
  /// Those of the project's in which Clang has dropped an expression, or all.
  std::vector<const clang::FunctionDecl *> Damaged;

  /// Describing has instantiated a function, which may have used more.
  bool HasInstantiated = false;

  clang::ASTContext &Context;
  Places &Where;
  LibraryCode Library;
  const OwnFunctions *Own = nullptr;
  std::set<uint32_t> OwnUsed;

private:
  Symbol describe(const clang::FunctionDecl &F);
  Symbol describe(const clang::VarDecl &Variable);
  Symbol describeVTable(const clang::CXXRecordDecl &Class);
  bool wantsCode(const Symbol &S) const;
  void instantiateIfPutOff(const clang::FunctionDecl &F);

  clang::Sema &Analysis;
  View &Into;
  ArchitectureTests Architectures;
  std::unique_ptr<clang::MangleContext> Mangler;
  DenseMap<const clang::Decl *, Name> Keys;
  DenseSet<Name> Used;
  std::deque<std::pair<Name, const clang::NamedDecl *>> Pending;
};

} // namespace culint

#endif
