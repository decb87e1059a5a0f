#include "Facts/StoredBody.h"

#include "Facts/Encoding.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <tuple>
#include <utility>

namespace culint {

namespace {

/// The members of an instruction that most leave as they are. A bit for each
/// says whether it is written.
auto optionalFields(auto &I) {
  return std::tie(I.A, I.B, I.Number, I.Size, I.Label, I.From, I.ResultSize,
                  I.IsSubscript, I.IsPacked, I.IsOfFloats, I.FirstBit,
                  I.IsVolatile, I.Where.File, I.IsBound);
}

/// Calls \p Visit with each such member of \p I, its bit, and its usual value.
void forEachOptional(Instruction &I, Name UsualFile, auto Visit) {
  const Instruction Usual{.Where = {UsualFile}};
  auto Own = optionalFields(I);
  auto Defaults = optionalFields(Usual);
  [&]<size_t... Index>(std::index_sequence<Index...>) {
    (Visit(std::get<Index>(Own), 1U << Index, std::get<Index>(Defaults)), ...);
  }(std::make_index_sequence<std::tuple_size_v<decltype(Own)>>());
}

/// Operands are near their users, so their distances are shorter to write. It
/// is its own inverse.
void mirrorOperands(Instruction &I, Register At) {
  for (Register *Each : {&I.A, &I.B})
    if (*Each != NoRegister && *Each <= At)
      *Each = At - *Each;
}

/// The outline's names are not written again.
void shareNames(auto &Stream, const StoredBody::Outline &Known) {
  DenseSet<Name> Seen;
  for (const Mention &Each : Known.Mentions)
    for (Name Own : {Each.Label, Each.Where.File})
      if (Seen.insert(Own).second)
        Stream.number(Own);
}

} // namespace

StoredBody::StoredBody(Body Code)
    : Whole(std::make_shared<Body>(std::move(Code))) {
  for (auto [At, I] : llvm::enumerate(Whole->Instructions))
    if (I.usesSymbol() || I.isCall())
      Known.Mentions.push_back(
          {I.Op, static_cast<Register>(At), I.Label, I.Where, I.IsBound});
  Known.InstructionCount = Whole->Instructions.size();
  Known.HasBlocks = !Whole->empty();
  Known.HasAsm = !Whole->Asm.empty();
}

std::string StoredBody::pack(const Relocation &To) const {
  const Body &Code = **this;
  if (Code.empty())
    return {};
  encoding::Writer Write(To);
  shareNames(Write, Known);
  Write(Code.Arguments, Code.Blocks, Code.Parameters, Code.Asm, Code.LocalCount,
        Code.Instructions.size());
  Location Last;
  for (auto [At, Each] : llvm::enumerate(Code.Instructions)) {
    Instruction I = Each;
    mirrorOperands(I, At);
    // Bit 0 is for the place, whose file counts only if there is one.
    bool HasPlace = I.Where != Location();
    Name UsualFile = HasPlace ? Last.File : Name();
    uint32_t Present = HasPlace;
    forEachOptional(I, UsualFile, [&](auto &Own, uint32_t Bit, auto &Usual) {
      Present |= Own == Usual ? 0 : Bit << 1;
    });
    Write(I.Op, I.Type, Present);
    forEachOptional(I, UsualFile, [&](auto &Own, uint32_t Bit, auto &) {
      if ((Present & Bit << 1) != 0)
        Write(Own);
    });
    if (HasPlace) {
      Write(I.Where.Line - Last.Line, I.Where.Column, I.Where.Length);
      Last = I.Where;
    }
  }
  return {Write.Out.begin(), Write.Out.end()};
}

const Body &StoredBody::unpack() const {
  static const Body Nothing;
  if (Packed.empty())
    return Nothing;
  encoding::Reader Read(Packed, Paths, nullptr);
  shareNames(Read, Known);
  Body Code;
  Read(Code.Arguments, Code.Blocks, Code.Parameters, Code.Asm, Code.LocalCount);
  Code.Instructions.resize(Read.count());
  Location Last;
  for (auto [At, I] : llvm::enumerate(Code.Instructions)) {
    uint32_t Present = 0;
    Read(I.Op, I.Type, Present);
    bool HasPlace = (Present & 1) != 0;
    I.Where.File = HasPlace ? Last.File : Name();
    forEachOptional(I, {}, [&](auto &Own, uint32_t Bit, auto &) {
      if ((Present & Bit << 1) != 0)
        Read(Own);
    });
    mirrorOperands(I, At);
    if (HasPlace) {
      Read(I.Where.Line, I.Where.Column, I.Where.Length);
      I.Where.Line += Last.Line;
      Last = I.Where;
    }
  }
  Whole = std::make_shared<Body>(Read.Failed ? Body() : std::move(Code));
  std::string().swap(Packed);
  return *Whole;
}

} // namespace culint
