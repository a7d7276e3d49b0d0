// Animations as files. FFmpeg does the encoding.

#include "app/export/figures/figure_files.hpp"
#include "app/render/figure_renderer.hpp"
#include "engine/base/input_error.hpp"
#include "engine/report/output_file.hpp"

#include <QFileInfo>
#include <QProcess>
#include <QTemporaryDir>

#include <fmt/format.h>

namespace residua {
namespace {

constexpr std::size_t mostFrames = 600;
constexpr int longestSide = 4096, pollMilliseconds = 50;

/// Runs FFmpeg, which is killed if this goes first.
class Encoder {
public:
    Encoder(const QStringList& arguments, TaskControl& control) : control_(control) {
        const QString program = QFileInfo("/proc/self/exe").canonicalPath() + "/residua-ffmpeg";
        process_.start(program, QStringList{"-loglevel", "error", "-nostdin", "-xerror", "-y"} + arguments);
        if (!process_.waitForStarted(-1))
            throw InputError(program.toStdString(), "this link to FFmpeg, which encodes animations, does not run");
    }
    ~Encoder() {
        process_.kill();
        process_.waitForFinished(-1);
    }

    void write(const QImage& frame) {
        process_.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
        while (process_.bytesToWrite() > 0)
            if (!process_.waitForBytesWritten(-1))
                fail();
    }
    void finish() {
        process_.closeWriteChannel();
        while (process_.state() != QProcess::NotRunning && !process_.waitForFinished(pollMilliseconds))
            control_.report("Encoding", -1);
        if (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() != 0)
            fail();
    }

private:
    [[noreturn]] void fail() {
        process_.closeWriteChannel();
        process_.waitForFinished();
        const QByteArray said = process_.readAllStandardError().trimmed();
        if (said.contains("No space left") || said.contains("quota exceeded"))
            throw DiskFull("the disk is full");
        throw InputError("FFmpeg could not encode the animation: " + said.split('\n').front().toStdString());
    }

    TaskControl& control_;
    QProcess process_;
};

/// Passes on cancelling, but keeps the stages of one frame from hiding the progress of all.
class FrameControl final : public TaskControl {
public:
    explicit FrameControl(TaskControl& outer) : outer_(outer) {}
    void report(std::string_view /*stage*/, double /*fraction*/) override { outer_.report("Drawing the frames", done); }
    double done = 0;

private:
    TaskControl& outer_;
};

/// Evenly spread, with the first and the last.
std::vector<std::int64_t> stepsToShow(const std::vector<std::int64_t>& steps) {
    std::vector<std::int64_t> shown(std::min(steps.size(), mostFrames));
    for (std::size_t k = 0; k < shown.size(); ++k)
        shown[k] = steps[k * (steps.size() - 1) / std::max<std::size_t>(shown.size() - 1, 1)];
    return shown;
}

FigureOptions withFilmDefaults(FigureOptions options) {
    if (options.size.empty())
        options.size = "slide";
    return options;
}

void checkSize(QSize pixels) {
    if (std::max(pixels.width(), pixels.height()) > longestSide)
        throw InputError(fmt::format("The animation would have {} × {} pixels. The limit is {} a side: lower the "
                                     "resolution or the size.",
                                     pixels.width(), pixels.height(), longestSide));
}

/// `output` says how FFmpeg is to encode the frames, and where to.
void encodeFrames(const Animation& animation, const FigureOptions& options, const QStringList& output,
                  TaskControl& control) {
    const std::vector<std::int64_t> steps = stepsToShow(animation.steps);
    FrameControl frames(control);
    FigureRenderer renderer(frames);
    const Figure first = renderer.drawable(animation.frame(steps.front(), frames));
    const Paper paper = paperFor(options, first);
    const QSize pixels = paper.pixels();
    checkSize(pixels);
    const QStringList input{"-f",          "rawvideo",
                            "-pix_fmt",    "rgb32",
                            "-video_size", QString("%1x%2").arg(pixels.width()).arg(pixels.height()),
                            "-framerate",  QString::number(options.framesPerSecond.value_or(animation.framesPerSecond)),
                            "-i",          "pipe:0"};
    Encoder encoder(input + output, control);
    for (std::size_t k = 0; k < steps.size(); ++k) {
        frames.done = static_cast<double>(k) / steps.size();
        frames.report({}, 0);
        encoder.write(renderer.image(k == 0 ? first : renderer.drawable(animation.frame(steps[k], frames)), paper));
    }
    encoder.finish();
}

} // namespace

void checkAnimationOptions(const FigureOptions& options) {
    if (options.view == panelsView)
        throw InputError("A figure of panels does not move.");
    checkMoves(viewNamed(options.view, Subject::solve));
    checkSize(paperFor(withFilmDefaults(options)).pixels());
}

void saveAnimation(const Study& study, Subject subject, AnimationFormat format, const FigureOptions& options,
                   const std::string& path, TaskControl& control) {
    checkAnimationOptions(options);
    const FigureOptions settled = withFilmDefaults(options);
    const Animation animation = animateFigure(viewNamed(options.view, subject), study, control);
    const QString target = "file:" + QFile::decodeName(path.c_str());
    if (format == AnimationFormat::mp4) {
        // What every player reads: H.264 in 4:2:0, which needs even sides. One thread gives the same file anywhere.
        const char* filters =
            "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p,"
            "setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709";
        encodeFrames(animation, settled,
                     {"-vf", filters, "-c:v", "libx264", "-preset", "veryfast", "-crf", "17", "-threads", "1",
                      "-movflags", "+faststart", "-f", "mp4", target},
                     control);
        return;
    }
    // One palette for all frames keeps the colours still. Finding it in one pass would hold them all in memory.
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw InputError("A temporary folder cannot be made: " + folder.errorString().toStdString());
    const QString film = "file:" + folder.filePath("frames.mov"), palette = "file:" + folder.filePath("palette.mov");
    encodeFrames(animation, settled, {"-c:v", "qtrle", film, "-vf", "palettegen", "-c:v", "png", palette}, control);
    Encoder({"-i", film, "-i", palette, "-lavfi", "paletteuse=dither=none:diff_mode=rectangle", "-final_delay", "200",
             "-f", "gif", target},
            control)
        .finish();
}

} // namespace residua
