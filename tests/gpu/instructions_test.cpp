#include "gpu/instructions.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "gpu/disassembler.hpp"
#include "support/error_matchers.hpp"
#include "support/shell.hpp"
#include "support/temp_folder.hpp"

namespace culprit::gpu {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

constexpr auto lean_listing = R"(
.text.scale:
	//## File "scale.cu", line 1
        /*0000*/                   LDC R1, c[0x0][0x28] ;
	//## File "scale.cu", line 2
        /*0010*/               @P0 LDG.E R3, desc[UR4][R2.64] ;
        /*0020*/                   NOP;
)";

constexpr auto heavy_listing = R"(
	//## File "./scale.cu", line 2
        /*0000*/                   LDC R1, c[0x0][0x28] ;
	//## File "/toolkit/include/math.hpp", line 90 inlined at "scale.cu", line 1
	//## File "scale.cu", line 1 inlined at "scale.cu", line 3
	//## File "scale.cu", line 3
        /*0010*/              @!P0 IMAD.WIDE.U32 R2, R5, 0x100, R2 ;
        /*0020*/                   IMAD R2, R5, R4, RZ ;
	//## File "scale.cu", line 3
        /*0030*/                   LDG.E R3, desc[UR4][R2.64] ;
)";

TEST(Instructions, OnlyTheNewLineGainsThoughItMovedTheOthers) {
  const test::TempFolder folder;
  write_file(folder / "a/scale.cu", "void scale() {\n  load();\n");
  write_file(folder / "b/scale.cu", "  int length() { return product(); }\nvoid scale() {\n  load();\n");
  const auto change =
      compare_code(parse_listing(lean_listing, folder / "a"), parse_listing(heavy_listing, folder / "b"));
  EXPECT_EQ(change.before, 2);
  EXPECT_EQ(change.after, 4);
  EXPECT_THAT(change.opcodes, ElementsAre(FieldsAre("IMAD", 0, 2)));
  EXPECT_THAT(change.lines,
              ElementsAre(FieldsAre(FieldsAre("scale.cu", 1, "int length() { return product(); }", 2), 0)));
}

TEST(Instructions, WithoutLineInformationNoLineIsBlamed) {
  const auto change =
      compare_code(parse_listing("/*0000*/ EXIT ;", "/nowhere"), parse_listing(heavy_listing, "/nowhere"));
  EXPECT_EQ(change.before, 1);
  EXPECT_THAT(change.lines, IsEmpty());
}

TEST(Instructions, WithoutTheSourceNoLineIsBlamed) {
  const auto change =
      compare_code(parse_listing(lean_listing, "/nowhere"), parse_listing(heavy_listing, "/nowhere"));
  EXPECT_EQ(change.after, 4);
  EXPECT_THAT(change.lines, IsEmpty());
}

TEST(Disassembler, AKernelThatNoModuleHoldsIsAnError) {
  const test::TempFolder folder;
  write_file(folder / "1.cubin", "\177ELF cut short");
  write_file(folder / "2.cubin", "\177ELF" + std::string(200, '\377'));
  EXPECT_THAT([&] { return disassemble("nvdisasm", folder.path(), "_Z5scalev", "/"); },
              test::fails_with("no module that holds scale"));
}

TEST(Disassembler, ItPicksOneKernelOfARealModule) {
  const test::TempFolder folder;
  const auto disassembler = find_disassembler();
  if (!disassembler || test::try_shell(folder.path(), "command -v nvcc").code != 0)
    GTEST_SKIP() << "needs nvcc and nvdisasm";
  write_file(folder / "two.cu",
             "extern \"C\" __global__ void root(double* x) {\n*x = sqrt(*x);\n}\n"
             "extern \"C\" __global__ void zero(double* x) { *x = 0; }\n");
  test::shell(folder.path(), "nvcc -cubin -lineinfo two.cu");
  const auto change = compare_code(disassemble(*disassembler, folder.path(), "zero", folder.path()),
                                   disassemble(*disassembler, folder.path(), "root", folder.path()));
  EXPECT_GT(change.after, 3 * change.before);
  EXPECT_THAT(change.lines.at(0).line, FieldsAre("two.cu", 2, "*x = sqrt(*x);", testing::Gt(10)));
}

}  // namespace
}  // namespace culprit::gpu
