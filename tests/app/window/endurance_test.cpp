// RESIDUA_ACTIONS=10000 makes the random sitting long, and RESIDUA_SEED=N makes it another. A seed fixes the
// choices, but what there is to choose from depends on how far the work has come, so a failure prints its last actions.

#include "app/render/scene/scene_view.hpp"
#include "app/session/first_example.hpp"
#include "app/ui/theme.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/app/window/random_user.hpp"
#include "tests/app/window/watchdog.hpp"
#include "tests/support/own_process.hpp"

#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QKeyEvent>
#include <QPixmapCache>
#include <QSettings>
#include <QTextBrowser>
#include <QTimer>
#include <QUndoStack>

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <fstream>
#include <set>

namespace residua::test {
namespace {

/// What the process holds.
struct Holdings {
    double heapMebibytes;
    std::ptrdiff_t objects, threads, files;
};

void expectWithin(const Holdings& now, const Holdings& before, const Holdings& allowance) {
    EXPECT_LE(now.heapMebibytes, before.heapMebibytes + allowance.heapMebibytes);
    EXPECT_LE(now.objects, before.objects + allowance.objects);
    EXPECT_LE(now.threads, before.threads + allowance.threads);
    EXPECT_LE(now.files, before.files + allowance.files);
}

std::ptrdiff_t entriesIn(const QString& folder) {
    return QDir(folder).entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size();
}

int numberFrom(const char* variable, int usual) {
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : usual;
}

/// So that a mesh that is refined again and again is refused, before the machine suffers.
void limitMemory() {
    constexpr rlim_t pageBytes = 4096, allowed = rlim_t{8} << 30;
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * pageBytes + allowed, pages * pageBytes + allowed};
    setrlimit(RLIMIT_AS, &limit);
}

/// A window, a user, and the checks around them.
class Sitting {
public:
    explicit Sitting(unsigned seed)
        : user_(seed, QDir::currentPath(), [this](const QString& action) {
              done_.insert(action.section(": ", 0, 0));
              fmt::print(stderr, "{} {}\n", count_, action.toStdString());
          }) {
        for (const char* scheme : {"file", "http", "https", "mailto"})
            QDesktopServices::setUrlHandler(scheme, &browser_, "anchorClicked");
        QObject::connect(&browser_, &QTextBrowser::anchorClicked, [](const QUrl& url) {
            EXPECT_TRUE(!url.isLocalFile() || url.toLocalFile().startsWith(QDir::currentPath()))
                << url.path().toStdString();
        });
        QSettings().setValue("folder", QDir::currentPath());
        // A click that opens a menu returns only when the menu closes.
        QObject::connect(&menuCloser_, &QTimer::timeout, [] {
            if (QWidget* popup = QApplication::activePopupWidget())
                popup->close();
        });
        menuCloser_.start(300);
        openWindow();
    }
    ~Sitting() {
        for (const char* scheme : {"file", "http", "https", "mailto"})
            QDesktopServices::unsetUrlHandler(scheme);
    }

    /// A window that the user closes makes way for a new one, unless it is to be kept, so that what it gathers shows.
    void work(int actions, bool keepsWindow) {
        for (const int end = count_ + actions; count_ < end && !testing::Test::HasFailure();) {
            ++count_;
            user_.act(*window_);
            wait(count_ % 16 == 0 ? 120 : count_ % 2 == 0 ? 35 : 0); // the window looks at its work every 30 ms
            watchdog_.feed();
            checkSanity();
            largestRatio_ = std::max(largestRatio_, window_->devicePixelRatio());
            if (!window_->isVisible())
                keepsWindow ? window_->show() : openWindow();
        }
    }

    void openWindow() {
        fmt::print(stderr, "{} a new window\n", count_);
        window_ = nullptr;
        window_ = std::make_unique<MainWindow>();
        largestRatio_ = 1;
        Workspace& workspace = window_->workspace();
        QObject::connect(&workspace, &Workspace::problemChanged,
                         [this, &workspace] { problems_.emplace_back(workspace.study().problem); });
        workspace.open(firstExamplePath());
        window_->setGeometry(0, 0, 1280, 720);
        window_->show();
        window_->guardAgainstCrashes();
    }

    /// Brings the window to the same small state each time. The watchdog sees to it that this ends.
    Holdings rest() {
        Workspace& workspace = window_->workspace();
        for (const char* source : {"cycle:3", "poisson2d:3"}) {
            do {
                while (RandomUser::dismissOne(*window_))
                    wait(50);
                workspace.open(source);
                do
                    wait(100);
                while (workspace.loading().state != Worker::State::idle);
                wait(100);
            } while (!workspace.study().problem || workspace.study().problem->input->source != source);
        }
        window_->showNormal();
        window_->resize(1280, 720);
        do {
            workspace.engine().cancel();
            wait(300);
        } while (workspace.engine().status().state != Worker::State::idle);
        // A film or a thumbnail that is still being drawn holds memory for a good reason.
        for (int quiet = 0, naps = 0; quiet < 4 && naps < 3000; ++naps) {
            wait(40);
            watchdog_.feed();
            quiet = anotherThreadWantsACore() ? 0 : quiet + 1;
        }
        QApplication::clipboard()->clear();
        QPixmapCache::clear();
        watchdog_.feed();

        const struct mallinfo2 heap = mallinfo2();
        const Holdings held{static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20),
                            window_->findChildren<QObject*>().size(), entriesIn("/proc/self/task"),
                            entriesIn("/proc/self/fd")};
        fmt::print("# after {} actions: {:.1f} MiB of heap ({:.0f} allowed for pictures), {} objects, {} threads, {} "
                   "files, {} of {} problems\n",
                   count_, held.heapMebibytes, pictureMebibytes(), held.objects, held.threads, held.files,
                   problemsAlive(), problems_.size());
        std::fflush(stdout);
        return held;
    }

    /// What OpenGL in software may hold for the 3D views, which keep the size at which they last showed.
    double pictureMebibytes() const {
        constexpr double bytesEachPixel = 40;
        double pixels = 0;
        for (const SceneView* view : window_->findChildren<SceneView*>())
            pixels += view->width() * view->height();
        return pixels * largestRatio_ * largestRatio_ * bytesEachPixel / (1 << 20);
    }
    std::ptrdiff_t problemsAlive() const {
        return std::ranges::count(problems_, false, &std::weak_ptr<const Problem>::expired);
    }
    const std::set<QString>& done() const { return done_; }

private:
    void checkSanity() const {
        const Workspace& workspace = window_->workspace();
        for (const char* words : {"std::", "::at", "_M_", "bad_", "basic_string"})
            EXPECT_FALSE(workspace.error().contains(words)) << workspace.error().toStdString();
    }

    Watchdog watchdog_{60};
    int count_ = 0;
    double largestRatio_ = 1; ///< of this window's pixels; presenting magnifies it
    std::set<QString> done_;
    std::vector<std::weak_ptr<const Problem>> problems_;
    QTextBrowser browser_; ///< never shown; its signal stands in for every outside program
    QTimer menuCloser_;
    RandomUser user_;
    std::unique_ptr<MainWindow> window_;
};

TEST(Endurance, ARandomUserMeetsNoCrashHangOrGrowth) {
    IN_OWN_PROCESS(std::string(withSimulatedGpu) + " PATH=/nowhere MALLOC_ARENA_MAX=4");
    const int actions = numberFrom("RESIDUA_ACTIONS", 200), seed = numberFrom("RESIDUA_SEED", 1);
    fmt::print("# seed {}\n", seed);
    limitMemory();
    Sitting sitting(seed);
    sitting.work(actions / 4, false); // which fills the caches of fonts, styles and shaders
    sitting.openWindow();
    const Holdings warm = sitting.rest();
    for (const bool keepsWindow : {false, true, true}) {
        sitting.work(actions / 4, keepsWindow);
        const Holdings now = sitting.rest();
        // A used window has its dialogs, the methods that were added, and the pictures of its 3D views.
        expectWithin(now, warm,
                     {.heapMebibytes = 64 + sitting.pictureMebibytes(), .objects = 2000, .threads = 24, .files = 4});
        EXPECT_LE(sitting.problemsAlive(), 3) << "a view may hold the last that it showed, but no more";
    }
    sitting.openWindow();
    expectWithin(sitting.rest(), warm, {.heapMebibytes = 32, .objects = 100, .threads = 8, .files = 4});
    EXPECT_EQ(sitting.problemsAlive(), 1);

    EXPECT_GT(sitting.done().size(), 30);
    if (actions >= 5000) {
        for (const char* action : {"open during a run",
                                   "control Pages",
                                   "control Timeline",
                                   "menu Run",
                                   "menu Cancel",
                                   "menu Pause",
                                   "control Device",
                                   "menu Dark",
                                   "change the set-up",
                                   "menu Undo Change the load",
                                   "write a file",
                                   "control Save…",
                                   "menu Quit",
                                   "control Next step",
                                   "control Untangle",
                                   "control Cut it",
                                   "control Protect it",
                                   "control Group",
                                   "drop a curve",
                                   "menu Built in…",
                                   "menu Take the style journal",
                                   "control Figure x range",
                                   "control Figure marker",
                                   "control Panel's view",
                                   "control Add a note",
                                   "control Exhibit",
                                   "control Show the answer",
                                   "control Prediction",
                                   "control Question",
                                   "menu Race a method of your own…",
                                   "menu Handout without answers",
                                   "key Ctrl+Tab"})
            EXPECT_TRUE(sitting.done().contains(action)) << "never done: " << action;
    }
    fmt::print("# {} different actions and controls\n", sitting.done().size());
}

using FoundAtRandom = Window;

TEST_F(FoundAtRandom, AKeyThatReachesTheEditorOfAnUndoneLessonDoesNothing) {
    open("poisson2d:4");
    trigger("Add this view as a step");
    QWidget& title = control("Step's title");
    workspace().undoStack().undo();
    QKeyEvent key(QEvent::KeyPress, Qt::Key_A, {}, "a");
    QApplication::sendEvent(&title, &key);
    EXPECT_EQ(workspace().study().lesson, nullptr);
}

TEST_F(FoundAtRandom, AnIconWithNoRoomIsNotPainted) {
    // Painting on no pixels makes Qt warn, which fails a test.
    for (const QSize room : {QSize(0, 16), QSize(16, -2)})
        EXPECT_TRUE(themeIcon("close").pixmap(room).isNull());
    EXPECT_FALSE(themeIcon("close").pixmap(QSize(1, 1)).isNull());
}

TEST(Endurance, TheWatchdogEndsAHang) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_DEATH(
        {
            const Watchdog watchdog(0.3);
            std::this_thread::sleep_for(std::chrono::seconds(60));
        },
        "A hang");
}

} // namespace
} // namespace residua::test
