#include "Frontend/Constants.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

namespace culint {

using namespace clang;

/// Constants that are defined by others may be many, or even circular.
static constexpr unsigned MaxDepth = 6;

static Provenance named(StringRef Spelling) {
  return Provenance::named(llvm::xxh3_64bits(Spelling),
                           Spelling.contains_insensitive("byte"));
}

static Provenance ofLiteral(SourceLocation At, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  while (Sources.isMacroArgExpansion(At))
    At = Sources.getImmediateSpellingLoc(At);
  return At.isMacroID() ? named(Lexer::getImmediateMacroName(
                              At, Sources, Context.getLangOpts()))
                        : Provenance();
}

static bool hasOnlyNumbers(const Expr &E, const ASTContext &Context) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const auto *Both = dyn_cast<clang::BinaryOperator>(Bare))
    return hasOnlyNumbers(*Both->getLHS(), Context) &&
           hasOnlyNumbers(*Both->getRHS(), Context);
  return isa<IntegerLiteral>(Bare) && !ofLiteral(Bare->getExprLoc(), Context);
}

static Provenance walk(const Expr &E, const ASTContext &Context,
                       unsigned Depth) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (isa<IntegerLiteral>(Bare))
    return ofLiteral(Bare->getExprLoc(), Context);
  if (const auto *Both = dyn_cast<clang::BinaryOperator>(Bare))
    return walk(*Both->getLHS(), Context, Depth) +
           walk(*Both->getRHS(), Context, Depth);
  const auto *Reference = dyn_cast<DeclRefExpr>(Bare);
  if (!Reference || !Reference->getDecl()->getIdentifier())
    return {};
  const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
  if (!Variable)
    return named(Reference->getDecl()->getName());
  if (Provenance Own = provenanceAsRoot(*Variable))
    return Own;
  return Variable->hasInit() && Depth < MaxDepth
             ? walk(*Variable->getInit(), Context, Depth + 1)
             : Provenance();
}

Provenance provenanceOf(const Expr &E, const ASTContext &Context) {
  return walk(E, Context, 0);
}

Provenance provenanceAsRoot(const VarDecl &Variable) {
  return Variable.getIdentifier() && Variable.hasInit() &&
                 Variable.getType()->isIntegerType() &&
                 hasOnlyNumbers(*Variable.getInit(), Variable.getASTContext())
             ? named(Variable.getName())
             : Provenance();
}

Provenance provenanceOfExtent(const VarDecl &Variable) {
  Provenance All;
  if (!Variable.getType()->isArrayType() || !Variable.getTypeSourceInfo())
    return All;
  for (auto Array = Variable.getTypeSourceInfo()
                        ->getTypeLoc()
                        .getAsAdjusted<ArrayTypeLoc>();
       Array && Array.getSizeExpr();
       Array = Array.getElementLoc().getAsAdjusted<ArrayTypeLoc>())
    All = All + provenanceOf(*Array.getSizeExpr(), Variable.getASTContext());
  return All;
}

} // namespace culint
