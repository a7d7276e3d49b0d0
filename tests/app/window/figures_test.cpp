// Figures, animations and paged reports, read back by Poppler, FFmpeg and an XML parser.

#include "app/export/exports.hpp"
#include "app/export/figures/figure_files.hpp"
#include "app/render/figure_renderer.hpp"
#include "engine/analysis/spectra.hpp"
#include "engine/analysis/speed_report.hpp"
#include "engine/base/input_error.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/own_process.hpp"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QLabel>
#include <QMimeData>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QWheelEvent>
#include <QXmlStreamReader>

namespace residua::test {
namespace {

#define REQUIRE_POPPLER()                                                                                              \
    if (QStandardPaths::findExecutable("pdftotext").isEmpty())                                                         \
    GTEST_SKIP() << "Poppler's tools are not installed"

const QStringList awkwardNames{"<script>", "a_b & 50%", "=1+1"};

QByteArray outputOf(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    EXPECT_TRUE(process.waitForFinished(120'000));
    EXPECT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
    return process.readAllStandardOutput();
}

QString ffmpegTool(const QString& name) {
    return QFileInfo(QCoreApplication::applicationDirPath() + "/residua-ffmpeg").canonicalPath() + "/" + name;
}

struct Svg {
    QString width, text;
    std::map<QString, int> elements;
    double leastPoints = HUGE_VAL; ///< of its type, at its own size

    explicit Svg(const std::string& bytes) {
        QXmlStreamReader reader(QByteArray::fromStdString(bytes));
        double pointsAUnit = 0;
        while (!reader.atEnd()) {
            if (reader.readNext() != QXmlStreamReader::StartElement)
                continue;
            const QXmlStreamAttributes attributes = reader.attributes();
            ++elements[reader.name().toString()];
            if (reader.name() == u"svg") {
                width = attributes.value("width").toString();
                pointsAUnit = width.chopped(2).toDouble() / 25.4 * 72 /
                              attributes.value("viewBox").toString().section(' ', 2, 2).toDouble();
            } else if (reader.name() == u"text") {
                leastPoints = std::min(leastPoints, attributes.value("font-size").toDouble() * pointsAUnit);
                EXPECT_TRUE(attributes.hasAttribute("textLength"));
                text += reader.readElementText();
            }
        }
        EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
    }
};

/// The mean difference of two pictures' greys when both are made small, from 0 to 255.
double difference(const QImage& one, const QImage& other) {
    const auto small = [](const QImage& picture) {
        return picture.scaled(120, 60, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const QImage a = small(one), b = small(other);
    double sum = 0;
    for (int y = 0; y < a.height(); ++y)
        for (int x = 0; x < a.width(); ++x)
            sum += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y)));
    return sum / (a.width() * a.height());
}

class Figures : public Window {
protected:
    const Study& study() { return workspace().study(); }
    void solve(const std::string& source) {
        open(source);
        finishRace();
    }
    void splitAwkwardGraph() {
        open(folder.write("a_b & <i>.csv", "start,<script>\n<script>,a_b & 50%\na_b & 50%,=1+1\n=1+1,<script>\n"
                                           "=1+1,x\nx,y\ny,x\ny,end\n"));
        ASSERT_TRUE(eventually([&] { return study().decomposition && study().decomposition->runs.size() == 5; }));
    }
    std::string bytes(FigureFormat format, const FigureOptions& options) {
        return figureBytes(study(), Subject::solve, format, options);
    }
    QImage png(const FigureOptions& options) {
        return QImage::fromData(QByteArray::fromStdString(bytes(FigureFormat::png, options)));
    }
    QString pdf(const FigureOptions& options) {
        return folder.write("figure.pdf", bytes(FigureFormat::pdf, options)).c_str();
    }
    void setNumber(const QString& name, double value) { dynamic_cast<QDoubleSpinBox&>(control(name)).setValue(value); }
    /// Saves from the open dialog.
    std::string saveAs(const std::string& name) {
        click("Save…");
        chooseFile(folder.path(name));
        EXPECT_TRUE(eventually([&] { return shows("Wrote " + QString::fromStdString(name)); }));
        return readFile(folder.path(name));
    }
};

TEST_F(Figures, DrawsEveryViewOnWhiteWithTypeThatCanBeRead) {
    applyTheme(ThemeChoice::dark);
    int drawn = 0;
    for (const Subject subject : {Subject::solve, Subject::components}) {
        subject == Subject::solve ? solve("poisson2d:12") : splitAwkwardGraph();
        ASSERT_TRUE(eventually([&] { return runs().empty() || (study().spectra && study().spectra->all.size() > 1); }));
        for (const ViewInfo& view : views()) {
            FigureOptions options{.view = std::string(view.name), .size = "column", .dpi = 110};
            if (!view.appliesTo(study())) {
                EXPECT_THROW(bytes(FigureFormat::svg, options), NothingToExport) << view.name;
                continue;
            }
            SCOPED_TRACE(view.name);
            const Svg svg(bytes(FigureFormat::svg, options));
            EXPECT_EQ(svg.width, "85mm");
            EXPECT_GT(svg.elements.at("text"), 3);
            EXPECT_GT(svg.leastPoints, 7);
            const QImage picture = png(options);
            EXPECT_GT(pixelsNear(picture, Qt::white), picture.width() * picture.height() / 3);
            EXPECT_GT(colouredShare(picture), 0.001);
            ++drawn;
        }
    }
    EXPECT_GE(drawn, 10);
}

TEST_F(Figures, RecordsTheResolutionAndJoinsItsTilesWithoutSeams) {
    solve("poisson3d:6");
    const QImage small = png({.view = "field", .size = "6x3in", .dpi = 200});
    const QImage large = png({.view = "field", .size = "6x3in", .dpi = 800});
    EXPECT_EQ(large.size(), QSize(4800, 2400));
    EXPECT_EQ(large.dotsPerMeterX(), 31'496);
    EXPECT_GT(colouredShare(small), 0.05);
    EXPECT_LT(difference(small, large), 0.6);
}

TEST_F(Figures, PutsAFieldUnderRealTextInAPdf) {
    REQUIRE_POPPLER();
    solve("poisson3d:6");
    const FigureOptions options{.size = "6x3in", .dpi = 200};
    const QString file = pdf(options);
    EXPECT_TRUE(outputOf("pdfinfo", {file}).contains("432 x 216 pts"));
    const QString text = outputOf("pdftotext", {file, "-"});
    for (const char* words : {"poisson3d:6", "Relative residual", "tolerance", "Iteration"})
        EXPECT_TRUE(text.contains(words)) << words;
    const QStringList images = QString(outputOf("pdfimages", {"-list", file})).trimmed().split('\n').mid(2);
    ASSERT_EQ(images.size(), 1);
    EXPECT_TRUE(images[0].contains(QRegularExpression(" image +no .* 200 +200 "))) << images[0].toStdString();
    for (const QString& font : QString(outputOf("pdffonts", {file})).trimmed().split('\n').mid(2))
        EXPECT_TRUE(font.contains(QRegularExpression(" yes +\\w+ +yes "))) << "embedded and searchable";
    const QImage rendered = QImage::fromData(outputOf("pdftoppm", {"-png", "-r", "200", file}));
    EXPECT_LT(difference(rendered, png(options)), 1.5);
}

TEST_F(Figures, ShowsNamesAsTypedOnVectorLines) {
    splitAwkwardGraph();
    Svg svg(bytes(FigureFormat::svg, {.view = "drawing"}));
    EXPECT_EQ(svg.elements["image"] + svg.elements["script"] + svg.elements["i"], 0);
    EXPECT_GE(svg.elements["polyline"], 8);
    REQUIRE_POPPLER();
    const QString text = outputOf("pdftotext", {pdf({.view = "drawing"}), "-"});
    for (const QString& name : awkwardNames + QStringList{"a_b & <i>.csv"}) {
        EXPECT_TRUE(svg.text.contains(name)) << name.toStdString();
        EXPECT_TRUE(text.contains(name)) << name.toStdString();
    }
}

TEST_F(Figures, EncodesASolveAndAPlayback) {
    const auto check = [&](Subject subject, const std::string& name, const char* codec, std::size_t frames) {
        const QString file = folder.path(name).c_str();
        exportStudy(study(), subject, file.toStdString(), {.size = "641x361px", .framesPerSecond = 5});
        const QString facts = outputOf(ffmpegTool("ffprobe"), {"-count_frames", "-show_streams", file});
        for (const QString& fact :
             {QString("codec_name=") + codec, QString("nb_read_frames=%1\n").arg(frames),
              QString(name.ends_with("mp4") ? "width=642" : "width=641"), QString("r_frame_rate=5/1")})
            EXPECT_TRUE(facts.contains(fact)) << fact.toStdString() << "\n" << facts.toStdString();
        const auto frame = [&](std::size_t k) {
            return QImage::fromData(
                outputOf(ffmpegTool("ffmpeg"), {"-i", file, "-vf", QString("select=eq(n\\,%1)").arg(k), "-frames:v",
                                                "1", "-c:v", "png", "-f", "image2pipe", "-"}));
        };
        const QImage last = frame(frames - 1);
        EXPECT_GT(colouredShare(last), 0.005);
        EXPECT_GT(difference(frame(0), last), 1);
    };
    solve("poisson2d:3");
    check(Subject::solve, "solve: 1%d.mp4", "h264", runs().at(workspace().selection().run)->frames.size());
    splitAwkwardGraph();
    const auto& played = *std::ranges::find(study().decomposition->runs, "fb", &ComponentRun::algorithm);
    check(Subject::components, "steps.gif", "gif", played.recording->steps.size() + 2);
    EXPECT_THROW(exportStudy(study(), Subject::components, folder.path("still.gif"), {.view = "sizes"}), InputError);
    EXPECT_FALSE(QFileInfo::exists(folder.path("still.gif").c_str()));
}

TEST_F(Figures, BreaksAReportOnlyBetweenRowsAndFigures) {
    REQUIRE_POPPLER();
    solve("poisson2d:8");
    Report::Table table{{{"Name", "Words"}}, "lr"};
    constexpr int rows = 45;
    for (int row = 0; row < rows; ++row)
        table.rows.push_back(
            {"row", QString("begin%1.\n%2\nend%1.").arg(row).arg(awkwardNames.join(' ')).toStdString()});
    Report report{"<h1>Title", "", {{"Table", {table}}, {"Pictures", {}}}};
    for (int k = 0; k < 4; ++k)
        report.sections[1].blocks.emplace_back(Report::Picture{"convergence", "A caption."});
    report.sections.push_back({"Long", {Report::Facts{{{"tall", QString("line\n").repeated(150).toStdString()}}}}});

    const QString file = folder.write("report.pdf", pagedPdf(report, study())).c_str();
    QStringList pages = QString(outputOf("pdftotext", {"-layout", file, "-"})).split('\f');
    pages.removeLast();
    ASSERT_GE(pages.size(), 6);
    for (int number = 1; const QString& page : pages) {
        EXPECT_TRUE(page.contains(QString("Page %1 of %2").arg(number++).arg(pages.size())));
        for (int row = 0; row < rows; ++row)
            EXPECT_EQ(page.contains(QString("begin%1.").arg(row)), page.contains(QString("end%1.").arg(row)));
        EXPECT_EQ(page.contains("begin"), page.contains("Words")) << "the heading is repeated";
        EXPECT_EQ(page.count("tolerance"), page.count("A caption."));
    }
    const QString all = pages.join(' ');
    EXPECT_EQ(all.count(awkwardNames.join(' ')), rows);
    EXPECT_EQ(all.count("line"), 150);
    EXPECT_TRUE(all.contains("Figure 4. A caption.") && all.contains("<h1>Title"));
}

TEST_F(Figures, AReportOfSpeedNamesTheHardwareAndTheProblemInASectionOfItsOwn) {
    open("poisson2d:4");
    Study timed = study();
    timed.speed = std::make_shared<const SpeedReport>(
        SpeedReport{.race = {{.name = "one CPU"}, {.name = "one GPU"}},
                    .benchmark = {{.name = "another CPU", .problem = "poisson3d:9"}}});
    std::map<std::string, std::string> captions;
    for (const Report::Section& section : reportOf(timed).sections)
        for (const Report::Block& block : section.blocks)
            if (const auto* picture = std::get_if<Report::Picture>(&block))
                captions[picture->view] += section.heading + ": " + picture->caption;
    EXPECT_TRUE(captions["speed"].starts_with("Speed: ") && captions["speed"].ends_with("one CPU and one GPU."));
    EXPECT_TRUE(captions["benchmark"].starts_with("Speed: ") && captions["benchmark"].ends_with("another CPU."));
    EXPECT_NE(captions["benchmark"].find("poisson3d:9"), std::string::npos);
}

TEST_F(Figures, TheDialogPreviewsCopiesAndWritesWhatTheCommandLineDoes) {
    solve("poisson2d:16");
    press("Ctrl+E");
    ASSERT_TRUE(eventually([&] { return shows("2,067 × 1,063 pixels"); }));
    const auto preview = [&] { return control("Preview").grab().toImage(); };
    EXPECT_GT(colouredShare(preview()), 0.05);
    click("Greyscale");
    EXPECT_EQ(colouredShare(preview()), 0);
    setNumber("Font size", 60);
    EXPECT_TRUE(eventually([&] { return control("Preview").accessibleDescription().contains("font size smaller"); }));

    choose("Size", "One column");
    setNumber("Resolution", 150);
    click("Copy the figure");
    ASSERT_TRUE(eventually([&] { return shows("on the clipboard"); }));
    const std::string saved = saveAs("window.png");
    EXPECT_TRUE(QApplication::clipboard()->mimeData()->data("image/png").toStdString() == saved);
    EXPECT_EQ(QApplication::clipboard()->image().width(), 502);
    choose("File", "Figure (.svg)");
    const std::string savedSvg = saveAs("window.svg");

    exportStudy(study(), Subject::solve, folder.path("kept.residua"));
    outputOf("env", {"-u", "DISPLAY", "LC_ALL=de_DE.UTF-8", QCoreApplication::applicationDirPath() + "/residua",
                     "export", folder.path("kept.residua").c_str(), "--size", "column", "--dpi", "150", "-o",
                     folder.path("command.png").c_str(), "-o", folder.path("command.svg").c_str()});
    EXPECT_TRUE(readFile(folder.path("command.png")) == saved);
    EXPECT_TRUE(readFile(folder.path("command.svg")) == savedSvg);
}

TEST_F(Figures, WithoutEglTheWindowExportsThroughItsDisplay) {
    IN_OWN_PROCESS("__EGL_VENDOR_LIBRARY_FILENAMES=/nowhere");
    solve("poisson3d:6");
    press("Ctrl+E");
    choose("View", "Field");
    setNumber("Resolution", 100);
    const QImage shown = QImage::fromData(QByteArrayView(saveAs("window.png")));
    EXPECT_GT(colouredShare(shown), 0.05);

    exportStudy(study(), Subject::solve, folder.path("kept.residua"));
    outputOf("env", {"-u", "__EGL_VENDOR_LIBRARY_FILENAMES", QCoreApplication::applicationDirPath() + "/residua",
                     "export", folder.path("kept.residua").c_str(), "--view", "field", "--dpi", "100", "-o",
                     folder.path("egl.png").c_str()});
    EXPECT_LT(difference(shown, QImage(folder.path("egl.png").c_str())), 0.1);
}

TEST_F(Figures, AnExportCanBeCancelledAndOutlivesTheWindow) {
    solve("poisson2d:16");
    press("Ctrl+E");
    choose("File", "Animation (.mp4)");
    click("Save…");
    chooseFile(folder.path("film.mp4"));
    ASSERT_TRUE(eventually([&] { return !control("Save…").isEnabled(); }));
    click("Close export");
    EXPECT_TRUE(shows("Cancelled"));
    choose("File", "Figure (.pdf)");
    click("Save…");
    chooseFile(folder.path("last.pdf"));
    window = nullptr;
    EXPECT_EQ(QDir(folder.path("").c_str()).entryList(QDir::Files | QDir::Hidden), QStringList{"last.pdf"});
}

/// Qt would warn of a painter that is left half-way, which fails any test.
TEST_F(Figures, EveryKindOfPictureCanBeCancelledWithinItsScene) {
    struct : TaskControl {
        void report(std::string_view stage, double /*fraction*/) override {
            if (stage == "Drawing")
                throw Cancelled();
        }
    } impatient;
    solve("poisson2d:8");
    for (const char* name : {"a.png", "a.svg", "a.pdf", "a.report.pdf", "a.html"})
        EXPECT_THROW(exportStudy(study(), Subject::solve, folder.path(name), {}, impatient), Cancelled) << name;
}

TEST_F(Figures, TheComponentsPageComesBackAsItWasSaved) {
    splitAwkwardGraph();
    const auto caption = [&] { return dynamic_cast<QLabel&>(control("Component caption")).text(); };
    choose("Playback", "Tarjan");
    click("Next step");
    click("Next step");
    ASSERT_TRUE(eventually([&] { return caption().contains("enters <script>"); }));
    wait(300);
    QWidget& view = control("Component drawing");
    const QImage framed = pixelsOf("Component drawing");
    QWheelEvent wheel({200, 200}, {}, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(view.childAt(200, 200), &wheel);
    wait(300);
    const QImage zoomed = pixelsOf("Component drawing");
    ASSERT_GT(difference(framed, zoomed), 1);
    EXPECT_TRUE(Svg(bytes(FigureFormat::svg, {.view = "drawing"})).text.contains("enters <script>"));
    const double seconds = study().decomposition->runs.back().seconds;
    const ViewState choices = study().view;
    exportStudy(study(), Subject::components, folder.path("kept.residua"));

    open("cycle:5");
    open(folder.path("kept.residua"));
    EXPECT_TRUE(eventually([&] { return difference(pixelsOf("Component drawing"), zoomed) < 0.1; }));
    EXPECT_TRUE(caption().contains("enters <script>"));
    EXPECT_EQ(study().decomposition->runs.back().seconds, seconds) << "it is not split again";
    EXPECT_EQ(study().view.settings, choices.settings);

    // Settings that are not of this graph take their defaults.
    for (const char* name : {"view", "refolded", "opened", "asked", "step", "aspect", "order", "camera.drawing"})
        workspace().setView(std::string("components.") + name, "999999 -1");
    emit workspace().studyRestored();
    EXPECT_TRUE(eventually([&] { return caption().contains("4 components"); }));
}

} // namespace
} // namespace residua::test
