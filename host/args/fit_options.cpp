#include "args/fit_options.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "args/error_options.hpp"
#include "args/prior_options.hpp"
#include "args/solver_options.hpp"
#include "data/numbers.hpp"
#include "data/text.hpp"
#include "eiv/error.hpp"
#include "eiv/model.hpp"
#include "model/request.hpp"
#include "model/stopwatch.hpp"
#include "report/table.hpp"

namespace eiv::args {
namespace {

// In the order of `TuningRule`.
constexpr std::array<std::string_view, 2> rule_names{"cv", "theory"};

std::string level_option(ErrorScale scale) {
  return spell(model::level_key(scale), Spelling::option);
}

/// A list where an error's size is expected, unless a file has that name.
ErrorLevels error_levels(const Arguments& arguments) {
  ErrorLevels levels;
  for (const ErrorScale scale : {ErrorScale::variance, ErrorScale::sd, ErrorScale::reliability}) {
    const std::string option = level_option(scale);
    const std::string text = arguments.text(option).value_or("");
    std::error_code unreadable;
    const bool is_list = text.contains(',') || text.starts_with("lin:") || text.starts_with("log:");
    if (!is_list || std::filesystem::exists(text, unreadable)) continue;
    if (!levels.values.empty()) {
      throw InputError(fmt::format("{} and {} both list error levels: give one of them",
                                   level_option(levels.scale), option));
    }
    levels = {scale, data::parse_list(text, option)};
  }
  return levels;
}

void read_search(const Arguments& arguments, FitOptions& options) {
  if (const auto rule = arguments.choice("--tuning", rule_names))
    options.tuning_rule = static_cast<TuningRule>(*rule);
  options.noise_sd = arguments.number("--noise-sd");
  options.folds = static_cast<int>(
      arguments.integer("--folds", 2, std::numeric_limits<int>::max()).value_or(0));
  if (const auto seed = arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max()))
    options.seed = *seed;
  if (arguments.has("--refit") && arguments.has("--no-refit")) {
    throw InputError("--refit and --no-refit contradict each other: give one of them");
  }
  if (arguments.has("--refit") || arguments.has("--no-refit"))
    options.refit = arguments.has("--refit");
}

}  // namespace

void add_fit_options(Options& all, bool lists) {
  all.add(
      "Data",
      {{"DATA", "FILE",
        "a CSV or TSV table, a .npy or Matrix Market matrix, or - for standard input",
        Occurs::required},
       {"--response", "COL", "the column to explain; beside a matrix, its file", Occurs::required},
       {"--exclude", "COLS", "columns to leave out, with commas between them", Occurs::repeated},
       {"--categorical", "COLS", "columns to fit as groups, whatever they hold", Occurs::repeated},
       {"--keep", "COLS", "columns to fit though they look like identifiers", Occurs::repeated},
       {"--no-standardize", "", "do not scale the columns"},
       {"--no-intercept", "", "do not centre; fit through the origin"}});
  add_error_options(all);

  std::vector<Option> tuning{{"--method", "NAME", "one of the methods below (auto)"}};
  for (const Parameter& parameter : parameters()) {
    tuning.push_back({spell(parameter.name, Spelling::option), lists ? "LIST" : "X",
                      std::string(parameter.meaning)});
  }
  tuning.push_back({"--safeguards", lists ? "LIST" : "NAME",
                    "chain (the default), l1 or none: what bounds the l2 and l-inf norms"});
  all.add("Method and tuning", std::move(tuning));
  all.add("Choosing from the data",
          {{"--tuning", "cv|theory", "where a named method's other values come from (cv)"},
           {"--tuning-from", "MODEL.json", "or take them, and the method, from a saved model"},
           {"--folds", "K", "score each fit by corrected cross-validation on K folds"},
           {"--noise-sd", "S", "the response's noise, for the theory's tuning (estimated)"},
           {"--seed", "S", "for folds and subsamples (1)"},
           {"--refit", "", "refit on a named method's columns, with intervals"},
           {"--no-refit", "", "do not refit; auto is then l12inf"}});
  add_prior_options(all);
  add_solver_options(all);
}

std::string methods_help() {
  report::Table table({{"Methods:", report::Align::left}, {"", report::Align::left}});
  for (const Method& method : methods()) {
    std::string needs = "takes";
    for (const auto key : method.parameters) needs.append(" ").append(spell(key, Spelling::option));
    table.add_row({fmt::format("  {}", method.name), std::string(method.summary)});
    if (!method.selects) table.add_row({"", needs + (method.corrects ? "; needs the error" : "")});
  }
  return table.render();
}

FitOptions fit_options(const Arguments& arguments, const RunOptions& watched, Spelling spelling) {
  FitOptions options{.method = arguments.text("--method").value_or(FitOptions().method),
                     .error_levels = error_levels(arguments),
                     .standardize = !arguments.has("--no-standardize"),
                     .intercept = !arguments.has("--no-intercept"),
                     .gamma = gamma_source(arguments),
                     .solver = solver_options(arguments),
                     .run = run_options(arguments, watched),
                     .spelling = spelling};
  for (const Parameter& parameter : parameters()) {
    const std::string option = spell(parameter.name, Spelling::option);
    if (const auto list = arguments.text(option)) {
      options.tuning.values.emplace(parameter.name, data::parse_list(*list, option));
    }
  }
  if (const auto list = arguments.text("--safeguards")) {
    for (const auto word : data::split(*list, ',')) {
      options.tuning.safeguards.push_back(parse_safeguards(word));
    }
  }
  read_search(arguments, options);
  if (const auto model = arguments.text("--tuning-from")) reuse_tuning(load_model(*model), options);
  // A slip in the tuning is reported before a large file is read.
  model::read_request(options);
  return options;
}

ReadOptions read_options(const Arguments& arguments, const RunOptions& run) {
  const auto list = [&](std::string_view option) {
    return std::vector(arguments.all(option).begin(), arguments.all(option).end());
  };
  return {.response = arguments.text("--response").value_or(""),
          .exclude = list("--exclude"),
          .interrupt = run.interrupt,
          .subject = arguments.text("--subject").value_or(""),
          .categorical = list("--categorical"),
          .keep = list("--keep")};
}

void read_knowledge(Arguments arguments, Dataset& dataset, FitOptions& options) {
  if (!options.error_levels.values.empty())
    arguments.erase(level_option(options.error_levels.scale));
  options.error = read_error_model(arguments, dataset, options.run);
  options.prior = prior_of(arguments, dataset);
}

Job load(const Arguments& arguments, FitOptions options, bool may_map) {
  model::Stopwatch stopwatch;
  ReadOptions how = read_options(arguments, options.run);
  const auto z = arguments.frames("DATA");
  const auto y = arguments.frames("--response");
  how.in_place = may_map || !z.empty();
  if (z.size() != y.size() || z.size() > 1) {
    throw InputError("give the covariates and the response as arrays, or as a file and a name");
  }
  Dataset dataset = z.empty() ? read_dataset(arguments.all("DATA").front(), how)
                              : read_dataset(z.front(), y.front(), how);
  read_knowledge(arguments, dataset, options);
  return {std::move(options), std::move(dataset), stopwatch.lap()};
}

}  // namespace eiv::args
