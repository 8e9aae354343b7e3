// The options of `fit` and `grid`, made from the table of methods, and what they mean.
#pragma once

#include <string>

#include "args/arguments.hpp"
#include "eiv/fit.hpp"

namespace eiv::args {

/// With `lists`, the help offers a list for each tuning value.
void add_fit_options(Options& all, bool lists);

/// Each method with the options that it takes, for the help.
std::string methods_help();

/// All but the error model, which may name the data's columns. Throws `InputError`.
FitOptions fit_options(const Arguments& arguments, const RunOptions& watched, Spelling spelling);

ReadOptions read_options(const Arguments& arguments, const RunOptions& run);

/// Gives `options` the error model and the prior, and averages any replicates in `dataset`.
void read_knowledge(Arguments arguments, Dataset& dataset, FitOptions& options);

struct Job {
  FitOptions options;
  Dataset dataset;
  double read_seconds = 0;
};

/// Reads the data, and all that speaks of its columns. Only a caller that guards against a
/// rewritten file `may_map` one.
Job load(const Arguments& arguments, FitOptions options, bool may_map = false);

}  // namespace eiv::args
