#include "Program/Contents.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

class ContentsTest : public testing::Test {
protected:
  Value pointer() {
    Value V = Value::of(Value::Kind::Address);
    V.Target = Pool.newObject(Memory::Device);
    return V;
  }

  ValuePool Pool;
  Value First = pointer(), Second = pointer();
  Contents Fresh{Value::unset()};
};

TEST_F(ContentsTest, CertainWriteReplacesAndOtherAdds) {
  Fresh.write({8, 8}, First, true, Pool);
  Fresh.write({8, 8}, Second, true, Pool);
  EXPECT_EQ(Fresh.read({8, 8}, Pool), Second);
  Fresh.write({8, 8}, First, false, Pool);
  EXPECT_EQ(Fresh.read({8, 8}, Pool), Pool.join(Second, First));
}

TEST_F(ContentsTest, HalfAPointerIsUnknown) {
  Fresh.write({0, 8}, First, true, Pool);
  EXPECT_EQ(Fresh.read({4, 4}, Pool), Value());
  Fresh.write({4, 4}, Value::integer(1), true, Pool);
  EXPECT_EQ(Fresh.read({0, 8}, Pool), Value());
}

TEST_F(ContentsTest, UnknownIndexStaysInItsMemberAndItsArray) {
  Fresh.write({8, 8}, First, true, Pool);
  Fresh.write({64, 8}, Second, true, Pool);
  Fresh.write({.Offset = 0, .Size = 8, .Stride = 16, .Count = 4}, Value(), true,
              Pool);
  EXPECT_EQ(Fresh.read({8, 8}, Pool), First);
  EXPECT_EQ(Fresh.read({64, 8}, Pool), Second);
  EXPECT_EQ(Fresh.read({48, 8}, Pool), Value());
}

TEST_F(ContentsTest, CopyMovesOnlyItsRange) {
  Fresh.write({8, 8}, First, true, Pool);
  Fresh.write({16, 8}, Second, true, Pool);
  Contents Copy(Value::integer(0));
  Copy.paste({32, 8}, Fresh.extract({8, 8}, Pool), true, Pool);
  EXPECT_EQ(Copy.read({32, 8}, Pool), First);
  EXPECT_TRUE(Copy.read({40, 8}, Pool).isNull());
}

TEST_F(ContentsTest, UnknownIndexShowsInEachPartOfAFill) {
  Fresh.write({0, 16}, Value::integer(0), true, Pool);
  Fresh.write({.Offset = 0, .Size = 4, .Stride = 4, .Count = 4},
              Value::integer(3), true, Pool);
  EXPECT_EQ(Fresh.extract({4, 4}, Pool).read({0, 4}, Pool), Value());
  Contents Copy(Value::unset());
  Copy.paste({0, 16}, Fresh.extract({0, 16}, Pool), true, Pool);
  EXPECT_EQ(Copy.read({4, 4}, Pool), Value());
}

TEST_F(ContentsTest, TableOfAddressesInOneObjectKeepsTheirBounds) {
  Value Base = pointer();
  for (auto [Index, Offset] : llvm::enumerate(std::array{40, 16, 32}))
    Fresh.write({static_cast<int64_t>(8 * Index), 8}, Pool.offset(Base, Offset),
                true, Pool);
  Value Any = Fresh.read({.Offset = 0, .Size = 8, .Stride = 8}, Pool);
  EXPECT_EQ(Any, Pool.advance(Pool.offset(Base, 16), Value(), 8, 4));
}

TEST_F(ContentsTest, JoinKeepsAPointerInsideAFillAndThenSettles) {
  Fresh.write({0, 64}, Value::integer(0), true, Pool);
  Contents Other = Fresh;
  Other.write({16, 8}, First, true, Pool);
  EXPECT_TRUE(Fresh.join(Other, Pool));
  EXPECT_EQ(Fresh.read({16, 8}, Pool), Pool.join(Value::integer(0), First));
  EXPECT_TRUE(Fresh.read({24, 8}, Pool).isNull());
  EXPECT_FALSE(Fresh.join(Other, Pool));
}

} // namespace
} // namespace culint
