// data → moments → for each error level, (Γ, b) → tuning → certified fits, or a choice and a refit
#include "eiv/fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "eiv/error.hpp"
#include "engine/modules.hpp"
#include "model/data_checks.hpp"
#include "model/error_model.hpp"
#include "model/fitting.hpp"
#include "model/options.hpp"
#include "model/request.hpp"
#include "model/stopwatch.hpp"
#include "tuning/estimators.hpp"

namespace eiv {
namespace {

using model::Observations;
using model::Request;

Observations observe(const Data& data, const FitOptions& options, const Request& request) {
  const engine::DataView view = model::view_of(data);
  model::check(options.prior, view.p, data.names, options.solver);
  model::check_size(options.solver, view.p);
  const bool stored = model::stores_gamma(options.gamma, view.n, view.p, request.solves);
  engine::Work work;
  work.add_fits(view.n, view.p, stored, static_cast<double>(request.solves), 1);
  const bool card_keeps = options.gamma == GammaSource::automatic &&
                          engine::back_ends_solve(request.solved->form) &&
                          model::left_to_card(view.n, view.p);
  // Z goes to a card. A Γ that the host stores comes back, and goes again.
  work.moved_bytes = sizeof(double) * static_cast<double>(view.n) * view.p +
                     (stored && !card_keeps ? 2 * work.matrix_bytes : 0);
  const engine::Backend* backend = &engine::select_backend(options.run, work);
  // A penalised path reads hundreds of single columns in each round, which soon repays a copy.
  constexpr std::size_t long_path = 16;
  const bool reads_columns =
      !stored && request.solved->form != Form::conic && request.solves >= long_path;
  return {data,
          {.standardize = options.standardize,
           .intercept = options.intercept,
           .stored = stored && (!card_keeps || backend->device() != Device::cuda),
           .backend = backend,
           .run = tuning::quietly(options.run),
           .by_columns = reads_columns,
           .card_may_form = card_keeps}};
}

tuning::Task task_for(const Observations& all, const FitOptions& options, const Request& request,
                      const ErrorModel& error) {
  const Method& method = *request.solved;
  if (method.corrects) model::require_errors(all, error, request.named->name, options.spelling);
  const auto under = [&](bool subtract) {
    return all.with(model::estimate_errors(all, error, options.spelling, subtract));
  };
  const Observations solved = under(method.corrects);
  return {&options, &method, solved, !method.corrects && request.reads_error ? under(true) : solved,
          request.refits};
}

void add_notes(std::span<const std::string> notes, Summary& out) {
  for (const std::string& note : notes) {
    if (!std::ranges::contains(out.notes, note)) out.notes.push_back(note);
  }
}

GridResult fit_level(const tuning::Task& task, const Request& request, bool with_sensitivity) {
  GridResult result = request.selects ? tuning::fit_automatically(task) : tuning::fit_method(task);
  const std::vector<std::string> on_fits =
      std::exchange(result.notes, model::data_notes(task.stated));
  add_notes(on_fits, result);
  result.error = model::summarise_errors(task.stated);
  result.gamma = task.solved.system().cross != nullptr ? GammaSource::stored : GammaSource::data;
  for (Fit& fit : result.fits) {
    if (!with_sensitivity || !fit.refit || fit.refit->subsamples == 0) continue;
    fit.refit->sensitivity = select::sensitivity(task.stated, task.options->prior, *fit.refit);
  }
  return result;
}

/// Scores under different error levels estimate different things, so no fit is the best of all.
GridResult fit_levels(const Observations& all, const FitOptions& options, const Request& request) {
  const ErrorLevels& levels = options.error_levels;
  GridResult result;
  result.level_name = model::level_key(levels.scale);
  std::vector<tuning::Task> tasks;  // All made first, so that a bad level is refused at once.
  tasks.reserve(levels.values.size());
  for (const double value : levels.values) {
    tasks.push_back(task_for(all, options, request, model::at_level(options, value)));
  }
  for (const double value : levels.values) {
    const int index = static_cast<int>(result.levels.size());
    const tuning::Task task = std::move(tasks[index]);
    ErrorLevel& level = result.levels.emplace_back(ErrorLevel{value});
    const std::string label = fmt::format("at {} {:.6g}", result.level_name, value);
    try {
      model::refuse_excess(task.stated, options.spelling);
    } catch (const InputError& refusal) {
      level.refusal = refusal.what();
      result.notes.push_back(fmt::format("no fit {}: {}", label, level.refusal));
      continue;
    }
    GridResult one = fit_level(task, request, false);
    const std::vector<std::string> on_data = model::data_notes(task.stated);
    for (std::string& note : one.notes) {
      if (!std::ranges::contains(on_data, note)) note = fmt::format("{}, {}", label, note);
    }
    add_notes(one.notes, result);
    result.gamma = one.gamma;
    result.search.source = one.search.source;
    result.search.folds = one.search.folds;
    for (Fit& fit : one.fits) result.fits.emplace_back(std::move(fit)).level = index;
  }
  if (result.fits.empty()) throw InputError(result.levels.front().refusal);
  result.search.steps.push_back(fmt::format("Repeated the whole fit at each of {} values of {}.",
                                            levels.values.size(), result.level_name));
  return result;
}

}  // namespace

std::vector<Fit> model::fit_drawn(const Observations& all, const FitOptions& options,
                                  bool intervals) {
  const Request request = read_request(options);
  tuning::Task task = task_for(all, options, request, options.error);
  task.in_full = intervals;
  return (request.selects ? tuning::fit_automatically(task) : tuning::fit_method(task)).fits;
}

GridResult grid(const Data& data, const FitOptions& options) {
  const Request request = model::read_request(options);
  model::Stopwatch stopwatch;
  const Observations all = observe(data, options, request);
  const double moments = stopwatch.lap();

  GridResult result;
  if (options.error_levels.values.empty()) {
    const tuning::Task task = task_for(all, options, request, options.error);
    model::refuse_excess(task.stated, options.spelling);
    result = fit_level(task, request, true);
  } else {
    result = fit_levels(all, options, request);
  }
  result.seconds = {moments, stopwatch.lap()};
  result.method = request.selects ? request.named->name : request.solved->name;
  if (request.named->selects && !request.selects && !options.refit) {
    result.notes.emplace_back(
        "a refit cannot keep to constraints or caps, so this is l12inf, which shrinks the "
        "coefficients and has no intervals");
  }
  result.n = all.n();
  result.p = all.p();
  result.device = all.rows().reading.backend->device();
  result.constant_columns = all.scaling().constant_columns();
  result.search.seed = options.seed;
  return result;
}

FitResult fit(const Data& data, const FitOptions& options) {
  const auto require_one = [&](std::string_view key, std::size_t count) {
    if (count <= 1) return;
    throw InputError(fmt::format("{} has {} values, but fit takes one: use grid for a list",
                                 spell(key, options.spelling), count));
  };
  for (const auto& [key, values] : options.tuning.values) require_one(key, values.size());
  require_one("safeguards", options.tuning.safeguards.size());
  require_one(model::level_key(options.error_levels.scale), options.error_levels.values.size());
  GridResult result = grid(data, options);
  if (result.fits.front().status == Status::unbounded) {
    const bool has_ball = find_method(result.method).form != Form::cocolasso;
    throw InputError(fmt::format(
        "the program is unbounded on these data: raise {}{}", spell("lambda", options.spelling),
        has_ball ? ", or give a finite " + spell("radius", options.spelling) : ""));
  }
  return {std::move(static_cast<Summary&>(result)), std::move(result.fits.front())};
}

}  // namespace eiv
