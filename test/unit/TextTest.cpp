#include "Support/Text.h"

#include <gtest/gtest.h>

namespace culint {
namespace {

TEST(Text, CountsAgreeWithTheirNoun) {
  EXPECT_EQ(countOf(0, "unit"), "0 units");
  EXPECT_EQ(countOf(1, "unit"), "1 unit");
}

TEST(Text, ListsNeverHideJustOneItem) {
  EXPECT_EQ(listOf({}), "");
  EXPECT_EQ(listOf({"a"}), "a");
  EXPECT_EQ(listOf({"a", "b"}), "a and b");
  EXPECT_EQ(listOf({"a", "b", "c", "d"}), "a, b, c and d");
  EXPECT_EQ(listOf({"a", "b", "c", "d", "e"}), "a, b, c and 2 more");
}

TEST(Text, PrintableKeepsOrdinaryText) {
  EXPECT_EQ(printable("a\tgröße 核"), "a\tgröße 核");
}

TEST(Text, PrintableSpellsOutWhatWouldDriveATerminal) {
  EXPECT_EQ(printable("\x1B[2J\n\x7F"), "<U+001B>[2J<U+000A><U+007F>");
  EXPECT_EQ(printable("\xC2\x9B"), "<U+009B>");
  EXPECT_EQ(printable(std::string{'a', '\xE2', '\x80', '\xAE'}), "a<U+202E>");
}

TEST(Text, PrintableShowsBytesThatAreNotUtf8) {
  EXPECT_EQ(printable("caf\xE9 \xE6\xA0"), "caf<E9> <E6><A0>");
}

TEST(Text, NearestNamePrefersOneThatHoldsTheGivenPart) {
  const StringRef Names[] = {"missing-rdc", "device-function-address", "abc"};
  EXPECT_EQ(nearestName("mising-rdc", Names), "missing-rdc");
  EXPECT_EQ(nearestName("RDC", Names), "missing-rdc");
  EXPECT_EQ(nearestName("address", Names), "device-function-address");
  EXPECT_EQ(nearestName("address", {}), "");
}

} // namespace
} // namespace culint
