// Calls of the functions that the settings describe.

#include "Facts/OwnFunctions.h"
#include "Frontend/Lowering.h"
#include "Frontend/Spelling.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"

namespace culint {

using namespace clang;
using Role = OwnFunction::Role;

static bool isNamed(const FunctionDecl &F, StringRef Spelling) {
  if (!F.getIdentifier() || !Spelling.ends_with(F.getName()))
    return false;
  std::string Full = "::" + libraryName(F);
  if (Spelling.starts_with("::")
          ? Full == Spelling
          : StringRef(Full).ends_with(("::" + Spelling).str()))
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return Method && llvm::any_of(Method->overridden_methods(),
                                [&](const CXXMethodDecl *Overridden) {
                                  return isNamed(*Overridden, Spelling);
                                });
}

static bool isDim3(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && Class->getName() == "dim3";
}

static bool isPointerToPointer(QualType Type) {
  return Type->isPointerType() && Type->getPointeeType()->isPointerType();
}

static bool isUntypedArray(QualType Type) {
  return Type->isPointerType() && Type->getPointeeType()->isVoidPointerType();
}

/// The function itself is still called, for all else that it does. What the
/// stand-in has dealt with is hidden from it, so that no fault is found twice.
class Lowering::OwnCall {
public:
  OwnCall(Lowering &In, const OwnFunction &Own, const FunctionDecl &F,
          ArrayRef<const Expr *> Passed,
          llvm::MutableArrayRef<Argument> Arguments, Location Where)
      : In(In), Own(Own), F(F), Passed(Passed), Arguments(Arguments),
        Where(Where) {}

  Register allocate(function_ref<Register()> MakeCall) {
    QualType Returned = F.getReturnType();
    Index Out = parameter(Own.Pointer, [&](size_t At) {
      return !Returned->isPointerType() &&
             (isPointerToPointer(typeOf(At)) ||
              (typeOf(At)->isPointerType() && Passed[At]->isLValue() &&
               !typeOf(At).isConstQualified()));
    });
    Index SizeAt = parameter(Own.Size);
    Argument Size = SizeAt ? byValue(*SizeAt) : Argument();
    Register Result = MakeCall();
    if (Out)
      standIn("allocates." + Own.Memory, {Arguments[*Out], Size});
    else if (Own.Pointer.empty() && Returned->isPointerType())
      return standIn("returns." + Own.Memory, {Size});
    return Result;
  }

  void release() {
    Index At = parameter(
        Own.Pointer, [&](size_t At) { return typeOf(At)->isPointerType(); });
    // A `T **` may be a table to free, or the place of a pointer.
    if (!At || isPointerToPointer(typeOf(*At)))
      return;
    standIn("frees." + Own.Memory, {byValue(*At)});
    // Through a reference, it may also clear the pointer.
    if (!Passed[*At]->isGLValue())
      Arguments[*At].Value = NoRegister;
  }

  void launch() {
    Index Kernel =
        parameter(Own.Kernel, [&](size_t At) { return signatureOf(At); });
    if (!Kernel || isObject(typeOf(*Kernel)))
      return;
    Index Grid =
        parameter(Own.Grid, [&](size_t At) { return isDim3(typeOf(At)); });
    Index Block = parameter(
        Own.Block, [&](size_t At) { return At != Grid && isDim3(typeOf(At)); });
    Index First = parameter(Own.Arguments, [&](size_t At) {
      return isVariadic(At) || isUntypedArray(typeOf(At));
    });
    Index Stream = parameter(Own.Stream);
    Argument Function = take(Kernel);
    std::vector<Argument> All = {dimensions(Grid), dimensions(Block),
                                 take(parameter(Own.SharedBytes)),
                                 Stream ? byValue(*Stream) : Argument()};
    if (First && !isVariadic(*First) && isUntypedArray(typeOf(*First))) {
      standIn("launches",
              {Function, All[0], All[1], take(First), All[2], All[3]});
      return;
    }
    const FunctionProtoType *Signature = signatureOf(*Kernel);
    for (size_t At = First.value_or(Passed.size()); At < Passed.size(); ++At) {
      // The wrapper may convert an object to what the kernel takes.
      size_t Number = At - *First;
      bool IsConverted = Signature && Number < Signature->getNumParams() &&
                         Signature->getParamType(Number)->isRecordType() !=
                             typeOf(At)->isRecordType();
      All.push_back(IsConverted ? Argument() : take(At));
    }
    In.Code.emit({.Op = Opcode::Launch,
                  .A = Function.Value,
                  .Label = userName(F),
                  .Where = Where},
                 All);
    noteUse();
  }

  Register standIn(const Twine &Does, ArrayRef<Argument> Given) {
    if (!In.Code.isReachable())
      return NoRegister;
    noteUse();
    Name Key = In.Symbols.useStandIn((StandInPrefix + Does).str(), userName(F));
    return In.Code.emit({.Op = Opcode::Call,
                         .Type = ScalarType::pointer(),
                         .Label = Key,
                         .Where = Where},
                        Given);
  }

private:
  using Index = std::optional<size_t>;

  void noteUse() {
    if (llvm::all_of(std::array{&Own.Pointer, &Own.Size, &Own.Kernel, &Own.Grid,
                                &Own.Block, &Own.SharedBytes, &Own.Stream},
                     [&](const std::string *Given) {
                       return Given->empty() || parameter(*Given);
                     }))
      In.Symbols.OwnUsed.insert(&Own - In.Symbols.Own->All.data());
  }

  QualType typeOf(size_t At) const { return Passed[At]->getType(); }

  /// That which \p Given names, or if it is empty, the first that \p Fits.
  Index parameter(StringRef Given,
                  function_ref<bool(size_t)> Fits = nullptr) const {
    auto IsCalled = [&](size_t At) {
      return Given == std::to_string(At + 1) ||
             (At < F.getNumParams() &&
              llvm::any_of(
                  F.redecls(),
                  [&](const FunctionDecl *Declared) {
                    return At < Declared->getNumParams() &&
                           Declared->getParamDecl(At)->getName() == Given;
                  }));
    };
    for (size_t At = 0; At != Passed.size(); ++At)
      if (Given.empty() ? Fits && Fits(At) : IsCalled(At))
        return At;
    return std::nullopt;
  }

  bool isVariadic(size_t At) const {
    ArrayRef<ParmVarDecl *> Written = patternOf(F).parameters();
    return At >= Written.size() || Written[At]->isParameterPack();
  }

  const FunctionProtoType *signatureOf(size_t At) const {
    QualType Type = Passed[At]->IgnoreParenCasts()->getType();
    return (Type->isPointerType() ? Type->getPointeeType() : Type)
        ->getAs<FunctionProtoType>();
  }

  /// The argument as it would be if its parameter were no reference.
  Argument byValue(size_t At) {
    Argument Result = Arguments[At];
    QualType Type = typeOf(At);
    if (!Passed[At]->isGLValue() || Type->isArrayType() ||
        Type->isFunctionType())
      return Result;
    Result.PointsToConst = false;
    if (isObject(Type))
      Result.ObjectSize = In.sizeOf(Type);
    else
      Result.Value = In.load(Result.Value, Type, In.at(*Passed[At]));
    return Result;
  }

  Argument take(Index At) {
    if (!At)
      return {};
    Argument Result = byValue(*At);
    Arguments[*At].Value = NoRegister;
    return Result;
  }

  Argument dimensions(Index At) {
    if (At && isDim3(typeOf(*At)))
      return take(At);
    if (!At || !typeOf(*At)->isIntegerType())
      return {};
    QualType Axis = In.Context.UnsignedIntTy;
    int64_t Step = In.sizeOf(Axis);
    Register Object =
        In.emit({.Op = Opcode::Slot, .Number = 3 * Step, .Where = Where});
    In.store(Object, take(At).Value, Axis, Where);
    for (int64_t Offset : {Step, 2 * Step})
      In.store(In.offset(Object, Offset), In.constant(1, Axis), Axis, Where);
    return {Object, static_cast<uint32_t>(3 * Step)};
  }

  Lowering &In;
  const OwnFunction &Own;
  const FunctionDecl &F;
  ArrayRef<const Expr *> Passed;
  llvm::MutableArrayRef<Argument> Arguments;
  Location Where;
};

Register Lowering::ownCall(const FunctionDecl &F, ArrayRef<const Expr *> Passed,
                           llvm::MutableArrayRef<Argument> Arguments,
                           Location Where, function_ref<Register()> MakeCall) {
  if (!Symbols.Own || !Code.isReachable())
    return MakeCall();
  std::optional<OwnCall> Allocator;
  for (const OwnFunction &Own : Symbols.Own->All) {
    if (!isNamed(F, Own.Spelling))
      continue;
    OwnCall Call(*this, Own, F, Passed, Arguments.take_back(Passed.size()),
                 Where);
    if (Own.Does == Role::Allocates)
      Allocator.emplace(Call);
    else if (Own.Does == Role::Frees)
      Call.release();
    else if (Own.Does == Role::Launches)
      Call.launch();
    else
      Call.standIn("checks", {});
  }
  return Allocator ? Allocator->allocate(MakeCall) : MakeCall();
}

/// The name in `NAME` or `NAME(...)` at the end of \p Text.
static StringRef lastMacroIn(StringRef Text) {
  Text = Text.rtrim();
  for (int Depth = 0; !Text.empty() && (Depth > 0 || Text.back() == ')');
       Text = Text.drop_back())
    Depth += (Text.back() == ')') - (Text.back() == '(');
  Text = Text.rtrim();
  size_t Start = Text.size();
  while (Start > 0 && isAsciiIdentifierContinue(Text[Start - 1]))
    --Start;
  return Text.substr(Start);
}

/// A check that this build compiles out leaves only its macro's name.
void Lowering::noteCheckingMacro(const Stmt &S) {
  if (!Symbols.Own || !Code.isReachable())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  SmallVector<StringRef> Macros;
  for (SourceLocation Loc = S.getBeginLoc(); Loc.isMacroID();
       Loc = Sources.getImmediateMacroCallerLoc(Loc))
    Macros.push_back(
        Lexer::getImmediateMacroName(Loc, Sources, Context.getLangOpts()));
  if (const auto *Empty = dyn_cast<NullStmt>(&S);
      Empty && Empty->hasLeadingEmptyMacro()) {
    auto [File, Offset] = Sources.getDecomposedSpellingLoc(Empty->getSemiLoc());
    Macros.push_back(
        lastMacroIn(Sources.getBufferData(File).take_front(Offset)));
  }
  for (auto [Entry, Own] : llvm::enumerate(Symbols.Own->All)) {
    if (Own.Does != Role::Checks || !llvm::is_contained(Macros, Own.Spelling))
      continue;
    Name Key = Symbols.useStandIn(ErrorCheckStandIn, Name(Own.Spelling));
    Code.emit({.Op = Opcode::Call, .Label = Key, .Where = at(S)}, {});
    Symbols.OwnUsed.insert(Entry);
  }
}

} // namespace culint
