#include "Ptx/Paths.h"
#include "Ptx/Tokens.h"

#include <gmock/gmock.h>

namespace culint::ptx {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> texts(StringRef Text) {
  std::vector<std::string> Result;
  for (const Token &T : tokenise(Text).Tokens)
    Result.push_back(T.Text.str());
  return Result;
}

/// A letter for each argument: read, written, both (x) or neither (-), or for
/// an address loaded (l), stored (s), both (a) or neither (n).
std::string roles(StringRef Text) {
  Instruction I = parse(Text).Instructions.at(0);
  if (!I.is(Known))
    return "?";
  std::string Result;
  for (const Argument &A : I.Arguments)
    Result += A.IsAddress ? "nlsa"[A.Loads + 2 * A.Stores]
                          : "-rwx"[A.IsRead + 2 * A.IsWritten];
  return Result;
}

template <class T> std::vector<T> each(StringRef Text, T Argument::*Field) {
  Code C = parse(Text);
  std::vector<T> Result;
  for (const Argument &A : C.Instructions.at(0).Arguments)
    Result.push_back(A.*Field);
  return Result;
}

bool readsFirst(StringRef Text) { return findReadBeforeWrite(parse(Text), 0); }
bool maySkip(StringRef Text) { return findSkippedWrite(parse(Text), 0); }

TEST(PtxTokens, KeepModifiersWithTheirOpcode) {
  EXPECT_THAT(texts("L1: @!p ld.shared::cta.u32 %0,[%1+4];"),
              ElementsAre("L1", ":", "@", "!", "p", "ld.shared::cta.u32", "%0",
                          ",", "[", "%1", "+", "4", "]", ";"));
}

TEST(PtxTokens, SpecialRegistersTakeOnePercentSignOrTwo) {
  EXPECT_THAT(texts("%laneid %%laneid %%tid.x"),
              ElementsAre("%laneid", "%laneid", "%tid.x"));
  EXPECT_THAT(tokenise("%laneid %%1 %%r2").Mentions, IsEmpty());
}

TEST(PtxTokens, OperandsCountInCommentsAndInsideWords) {
  EXPECT_THAT(texts("a // b; %3\n c /* %%4; */ d"), ElementsAre("a", "c", "d"));
  EXPECT_THAT(tokenise("// %3\n ld.L2::%1B /* %%4 */ %10.h0").Mentions,
              ElementsAre(3, 1, 10));
}

TEST(PtxTokens, OperandsMayHaveNames) {
  EXPECT_THAT(tokenise("%[in], %[out], %[none]", {"out", "in"}).Mentions,
              ElementsAre(1, 0));
}

TEST(PtxTokens, ABasicStatementHasNoOperands) {
  EXPECT_THAT(tokenise("mov.u32 %0, %1;", {}, true).Mentions, IsEmpty());
}

TEST(PtxParse, SurvivesEachPrefixAndSuffix) {
  StringRef Text = "{ .reg .pred p<2>; /* c */ L%=: @!p0 bra.uni L%=; "
                   "ld.v2.u32 {%0, _}, [%[a]+-8]; .pragma \"x\"; %{ %} }";
  for (size_t I = 0; I <= Text.size(); ++I)
    for (StringRef Part : {Text.take_front(I), Text.drop_front(I)})
      EXPECT_LE(parse(Part, {"", "a"}).Instructions.size(), 4U) << Part.str();
}

TEST(PtxParse, ScopesHaveTheirOwnRegisters) {
  Code C = parse("{ .reg .b32 t, u<2>; mov.b32 t, u1;"
                 "{ .reg .b32 t; mov.b32 t, u1; } mov.b32 %0, t; }");
  ASSERT_EQ(C.Instructions.size(), 3U);
  const Register &Outer = C.Instructions[0].Arguments[0].Registers[0];
  EXPECT_FALSE(C.Instructions[1].writes(Outer));
  EXPECT_TRUE(C.Instructions[2].reads(Outer));
  EXPECT_EQ(C.Instructions[1].Arguments[1].Registers[0].Scope, Outer.Scope);
}

TEST(PtxParse, BracesNeedNotMatch) {
  EXPECT_TRUE(parse("{ .reg.pred %top;").Instructions.empty());
  EXPECT_EQ(roles("@%top mov.b32 %0, %1; }"), "wr");
}

TEST(PtxParse, BranchesFindTheNearestLabel) {
  Code C = parse("L: mov.b32 a, 0; { bra L; mov.b32 a, 1; L: } bra L; bra M;");
  EXPECT_EQ(C.Instructions[1].Target, 3U);
  EXPECT_EQ(C.Instructions[3].Target, 0U);
  EXPECT_FALSE(C.Instructions[4].is(Known));
}

TEST(PtxParse, VectorsAndPairsAreOneArgument) {
  Code C = parse("ld.v2.u32 {%0, %1}, [%2 + -0x10]; shfl.sync.up.b32 %0|%1, "
                 "%2, 1, 0, -1;");
  for (const Instruction &I : C.Instructions) {
    EXPECT_TRUE(I.writes({0}) && I.writes({1}) && I.reads({2}));
    EXPECT_FALSE(I.reads({1}));
  }
  EXPECT_EQ(C.Instructions[0].Arguments[1].Number, -16);
  EXPECT_EQ(C.Instructions[0].Arguments[1].Bytes, 8U);
}

TEST(PtxTable, SaysWhatIsReadWrittenAndAddressed) {
  EXPECT_EQ(roles("st.global.u32 [%0], %1;"), "sr");
  EXPECT_EQ(roles("atom.cas.b32 %0, [%1], %2, %3;"), "warr");
  EXPECT_EQ(roles("bar.sync %0, %1;"), "rr");
  EXPECT_EQ(roles("bar.red.popc.u32 %0, 0, p;"), "wrr");
  EXPECT_EQ(roles("cp.async.cg.shared.global [%0], [%1], 16;"), "slr");
  EXPECT_EQ(roles("tex.2d.v4.f32.f32 {a, b, c, d}, [%0, {%1, %2}];"), "wn");
  EXPECT_EQ(roles("subc.u32 %0, %0, %0;"), "w--");
  EXPECT_EQ(roles("wgmma.mma_async.sync {%0}, %1, %2, 1, 1, 1;"), "xrrrrr");
  EXPECT_EQ(roles("wgmma.mma_async.sync {%0}, %1, %2, p, 1, 1;"), "wrrrrr");
  EXPECT_EQ(roles("call.uni (%0), f, (%1, %2);"), "wrr");
  EXPECT_EQ(roles("call f, (%0);"), "rr");
  EXPECT_EQ(roles("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];"), "wn");
  EXPECT_EQ(roles("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, p;"),
            "nrrrr");
  EXPECT_EQ(roles("tcgen05.alloc.cta_group::1.sync.aligned.b32 [%0], %1;"),
            "sr");
}

TEST(PtxTable, KnowsNothingOfOtherOpcodesAndForms) {
  EXPECT_EQ(roles("frob.u32 %0, %1;"), "?");
  EXPECT_EQ(roles("ld%2.u32 %0, [%1];"), "?");
  EXPECT_EQ(roles("ld.u32 %0, %1;"), "?");
  EXPECT_EQ(roles("add.u32 %0, %1,"), "?");
}

TEST(PtxTable, EachAddressTakesTheNextStateSpace) {
  using enum StateSpace;
  EXPECT_THAT(each("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx"
                   "::bytes [%0], [%1], %2, [%3];",
                   &Argument::In),
              ElementsAre(Shared, Global, Other, Shared));
  EXPECT_THAT(each("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group "
                   "[%0, {%1, %2}], [%3];",
                   &Argument::In),
              ElementsAre(Other, Shared));
  EXPECT_THAT(each("st.u8 [%0], %1;", &Argument::In),
              ElementsAre(Generic, Other));
}

TEST(PtxTable, WidthsFollowTheType) {
  auto Bits = [](StringRef Text) { return each(Text, &Argument::Bits); };
  EXPECT_THAT(Bits("mad.wide.u32 a, b, c, d;"), ElementsAre(64, 32, 32, 64));
  EXPECT_THAT(Bits("cp.async.mbarrier.arrive.b64 [a];"), ElementsAre(0));
  EXPECT_THAT(Bits("ldmatrix.sync.aligned.m8n8.x1.b16 {a}, [b];"),
              ElementsAre(32, 0));
  EXPECT_THAT(Bits("shl.b64 a, b, c;"), ElementsAre(64, 64, 32));
  EXPECT_THAT(Bits("cvt.rn.f16.f32 a, b;"), ElementsAre(16, 32));
  EXPECT_THAT(Bits("mov.b64 {a, b}, c;"), ElementsAre(0, 64));
  EXPECT_THAT(Bits("ld.shared.u16 a, [b];"), ElementsAre(16, 0));
  EXPECT_THAT(Bits("ld.global.u16 a, [b];"), ElementsAre(16, 64));
}

TEST(PtxPaths, AReadBeforeAnyWrite) {
  EXPECT_TRUE(readsFirst("add.s32 %0, %0, %1;"));
  EXPECT_TRUE(readsFirst("ld.u64 %0, [%0];"));
  EXPECT_FALSE(readsFirst("mov.s32 %0, 1; add.s32 %0, %0, %1;"));
  EXPECT_FALSE(readsFirst("@p mov.s32 %0, 1; @p add.s32 %0, %0, %1;"));
  EXPECT_FALSE(readsFirst("frob %0; add.s32 %0, %0, %1;"));
  EXPECT_FALSE(readsFirst("bra B; A: st.s32 [a], %0; B: mov.s32 %0, 1; "
                          "@p bra A;"));
}

TEST(PtxPaths, AWriteThatMayBeSkipped) {
  EXPECT_TRUE(maySkip("@p mov.s32 %0, 1;"));
  EXPECT_TRUE(maySkip("@!p bra End; mov.s32 %0, 1; End:"));
  EXPECT_FALSE(maySkip("mov.s32 %0, 0; @p mov.s32 %0, 1;"));
  EXPECT_FALSE(maySkip("@p mov.s32 %0, 1; @!p mov.s32 %0, 0;"));
  EXPECT_FALSE(maySkip("@p mov.s32 %0, 1; @q mov.s32 %0, 0;"));
  EXPECT_FALSE(maySkip("@p trap; @!p mov.s32 %0, 1;"));
  EXPECT_FALSE(maySkip("@p mov.s32 %0, 1; frob %0;"));
}

TEST(PtxPaths, ACarryFromOutside) {
  EXPECT_TRUE(findCarryIn(parse("addc.cc.u32 a, b, c; addc.u32 d, e, f;")));
  EXPECT_FALSE(findCarryIn(parse("add.cc.u32 a, b, c; addc.u32 d, e, f;")));
}

} // namespace
} // namespace culint::ptx
