#include "app/ui/theme.hpp"
#include "app/window/window_parts.hpp"
#include "engine/recorder/residua.h"
#include "engine/study/recording/recorded_solve.hpp"
#include "engine/study/systems.hpp"
#include "engine/watch/watch.hpp"
#include "tests/app/window/driver.hpp"

#include <filesystem>

namespace residua::test {
namespace {

/// The test itself records, while a program that only waits keeps the watch going.
class Watching : public Window {
protected:
    void startWatching() {
        watch.emplace(WatchRequest{
            .command = {"timeout", "200", "sh", "-c", R"(until [ -e "$0" ]; do sleep 0.05; done)", folder.path("end")},
            .study = folder.path("a.residua"),
            .setup = {.layOutMatrix = true}});
        watch->start();
        followWatch(*watch, workspace(), *window);
    }

    std::optional<Watch> watch;
};

TEST_F(Watching, SolvesComeLiveAndAKeptOneIsRaced) {
    startWatching();

    const std::array<int, 3> indices{0, 1, 2};
    const std::array<double, 2> ones{1, 1}, halves{0.5, 0.5};
    Residua* r = residuaOpen(folder.path("a.recording").c_str());
    for (std::size_t solve = 0; solve < 3; ++solve) {
        residuaBegin(r, 0, 0);
        residuaSolver(r, "Test", "guess", "", "", 1e-8, 0);
        residuaLoad(r, ones.data(), 0, 2);
        residuaMatrix(r, 2, sizeof(int), indices.data(), indices.data(), ones.data(), nullptr, 0);
        for (std::size_t k = 0; k < 2; ++k) {
            residuaIteration(r, static_cast<std::int64_t>(k), 1, halves.data(), nullptr);
            EXPECT_TRUE(eventually([&] {
                return selectedSystem(workspace().study()) == solve && !runs().empty() &&
                       runs()[0]->history.size() == k + 1;
            }));
        }
        const double* x = solve == 2 ? halves.data() : ones.data();
        residuaEnd(r, 1, residuaConverged, "FINE", x, x);
    }
    residuaClose(r);
    folder.write("end", "");
    ASSERT_TRUE(eventually([&] { return shows("has ended with exit code 0"); }));
    EXPECT_TRUE(std::filesystem::exists(folder.path("a.residua")));
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_TRUE(shows("Test: FINE") && shows("Residua: the answer is wrong"));
    EXPECT_GT(pixelsNear(pixelsOf("Solves"), theme().good), 100);

    click("Previous solve");
    EXPECT_FALSE(control("Race our methods").isEnabled());
    click("Next failure");
    click("Race our methods");
    ASSERT_TRUE(eventually([&] { return runs().size() > 1 && isSuccess(runs()[1]->outcome.verdict); }));
    EXPECT_EQ(runs()[0]->producer.name, "Test");
}

TEST_F(Watching, TheWindowStaysAtTheFirstFailure) {
    startWatching();
    Residua* r = residuaOpen(folder.path("a.recording").c_str());
    for (const ResiduaEnding ending :
         {residuaConverged, residuaDiverged, residuaConverged, residuaAtLimit, residuaConverged}) {
        residuaBegin(r, 0, 0);
        residuaSolver(r, "Test", "guess", "", "", 1e-8, 0);
        residuaIteration(r, 0, 1, nullptr, nullptr);
        residuaEnd(r, 1, ending, "WHY", nullptr, nullptr);
    }
    EXPECT_TRUE(eventually([&] { return systemCount(workspace().study()) == 5; }));
    EXPECT_EQ(selectedSystem(workspace().study()), 1);
    residuaClose(r);
    folder.write("end", "");
    ASSERT_TRUE(eventually([&] { return shows("has ended with exit code 0"); }));
    EXPECT_EQ(selectedSystem(workspace().study()), 1);
}

} // namespace
} // namespace residua::test
