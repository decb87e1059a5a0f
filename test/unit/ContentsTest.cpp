#include "Exec/Contents.h"
#include "Seeded.h"
#include "Symbolic/Search.h"

namespace culint {
namespace {

/// In bytes: \p Size at \p Offset, or at any of \p Count places from there.
Place at(int64_t Offset, int64_t Size, int64_t Stride = 0, int64_t Count = 1) {
  return {
      {8 * Offset, 8 * (Offset + Stride * (Count - 1)), 8 * Size, 8 * Stride}};
}

struct Values {
  Value pointer() { return Pool.addressOf(*Terms.keep(Region()), Side::Host); }
  bool isOpaque(const Contents &In, const Place &At) {
    return In.read(At, Pool).is(Value::Kind::Opaque);
  }
  void join(Contents &Into, const Contents &Other) {
    Into.combine(
        Other,
        [&](const Span &, const Value &A, const Value &B, bool) {
          return Pool.merge(A, B);
        },
        Pool);
  }

  TermPool Terms;
  ValuePool Pool{Terms};
  Value First = pointer(), Second = pointer();
  Contents Fresh;
};

class ContentsTest : public testing::Test, public Values {};

TEST_F(ContentsTest, CertainWriteReplacesAndOtherAdds) {
  Fresh.write(at(8, 8), First, true, Pool);
  Fresh.write(at(8, 8), Second, true, Pool);
  EXPECT_EQ(Fresh.read(at(8, 8), Pool), Second);
  Fresh.write(at(8, 8), First, false, Pool);
  EXPECT_EQ(Fresh.read(at(8, 8), Pool), Pool.merge(Second, First));
}

TEST_F(ContentsTest, HalfAPointerIsUnknown) {
  Fresh.write(at(0, 8), First, true, Pool);
  EXPECT_TRUE(isOpaque(Fresh, at(4, 4)));
  Fresh.write(at(4, 4), Pool.integer(1), true, Pool);
  EXPECT_TRUE(isOpaque(Fresh, at(0, 8)));
}

TEST_F(ContentsTest, UnknownIndexStaysInItsMemberAndItsArray) {
  Fresh.write(at(8, 8), First, true, Pool);
  Fresh.write(at(64, 8), Second, true, Pool);
  Fresh.write(at(0, 8, 16, 4), Value::opaque(), true, Pool);
  EXPECT_EQ(Fresh.read(at(8, 8), Pool), First);
  EXPECT_EQ(Fresh.read(at(64, 8), Pool), Second);
  EXPECT_TRUE(isOpaque(Fresh, at(48, 8)));
}

TEST_F(ContentsTest, CopyMovesOnlyItsRange) {
  Fresh.write(at(8, 8), First, true, Pool);
  Fresh.write(at(16, 8), Second, true, Pool);
  Contents Copy(Pool.integer(0));
  Copy.paste(at(32, 8), Fresh.extract(at(8, 8), Pool), true, Pool);
  EXPECT_EQ(Copy.read(at(32, 8), Pool), First);
  EXPECT_TRUE(Copy.read(at(40, 8), Pool).isNull());
}

TEST_F(ContentsTest, UnknownIndexShowsInEachPartOfAFill) {
  Fresh.write(at(0, 16), Pool.integer(0), true, Pool);
  Fresh.write(at(0, 4, 4, 4), Pool.integer(3), true, Pool);
  EXPECT_TRUE(isOpaque(Fresh.extract(at(4, 4), Pool), at(0, 4)));
  Contents Copy;
  Copy.paste(at(0, 16), Fresh.extract(at(0, 16), Pool), true, Pool);
  EXPECT_TRUE(isOpaque(Copy, at(4, 4)));
}

TEST_F(ContentsTest, TableOfAddressesInOneObjectKeepsTheirBounds) {
  for (auto [Index, Offset] :
       llvm::enumerate(std::array<int64_t, 3>{40, 16, 32}))
    Fresh.write(at(8 * static_cast<int64_t>(Index), 8),
                Pool.advance(First, Offset), true, Pool);
  Value Any = Fresh.read(at(0, 8, 8, 3), Pool);
  ASSERT_EQ(Any.target(), First.target());
  EXPECT_TRUE((Any.Number->Range == Bounds{16, 40}));
}

class JoinTest : public Seeded, public Values {
protected:
  static constexpr int64_t Words = 6;

  Value scalar() {
    return pick({Pool.integer(0), Pool.integer(draw(1, 3)),
                 Pool.advance(First, 8 * draw(0, 2)), Second});
  }
  Value value() {
    return draw(0, 2) == 0 ? Pool.merge(scalar(), scalar()) : scalar();
  }

  /// Whether \p Wide may be whatever \p Narrow may be.
  static bool covers(const Value &Wide, const Value &Narrow) {
    return llvm::all_of(Narrow.options(), [&](const Value &Each) {
      return llvm::any_of(Wide.options(), [&](const Value &Own) {
        return Own.is(Value::Kind::Opaque) ||
               (Own.K == Each.K && Own.target() == Each.target() &&
                Own.Number->Range.contains(Each.Number->Range));
      });
    });
  }

  /// Makes the same writes to \p Into and to the plain array \p Truth.
  void scribble(Contents &Into, std::array<Value, Words> &Truth) {
    for (int64_t Left = draw(0, 5); Left != 0; --Left) {
      int64_t Word = draw(0, Words - 1), Count = draw(1, Words - Word);
      Value V = scalar();
      switch (draw(0, 3)) {
      case 0:
        Into.write(at(8 * Word, 8), V, true, Pool);
        Truth[Word] = V;
        break;
      case 1:
        Into.write(at(8 * Word, 8, Count == 1 ? 0 : 8, Count), V, true, Pool);
        Truth[Word + draw(0, Count - 1)] = V;
        break;
      case 2:
        Into.write(at(8 * Word, 8 * Count), Pool.integer(0), true, Pool);
        std::fill_n(Truth.begin() + Word, Count, Pool.integer(0));
        break;
      default:
        int64_t From = draw(0, Words - Count);
        Into.paste(at(8 * Word, 8 * Count),
                   Into.extract(at(8 * From, 8 * Count), Pool), true, Pool);
        std::copy_n(std::array(Truth).begin() + From, Count,
                    Truth.begin() + Word);
      }
    }
  }
};

TEST_P(JoinTest, OfBoundsIsTheLeastThatHasBoth) {
  auto Any = [&] {
    int64_t Min = draw(-9, 9);
    return Bounds{Min, Min + draw(0, 9)};
  };
  for (int Round = 0; Round != 200; ++Round) {
    Bounds A = Any(), B = Any(), C = Any();
    ASSERT_TRUE(A.join(B) == B.join(A) && A.join(A) == A &&
                A.join(B).join(C) == A.join(B.join(C)));
    ASSERT_EQ(C.contains(A.join(B)), C.contains(A) && C.contains(B));
  }
}

TEST_P(JoinTest, OfValuesCoversBothInEitherOrder) {
  const Term *IsFirst = Terms.truthOf(Terms.unknown({}, {0, 1}));
  for (int Round = 0; Round != 500; ++Round) {
    Value A = value(), B = value();
    ASSERT_EQ(Pool.merge(A, A), A);
    ASSERT_EQ(Pool.merge(A, Value()), A);
    for (const Value &Both :
         {Pool.merge(A, B), Pool.merge(B, A), Pool.select(IsFirst, A, B)})
      ASSERT_TRUE(covers(Both, A) && covers(Both, B));
  }
}

TEST_P(JoinTest, OfContentsKeepsWhatEitherPathHasWritten) {
  for (int Round = 0; Round != 500; ++Round) {
    Contents Mine(Pool.integer(0));
    std::array<Value, Words> OnMine;
    OnMine.fill(Pool.integer(0));
    scribble(Mine, OnMine);
    Contents Theirs(Mine);
    std::array OnTheirs = OnMine;
    scribble(Mine, OnMine);
    scribble(Theirs, OnTheirs);
    join(Mine, Theirs);
    for (int64_t Word = 0; Word != Words; ++Word)
      for (const Place &At : {at(8 * Word, 8), at(0, 8, 8, Words)})
        ASSERT_TRUE(covers(Mine.read(At, Pool), OnMine[Word]) &&
                    covers(Mine.read(At, Pool), OnTheirs[Word]))
            << "round " << Round << ", word " << Word;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, JoinTest, testing::Range(1U, 5U));

} // namespace
} // namespace culint
