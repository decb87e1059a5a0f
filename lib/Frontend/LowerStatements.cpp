#include "Frontend/Lowering.h"

#include "Frontend/Constants.h"
#include "Frontend/OffloadPragmas.h"
#include "clang/Lex/Lexer.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

namespace culint {

/// Whether a vector access to a \p Type may span its elements. Larger ones are
/// objects such as a matrix library's fragments, which stay in registers.
static bool isArrayOfSmallElements(const clang::ASTContext &Context,
                                   clang::QualType Type) {
  constexpr int64_t WidestVector = 16;
  return Type->isConstantArrayType() &&
         !Context.getTypeSizeInChars(Type).isZero() &&
         Context.getTypeSizeInChars(Context.getBaseElementType(Type))
                 .getQuantity() < WidestVector;
}

using namespace clang;

/// Whether control can enter \p S other than at its top.
static bool hasLabel(const Stmt *S, bool CountCases = true) {
  if (!S || isa<Expr>(S))
    return false;
  if (isa<LabelStmt>(S) || (CountCases && isa<SwitchCase>(S)))
    return true;
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return hasLabel(Child, CountCases && !isa<SwitchStmt>(S));
  });
}

Lowering::Label Lowering::labelOf(const void *Target) {
  auto [It, IsNew] = Labels.try_emplace(Target);
  if (IsNew)
    It->second = Code.newLabel();
  return It->second;
}

void Lowering::runCleanups(size_t DownTo) {
  for (size_t I = Cleanups.size(); I > DownTo; --I)
    destroy(Cleanups[I - 1].Address, Cleanups[I - 1].Type,
            Cleanups[I - 1].Where);
}

void Lowering::leaveScope(size_t Depth) {
  runCleanups(Depth);
  Cleanups.resize(Depth);
}

void Lowering::scoped(const Stmt *S) {
  size_t Depth = Cleanups.size();
  statement(S);
  leaveScope(Depth);
}

/// Compilers build it in the caller's result, so it is neither copied nor
/// destroyed.
static bool isNamedResult(const VarDecl *Variable) {
  return Variable && Variable->isNRVOVariable() &&
         Variable->getType().isDestructedType();
}

void Lowering::declare(const VarDecl &Variable) {
  FoundErrors |= Variable.isInvalidDecl();
  if (!Variable.hasLocalStorage()) {
    // A constructor runs though nothing reads the variable.
    if (Variable.isStaticLocal() && Variable.hasInit() &&
        !Variable.isReferenced())
      emit({.Op = Opcode::Global,
            .Label = Symbols.use(Variable),
            .Where = at(Variable.getLocation())});
    return;
  }
  QualType Type = Variable.getType();
  Location Where = at(Variable.getLocation());
  if (Type->isReferenceType()) {
    Register Address = lower(Variable.getInit());
    Bound[&Variable] = Address;
  } else if (isNamedResult(&Variable)) {
    Register Address = Bound[&Variable] = emit({.Op = Opcode::Result});
    initialise(Address, Type, Variable.getInit());
  } else {
    Register Address = Bound[&Variable] = slot(
        Type, nameOf(Variable), Where, provenanceOfExtent(Variable),
        isArrayOfSmallElements(Context, Type)
            ? Context.getDeclAlign(&Variable, /*ForAlignof=*/true).getQuantity()
            : 0);
    Declared = provenanceAsRoot(Variable);
    initialise(Address, Type, Variable.getInit());
    Declared = {};
    if (Type.isDestructedType())
      Cleanups.push_back({Address, Type, Where});
  }
  if (const auto *Group = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Binding : Group->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(*Holder);
}

void Lowering::branch(const Expr *Condition, Label IfTrue, Label IfFalse) {
  if (!Code.isReachable())
    return;
  if (!Condition)
    return Code.jump(IfTrue);
  const Expr *E = Condition->IgnoreParens();
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot)
    return branch(Not->getSubExpr(), IfFalse, IfTrue);
  if (const auto *Both = dyn_cast<clang::BinaryOperator>(E);
      Both && Both->isLogicalOp()) {
    Label Second = Code.newLabel();
    bool IsAnd = Both->getOpcode() == BO_LAnd;
    branch(Both->getLHS(), IsAnd ? Second : IfTrue, IsAnd ? IfFalse : Second);
    Code.place(Second);
    return branch(Both->getRHS(), IfTrue, IfFalse);
  }
  // nvcc drops a branch that a constant rules out, and with it its calls.
  if (bool Holds = false;
      !E->isValueDependent() && E->EvaluateAsBooleanCondition(Holds, Context) &&
      !E->HasSideEffects(Context, /*IncludePossibleEffects=*/false))
    return Code.jump(Holds ? IfTrue : IfFalse);
  Register Value = lower(E);
  Code.branch(Value, IfTrue, IfFalse);
}

void Lowering::ifStatement(const IfStmt &If) {
  if (If.isConsteval())
    return scoped(If.isNegatedConsteval() ? If.getThen() : If.getElse());
  statement(If.getInit());
  statement(If.getConditionVariableDeclStmt());
  Label Then = Code.newLabel(), Else = Code.newLabel(), End = Code.newLabel();
  branch(If.getCond(), Then, If.getElse() ? Else : End);
  Code.place(Then);
  scoped(If.getThen());
  if (If.getElse()) {
    Code.jump(End);
    Code.place(Else);
    scoped(If.getElse());
  }
  Code.place(End);
}

void Lowering::loop(const Stmt *ConditionVariable, const Expr *Condition,
                    const Stmt *Variable, const Stmt *Repeated,
                    const Expr *Increment, bool TestsFirst) {
  Label Top = Code.newLabel(), Inside = Code.newLabel(), Next = Code.newLabel(),
        End = Code.newLabel();
  Code.place(Top, /*MayBeJumpedTo=*/true);
  size_t Depth = Cleanups.size();
  if (TestsFirst) {
    statement(ConditionVariable);
    branch(Condition, Inside, End);
    Code.place(Inside);
  }
  Breaks.push_back({End, Depth});
  Continues.push_back({Next, Depth});
  statement(Variable);
  statement(Repeated);
  leaveScope(Depth);
  Breaks.pop_back();
  Continues.pop_back();
  Code.place(Next);
  statement(Increment);
  branch(TestsFirst ? nullptr : Condition, Top, End);
  Code.place(End);
}

void Lowering::switchStatement(const SwitchStmt &Switch) {
  statement(Switch.getInit());
  statement(Switch.getConditionVariableDeclStmt());
  const Expr &Condition = *Switch.getCond();
  QualType Type = Condition.getType();
  std::optional<llvm::APSInt> Known;
  if (!Condition.isValueDependent())
    Known = Condition.getIntegerConstantExpr(Context);
  Register Value = lower(&Condition);
  Label End = Code.newLabel(), Otherwise = End;
  for (const SwitchCase *Each = Switch.getSwitchCaseList(); Each;
       Each = Each->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Each);
    if (!Case) {
      Otherwise = labelOf(Each);
      continue;
    }
    const Expr &Wanted = *Case->getLHS();
    bool IsOneValue = !Case->getRHS() && !Wanted.isValueDependent();
    if (Known && IsOneValue) {
      if (llvm::APSInt::isSameValue(*Known,
                                    Wanted.EvaluateKnownConstInt(Context)))
        Code.jump(labelOf(Each));
      continue;
    }
    Label Next = Code.newLabel();
    Register Matches = IsOneValue ? arithmetic(BO_EQ, Value, Type,
                                               lower(&Wanted), Type, Condition)
                                  : NoRegister;
    Code.branch(Matches, labelOf(Each), Next);
    Code.place(Next);
  }
  Code.jump(Otherwise);
  Breaks.push_back({End, Cleanups.size()});
  scoped(Switch.getBody());
  Breaks.pop_back();
  Code.place(End);
}

/// A handler is entered from before and after each statement of the block.
void Lowering::tryStatement(const CXXTryStmt &Try) {
  Label End = Code.newLabel(), Thrown = Code.newLabel();
  size_t Depth = Cleanups.size();
  for (const Stmt *Each : Try.getTryBlock()->body()) {
    Label Next = Code.newLabel();
    Code.mayThrow(Next, Thrown);
    Code.place(Next);
    statement(Each);
  }
  leaveScope(Depth);
  Code.mayThrow(End, Thrown);
  Code.place(Thrown);
  for (unsigned I = 0; I != Try.getNumHandlers(); ++I) {
    Label Next = Code.newLabel();
    Code.branch(NoRegister, labelOf(Try.getHandler(I)), Next);
    Code.place(Next);
  }
  Code.stop();
  for (unsigned I = 0; I != Try.getNumHandlers(); ++I) {
    Code.place(labelOf(Try.getHandler(I)));
    scoped(Try.getHandler(I)->getHandlerBlock());
    Code.jump(End);
  }
  Code.place(End);
}

void Lowering::returnStatement(const ReturnStmt &Return) {
  Register Value = NoRegister;
  if (!Function || !isObject(Function->getReturnType()))
    Value = lower(Return.getRetValue());
  else if (!isNamedResult(Return.getNRVOCandidate()))
    initialise(emit({.Op = Opcode::Result}), Function->getReturnType(),
               Return.getRetValue());
  runCleanups(0);
  emit({.Op = Opcode::Return, .A = Value, .Where = at(Return)});
  Code.stop();
}

void Lowering::gotoStatement(const LabelDecl &Target) {
  auto EndsBeforeTarget = [&](const Scope &Around) {
    return Context.getSourceManager().isBeforeInTranslationUnit(
        Around.Of->getEndLoc(), Target.getLocation());
  };
  if (auto Passed = LabelDepths.find(&Target); Passed != LabelDepths.end())
    runCleanups(Passed->second);
  else if (auto Left = llvm::find_if(Scopes, EndsBeforeTarget);
           Left != Scopes.end())
    runCleanups(Left->Depth);
  Code.jump(labelOf(&Target));
}

void Lowering::statement(const Stmt *S) {
  if (!S || (!Code.isReachable() && !hasLabel(S)))
    return;
  RegionPragmas Region =
      pragmasEnding(Symbols.Where.textBefore(S->getBeginLoc()));
  llvm::append_range(Region.Private, Private);
  llvm::SaveAndRestore InRegion(IsOffloaded, IsOffloaded || Region.IsOffloaded);
  llvm::SaveAndRestore WithCopies(Private, std::move(Region.Private));
  if (const auto *E = dyn_cast<Expr>(S)) {
    lower(E);
    HasIdleAssertion |= E->getBeginLoc().isMacroID() &&
                        isa<IntegerLiteral>(E->IgnoreParenCasts()) &&
                        Lexer::getImmediateMacroName(
                            E->getBeginLoc(), Context.getSourceManager(),
                            Context.getLangOpts()) == "assert";
    return noteCheckingMacro(*S);
  }
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
    return;
  }
  // What follows a label is in the scope around it.
  if (const auto *Labelled = dyn_cast<LabelStmt>(S)) {
    Code.place(labelOf(Labelled->getDecl()), /*MayBeJumpedTo=*/true);
    LabelDepths[Labelled->getDecl()] = Cleanups.size();
    return statement(Labelled->getSubStmt());
  }
  if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    Code.place(labelOf(Case));
    return statement(Case->getSubStmt());
  }

  Scopes.push_back({S, Cleanups.size()});
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    ifStatement(*If);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    statement(For->getInit());
    loop(For->getConditionVariableDeclStmt(), For->getCond(), nullptr,
         For->getBody(), For->getInc());
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    statement(Range->getInit());
    statement(Range->getRangeStmt());
    statement(Range->getBeginStmt());
    statement(Range->getEndStmt());
    loop(nullptr, Range->getCond(), Range->getLoopVarStmt(), Range->getBody(),
         Range->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    loop(While->getConditionVariableDeclStmt(), While->getCond(), nullptr,
         While->getBody(), nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    loop(nullptr, Do->getCond(), nullptr, Do->getBody(), nullptr,
         /*TestsFirst=*/false);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    switchStatement(*Switch);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    tryStatement(*Try);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    returnStatement(*Return);
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
    asmStatement(*Asm);
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    gotoStatement(*Goto->getLabel());
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    if (const auto &Exits = isa<BreakStmt>(S) ? Breaks : Continues;
        !Exits.empty()) {
      runCleanups(Exits.back().Depth);
      Code.jump(Exits.back().To);
    }
  } else if (const auto *Parallel = dyn_cast<OMPExecutableDirective>(S)) {
    if (Parallel->hasAssociatedStmt())
      statement(Parallel->getRawStmt());
  } else {
    for (const Stmt *Child : S->children())
      statement(Child);
  }
  noteCheckingMacro(*S);
  leaveScope(Scopes.pop_back_val().Depth);
}

} // namespace culint
