#pragma once

// Runs and numbers in words, with no Qt.

#include "engine/analysis/spectra.hpp"
#include "engine/run/run.hpp"

namespace residua {

/// Three digits and a unit, such as "4.10 ms".
std::string formatSeconds(double seconds);
/// Such as 48,210.
std::string formatCount(std::int64_t count);
/// Such as "1 node" or "48,210 nodes".
std::string formatCount(std::int64_t count, std::string_view one, std::string_view many);
/// With the two digits that a forecast deserves, such as "1,200 iterations".
std::string formatForecast(double iterations);
/// Such as 10⁻⁸.
std::string formatPowerOfTen(int exponent);
/// Such as 0.25, 1200 or 3.1·10⁻⁹, to so many digits; a dash for NaN.
std::string formatNumber(double value, int digits = 3);
/// A sentence of the engine's, with each number such as 9.8e-09 written as formatNumber() does.
std::string typesetNumbers(const std::string& words);

/// Such as "CPU" or "GPU 1".
std::string deviceTitle(Device device);

/// The settings that the run's method reads, such as "tolerance 1e-08; double precision; ω = 1.87". Of a foreign
/// run, only who made it is known.
std::string settingsOf(const Run& run);
/// Of a run in PETSc: its options, its ranks and its worst rows, each with a caption. Otherwise nothing.
std::vector<std::pair<const char*, std::string>> parallelFacts(const Run& run);
/// The same, one by one.
std::vector<std::string> settingList(const Run& run);
/// What stayed on the GPU and what crossed the bus, in sentences.
std::string streamingOf(const StreamingReport& report);
/// What theory expects of the run, in a sentence. Empty if it says nothing.
std::string theoryOf(const Spectra& spectra, const Run& run);

/// Why a run that was held back by its error went on, in a sentence.
std::string heldBackText(const Run& run);

constexpr const char* singularRemark = "The matrix is singular, so a solution is one of many.";

} // namespace residua
