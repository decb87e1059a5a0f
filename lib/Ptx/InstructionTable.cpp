#include "Ptx/InstructionTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace culint::ptx {
namespace {

/// Roles has a letter for each argument, and the last stands for any more.
///
///   written  read  the width of the registers
///      w      r    that of the instruction's type
///      o      i    at least that
///      x      y    twice that
///      v      u    32 bits
///      W      R    not checked
///
/// An address is loaded from (l), stored to (s), both (a) or only named (n).
/// Each takes the next state space among the modifiers. `b` is a barrier in
/// shared memory, and `h` a handle in brackets, such as a texture's or an
/// address in tensor memory. `*` is read, with brackets or without.
struct Row {
  /// Each is a name and the modifiers that must be there too.
  StringLiteral Opcodes;
  StringLiteral Roles;
  uint8_t Traits = 0;
};

/// The first match counts.
constexpr Row Table[] = {
    {"mul.wide", "xr", Pure},
    {"mad.wide", "xrry", Pure},
    {"add sub mul mad mul24 mad24 sad div rem abs neg min max fma rcp sqrt "
     "rsqrt sin cos lg2 ex2 tanh copysign and or xor not cnot brev mov cvta",
     "wr", Pure},
    {"addc subc madc", "wr", UsesCarry},
    {"shl shr bfe", "wru", Pure},
    {"bfi", "wrru", Pure},
    {"popc clz bfind", "vr", Pure},
    {"shf prmt fns bmsk szext dp4a dp2a", "vu", Pure},
    {"lop3", "vuuuR", Pure},
    {"selp", "wrrR", Pure},
    {"setp testp", "WrrR", Pure},
    {"cvt", "oi", Pure},
    {"set slct isspacep istypep mapa getctarank createpolicy.fractional "
     "createpolicy.cvt clusterlaunchcontrol.query_cancel",
     "WR", Pure},
    {"createpolicy.range", "WnR", Pure},
    {"vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 "
     "vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 "
     "vset4",
     "vu", Pure},

    {"ld ldu", "olR"},
    {"st.async red.async", "sRb"},
    {"st.bulk", "sR"},
    {"st", "siR"},
    {"atom.cas", "warrR"},
    {"atom", "warR"},
    {"red", "arR"},
    {"ldmatrix", "vl"},
    {"stmatrix", "su"},
    {"wmma.load multimem.ld_reduce", "WlR"},
    {"wmma.store multimem.st multimem.red", "sR"},
    {"prefetch.tensormap", "h"},
    {"prefetch prefetchu applypriority discard", "nR"},
    {"sust sured", "hR"},
    {"tensormap.replace", "sR"},
    {"tensormap.cp_fenceproxy", "slR"},
    {"fence.proxy.acquire", "*"},
    {"clusterlaunchcontrol.try_cancel", "sb"},
    {"stacksave alloca", "WR"},
    {"tex tld4 txq suld suq", "WhR"},

    {"cp.async.commit_group cp.async.wait_group cp.async.wait_all", "R"},
    {"cp.async.mbarrier.arrive", "b"},
    {"cp.reduce.async.bulk.tensor", "hlR"},
    {"cp.reduce.async.bulk.bulk_group", "alR"},
    {"cp.reduce.async.bulk", "alRb"},
    {"cp.async.bulk.prefetch", "hR"},
    {"cp.async.bulk.tensor.bulk_group", "hlR"},
    {"cp.async.bulk.tensor", "shbR"},
    {"cp.async.bulk.bulk_group", "slR"},
    {"cp.async.bulk", "slRbR"},
    {"cp.async", "slR"},

    {"mbarrier.init mbarrier.inval", "sR"},
    {"mbarrier.expect_tx mbarrier.complete_tx", "aR"},
    {"mbarrier.arrive mbarrier.arrive_drop", "WaR"},
    {"mbarrier.test_wait mbarrier.try_wait", "WlR", Polls},
    {"mbarrier.pending_count", "WR", Pure},

    {"tcgen05.alloc", "sR"},
    {"tcgen05.ld.red", "WWhR"},
    {"tcgen05.ld", "WhR"},
    {"tcgen05.commit", "bR"},
    // They write tensor memory, which no C++ code can read.
    {"tcgen05", "*"},

    {"shfl", "vu"},
    {"vote match redux activemask elect movmatrix bar.red barrier.red", "WR"},
    {"mma wmma.mma wgmma.mma_async", "WR"},
    {"bar barrier membar fence nanosleep setmaxnreg griddepcontrol pmevent "
     "brkpt stackrestore wgmma.fence wgmma.commit_group wgmma.wait_group bra",
     "R"},
    {"call", "R", Calls},
    {"exit trap ret", "R", Ends},
};

const Row *findRow(const Instruction &I) {
  for (const Row &R : Table)
    for (StringRef Opcode : llvm::split(R.Opcodes, ' ')) {
      auto Parts = llvm::split(Opcode, '.');
      if (*Parts.begin() == I.name() &&
          llvm::all_of(Parts, [&](StringRef M) { return I.hasModifier(M); }))
        return &R;
    }
  return nullptr;
}

/// Zero if \p Modifier is no type, or a packed one of the narrow formats.
unsigned bitsOfType(StringRef Modifier) {
  return llvm::StringSwitch<unsigned>(Modifier)
      .Cases({"b8", "u8", "s8"}, 8)
      .Cases({"b16", "u16", "s16", "f16", "bf16"}, 16)
      .Cases({"b32", "u32", "s32", "f32", "tf32"}, 32)
      .Cases({"f16x2", "bf16x2", "u16x2", "s16x2"}, 32)
      .Cases({"b64", "u64", "s64", "f64", "f32x2"}, 64)
      .Case("b128", 128)
      .Default(0);
}

/// The width of the type of argument \p Index; zero if it is not plain which
/// of the modifiers gives that.
unsigned bitsOfArgument(const Instruction &I, size_t Index) {
  SmallVector<unsigned, 3> Types;
  for (StringRef Modifier : llvm::split(I.Opcode, '.'))
    if (unsigned Bits = bitsOfType(Modifier))
      Types.push_back(Bits);
  if (I.name() == "cvt")
    return Types.size() == 2 && Index < 2 ? Types[Index] : 0;
  // A vector in a `mov` shares the type's bits among its elements.
  bool IsPacked = I.name() == "mov" && I.Arguments[Index].IsVector;
  return Types.size() == 1 && !IsPacked ? Types[0] : 0;
}

unsigned bytesAccessed(const Instruction &I) {
  if (!llvm::is_contained({"ld", "ldu", "st", "atom", "red"}, I.name()))
    return 0;
  unsigned Count = I.hasModifier("v8")   ? 8
                   : I.hasModifier("v4") ? 4
                   : I.hasModifier("v2") ? 2
                                         : 1;
  return Count * bitsOfArgument(I, 0) / 8;
}

void setRegisterRole(Argument &A, char Role, unsigned TypeBits) {
  A.IsWritten = StringRef("woxvW").contains(Role);
  A.IsRead = !A.IsWritten;
  A.MayBeWider = Role == 'o' || Role == 'i';
  if (Role == 'v' || Role == 'u')
    A.Bits = 32;
  else if (llvm::isLower(Role))
    A.Bits = Role == 'x' || Role == 'y' ? 2 * TypeBits : TypeBits;
}

void setAddressRole(Argument &A, char Role, StateSpace In, unsigned Bytes) {
  A.IsRead = true;
  if (Role == 'h' || Role == '*')
    return;
  A.Loads = Role == 'l' || Role == 'a';
  A.Stores = Role == 's' || Role == 'a' || Role == 'b';
  A.In = Role == 'b' && In == StateSpace::Generic ? StateSpace::Other : In;
  A.Bytes = Bytes;
  if (A.In == StateSpace::Generic || A.In == StateSpace::Global)
    A.Bits = 64;
}

/// What depends on the arguments, and not on the opcode alone.
void addSpecialCases(Instruction &I) {
  auto &All = I.Arguments;
  // `subc r, x, x` gives the borrow whatever x holds.
  if (llvm::is_contained({"xor", "sub", "subc"}, I.name()) && All.size() == 3 &&
      All[1].Registers == All[2].Registers)
    All[1].IsRead = All[2].IsRead = false;
  // It adds to its result unless the argument scale-d turns that off.
  if (size_t Scale = I.hasModifier("sp") ? 5 : 3;
      I.name() == "wgmma" && Scale < All.size())
    All[0].IsRead =
        All[Scale].Registers.empty() && All[Scale].Number.value_or(0) != 0;
  if (I.name() == "call" && !All.empty() && All[0].IsList)
    setRegisterRole(All[0], 'W', 0);
  // These work on shared memory alone, so ptxas takes an address of 32 bits
  // even where no modifier says so.
  if (llvm::is_contained({"ldmatrix", "stmatrix"}, I.name()) ||
      (I.hasModifier("async") && I.name() != "cp" && !I.hasModifier("global")))
    for (Argument &A : All)
      if (A.IsAddress)
        A.Bits = 0;

  for (const Argument &A : All)
    for (const Register &R : A.Registers)
      if (R.Scope == 0 && R.Name.starts_with("%")) {
        I.Traits &= ~Pure;
        if (llvm::is_contained({"%clock", "%clock_hi", "%clock64"}, R.Name) ||
            R.Name.starts_with("%globaltimer"))
          I.Traits |= ReadsClock;
      }
  if (I.hasModifier("cc"))
    I.Traits = (I.Traits & ~Pure) | SetsCarry;
  if (I.name() == "ld" &&
      (I.isOrdered() || I.hasModifier("volatile") || I.hasModifier("cv")))
    I.Traits |= Polls;
}

} // namespace

void classify(Instruction &I) {
  const Row *Found = findRow(I);
  if (!Found)
    return;
  auto RoleOf = [&](size_t Index) {
    return Found->Roles[std::min(Index, Found->Roles.size() - 1)];
  };
  for (auto [Index, A] : llvm::enumerate(I.Arguments))
    if (RoleOf(Index) != '*' &&
        A.IsAddress != StringRef("lsanbh").contains(RoleOf(Index)))
      return;

  unsigned Spaces = 0;
  for (auto [Index, A] : llvm::enumerate(I.Arguments))
    if (char Role = RoleOf(Index); A.IsAddress)
      // A barrier lies in the memory that is written.
      setAddressRole(A, Role, I.space(Role == 'b' ? 0 : Spaces++),
                     bytesAccessed(I));
    else
      setRegisterRole(A, Role, bitsOfArgument(I, Index));
  I.Traits = Known | Found->Traits;
  addSpecialCases(I);
}

} // namespace culint::ptx
