#include <fmt/format.h>

#include <array>

#include "cli/command.hpp"

namespace eiv::test {
namespace {

using Files = std::vector<std::string>;

class Failure : public Command {
 protected:
  /// Exit code 2, the words on standard error, no results and no new file.
  [[nodiscard]] testing::AssertionResult refused(std::string_view line, Words words) const {
    const Files before = box.files();
    const Outcome outcome = box.run(line);
    if (outcome.exit_code != 2 || !outcome.out.empty() || box.files() != before) {
      return testing::AssertionFailure()
             << "code " << outcome.exit_code << ", " << box.files().size()
             << " files: " << outcome.out << outcome.err;
    }
    return says(outcome.err, words);
  }

  [[nodiscard]] testing::AssertionResult grid_refuses(std::string_view options, Words words) const {
    return refused(fmt::format("eiv grid data.csv --response y --out grid.csv {}", options), words);
  }
};

TEST_F(Failure, BadDataAreNamedByPlaceAndLeaveNoFile) {
  for (const char* row : {"4,NaN", "4,inf", "inf,4", "4", "4,5,6", "4,text"}) {
    box.write("data.csv", fmt::format("y,a\n1,2\n{}\n", row));
    EXPECT_TRUE(grid_refuses("--method dantzig --tau 1", {"data.csv, line 3"})) << row;
  }
}

TEST_F(Failure, BadTuningIsNamedByItsOption) {
  EXPECT_TRUE(grid_refuses("--method dantzig --tau -0.1", {"--tau is -0.1"}));
  EXPECT_TRUE(grid_refuses("--method dantzig --tau nan", {"--tau is 'nan'"}));
  EXPECT_TRUE(grid_refuses("--method dantzig --tau 1 --lambda2 1", {"--lambda2 is not used"}));
  EXPECT_TRUE(grid_refuses("--method mu --tau 1", {"--tau1 is missing"}));
  EXPECT_TRUE(grid_refuses("--method dantzig --tau 1 --tau 2", {"--tau is given 2 times"}));
  EXPECT_TRUE(grid_refuses("--method dantzig --tau 1 2", {"'2'", "commas"}));
  EXPECT_TRUE(grid_refuses("--tau 1", {"--tau is not used", "auto", "--method"}));
  EXPECT_TRUE(refused("eiv fit data.csv --response y --method dantzig --tau 1,2", {"grid"}));
}

TEST_F(Failure, ABadErrorModelIsNamedByItsOption) {
  const auto with = [&](std::string_view error, Words words) {
    return grid_refuses(fmt::format("--method cmu --tau 1 --tau1 0 {}", error), words);
  };
  EXPECT_TRUE(with("", {"--error-var, --error-sd or --reliability"}));
  EXPECT_TRUE(with("--error-sd -0.3", {"--error-sd is -0.3"}));
  EXPECT_TRUE(with("--error-var 1.5", {"--error-var", "'a', 'b', 'c'", "below 1"}));
  EXPECT_TRUE(with("--error-var 0.3x", {"neither one number nor a file"}));
  EXPECT_TRUE(with("--error-var 0.1 --error-sd 0.1", {"both give the error"}));
}

TEST_F(Failure, BadUsageSaysWhatWasMeant) {
  EXPECT_TRUE(refused("eiv", {"a command is missing", "fit"}));
  EXPECT_TRUE(refused("eiv gird", {"did you mean 'grid'"}));
  EXPECT_TRUE(refused("eiv fit data.csv", {"--response is missing"}));
  EXPECT_TRUE(refused("eiv fit --response y", {"DATA is missing"}));
  EXPECT_TRUE(grid_refuses("--lamda2 1", {"did you mean '--lambda2'"}));
  EXPECT_TRUE(grid_refuses("--tau", {"--tau"}));
  EXPECT_TRUE(grid_refuses("--tolerance 0", {"--tolerance is 0"}));
  EXPECT_TRUE(grid_refuses("--threads two", {"--threads is 'two'"}));
  EXPECT_TRUE(grid_refuses("--device gpu", {"auto, cpu, cuda"}));
}

TEST_F(Failure, AnOutputThatWouldMisleadOrDestroyIsRefused) {
  const std::string before = box.read("data.csv");
  const auto saving = [&](std::string_view command, std::string_view out, Words words) {
    return refused(
        fmt::format("eiv {} data.csv --response y --method dantzig --tau 1 --out {}", command, out),
        words);
  };
  EXPECT_TRUE(saving("fit", "model.csv", {"--out", "JSON"}));
  EXPECT_TRUE(saving("grid", "model.json", {"--folds", ".csv"}));
  EXPECT_TRUE(saving("grid", "./data.csv", {"overwrite"}));
  EXPECT_TRUE(saving("grid", "absent/grid.csv", {"absent/grid.csv cannot be written"}));
  EXPECT_EQ(box.read("data.csv"), before);
}

TEST_F(Failure, NamesThatJsonWouldMergeAreRefused) {
  box.write("data.csv", "y,\xe4,\xf6\n1,1,1\n2,-1,1\n3,1,-1\n4,-1,-1\n");
  EXPECT_TRUE(
      refused("eiv fit data.csv --response y --method dantzig --tau 0.1 --json", {"UTF-8"}));
}

TEST_F(Failure, AWriteThatFailsMidwayKeepsTheOldFileAndEndsWithCode1) {
  box.write("grid.csv", "old");
  const Outcome outcome = box.run(
      "trap '' XFSZ; ulimit -f 4; "
      "eiv grid data.csv --response y --method dantzig --tau lin:4:5:1000 --out grid.csv");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(says(outcome.err, {"grid.csv cannot be written"}));
  EXPECT_EQ(box.read("grid.csv"), "old");
  EXPECT_EQ(box.files(), (Files{"data.csv", "grid.csv"}));
  EXPECT_EQ(on_data("fit", "--method dantzig --tau 1 > /dev/full").exit_code, 1);
}

// Opening the pipe waits for the command to open it too, by which time it catches signals.
TEST_F(Failure, AMappedFileThatIsRewrittenGivesNoFit) {
  const std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 1), }";
  const std::array values{0.5, 1.5, 4.5};
  const std::string file = std::string("\x93NUMPY\1\0\x76\0", 10) +
                           fmt::format("{:117}\n", header) +
                           std::string(reinterpret_cast<const char*>(values.data()), sizeof values);
  // The command waits at the pipe with its matrix already mapped.
  for (const std::string change : {"touch -d tomorrow z.npy", ": > z.npy"}) {
    box.write("z.npy", file);
    const Outcome outcome = box.run(
        "rm -f y; mkfifo y; eiv fit z.npy --response y --method dantzig --tau 0.1 & "
        "{ " +
        change + "; seq 3; } > y; wait $!");
    EXPECT_EQ(outcome.exit_code, 2) << change;
    EXPECT_TRUE(outcome.err.contains("changed during the fit")) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Failure, AnInterruptLeavesNoFile) {
  const Outcome outcome = box.run(
      "mkfifo pipe; eiv grid pipe --response y --method dantzig --tau 1 --out grid.csv & "
      "{ kill -INT $!; cat data.csv; } > pipe; wait $!");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.err, "error: interrupted\n");
  EXPECT_EQ(box.files(), (Files{"data.csv", "pipe"}));
}

}  // namespace
}  // namespace eiv::test
