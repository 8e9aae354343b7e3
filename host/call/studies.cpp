// The verbs on studies.
#include "args/solver_options.hpp"
#include "args/study_options.hpp"
#include "call/verbs.hpp"
#include "eiv/error.hpp"
#include "report/study_text.hpp"

namespace eiv::verbs {
namespace {

Answers answers_of(const StudyResult& result) {
  Answers out{{"notes", as_keys(result.notes)}};
  const std::string failures = report::failures_text(result);
  out.emplace_back("failures", failures.empty() ? Strings() : word(failures));
  if (!result.complete) return out;
  Strings factors;
  for (const DesignValue& factor : result.designs.front().factors) factors.push_back(factor.name);
  out.emplace_back("summary", summary_table(result));
  out.emplace_back("differences", differences_table(result));
  out.emplace_back("timing", timing_table(result));
  out.emplace_back("factors", std::move(factors));
  out.emplace_back("device", word(name(result.device)));
  return out;
}

Answers run_study(const Arguments& arguments, const Caller& caller) {
  Study study = Study::read(arguments.all("STUDY").front(), args::study_overrides(arguments));
  for (UserEstimator estimator : caller.estimators) {
    estimator.fit = [fit = estimator.fit](EstimatorInput input) {
      input.seed %= std::numeric_limits<std::int32_t>::max();  // What R and NumPy take.
      return fit(input);
    };
    study = study.with(std::move(estimator));
  }
  StudyOptions options = args::study_options(arguments, {.interrupt = caller.interrupt});
  if (const auto folder = arguments.text("--out")) options.out = *folder;
  if (caller.progress) {
    options.watch = [&](const StudyProgress& now) { caller.progress(report::progress_text(now)); };
  }
  return answers_of(eiv::run_study(study, options));
}

Answers run_merge(const Arguments& arguments, const Caller& caller) {
  const auto names = arguments.all("FOLDERS");
  if (names.empty()) throw InputError("folders is missing: name those that hold the shards");
  const std::vector<std::filesystem::path> folders(names.begin(), names.end());
  return answers_of(merge_studies(folders, arguments.all("--out").front(), caller.interrupt));
}

Answers run_simulate(const Arguments& arguments, const Caller& /*caller*/) {
  SimulatedData data = args::simulated(arguments);
  const auto n = static_cast<std::size_t>(data.n);
  Answers out;
  out.emplace_back("Z", Numbers{.values = std::move(data.z), .rows = n});
  out.emplace_back("y", Numbers{std::move(data.y)});
  out.emplace_back("X", Numbers{.values = std::move(data.x), .rows = n});
  out.emplace_back("coefficients", Numbers{std::move(data.truth)});
  out.emplace_back("error_var", Numbers{std::move(data.error_variance)});
  return out;
}

args::Option study_option() { return {"STUDY", "PATH", "a study file in TOML", Occurs::required}; }

}  // namespace

Verb study() {
  Options options = args::study_option_list();
  options.push_back(study_option());
  args::add_solver_options(options);
  return {options, run_study};
}

Verb merge() {
  return {{{"FOLDERS", "PATH", "the folders that the shards wrote to", Occurs::repeated},
           {"--out", "DIR", "where the joined results go", Occurs::required}},
          run_merge};
}

Verb simulate() {
  Options options = args::one_replication_options();
  options.push_back(study_option());
  return {options, run_simulate};
}

}  // namespace eiv::verbs
