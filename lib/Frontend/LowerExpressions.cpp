#include "Frontend/Lowering.h"

#include "Frontend/Constants.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/RecordLayout.h"

#include "llvm/Support/SaveAndRestore.h"

namespace culint {

using namespace clang;

/// The text of a longer literal is not kept.
static constexpr size_t MaxTextLength = 32;

/// Strips the nodes that only record how an expression was written.
const Expr *Lowering::unwrap(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    const auto *List = dyn_cast<InitListExpr>(E);
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      E = Default->getExpr();
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
      E = Member->getExpr();
    else if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
      E = Parameter->getReplacement();
    else if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(E))
      E = Bind->getSubExpr();
    else if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
      E = Rewritten->getSemanticForm();
    else if (List && List->getNumInits() == 1 && List->isSemanticForm() &&
             !E->getType().isNull() &&
             (!isObject(E->getType()) || List->isTransparent() ||
              List->isStringLiteralInit()))
      E = List->getInit(0);
    else
      return E;
  }
}

/// The type whose `sizeof` the constant \p E is a multiple of, as it is
/// written; for an array, its element. Null if there is none, and `void` if it
/// may as well count bits or elements, as `8 * sizeof(T)` and `bytes / 4` do.
static QualType unitOf(const Expr &E, const ASTContext &Context) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Bare);
      Size && Size->getKind() == UETT_SizeOf)
    return Context.getBaseElementType(
        Size->getTypeOfArgument().getNonReferenceType());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Bare))
    if (const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
        Variable && Variable->hasInit() &&
        Variable->isUsableInConstantExpressions(Context))
      return unitOf(*Variable->getInit(), Context);
  const auto *Both = dyn_cast<clang::BinaryOperator>(Bare);
  if (!Both || Both->isComparisonOp() || Both->isLogicalOp())
    return {};
  QualType Left = unitOf(*Both->getLHS(), Context),
           Right = unitOf(*Both->getRHS(), Context);
  if (Both->getOpcode() == BO_Div || Both->getOpcode() == BO_Shr)
    return !Left.isNull() && Right.isNull() ? Context.VoidTy : QualType();
  if (Both->getOpcode() == BO_Mul && Left.isNull() != Right.isNull()) {
    const auto *Factor = dyn_cast<IntegerLiteral>(
        (Left.isNull() ? Both->getLHS() : Both->getRHS())->IgnoreParenCasts());
    if (Factor && Factor->getValue() == 8)
      return Context.VoidTy;
    return Left.isNull() ? Right : Left;
  }
  if (Left.isNull() || Right.isNull())
    return {};
  if (Both->getOpcode() == BO_Mul && Left->isVoidType() != Right->isVoidType())
    return Left->isVoidType() ? Right : Left;
  return Both->isAdditiveOp() && ASTContext::hasSameUnqualifiedType(Left, Right)
             ? Left
             : QualType();
}

/// "float", "half" or "Particle"; empty for a type with no short name.
static Name elementName(QualType Type, const ASTContext &Context) {
  if (const auto *Builtin = Type->getAs<BuiltinType>())
    return Name(Builtin->getName(Context.getPrintingPolicy()));
  const TagDecl *Tag = Type->getAsTagDecl();
  return Tag && Tag->getIdentifier() ? Name(Tag->getName().ltrim('_')) : Name();
}

Register Lowering::constant(int64_t Value, QualType Type) {
  ScalarType Own = scalarOf(Type);
  if (Own.isFloat())
    Value = static_cast<int64_t>(fromDouble(Value, Own));
  return Own ? emit({.Op = Opcode::Constant, .Type = Own, .Number = Value})
             : NoRegister;
}

Register Lowering::converted(Register Value, QualType To, Location Where) {
  return Value == NoRegister ? NoRegister
                             : emit({.Op = Opcode::Convert,
                                     .Type = scalarOf(To),
                                     .A = Value,
                                     .Where = Where});
}

std::optional<Register> Lowering::folded(const Expr &E) {
  Expr::EvalResult Result;
  if (isObject(E.getType()) || E.isValueDependent() ||
      !E.EvaluateAsRValue(Result, Context) || Result.HasSideEffects)
    return std::nullopt;
  const APValue &Value = Result.Val;
  ScalarType Type = scalarOf(E.getType());
  if (Value.isFloat() && Type.isFloat())
    return emit({.Op = Opcode::Constant,
                 .Type = Type,
                 .Number = static_cast<int64_t>(
                     Value.getFloat().bitcastToAPInt().getZExtValue())});
  if (Value.isInt() && Type) {
    QualType Unit = unitOf(E, Context);
    return emit(
        {.Op = Opcode::Constant,
         .Type = Type,
         .IsOfFloats =
             !Unit.isNull() && (Unit->isFloatingType() || Unit->isVoidType()),
         .Size = static_cast<uint32_t>(Unit.isNull() ? 0 : sizeOf(Unit)),
         .Number =
             static_cast<int64_t>(Value.getInt().extOrTrunc(64).getZExtValue()),
         .From = Declared ? Declared : provenanceOf(E, Context)});
  }
  const ValueDecl *Named = nullptr;
  if (Value.isLValue())
    Named = Value.getLValueBase().dyn_cast<const ValueDecl *>();
  else if (Value.isMemberPointer())
    Named = Value.getMemberPointerDecl();
  // A constant that names a function gives the address on the side that reads
  // it.
  if (isa_and_nonnull<FunctionDecl>(Named))
    return variable(*Named, E);
  if (Value.isLValue() && Value.isNullPointer())
    return constant(0, Context.VoidPtrTy);
  return Value.isLValue() ? std::nullopt : std::optional(NoRegister);
}

Register Lowering::accessBitField(Instruction Access, const FieldDecl &Field) {
  if (Field.isInvalidDecl() || Field.getParent()->isInvalidDecl())
    return NoRegister;
  unsigned First = Context.getFieldOffset(&Field) % 8,
           Width = std::min(Field.getBitWidthValue(), 64U);
  Access.Type = ScalarType::integer(
      Width, Field.getType()->isSignedIntegerOrEnumerationType());
  Access.FirstBit = First + 1;
  Access.Size = llvm::divideCeil(First + Width, 8);
  Access.Number = 1;
  return emit(Access);
}

Register Lowering::read(Register Address, const Expr &Place) {
  if (!Place.refersToBitField())
    return load(Address, Place.getType(), at(Place));
  const FieldDecl *Field = Place.getSourceBitField();
  return Field ? accessBitField(
                     {.Op = Opcode::Load, .A = Address, .Where = at(Place)},
                     *Field)
               : NoRegister;
}

void Lowering::write(Register Address, Register Value, const Expr &Place) {
  if (!Place.refersToBitField())
    store(Address, Value, Place.getType(), at(Place));
  else if (const FieldDecl *Field = Place.getSourceBitField())
    accessBitField(
        {.Op = Opcode::Store, .A = Address, .B = Value, .Where = at(Place)},
        *Field);
  else
    store(Address, NoRegister, Context.CharTy, at(Place));
}

Register Lowering::variable(const ValueDecl &D, const Expr &Use) {
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    // A pointer to a virtual member holds a place in the table, not an address.
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if ((Method && Method->isVirtual()) || F->isTemplated())
      return NoRegister;
    return emit(
        {.Op = Opcode::Function, .Label = Symbols.use(D), .Where = at(Use)});
  }
  if (isa<EnumConstantDecl>(D))
    return folded(Use).value_or(NoRegister);
  llvm::SaveAndRestore IsCopy(
      IsOffloaded, IsOffloaded || (D.getIdentifier() &&
                                   llvm::is_contained(Private, D.getName())));
  return unlessOffloaded(addressOf(D, Use), D.getType());
}

Register Lowering::unlessOffloaded(Register Address, QualType Type) {
  if (!IsOffloaded)
    return Address;
  if (!Type.isConstQualified())
    escape(Address);
  return NoRegister;
}

Register Lowering::addressOf(const ValueDecl &D, const Expr &Use) {
  if (auto It = Bound.find(&D); It != Bound.end())
    return It->second;
  if (const FieldDecl *Capture = Captures.lookup(&D)) {
    Register Address = fieldOf(Closure, *Capture, at(Use));
    return Capture->getType()->isReferenceType()
               ? load(Address, Capture->getType(), at(Use))
               : Address;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(&D))
    return lower(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || Variable->hasLocalStorage() || Variable->isTemplated())
    return NoRegister;
  Register Address = emit({.Op = Opcode::Global,
                           .Label = Symbols.use(D),
                           .Where = at(Use),
                           .From = provenanceOfExtent(*Variable)});
  return D.getType()->isReferenceType() ? load(Address, D.getType(), at(Use))
                                        : Address;
}

Register Lowering::member(const MemberExpr &E) {
  Register Object = lower(E.getBase());
  const auto *Field = dyn_cast<FieldDecl>(E.getMemberDecl());
  if (!Field)
    return variable(*E.getMemberDecl(), E);
  Register Address = fieldOf(Object, *Field, at(E));
  if (Field->getType()->isReferenceType())
    return load(Address, Field->getType(), at(E));
  // In C, a member of a returned struct is a value.
  return E.isPRValue() && !isObject(E.getType()) ? read(Address, E) : Address;
}

Register Lowering::baseConversion(const CastExpr &E) {
  Register Address = lower(E.getSubExpr());
  bool IsDown = E.getCastKind() == CK_BaseToDerived;
  QualType Derived = IsDown ? E.getType() : E.getSubExpr()->getType();
  const CXXRecordDecl *Class = Derived->isPointerType()
                                   ? Derived->getPointeeCXXRecordDecl()
                                   : Derived->getAsCXXRecordDecl();
  int64_t Bytes = 0;
  for (const CXXBaseSpecifier *Step : E.path()) {
    if (!Class || Class->isInvalidDecl())
      return NoRegister;
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    // A variable or a member is a complete object, whose layout is known.
    const Expr *Object = E.getSubExpr()->IgnoreParenImpCasts();
    const auto *Member = dyn_cast<MemberExpr>(Object);
    const auto *Named = dyn_cast<DeclRefExpr>(Object);
    const ValueDecl *Declared = Member  ? Member->getMemberDecl()
                                : Named ? Named->getDecl()
                                        : nullptr;
    if (Step->isVirtual() && Declared &&
        Declared->getType()->getAsCXXRecordDecl() == Class)
      Bytes += Context.getASTRecordLayout(Class)
                   .getVBaseClassOffset(Base)
                   .getQuantity();
    else if (Step->isVirtual())
      Address = emit({.Op = Opcode::VirtualBase,
                      .A = offset(Address, std::exchange(Bytes, 0)),
                      .Label = nameOf(*Base),
                      .Where = at(E)});
    else
      Bytes += Context.getASTRecordLayout(Class)
                   .getBaseClassOffset(Base)
                   .getQuantity();
    Class = Base;
  }
  return offset(Address, IsDown ? -Bytes : Bytes);
}

Register Lowering::conversion(const CastExpr &E) {
  if (std::optional<Register> Known = readTensorField(E))
    return *Known;
  const Expr &From = *E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    if (From.getType().isConstQualified())
      if (std::optional<Register> Known = folded(E))
        return *Known;
    return read(lower(&From), From);
  case CK_LValueToRValueBitCast:
    return load(lower(&From), E.getType(), at(E));
  case CK_NullToPointer:
  case CK_NullToMemberPointer:
    return constant(0, E.getType());
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return baseConversion(E);
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
  case CK_MemberPointerToBoolean: {
    Register Value = lower(&From);
    return arithmetic(BO_NE, Value, From.getType(), constant(0, From.getType()),
                      From.getType(), E);
  }
  case CK_IntegralCast:
  case CK_PointerToIntegral:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
    return converted(lower(&From), E.getType(), at(E));
  case CK_FloatingRealToComplex:
  case CK_IntegralRealToComplex:
  case CK_VectorSplat:
    lower(&From);
    return NoRegister;
  case CK_Dynamic:
    escape(lower(&From));
    return NoRegister;
  case CK_ToVoid:
    lower(&From);
    return NoRegister;
  default:
    return lower(&From);
  }
}

Register Lowering::arithmetic(BinaryOperatorKind Operator, Register Left,
                              QualType LeftType, Register Right,
                              QualType RightType, const Expr &E) {
  if (Operator == BO_GT || Operator == BO_GE)
    return arithmetic(Operator == BO_GT ? BO_LT : BO_LE, Right, RightType, Left,
                      LeftType, E);
  if (Operator == BO_Add && RightType->isPointerType())
    return arithmetic(Operator, Right, RightType, Left, LeftType, E);
  if (clang::BinaryOperator::isAdditiveOp(Operator) &&
      LeftType->isPointerType()) {
    int64_t Stride = std::max<int64_t>(sizeOf(LeftType->getPointeeType()), 1);
    if (RightType->isPointerType())
      return emit({.Op = Opcode::Difference,
                   .Type = Int64Type,
                   .A = Left,
                   .B = Right,
                   .Number = Stride});
    return emit({.Op = Opcode::Element,
                 .IsOfFloats = LeftType->getPointeeType()->isFloatingType(),
                 .A = Left,
                 .B = Right,
                 .Number = Operator == BO_Add ? Stride : -Stride,
                 .Label = elementName(LeftType->getPointeeType(), Context),
                 .Where = at(E)});
  }

  using enum culint::BinaryOperator;
  static constexpr std::pair<BinaryOperatorKind, culint::BinaryOperator>
      Table[] = {{BO_Add, Add},        {BO_Sub, Subtract},  {BO_Mul, Multiply},
                 {BO_Div, Divide},     {BO_Rem, Remainder}, {BO_Shl, ShiftLeft},
                 {BO_Shr, ShiftRight}, {BO_And, And},       {BO_Or, Or},
                 {BO_Xor, Xor},        {BO_EQ, Equal},      {BO_NE, NotEqual},
                 {BO_LT, Less},        {BO_LE, LessOrEqual}};
  const auto *Found = llvm::find_if(
      Table, [&](const auto &Row) { return Row.first == Operator; });
  if (Found == std::end(Table) || (Left == NoRegister && Right == NoRegister))
    return NoRegister;
  return emit({.Op = Opcode::Binary,
               .Type = scalarOf(LeftType),
               .A = Left,
               .B = Right,
               .Number = static_cast<int64_t>(Found->second),
               .Where = at(E)});
}

Register Lowering::unary(const UnaryOperator &E) {
  const Expr &Operand = *E.getSubExpr();
  QualType Type = Operand.getType();
  if (E.getOpcode() == UO_AddrOf && E.getType()->isMemberDataPointerType())
    return NoRegister;
  Register Value = lower(&Operand);
  if (E.isIncrementDecrementOp()) {
    QualType Step = Type->isPointerType() ? Context.IntTy : Type;
    Register Old = read(Value, Operand);
    Register New = arithmetic(E.isIncrementOp() ? BO_Add : BO_Sub, Old, Type,
                              constant(1, Step), Step, E);
    write(Value, New, Operand);
    return E.isGLValue() ? Value : E.isPrefix() ? New : Old;
  }
  switch (E.getOpcode()) {
  case UO_Minus:
    return arithmetic(BO_Sub, constant(0, Type), Type, Value, Type, E);
  case UO_Not:
    return arithmetic(BO_Xor, Value, Type, constant(-1, Type), Type, E);
  case UO_LNot:
    return arithmetic(BO_EQ, Value, Type, constant(0, Type), Type, E);
  case UO_Real:
  case UO_Imag:
    return NoRegister;
  default:
    return Value;
  }
}

Register Lowering::truthOf(const Expr &E) {
  Register Result = slot(Context.BoolTy, {}, {});
  Label True = Code.newLabel(), False = Code.newLabel(), End = Code.newLabel();
  branch(&E, True, False);
  for (Label Side : {True, False}) {
    Code.place(Side);
    store(Result, constant(Side == True, Context.BoolTy), Context.BoolTy, {});
    Code.jump(End);
  }
  Code.place(End);
  return load(Result, Context.BoolTy, {});
}

Register Lowering::binary(const clang::BinaryOperator &E) {
  const Expr &Left = *E.getLHS(), &Right = *E.getRHS();
  if (E.isLogicalOp())
    return truthOf(E);
  if (!E.isAssignmentOp()) {
    Register First = lower(&Left), Second = lower(&Right);
    if (E.isCommaOp())
      return Second;
    if (E.isPtrMemOp())
      return emit(
          {.Op = Opcode::Element, .A = First, .Number = 1, .Where = at(E)});
    return arithmetic(E.getOpcode(), First, Left.getType(), Second,
                      Right.getType(), E);
  }

  Register Value = lower(&Right), Address = lower(&Left);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E)) {
    QualType Type = Compound->getComputationLHSType();
    bool Converts = scalarOf(Type) != scalarOf(Left.getType());
    Register Old = read(Address, Left);
    Value = arithmetic(E.getOpForCompoundAssignment(E.getOpcode()),
                       Converts ? converted(Old, Type) : Old, Type, Value,
                       Right.getType(), E);
    if (Left.getType()->isBooleanType())
      Value = arithmetic(BO_NE, Value, Type, constant(0, Type), Type, E);
    else if (Converts)
      Value = converted(Value, Left.getType(), at(E));
  }
  if (isObject(E.getType()))
    copy(Address, Value, E.getType(), at(E));
  else
    write(Address, Value, Left);
  return E.isGLValue() || isObject(E.getType()) ? Address : Value;
}

Register Lowering::choice(const AbstractConditionalOperator &E,
                          std::optional<Register> Into) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(&E)) {
    Register Common = lower(Short->getCommon());
    Bound[Short->getOpaqueValue()] = Common;
  }
  QualType Type = E.isGLValue() || sizeOf(E.getType()) == 0
                      ? Context.VoidPtrTy
                      : E.getType().getUnqualifiedType();
  Register Result = Into ? *Into : slot(Type, {}, {});
  Label True = Code.newLabel(), False = Code.newLabel(), End = Code.newLabel();
  branch(E.getCond(), True, False);
  for (Label Side : {True, False}) {
    const Expr *Arm = Side == True ? E.getTrueExpr() : E.getFalseExpr();
    Code.place(Side);
    if (Into)
      initialise(Result, E.getType(), Arm);
    else
      store(Result, lower(Arm), Type, {});
    Code.jump(End);
  }
  Code.place(End);
  return Into ? Result : load(Result, Type, {});
}

Register Lowering::lower(const Expr *E) {
  if (!E || !Code.isReachable())
    return NoRegister;
  E = unwrap(E);
  if (E->containsErrors() || E->isTypeDependent() || E->getType().isNull()) {
    // It may have done anything to what is left of it, or have been a barrier,
    // so it counts as a call of unknown code.
    FoundErrors = true;
    SmallVector<Argument> Parts;
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        Parts.push_back({lower(Part)});
      else
        statement(Child);
    Code.emit({.Op = Opcode::CallIndirect, .Where = at(*E)}, Parts);
    return NoRegister;
  }
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E)) {
    size_t Depth = Temporaries.size();
    Register Value = lower(Full->getSubExpr());
    for (; Temporaries.size() > Depth; Temporaries.pop_back())
      destroy(Temporaries.back().Address, Temporaries.back().Type,
              Temporaries.back().Where);
    return Value;
  }
  bool IsBuilt =
      E->isPRValue() && isObject(E->getType()) &&
      !isa<MemberExpr, clang::BinaryOperator, OpaqueValueExpr, StmtExpr>(E);
  return IsBuilt ? temporary(*E) : lowerPlain(*E);
}

Register Lowering::lowerPlain(const Expr &E) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&E))
    return variable(*Reference->getDecl(), E);
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return conversion(*Cast);
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(&E))
    return binary(*Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return unary(*Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return member(*Member);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E)) {
    const ConstantArrayType *Array = Context.getAsConstantArrayType(
        Subscript->getBase()->IgnoreParenImpCasts()->getType());
    Register Base = lower(Subscript->getBase()),
             Index = lower(Subscript->getIdx());
    // An array of one element often stands for one of any length.
    uint32_t Count =
        Array && Array->getZExtSize() > 1 ? Array->getZExtSize() : 0;
    return emit({.Op = Opcode::Element,
                 .IsSubscript = true,
                 .IsOfFloats = E.getType()->isFloatingType(),
                 .Size = Count,
                 .A = Base,
                 .B = Index,
                 .Number = std::max<int64_t>(sizeOf(E.getType()), 1),
                 .Label = elementName(E.getType(), Context),
                 .Where = at(E)});
  }
  if (const auto *Conditional = dyn_cast<AbstractConditionalOperator>(&E))
    return choice(*Conditional, std::nullopt);
  if (const auto *Text = dyn_cast<clang::StringLiteral>(&E);
      Text && E.isGLValue())
    return emit(
        {.Op = Opcode::Text,
         .Number = sizeOf(E.getType()),
         .Label = Text->isOrdinary() && Text->getLength() <= MaxTextLength
                      ? Name(Text->getString())
                      : Name()});
  if (isa<CXXThisExpr>(E))
    return unlessOffloaded(This, E.getType()->getPointeeType());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return temporary(*Temporary->getSubExpr(), Temporary->getExtendingDecl());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&E))
    return temporary(*Literal->getInitializer(), /*IsExtended=*/true);
  if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    return allocate(*New);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&E)) {
    release(*Delete);
    return NoRegister;
  }
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&E)) {
    auto It = Bound.find(Opaque);
    return It != Bound.end() ? It->second : lower(Opaque->getSourceExpr());
  }
  if (const auto *Block = dyn_cast<StmtExpr>(&E)) {
    Register Last = NoRegister;
    for (const Stmt *S : Block->getSubStmt()->body()) {
      Last = lower(dyn_cast<Expr>(S));
      if (!isa<Expr>(S))
        statement(S);
    }
    return Last;
  }
  // Literals, and the operators whose operands are not evaluated.
  if (E.children().empty() ||
      isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr,
          OffsetOfExpr, ConstantExpr, RequiresExpr>(E))
    return E.isPRValue() ? folded(E).value_or(NoRegister) : NoRegister;
  // All that is kept of an atomic builtin is that other threads may have a say.
  if (isa<AtomicExpr>(E)) {
    for (const Stmt *Child : E.children())
      if (Register Operand = lower(cast<Expr>(Child));
          cast<Expr>(Child)->getType()->isPointerType())
        escape(Operand);
    load(NoRegister, Context.getVolatileType(Context.IntTy), at(E));
    return NoRegister;
  }
  for (const Stmt *Child : E.children())
    statement(Child);
  if (isa<CXXThrowExpr>(E))
    Code.stop();
  return NoRegister;
}

} // namespace culint
