#include "BuildFixture.h"

namespace culint {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using LinkCommand = BuildFixture;

TEST_F(LinkCommand, OneCommandCompilesAndLinks) {
  EXPECT_THAT(targets("nvcc -c a.cu b.cu -odir o\nnvcc o/a.o o/b.o c.cpp"),
              ElementsAre("exe a.out: a.cu b.cu c.cpp"));
}

TEST_F(LinkCommand, OnlyNvccLinksDeviceCodeByItself) {
  targets("nvcc -dc a.cu\nnvcc a.o -o x\ng++ a.o -o y\nnvcc -nodlink a.o -o z");
  ASSERT_EQ(P.Targets.size(), 3U);
  EXPECT_TRUE(P.Targets[0].LinksDeviceCode);
  EXPECT_FALSE(P.Targets[1].LinksDeviceCode || P.Targets[2].LinksDeviceCode);
}

TEST_F(LinkCommand, EveryKindOfTarget) {
  EXPECT_THAT(targets(R"(nvcc -dc a.cu b.cu c.cu
                         nvcc -shared -dlink a.o -o d.o
                         ld -r a.o d.o -o p.o
                         nvcc -lib b.o -o libb.a
                         g++ -shared p.o -o libp.so)"),
              ElementsAre("dlink d.o: a.cu", "partial p.o: a.cu d.o",
                          "archive libb.a: b.cu", "shared libp.so: p.o",
                          "unlinked: c.cu"));
}

TEST_F(LinkCommand, AnArchiveGrows) {
  EXPECT_THAT(targets("cc -c a.c b.c\nar qc l.a a.o\ngcc-ar -r -s l.a a.o b.o\n"
                      "ar t l.a"),
              ElementsAre("archive l.a: a.c b.c"));
}

TEST_F(LinkCommand, LibrariesAreFoundAsTheLinkerFindsThem) {
  std::string Both =
      "cc -c a.c\nar r l/liba.a a.o\ncc -shared a.o -o l/liba.so\ncc m.c -o m ";
  auto Link = [&](const char *Options) {
    return targets(Both + Options).back();
  };
  EXPECT_EQ(Link("-la -L l"), "exe m: m.c l/liba.so");
  EXPECT_EQ(Link("-Ll -l:liba.a"), "exe m: m.c l/liba.a");
  EXPECT_EQ(Link("-Ll -Wl,-Bstatic -la"), "exe m: m.c l/liba.a");
  EXPECT_EQ(Link("-Wl,--whole-archive,l/liba.a,--no-whole-archive l/liba.a"),
            "exe m: m.c !l/liba.a l/liba.a");
  EXPECT_EQ(Link("-Wl,--push-state,--whole-archive l/liba.a -Wl,--pop-state "
                 "l/liba.a"),
            "exe m: m.c !l/liba.a l/liba.a");
}

TEST_F(LinkCommand, VersionedLibrariesAndTheirLinks) {
  EXPECT_THAT(targets(R"(cc -shared a.c -Wl,-soname,liba.so.1 -o l/liba.so.1.2
                         ln -sf liba.so.1.2 l/liba.so
                         cp l/liba.so.1.2 out/
                         nvcc x.cu -Ll -la -o x
                         nvcc y.cu -Xlinker=out/liba.so.1.2 -o y)"),
              ElementsAre("shared l/liba.so.1.2: a.c",
                          "exe x: x.cu l/liba.so.1.2",
                          "exe y: y.cu l/liba.so.1.2"));
}

TEST_F(LinkCommand, AnObjectIsWhatWasLastWrittenToIt) {
  EXPECT_THAT(targets("cc -c a.c -o t.o\ncc t.o -o a\n"
                      "cc -c b.c -o t.o\ncc t.o -o b"),
              ElementsAre("exe a: a.c", "exe b: b.c"));
}

TEST_F(LinkCommand, ARepeatedCommandIsOneUnit) {
  EXPECT_THAT(targets("cc -c a.c\ncc -c a.c\ncc a.o"),
              ElementsAre("exe a.out: a.c"));
  targets("cc -c a.c\ncc -c a.c -DB");
  EXPECT_EQ(P.Units.size(), 2U);
}

TEST_F(LinkCommand, PatternsMatchSourcesAndWhatWasMadeBefore) {
  write("src/a.cu");
  write("src/b.cu");
  EXPECT_THAT(
      targets("nvcc -c src/*.cu\ncc -c c.c -o d/c.o\nnvcc *.o\ncc -c e.c"),
      ElementsAre("exe a.out: src/a.cu src/b.cu", "unlinked: c.c e.c"));
}

TEST_F(LinkCommand, NoTargetIsItsOwnInput) {
  EXPECT_THAT(
      targets("cc -shared a.c -L. -la -lb -o liba.so\n"
              "cc -shared b.c -L. -la -o libb.so"),
      ElementsAre("shared liba.so: a.c libb.so", "shared libb.so: b.c"));
}

TEST_F(LinkCommand, InputsFromOutsideAreKnownAsSuch) {
  targets("nvcc a.cu old.o -lcudart_static -lnppif -lm -lpng /l/libz3.so.4");
  ASSERT_EQ(P.Targets.size(), 1U);
  EXPECT_THAT(P.Targets[0].UnknownObjects, ElementsAre("old.o"));
  EXPECT_THAT(P.Targets[0].ForeignLibraries, ElementsAre("png", "z3"));
  EXPECT_THAT(P.Notes, Contains(HasSubstr("no command makes old.o")));
}

TEST_F(LinkCommand, AMakefilesMessageLinksNothing) {
  EXPECT_THAT(targets("* nvcc found, with GPU support\nnvcc a.cu -o a"),
              ElementsAre("exe a: a.cu"));
}

} // namespace
} // namespace culint
