#pragma once

#include <Eigen/Core>

namespace eiv::cpu {

using Column = Eigen::Map<const Eigen::VectorXd>;

}  // namespace eiv::cpu
