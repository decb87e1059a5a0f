#include "Frontend/OffloadPragmas.h"

#include <gtest/gtest.h>

namespace culint {
namespace {

bool endsInOffloadPragma(StringRef Text) {
  return pragmasEnding(Text).IsOffloaded;
}

TEST(OffloadPragmas, PrivateClausesNameTheirVariables) {
  EXPECT_EQ(pragmasEnding("#pragma omp parallel private(a, b) shared(c) \\\n"
                          "  firstprivate(d)\n")
                .Private,
            (std::vector<std::string>{"a", "b", "d"}));
}

TEST(OffloadPragmas, RegionsCount) {
  EXPECT_TRUE(endsInOffloadPragma("#pragma omp target\n"));
  EXPECT_TRUE(endsInOffloadPragma("{\n  # pragma acc kernels\n\t"));
  EXPECT_TRUE(endsInOffloadPragma("#pragma acc parallel\n#pragma acc loop\n"));
  EXPECT_TRUE(endsInOffloadPragma("#pragma acc serial\n/* All. */\n\n"));
}

TEST(OffloadPragmas, ContinuedLinesAreOne) {
  EXPECT_TRUE(endsInOffloadPragma(
      "{\r\n#pragma omp target data \\\r\n  use_device_ptr(p)\r\n  "));
  EXPECT_FALSE(endsInOffloadPragma("#pragma omp target \\\r\n update\r\n"));
}

TEST(OffloadPragmas, TheHostsCodeDoesNot) {
  EXPECT_FALSE(endsInOffloadPragma(""));
  EXPECT_FALSE(endsInOffloadPragma("#\n"));
  EXPECT_FALSE(endsInOffloadPragma("#pragma omp parallel for\n"));
  EXPECT_FALSE(endsInOffloadPragma("#pragma omp target data map(p)\n"));
  EXPECT_FALSE(endsInOffloadPragma("#pragma acc data copy(p)\n"));
  EXPECT_FALSE(endsInOffloadPragma("// #pragma omp target\n"));
}

TEST(OffloadPragmas, OnlyTheNextStatementIsMeant) {
  EXPECT_FALSE(endsInOffloadPragma("#pragma omp target\nfirst();\n"));
  EXPECT_FALSE(endsInOffloadPragma("#pragma omp target\nfirst(); "));
}

} // namespace
} // namespace culint
