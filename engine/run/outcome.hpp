#pragma once

// The words for the solvers' reason codes.

#include "kernels/solvers/methods.hpp"
#include "kernels/solvers/settings.hpp"
#include "kernels/solvers/verdict.hpp"

namespace residua {

/// How a run ended, why in plain words, and what to try next.
struct Outcome {
    Verdict verdict = Verdict::running;
    std::string reason;
    std::string remedy;
    bool blamesMethod = false; ///< the remedy is to take another method
};

Outcome outcomeOf(const Ending& ending, Method method, const SolveSettings& settings);
/// The sentence of a note or of a refusal.
std::string sentenceOf(const Remark& remark);

} // namespace residua
