#pragma once

#include "engine/components/decomposition.hpp"
#include "engine/model/problem.hpp"
#include "engine/run/run.hpp"

#include <map>

namespace residua {

struct Lesson;
struct ModelSummary;
struct MultigridLevels;
struct Origin;
struct RecordedSolve;
struct Replayed;
struct Spectra;
struct Sweep;
struct SpeedReport;

/// What every view agrees on.
struct Selection {
    std::size_t run = 0;
    std::optional<std::int64_t> iteration; ///< unset: the newest
    std::optional<Index> node;             ///< a mesh's node, a matrix's row or a graph's vertex

    bool operator==(const Selection&) const = default;
};

/// How the study is looked at.
struct ViewState {
    Selection selection;
    /// By names such as "field.kind". Each view reads its own, and has a default for one that is missing or unreadable.
    std::map<std::string, std::string, std::less<>> settings;

    bool operator==(const ViewState&) const = default;
};

/// One linear system or graph of a study, with all that has been computed of it.
struct StudySystem {
    std::shared_ptr<const Problem> problem;
    Runs runs = {};
    // Each of these is null until it has been computed.
    std::shared_ptr<const Decomposition> decomposition = {};
    std::shared_ptr<const Spectra> spectra = {};
    std::shared_ptr<const Sweep> sweep = {};
    std::shared_ptr<const std::vector<double>> reference = {}; ///< a solution to measure errors against
    std::shared_ptr<const MultigridLevels> multigrid = {};     ///< never saved
    std::shared_ptr<const Origin> origin = {};                 ///< the files that the problem was made from
    std::string name = {};                                     ///< among several, such as "Right side 2"
    std::shared_ptr<const ModelSummary> modelSummary = {};     ///< never saved
    std::shared_ptr<const RecordedSolve> recorded = {}; ///< null unless another program solved it, in the first run
};

/// The one document: the window edits it, and every view and export is a function of it. Copies are cheap.
/// It is a list of systems, and stands for the selected one, which is all that most views know of.
struct Study : StudySystem {
    std::vector<StudySystem> earlier = {}, later = {}; ///< the systems on either side of the selected one
    std::shared_ptr<const SpeedReport> speed = {};     ///< null until it has been measured
    std::shared_ptr<const Replayed> replayed = {};     ///< what was run again for the present view; never saved
    std::string notes = {};                            ///< the user's own, as plain text
    ViewState view = {};
    std::shared_ptr<const Lesson> lesson = {}; ///< the steps that teach it, if any
};

} // namespace residua
