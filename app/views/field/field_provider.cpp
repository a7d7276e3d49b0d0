#include "app/views/field/field_provider.hpp"

#include "app/ui/wording.hpp"
#include "app/views/field/field_options.hpp"

#include <utility>

namespace residua {
namespace {

constexpr int unnoticedMilliseconds = 300;

/// Whether a replay on its way to one request would have to pass there for the next.
bool leadsOn(const FrameRequest& asked, const FrameRequest& next) {
    constexpr auto end = std::numeric_limits<std::int64_t>::max();
    return asked.runs == next.runs && asked.iteration.value_or(end) <= next.iteration.value_or(end);
}

} // namespace

FieldProvider::FieldProvider(Workspace& workspace) : workspace_(workspace) {
    forget();
    connect(&workspace, &Workspace::problemChanged, this, [this] { forget(); });
    connect(&workspace, &Workspace::ticked, this, &FieldProvider::poll);
}

void FieldProvider::discard(Runs runs) {
    sweeper_.start([old = std::move(runs)](TaskControl&) {});
}

void FieldProvider::forget() {
    fieldMaker_.cancel();
    frameMaker_.start(
        [old = std::exchange(replayer_, std::make_shared<Replayer>())](TaskControl&) {}); // frees it there
    frames_ = std::make_shared<Latest<Replayed>>();
    fields_ = std::make_shared<Latest<Study>>();
    askedFrames_ = askedField_ = std::nullopt;
    if (workspace_.study().replayed)
        workspace_.setReplayed(nullptr);
}

bool FieldProvider::isAboutToDeliver() const {
    return lackingFrames_.isValid() && lackingFrames_.elapsed() < unnoticedMilliseconds;
}

QString FieldProvider::activity() const {
    if (lackingField_.isValid() && lackingField_.elapsed() > unnoticedMilliseconds && askedField_)
        return (askedField_->request.field == Field::error ? "Reference · " : "") + typeset(fieldMaker_.status().stage);
    return lackingFrames_.isValid() && !isAboutToDeliver() ? typeset(frameMaker_.status().stage) : QString();
}

void FieldProvider::cancel() {
    const Study& study = workspace_.study();
    if (const FrameRequest request = frameRequestOf(study);
        lacksField(study, request) || request.field == Field::update)
        workspace_.setView(field_setting::kind, std::nullopt);
    if (const auto frame = shownFrame(study); frame && lacksFrames(study, frameRequestOf(study)))
        workspace_.select({workspace_.selection().run, frame->iteration, workspace_.selection().node});
}

void FieldProvider::poll() {
    const Study& study = workspace_.study();
    if (!study.problem || !study.problem->system)
        return;
    // Before the results are taken, so that an idle worker has none on their way.
    const Worker::Status fieldStatus = fieldMaker_.status();
    const bool framesAreMade = frameMaker_.status().state == Worker::State::idle;
    if (const auto replayed = frames_->take())
        publish(*replayed);
    if (const auto completed = fields_->take())
        takeField(*completed);
    if (lackingField_.isValid() && fieldStatus.state == Worker::State::idle) {
        lackingField_.invalidate();
        if (fieldStatus.failure)
            workspace_.showFailure(fieldStatus.failure);
    }

    Job job{frameRequestOf(study)};
    job.lacksFrames = lacksFrames(study, job.request);
    for (const std::size_t run : job.request.runs)
        job.verdicts.push_back(study.runs[run]->outcome.verdict);
    if (!job.lacksFrames)
        lackingFrames_.invalidate();
    else if (!lackingFrames_.isValid())
        lackingFrames_.start();
    if (job != askedFrames_ && (framesAreMade || !askedFrames_ || !leadsOn(askedFrames_->request, job.request)))
        askForFrames(job);
    askForField(job);
}

void FieldProvider::askForFrames(const Job& job) {
    askedFrames_ = job;
    frameMaker_.start([study = workspace_.study(), request = job.request, replayer = replayer_, frames = frames_](
                          TaskControl& control) { frames->publish(*replayer->replay(study, request, control)); });
}

void FieldProvider::askForField(Job job) {
    if (!lacksField(workspace_.study(), job.request)) {
        if (std::exchange(askedField_, std::nullopt))
            fieldMaker_.cancel();
        return;
    }
    if (askedField_ && askedField_->request.field == Field::error && job.request.field == Field::error)
        return; // one reference serves every run
    job.request.iteration.reset();
    job.lacksFrames = false;
    if (std::exchange(askedField_, job) == job)
        return;
    lackingField_.start();
    fieldMaker_.start(
        [study = workspace_.study(), request = job.request, fields = fields_](TaskControl& control) mutable {
            completeField(study, request, control);
            fields->publish(std::move(study));
        });
}

void FieldProvider::takeField(const Study& completed) {
    workspace_.editResults([&](Study& study) {
        if (completed.reference)
            study.reference = completed.reference;
        if (completed.multigrid)
            study.multigrid = completed.multigrid;
        for (std::size_t k = 0; k < std::min(study.runs.size(), completed.runs.size()); ++k) {
            if (study.runs[k]->settled || !completed.runs[k]->settled)
                continue;
            Run run = *study.runs[k];
            run.settled = completed.runs[k]->settled;
            study.runs[k] = std::make_shared<const Run>(std::move(run));
        }
    });
    if (const auto& shown = workspace_.study().replayed; completed.replayed && shown)
        publish({shown->frames, completed.replayed->whyNot});
}

void FieldProvider::publish(Replayed replayed) {
    const std::shared_ptr<const Replayed> shown = workspace_.study().replayed;
    if (shown)
        replayed.whyNot.insert(shown->whyNot.begin(), shown->whyNot.end());
    if (!shown || replayed != *shown)
        workspace_.setReplayed(std::make_shared<const Replayed>(std::move(replayed)));
}

} // namespace residua
