// Uses of the tensor types that the settings describe. One with member
// functions gets models; for one with plain fields, the reads of those are
// lowered here.

#include "Facts/OwnFunctions.h"
#include "Frontend/Lowering.h"
#include "Frontend/Spelling.h"

namespace culint {

using namespace clang;

static bool describes(const OwnTensor &Own, const RecordDecl *Class) {
  return Class && Class->getIdentifier() &&
         llvm::any_of(Own.Types, [&](StringRef Type) {
           return Type.ends_with(Class->getName()) &&
                  Type == libraryName(*Class);
         });
}

/// The field called \p Spelling, if it is an array of integers.
static const FieldDecl *findArray(const RecordDecl &Class, StringRef Spelling) {
  for (const FieldDecl *Each : Class.fields())
    if (const ConstantArrayType *Array =
            Class.getASTContext().getAsConstantArrayType(Each->getType());
        Array && Each->getName() == Spelling &&
        Array->getElementType()->isIntegerType())
      return Each;
  return nullptr;
}

/// The fields of the tensor at one address.
class Lowering::TensorFields {
public:
  /// The description of \p Class, if its fields are as that says; else null.
  static const OwnTensor *find(Lowering &In, const RecordDecl *Class) {
    if (In.Symbols.Own)
      for (const OwnTensor &Each : In.Symbols.Own->Tensors)
        if (!Each.hasMethods() && describes(Each, Class) &&
            findArray(*Class, Each.Sizes))
          return &Each;
    return nullptr;
  }

  TensorFields(Lowering &In, const OwnTensor &Own, const RecordDecl &Class,
               const Expr &Tensor, Location Where)
      : In(In), Sizes(*findArray(Class, Own.Sizes)),
        Strides(findArray(Class, Own.Strides)), Object(In.lower(&Tensor)),
        Where(Where) {}

  uint64_t rank() const { return arrayOf(Sizes).getZExtSize(); }

  /// \p Factor times the first \p Count sizes.
  Register product(Register Factor, uint64_t Count) {
    for (uint64_t Axis = 0; Axis != Count; ++Axis)
      Factor = In.emit(
          {.Op = Opcode::Binary,
           .Type = Int64Type,
           .A = Factor,
           .B = read(Sizes, Axis),
           .Number = static_cast<int64_t>(culint::BinaryOperator::Multiply)});
    return Factor;
  }

  /// \p Bytes is the size of an element, or zero to go by the first stride.
  Register data(const FieldDecl &Data, int64_t Bytes) {
    Register Pointer =
        In.load(In.fieldOf(Object, Data, Where), Data.getType(), Where);
    if (Bytes != 0 || Strides)
      standIn("extent", Pointer,
              product(Bytes != 0 ? In.constant(Bytes, In.Context.LongLongTy)
                                 : read(*Strides, 0),
                      rank()));
    return Pointer;
  }

  Register stride(uint64_t Axis, QualType Type) {
    return In.converted(standIn("stride", read(*Strides, Axis),
                                product(read(*Strides, 0), Axis)),
                        Type);
  }

private:
  const ConstantArrayType &arrayOf(const FieldDecl &Field) const {
    return *In.Context.getAsConstantArrayType(Field.getType());
  }

  Register read(const FieldDecl &Field, uint64_t Axis) {
    QualType Type = arrayOf(Field).getElementType();
    Register Address = In.emit({.Op = Opcode::Element,
                                .A = In.fieldOf(Object, Field, Where),
                                .B = In.constant(Axis, In.Context.IntTy),
                                .Number = In.sizeOf(Type)});
    return In.converted(In.load(Address, Type, Where), In.Context.LongLongTy);
  }

  Register standIn(StringRef Does, Register First, Register Second) {
    Name Key = In.Symbols.useStandIn((StandInPrefix + "tensor." + Does).str(),
                                     Name(Sizes.getParent()->getName()));
    return In.Code.emit(
        {.Op = Opcode::Call, .Type = Int64Type, .Label = Key, .Where = Where},
        {{Object}, {First}, {Second}});
  }

  Lowering &In;
  const FieldDecl &Sizes, *Strides;
  Register Object;
  Location Where;
};

std::optional<Register> Lowering::readTensorField(const CastExpr &E) {
  if (!Symbols.Own || Symbols.Own->Tensors.empty() || !Code.isReachable())
    return std::nullopt;
  // The cast in `(float *)tensor->data` says how large an element is.
  bool IsTyped = E.getCastKind() == CK_BitCast && E.getType()->isPointerType();
  const auto *Read =
      IsTyped ? dyn_cast<CastExpr>(E.getSubExpr()->IgnoreParens()) : &E;
  if (!Read || Read->getCastKind() != CK_LValueToRValue)
    return std::nullopt;
  const Expr *Place = Read->getSubExpr()->IgnoreParens();
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Place);
  const auto *Member = dyn_cast<MemberExpr>(
      Subscript ? Subscript->getBase()->IgnoreParenImpCasts() : Place);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  const OwnTensor *Own =
      Field ? TensorFields::find(*this, Field->getParent()) : nullptr;
  if (!Own)
    return std::nullopt;
  const RecordDecl &Class = *Field->getParent();

  if (!Subscript && Field->getName() == Own->Data &&
      Field->getType()->isPointerType()) {
    Symbols.OwnUsed.insert(Symbols.Own->numberOf(*Own));
    QualType Pointee = E.getType()->getPointeeType();
    return TensorFields(*this, *Own, Class, *Member->getBase(), at(*Member))
        .data(*Field, Pointee->isVoidType() || Pointee->isCharType()
                          ? 0
                          : sizeOf(Pointee));
  }
  if (!Subscript || Field != findArray(Class, Own->Strides) ||
      Subscript->getIdx()->isValueDependent())
    return std::nullopt;
  std::optional<llvm::APSInt> Axis =
      Subscript->getIdx()->getIntegerConstantExpr(Context);
  uint64_t Rank =
      Context.getAsConstantArrayType(findArray(Class, Own->Sizes)->getType())
          ->getZExtSize();
  if (!Axis || *Axis <= 0 || Axis->uge(Rank))
    return std::nullopt;
  return TensorFields(*this, *Own, Class, *Member->getBase(), at(*Member))
      .stride(Axis->getZExtValue(), E.getType());
}

std::optional<Register> Lowering::countTensor(const CallExpr &E) {
  const FunctionDecl *F = E.getDirectCallee();
  if (!Symbols.Own || !F || !F->getIdentifier() ||
      !E.getType()->isIntegerType())
    return std::nullopt;
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&E);
  const Expr *Tensor = Method ? Method->getImplicitObjectArgument()
                       : E.getNumArgs() != 0 ? E.getArg(0)
                                             : nullptr;
  if (!Tensor || E.getNumArgs() != (Method ? 0 : 1))
    return std::nullopt;
  QualType Type = Tensor->getType();
  const RecordDecl *Class =
      (Type->isPointerType() ? Type->getPointeeType() : Type)
          ->getAsRecordDecl();
  const OwnTensor *Own = TensorFields::find(*this, Class);
  if (!Own || StringRef(Own->Count).rtrim("()") !=
                  (Method ? F->getName().str() : libraryName(*F)))
    return std::nullopt;
  TensorFields Fields(*this, *Own, *Class, *Tensor, at(E));
  return converted(
      Fields.product(constant(1, Context.LongLongTy), Fields.rank()),
      E.getType(), at(E));
}

void Lowering::noteTensorMethod(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!Symbols.Own || !Method)
    return;
  for (const OwnTensor &Each : Symbols.Own->Tensors)
    if (Each.hasMethods() && describes(Each, Method->getParent()) &&
        (F.getNameAsString() + "()" == Each.Data ||
         F.getNameAsString() == Each.Element))
      Symbols.OwnUsed.insert(Symbols.Own->numberOf(Each));
}

} // namespace culint
