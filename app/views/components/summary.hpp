#pragma once

// A decomposition in words and charts.

#include "app/render/charts/chart.hpp"
#include "app/views/components/choices.hpp"
#include "engine/components/names.hpp"
#include "engine/components/playback.hpp"

namespace residua {

/// Such as "203 components; the largest has 803 of 1,005 vertices; 202 are single vertices".
QString summaryOf(const Components& components);
QString titleOf(const ComponentRun& run);
/// Why two vertices are, or are not, together.
QString answerText(const Graph& graph, const ShortNames& names, Index from, Index to, const RoundTrip& trip);
/// What happened at a step of playback.
QString sentenceOf(const Moment& moment, const ComponentRun& run, std::int64_t step);
/// What a view shows: a run, a cut, an opened component, or else the summary. The drawing may be null.
QString captionOf(const Decomposition& split, const ComponentChoices& choices, const Drawing* drawing, bool showsRun);

/// How many components there are of each size.
Plot sizesPlot(const Components& components);
/// The vertices left after each round. A depth-first search closes one component a round and would squeeze the others
/// into a corner, so it is drawn only if it is being played back, and then alone.
Plot roundsPlot(const Decomposition& decomposition, const ComponentRun* played);

} // namespace residua
