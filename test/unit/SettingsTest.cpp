#include "Settings/Settings.h"
#include "Suppress/Nolint.h"

#include <gmock/gmock.h>

namespace culint {
namespace {

std::string mistakeIn(StringRef Text) {
  return toString(parseSettingsFile(Text, "s.yaml", "/top").takeError());
}

TEST(Settings, MayBeEmpty) {
  for (StringRef Text : {"", "# Nothing.", "---\n", "rules:\nexclude:\nflags:"})
    EXPECT_EQ(mistakeIn(Text), "") << Text.str();
}

TEST(Settings, AMistakeHasItsLine) {
  const std::pair<StringRef, StringRef> Cases[] = {
      {"\nexcludes: [a]", "2: unknown key 'excludes'; did you mean 'exclude'?"},
      {"allocators:\n- name: a\n  memroy: host",
       "3: unknown key 'memroy'; did you mean 'memory'?"},
      {"rules:\n  missing-rdc: fatal",
       "2: expected on, off, warning or error, not 'fatal'"},
      {"rules:\n  missing-rdc:\n\nfail-on: error",
       "2: expected one value here"},
      {"rules: [missing-rdc]", "1: expected lines of the form 'key: value'"},
      {"fail-on: error\nfail-on: never", "2: 'fail-on' is set twice"},
      {"later: 1\nversion: 2", "2: these settings are of version 2, and this "
                               "culint reads only version 1"},
      {"exclude:\n- *.cu", "2: a value that starts with '*' needs quotes"},
      {"exclude: ['!a']", "1: a pattern cannot take a path back in with '!'"},
      {"allocators:\n- size: 1", "2: this function has no 'name'"},
      {"allocators:\n- {name: a, size: 0}",
       "2: expected a parameter's name, or its number from 1, not '0'"},
      {"error-checks: check()",
       "1: expected a name such as 'pool::allocate', "
       "with no arguments or wildcards, not 'check()'"}};
  for (auto [Text, Mistake] : Cases)
    EXPECT_EQ(mistakeIn(Text), "s.yaml:" + Mistake.str());
  for (StringRef Text : {"exclude: [a", "a: 'b", "rules:\n\tx: y", "? [", "{"})
    EXPECT_THAT(mistakeIn(Text), testing::StartsWith("s.yaml:")) << Text.str();
}

TEST(Settings, PathsAreExcludedAsGitIgnoresThem) {
  auto Matches = [](StringRef Pattern, StringRef Path) {
    return PathPattern(Pattern, "/t[o]p").matches(("/t[o]p/" + Path).str());
  };
  EXPECT_TRUE(Matches("vendor", "src/vendor/a/b.cu"));
  EXPECT_TRUE(Matches("vendor/", "src/vendor/b.cu"));
  EXPECT_FALSE(Matches("vendor", "vendors/b.cu"));
  EXPECT_FALSE(Matches("/vendor", "src/vendor/b.cu"));
  EXPECT_TRUE(Matches("/vendor", "vendor/b.cu"));
  EXPECT_TRUE(Matches("/t[o]p/vendor", "vendor/b.cu"));
  EXPECT_TRUE(Matches("./vendor/**", "vendor/a/b.cu"));
  EXPECT_TRUE(Matches("*_gen.cu", "src/a_gen.cu"));
  EXPECT_FALSE(Matches("src/*.cu", "src/deep/a.cu"));
  EXPECT_TRUE(Matches("src/**/*.cu", "src/a.cu"));
  EXPECT_TRUE(Matches("src/**/*.cu", "src/deep/er/a.cu"));
  EXPECT_TRUE(PathPattern("../beside", "/top/a").matches("/top/beside/b.cu"));
  EXPECT_FALSE(PathPattern("top", "/top/a").matches("/top/a/b.cu"));
}

TEST(Nolints, AreReadFromUnsavedContents) {
  StringMap<std::string> Overlays = {
      {"/gone/a.cu", "\xEF\xBB\xBF"
                     "a; /* NOLINT(missing-rdc) -- on purpose */\rb;"}};
  Sources Files(Overlays);
  Nolints Comments(Files, {});
  Finding F{.Of = llvm::cantFail(findRule("missing-rdc")),
            .Where = {Name("/gone/a.cu"), 1, 1}};
  EXPECT_EQ(Comments.suppress(F), "on purpose");
  F.Where.Line = 2;
  EXPECT_EQ(Comments.suppress(F), std::nullopt);
}

} // namespace
} // namespace culint
