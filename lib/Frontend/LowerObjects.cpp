#include "Frontend/Lowering.h"
#include "Frontend/Spelling.h"
#include "Models/Model.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"

namespace culint {

using namespace clang;

/// Longer tables of numbers are left unknown.
static constexpr size_t LongestListKept = 32;

uint32_t Lowering::alignOf(QualType Type) const {
  return sizeOf(Type) == 0 ? 0
                           : Context.getTypeAlignInChars(Type).getQuantity();
}

Register Lowering::fieldOf(Register Object, const FieldDecl &Field,
                           Location Where) {
  if (Field.isInvalidDecl() || Field.getParent()->isInvalidDecl())
    return NoRegister;
  Name Member = nameOf(Field);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
      Class && Class->isLambda()) {
    const LambdaCapture &Capture = *Class->getCapture(Field.getFieldIndex());
    Member = Capture.capturesVariable() ? nameOf(*Capture.getCapturedVar())
                                        : Name("this");
  }
  auto Offset = static_cast<int64_t>(Context.getFieldOffset(&Field) / 8);
  uint32_t OfClass = alignOf(Context.getCanonicalTagType(Field.getParent()));
  return emit(
      {.Op = Opcode::Field,
       .IsPacked = llvm::MinAlign(Offset, OfClass) < alignOf(Field.getType()),
       .Size = OfClass,
       .A = Object,
       .Number = Offset,
       .Label = Member,
       .Where = Where});
}

Register Lowering::baseOf(Register Object, const CXXRecordDecl &Class,
                          const CXXRecordDecl &Base) {
  if (Class.isInvalidDecl())
    return NoRegister;
  return offset(Object, Context.getASTRecordLayout(&Class)
                            .getBaseClassOffset(&Base)
                            .getQuantity());
}

void Lowering::copy(Register To, Register From, QualType Type, Location Where) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (sizeOf(Type) == 0 || (Class && Class->isEmpty()))
    return;
  // A derived class may keep its own members in the padding.
  emit({.Op = Opcode::Copy,
        .Size = alignOf(Type),
        .A = To,
        .B = From,
        .Number = Context.getTypeInfoDataSizeInChars(Type).Width.getQuantity(),
        .Where = Where});
}

Register Lowering::temporary(const Expr &E, bool IsExtended) {
  Location Where = at(E);
  Register Address = slot(E.getType(), {}, Where);
  initialise(Address, E.getType(), &E);
  if (E.getType().isDestructedType())
    (IsExtended ? Cleanups : Temporaries)
        .push_back({Address, E.getType(), Where});
  return Address;
}

static bool freesDeviceMemory(const CXXDestructorDecl &Destructor) {
  ArrayRef<const Model *> Models = modelsOf(Name(libraryName(Destructor)));
  return !Models.empty() && Models.front()->has(Primitive::Free);
}

void Lowering::destroy(Register Address, QualType Type, Location Where,
                       bool MayBeDerived) {
  const CXXRecordDecl *Class =
      Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      !Code.isReachable())
    return;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (!Destructor || (isLibraryFunction(*Destructor, Symbols.Where) &&
                      !Symbols.Library.isFollowed(*Destructor) &&
                      !freesDeviceMemory(*Destructor)))
    return;
  if (Type->isArrayType())
    Address = NoRegister;
  if (MayBeDerived && Destructor->isVirtual())
    Code.emit({.Op = Opcode::CallVirtual,
               .Label = Symbols.keyOf(*Destructor),
               .Where = Where},
              Argument{Address});
  else
    callFunction(*Destructor,
                 Argument{.Value = Address,
                          .ReferentSize = static_cast<uint32_t>(sizeOf(Type))},
                 Where);
}

void Lowering::initialise(Register Address, QualType Type, const Expr *E) {
  if (!E || isa<NoInitExpr>(E) || !Code.isReachable())
    return;
  E = unwrap(E);
  // After an error, the parentheses around the arguments may have no type.
  if (E->getType().isNull() || Type.isNull()) {
    FoundErrors = true;
    for (const Stmt *Part : E->children())
      statement(Part);
    return escape(Address);
  }
  if (!isObject(Type) || Type->isReferenceType()) {
    Register Value = lower(E);
    return store(Address, Value, Type, at(*E));
  }
  const auto *Full = dyn_cast<FullExpr>(E);
  if (!Full || E->containsErrors())
    return build(Address, *E);
  size_t Depth = Temporaries.size();
  initialise(Address, Type, Full->getSubExpr());
  for (; Temporaries.size() > Depth; Temporaries.pop_back())
    destroy(Temporaries.back().Address, Temporaries.back().Type,
            Temporaries.back().Where);
}

void Lowering::initialiseField(Register Object, const FieldDecl &Field,
                               const Expr *E) {
  if (!E)
    return;
  Register Address = fieldOf(Object, Field, {});
  Register Outer = This;
  if (isa<CXXDefaultInitExpr>(E))
    This = Object;
  if (Field.isBitField())
    accessBitField({.Op = Opcode::Store, .A = Address, .B = lower(E)}, Field);
  else
    initialise(Address, Field.getType(), E);
  This = Outer;
}

void Lowering::buildFromList(Register Address, QualType Type,
                             ArrayRef<Expr *> Parts, const FieldDecl *InUnion) {
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    QualType Element = Array->getElementType();
    for (auto [Index, Part] : llvm::enumerate(Parts))
      initialise(offset(Address, Index * sizeOf(Element)), Element, Part);
    return;
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (Record->isUnion()) {
    if (InUnion && !Parts.empty())
      initialiseField(Address, *InUnion, Parts.front());
    return;
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Parts.empty())
        initialise(
            baseOf(Address, *Class, *Base.getType()->getAsCXXRecordDecl()),
            Base.getType(), Parts.consume_front());
  for (const FieldDecl *Field : Record->fields())
    if (!Parts.empty() && !Field->isUnnamedBitField())
      initialiseField(Address, *Field, Parts.consume_front());
}

void Lowering::construct(Register Address, const CXXConstructExpr &E) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  QualType Type = E.getType();
  if (E.isElidable())
    if (const auto *Source = dyn_cast<MaterializeTemporaryExpr>(E.getArg(0)))
      return initialise(Address, Type, Source->getSubExpr());
  if (E.requiresZeroInitialization() && !Constructor.getParent()->isEmpty())
    emit({.Op = Opcode::Clear,
          .A = Address,
          .Number = sizeOf(Type),
          .Where = at(E)});
  if (Constructor.isTrivial()) {
    if (E.getNumArgs() != 0)
      copy(Address, lower(E.getArg(0)), Type, at(E));
    return;
  }
  if (Type->isArrayType())
    Address = emit({.Op = Opcode::Element,
                    .A = Address,
                    .Number = sizeOf(Context.getBaseElementType(Type))});
  std::vector<Argument> Arguments = {
      {.Value = Address,
       .ReferentSize =
           static_cast<uint32_t>(sizeOf(Context.getBaseElementType(Type)))}};
  for (const Expr *Passed : E.arguments())
    Arguments.push_back(argument(*Passed));
  callFunction(Constructor, Arguments, at(E));
}

void Lowering::build(Register Address, const Expr &E) {
  QualType Type = E.getType();
  auto Clear = [&] {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (!Class || !Class->isEmpty())
      emit({.Op = Opcode::Clear,
            .A = Address,
            .Number = sizeOf(Type),
            .Where = at(E)});
  };
  if (E.containsErrors() || E.isTypeDependent() || E.isGLValue() ||
      !isObject(Type)) {
    copy(Address, lower(&E), Type, at(E));
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E)) {
    construct(Address, *Construct);
  } else if (const auto *List = dyn_cast<InitListExpr>(&E)) {
    if (List->getNumInits() > LongestListKept &&
        Context.getBaseElementType(Type)->isArithmeticType() &&
        E.isConstantInitializer(Context, /*ForRef=*/false))
      return copy(Address, NoRegister, Type, at(E));
    const Expr *Filler = List->getArrayFiller();
    if (Filler && isa<ImplicitValueInitExpr>(Filler))
      Clear();
    else if (Filler)
      initialise(emit({.Op = Opcode::Element,
                       .A = Address,
                       .Number = sizeOf(Filler->getType())}),
                 Filler->getType(), Filler);
    buildFromList(Address, Type, List->inits(),
                  List->getInitializedFieldInUnion());
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(&E)) {
    buildFromList(Address, Type, Parens->getInitExprs(),
                  Parens->getInitializedFieldInUnion());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
    for (auto [Field, Value] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      initialiseField(Address, *Field, Value);
  } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    call(*Call, Address);
  } else if (const auto *Cast = dyn_cast<CastExpr>(&E)) {
    initialise(Address, Cast->getSubExpr()->getType(), Cast->getSubExpr());
  } else if (const auto *Conditional =
                 dyn_cast<AbstractConditionalOperator>(&E)) {
    choice(*Conditional, Address);
  } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&E)) {
    initialise(Address, Type, Literal->getInitializer());
  } else if (const auto *View = dyn_cast<CXXStdInitializerListExpr>(&E)) {
    const auto *Array =
        Context.getAsConstantArrayType(View->getSubExpr()->getType());
    store(Address, lower(View->getSubExpr()), Context.VoidPtrTy, {});
    store(offset(Address, sizeOf(Context.VoidPtrTy)),
          constant(Array->getZExtSize(), Context.getSizeType()),
          Context.getSizeType(), {});
  } else if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(&E)) {
    Register From = lower(Loop->getCommonExpr()->getSourceExpr());
    Bound[Loop->getCommonExpr()] = From;
    if (!Type.isTriviallyCopyableType(Context)) {
      lower(Loop->getSubExpr());
      From = NoRegister;
    }
    copy(Address, From, Type, at(E));
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&E)) {
    std::vector<Argument> Arguments = forwardedParameters();
    Arguments.insert(Arguments.begin(), {Address});
    callFunction(*Inherited->getConstructor(), Arguments, at(E));
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E)) {
    Clear();
  } else {
    copy(Address, lowerPlain(E), Type, at(E));
  }
}

Register Lowering::allocate(const CXXNewExpr &E) {
  const FunctionDecl *Allocator = E.getOperatorNew();
  int64_t Size = sizeOf(E.getAllocatedType());
  Register Bytes = emit({.Op = Opcode::Constant,
                         .Type = SizeType,
                         .Size = static_cast<uint32_t>(Size),
                         .Number = Size});
  if (std::optional<const Expr *> Count = E.getArraySize())
    Bytes = arithmetic(BO_Mul, lower(*Count), Context.getSizeType(), Bytes,
                       Context.getSizeType(), E);
  std::vector<Argument> Arguments = {{Bytes}};
  for (const Expr *Placement : E.placement_arguments())
    Arguments.push_back(argument(*Placement));

  Register Address = NoRegister;
  if (Allocator && Allocator->isReservedGlobalPlacementOperator())
    Address = Arguments.back().Value;
  else if (Allocator)
    Address = callFunction(*Allocator, Arguments, at(E));
  if (const Expr *Value = E.getInitializer())
    initialise(Address, Value->getType(), Value);
  return Address;
}

void Lowering::release(const CXXDeleteExpr &E) {
  Register Address = lower(E.getArgument());
  if (QualType Type = E.getDestroyedType(); !Type.isNull())
    destroy(E.isArrayForm() ? NoRegister : Address, Type, at(E),
            /*MayBeDerived=*/!E.isArrayForm());
  if (const FunctionDecl *Deallocator = E.getOperatorDelete())
    callFunction(*Deallocator, Argument{Address}, at(E));
}

} // namespace culint
