#include "Frontend/Lowering.h"
#include "Frontend/Spelling.h"
#include "Models/LibraryNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

#include <array>

namespace culint {

using namespace clang;

Argument Lowering::argument(const Expr &E) {
  QualType Type = E.getType();
  Argument Result{lower(&E)};
  if (E.isGLValue())
    Result.PointsToConst = Type.isConstQualified();
  else if (isObject(Type))
    Result.ObjectSize = sizeOf(Type);
  else if (Type->isPointerType())
    Result.PointsToConst = Type->getPointeeType().isConstQualified();
  Result.ReferentSize = E.isGLValue() ? sizeOf(Type) : 0;
  const Expr *Typed = &E;
  auto IsUntyped = [](QualType Pointer) {
    return Pointer->isVoidPointerType() ||
           (Pointer->isPointerType() &&
            Pointer->getPointeeType()->isVoidPointerType());
  };
  while (isa<CastExpr>(Typed) && IsUntyped(Typed->getType()))
    Typed = cast<CastExpr>(Typed)->getSubExpr()->IgnoreParens();
  const Expr *Named = E.IgnoreParenCasts();
  if (const auto *Taken = dyn_cast<UnaryOperator>(Named);
      Taken && Taken->getOpcode() == UO_AddrOf)
    Named = Taken->getSubExpr()->IgnoreParens();
  else if (!Named->getType()->isArrayType())
    Named = nullptr;
  if (isa_and_nonnull<MemberExpr, DeclRefExpr>(Named))
    Result.NamedSize = sizeOf(Named->getType());
  if (Typed->getType()->isPointerType() || Typed->getType()->isArrayType()) {
    const ArrayType *Array = Context.getAsArrayType(Typed->getType());
    QualType First =
        Array ? Array->getElementType() : Typed->getType()->getPointeeType();
    QualType Pointee = Context.getBaseElementType(First);
    Result.PointeeSize = sizeOf(Pointee);
    Result.PointsToRow = First->isArrayType();
    Result.InnerSize =
        Pointee->isPointerType() ? sizeOf(Pointee->getPointeeType()) : 0;
  }
  return Result;
}

std::vector<Argument> Lowering::forwardedParameters() {
  std::vector<Argument> Arguments;
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    QualType Type = Parameter->getType();
    Register Value = Bound.lookup(Parameter);
    if (!isObject(Type) && !Type->isReferenceType())
      Value = load(Value, Type, {});
    Arguments.push_back(
        {Value, static_cast<uint32_t>(isObject(Type) ? sizeOf(Type) : 0)});
  }
  return Arguments;
}

Register Lowering::callFunction(const FunctionDecl &F,
                                ArrayRef<Argument> Arguments, Location Where,
                                Register Result) {
  if (!Code.isReachable())
    return NoRegister;
  Register Value =
      Code.emit({.Op = Opcode::Call,
                 .Type = scalarOf(F.getReturnType()),
                 .B = Result,
                 .ResultSize = static_cast<uint32_t>(
                     Result == NoRegister ? 0 : sizeOf(F.getReturnType())),
                 .Label = Symbols.use(F),
                 .Where = Where},
                Arguments);
  if (F.isNoReturn())
    Code.stop();
  return Value;
}

/// printf is not followed, but reads what each `%s` stands for.
void Lowering::readPrintedStrings(const CallExpr &E,
                                  ArrayRef<Argument> Arguments) {
  const auto *Format =
      dyn_cast<clang::StringLiteral>(E.getArg(0)->IgnoreParenImpCasts());
  StringRef Rest = Format && Format->isOrdinary() ? Format->getString() : "";
  for (size_t Next = 1; Rest.contains('%') && !Rest.contains('$');) {
    Rest = Rest.split('%').second;
    StringRef Options = Rest.take_while(
        [](char C) { return StringRef("-+ #.*0123456789hlLzjt").contains(C); });
    StringRef Conversion = Rest.substr(Options.size(), 1);
    Rest = Rest.substr(Options.size() + 1);
    Next += Options.count('*');
    if (Conversion == "s" && Next < Arguments.size())
      load(Arguments[Next].Value, Context.CharTy, at(*E.getArg(Next)));
    Next += Conversion != "%";
  }
}

Register Lowering::launch(const CUDAKernelCallExpr &E) {
  // On the device, two more arguments come first.
  const CallExpr &Config = *E.getConfig();
  ArrayRef<const Expr *> Settings(Config.getArgs(), Config.getNumArgs());
  std::vector<Argument> Arguments;
  for (const Expr *Setting : Settings.take_back(LaunchConfigSize))
    Arguments.push_back(argument(*Setting));
  Arguments.resize(LaunchConfigSize);
  Register Kernel = lower(E.getCallee());
  for (const Expr *Passed : E.arguments())
    Arguments.push_back(argument(*Passed));
  return Code.emit(
      {.Op = Opcode::Launch, .A = Kernel, .Where = at(*E.getCallee())},
      Arguments);
}

/// For `typeid(T) == typeid(float)`, by which templates choose their code.
static std::optional<bool> compareTypes(const CallExpr &E,
                                        ASTContext &Context) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
  if (!Call || !llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                                   Call->getOperator()))
    return std::nullopt;
  std::array<QualType, 2> Types;
  for (auto [Given, Type] : llvm::zip(Call->arguments(), Types)) {
    const auto *Id = dyn_cast<CXXTypeidExpr>(Given->IgnoreParenImpCasts());
    if (!Id || Id->isPotentiallyEvaluated())
      return std::nullopt;
    Type = Id->isTypeOperand() ? Id->getTypeOperand(Context)
                               : Id->getExprOperand()->getType();
  }
  return Context.hasSameUnqualifiedType(Types[0], Types[1]) ==
         (Call->getOperator() == OO_EqualEqual);
}

/// The functions that \p S names: by address, as a lambda, or as a template
/// argument, as `TORCH_FN` does.
static void findFunctions(const Stmt &S,
                          SmallVectorImpl<const FunctionDecl *> &Into) {
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
    return Into.push_back(Lambda->getCallOperator());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&S))
    if (const auto *F = dyn_cast<FunctionDecl>(Reference->getDecl()))
      Into.push_back(F);
  if (const auto *E = dyn_cast<Expr>(&S); E && !E->getType().isNull())
    if (const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
            E->getType()->getAsCXXRecordDecl()))
      for (const TemplateArgument &Each : Class->getTemplateArgs().asArray())
        if (Each.getKind() == TemplateArgument::Declaration &&
            isa<FunctionDecl>(Each.getAsDecl()))
          Into.push_back(cast<FunctionDecl>(Each.getAsDecl()));
  for (const Stmt *Child : S.children())
    if (Child)
      findFunctions(*Child, Into);
}

/// The name in the first literal in \p S, which may be a schema such as
/// "ops::scale(Tensor x) -> Tensor".
static StringRef findBoundName(const Stmt &S) {
  if (const auto *Text = dyn_cast<clang::StringLiteral>(&S);
      Text && Text->isOrdinary()) {
    StringRef Front = Text->getString().split('(').first.split('.').first;
    return Front.substr(Front.rfind(':') + 1).trim();
  }
  for (const Stmt *Child : S.children())
    if (StringRef Own = Child ? findBoundName(*Child) : ""; !Own.empty())
      return Own;
  return "";
}

void Lowering::noteBindings(const FunctionDecl &F,
                            ArrayRef<const Expr *> Passed) {
  if (!isa<CXXMethodDecl>(F) || !F.getTemplateSpecializationArgs() ||
      !bindsEntryPoints(libraryName(F)))
    return;
  SmallVector<const FunctionDecl *> Named;
  for (const Expr *Each : Passed)
    findFunctions(*Each, Named);
  StringRef As = Passed.empty() || StringRef(libraryName(F)).contains("class_")
                     ? ""
                     : findBoundName(*Passed.front());
  Register Text = As.empty() ? NoRegister
                             : emit({.Op = Opcode::Text,
                                     .Number = std::ssize(As) + 1,
                                     .Label = Name(As)});
  for (const FunctionDecl *Each : Named)
    if (!Each->isTemplated() && !Symbols.Where.isLibrary(Each->getLocation()))
      emit({.Op = Opcode::Function,
            .IsBound = true,
            .A = Text,
            .Label = Symbols.use(*Each),
            .Where = at(*Passed.back())});
}

Register Lowering::call(const CallExpr &E, Register Result) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E))
    return launch(*Launch);
  const FunctionDecl *F = E.getDirectCallee();
  if (F && E.isPRValue() && (F->isConstexpr() || F->getBuiltinID()))
    if (std::optional<Register> Known = folded(E))
      return *Known;
  if (std::optional<bool> Holds = compareTypes(E, Context))
    return emit({.Op = Opcode::Constant,
                 .Type = ScalarType::boolean(),
                 .Number = *Holds});
  if (std::optional<Register> Count = countTensor(E))
    return *Count;
  if (E.isUnevaluatedBuiltinCall(Context) || (F && F->isConsteval()))
    return NoRegister;

  const Expr *Callee = E.getCallee()->IgnoreParens();
  const auto *Member = dyn_cast<MemberExpr>(Callee);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
  Location Where = Member                        ? at(Member->getMemberLoc())
                   : isa<CXXOperatorCallExpr>(E) ? at(E)
                                                 : at(*Callee);
  if (!Where)
    Where = at(E);
  ArrayRef<const Expr *> Passed(E.getArgs(), E.getNumArgs());
  const Expr *Object = nullptr;
  Register Target = NoRegister;
  if (const auto *Through = dyn_cast<clang::BinaryOperator>(Callee);
      Through && Through->isPtrMemOp()) {
    Object = Through->getLHS();
    Target = lower(Through->getRHS());
    F = Method = nullptr;
  } else if (!F) {
    Target = lower(Callee);
  } else if (Method && Member) {
    Object = Member->getBase();
  } else if (Method && isa<CXXOperatorCallExpr>(E) &&
             !Method->isExplicitObjectMemberFunction()) {
    Object = Passed.consume_front();
  }

  std::vector<Argument> Arguments;
  if (Object)
    Arguments.push_back(
        {.Value = lower(Object),
         .PointsToConst = Method && Method->isConst(),
         .ReferentSize = static_cast<uint32_t>(
             Method ? sizeOf(Context.getCanonicalTagType(Method->getParent()))
                    : 0)});
  if (Method && Method->isStatic())
    Arguments.clear();
  for (const Expr *Each : Passed)
    Arguments.push_back(argument(*Each));

  if (!F)
    return Code.emit({.Op = Opcode::CallIndirect,
                      .Type = scalarOf(E),
                      .A = Target,
                      .B = Result,
                      .Where = Where},
                     Arguments);
  noteBindings(*F, Passed);
  noteTensorMethod(*F);
  if (F->getIdentifier() && F->getName() == "printf" && F->isExternC() &&
      !Passed.empty())
    readPrintedStrings(E, Arguments);
  if (Method && Method->isTrivial() && Object) {
    if (Arguments.size() == 2)
      copy(Arguments[0].Value, Arguments[1].Value, Passed[0]->getType(), at(E));
    return Arguments[0].Value;
  }
  return ownCall(*F, Passed, Arguments, Where, [&] {
    // Another class's override would want another `this`.
    if (Method && Method->isVirtual() && Object &&
        !(Member && Member->hasQualifier()) &&
        Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false) != Method)
      return Code.emit({.Op = Opcode::CallVirtual,
                        .Type = scalarOf(E),
                        .B = Result,
                        .Label = Symbols.keyOf(*Method),
                        .Where = Where},
                       Arguments);
    return callFunction(*F, Arguments, Where, Result);
  });
}

} // namespace culint
