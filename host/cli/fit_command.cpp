// `eiv fit` and `eiv grid`.
#include <algorithm>

#include "args/fit_options.hpp"
#include "args/outputs.hpp"
#include "cli/commands.hpp"
#include "cli/mapped_file.hpp"
#include "cli/terminal.hpp"
#include "eiv/error.hpp"
#include "report/fits.hpp"

namespace eiv::cli {
namespace {

using args::Job;
using args::methods_help;
using args::Outputs;

FitOptions fit_options(const Arguments& arguments) {
  catch_interrupts();
  return args::fit_options(arguments, {.interrupt = interrupted, .progress = ProgressBar()},
                           Spelling::option);
}

Job load_aloud(const Arguments& arguments, FitOptions options) {
  const MappedFile file(arguments.all("DATA").front());
  Job job = args::load(arguments, std::move(options), true);
  if (job.dataset.mapped) {
    job.options.run.interrupt = [file] {
      file.check();
      return interrupted();
    };
  }
  for (const std::string& note : job.dataset.notes) print_note(note);
  return job;
}

/// A last look, before any result is given out.
void require_undisturbed(const Job& job) {
  if (job.options.run.interrupt()) throw Interrupted();
}

Command with_options(Command command, bool grid) {
  args::add_fit_options(command.options, grid);
  command.options.add("Output", {json_option()});
  command.options.add("Output", Outputs::options(grid));
  return command;
}

ExitCode show(const Arguments& arguments, const report::Fits& report,
              std::string (&as_text)(const report::Fits&)) {
  if (arguments.has("--json")) {
    report::write_json(report, print);
  } else {
    print(as_text(report));
  }
  flush_output();
  for (const std::string& note : report.summary->notes) print_note(note);
  const auto solved = [](const Fit& fit) { return is_estimate(fit.status); };
  return std::ranges::all_of(report.fits, solved) ? ExitCode::done : ExitCode::unsolved;
}

ExitCode run_fit(const Arguments& arguments) {
  FitOptions options = fit_options(arguments);
  Outputs outputs(arguments, options, false);
  const Job job = load_aloud(arguments, std::move(options));
  FitResult result = fit(job.dataset.data(), job.options);
  require_undisturbed(job);
  outputs.save(job.dataset, job.options, result);
  const Fit& only = result;
  return show(arguments, {&job.dataset, &result, {&only, 1}, job.read_seconds}, report::fit_text);
}

ExitCode run_grid(const Arguments& arguments) {
  FitOptions options = fit_options(arguments);
  Outputs outputs(arguments, options, true);
  const Job job = load_aloud(arguments, std::move(options));
  GridResult result = grid(job.dataset.data(), job.options);
  require_undisturbed(job);
  const report::Fits report{&job.dataset, &result, result.fits, job.read_seconds, &result};
  outputs.save(report, job.options, result);
  // Rows that are saved are not also scrolled past the user.
  constexpr std::size_t screenful = 50;
  const bool brief = outputs.saves_rows() && result.fits.size() > screenful;
  return show(arguments, report, brief ? report::brief_grid_text : report::grid_text);
}

}  // namespace

Command fit_command() {
  Command command{.name = "fit",
                  .summary = "Fit one estimator to a table",
                  .options = {},
                  .footer = methods_help() +
                            "\nExample:\n"
                            "  eiv fit data.csv --response y --reliability 0.8",
                  .run = run_fit};
  return with_options(std::move(command), false);
}

Command grid_command() {
  Command command{
      .name = "grid",
      .summary = "Fit every combination of the listed tuning values, as one batch",
      .options = {},
      .footer = "A LIST is 0.01,0.02 or log:LO:HI:N or lin:LO:HI:N.\n\n" + methods_help() +
                "\nExample:\n"
                "  eiv grid data.csv --response y --error-sd 0.3 --method cmu \\\n"
                "      --tau log:0.1:0.001:20 --tau1 0.05,0.1 --folds 5 --out grid.csv\n"
                "  eiv grid data.csv --response y --reliability 0.9,0.8,0.7",
      .run = run_grid};
  return with_options(std::move(command), true);
}

}  // namespace eiv::cli
