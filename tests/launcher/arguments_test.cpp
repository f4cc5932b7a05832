#include "launcher/arguments.hpp"

#include <gmock/gmock.h>

namespace culprit::launcher {
namespace {

TEST(Launcher, FindsTheCompilerHoweverItIsCalled) {
  EXPECT_EQ(compiler_command({"/state/culprit-compile", "/opt/g++", "a.c"}), (Words{"/opt/g++", "a.c"}));
  EXPECT_EQ(compiler_command({"/b/made/compilers/cc", "a.c"}), (Words{"cc", "a.c"}));
  EXPECT_EQ(compiler_command({"culprit-compile", "/b/made/compilers/cc", "a.c"}), (Words{"cc", "a.c"}));
  EXPECT_EQ(compiler_command({"culprit-compile"}), Words{});
}

TEST(Launcher, CachesNvccOnlyWithAListOfDependencies) {
  EXPECT_EQ(cacheable({"/cuda/nvcc", "-c", "a.cu"}), (Words{"/cuda/nvcc", "-c", "a.cu", "-MD"}));
  EXPECT_EQ(cacheable({"nvcc", "-MMD", "-c", "a.cu"}), (Words{"nvcc", "-MMD", "-c", "a.cu"}));
  EXPECT_EQ(cacheable({"nvcc", "--generate-dependencies-with-compile", "--dependency-output", "a.d"}),
            (Words{"nvcc", "-MD", "-MF", "a.d"}));
  EXPECT_EQ(cacheable({"nvcc", "-dc", "a.cu"}), std::nullopt);
  EXPECT_EQ(cacheable({"gcc", "-c", "a.c"}), (Words{"gcc", "-c", "a.c"}));
}

TEST(Launcher, AListingWritesNoneOfTheCommandsOutputs) {
  EXPECT_EQ(listing_command({"cc", "-Iinc", "-MD", "-MT", "a.o", "-MF", "a.d", "-c", "a.c", "-o", "a.o"}),
            (Words{"cc", "-M", "-Iinc", "a.c"}));
  for (const char* word : {"-oa.o", "--output-file=a.o", "@flags", "--options-file=f", "-", "/dev/stdin"})
    EXPECT_EQ(listing_command({"nvcc", "-c", word}), std::nullopt) << word;
  EXPECT_EQ(listing_command({"nvcc", "--options-file", "flags"}), std::nullopt);
  EXPECT_NE(listing_command({"nvcc", "--options-file", "a.dir/includes_CUDA.rsp"}), std::nullopt);
}

TEST(Launcher, ReadsTheRulesOfGccAndNvcc) {
  EXPECT_EQ(files_in_rule("a\\ b.o: a\\ b.c \\\n /usr/x.h y.h\n"), (Words{"a b.c", "/usr/x.h", "y.h"}));
  EXPECT_EQ(files_in_rule("a.o : a.cu \\\n    /usr/x.h\n"), (Words{"a.cu", "/usr/x.h"}));
  EXPECT_EQ(files_in_rule(""), Words{});
}

}  // namespace
}  // namespace culprit::launcher
