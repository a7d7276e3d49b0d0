// The sizes of a figure, and how its curves print.

#include "app/export/figures/figure_files.hpp"
#include "app/render/charts/chart.hpp"
#include "app/render/figure_renderer.hpp"
#include "app/render/paper.hpp"
#include "engine/base/input_error.hpp"
#include "tests/app/window/driver.hpp"

#include <QPainter>

namespace residua::test {
namespace {

TEST(Paper, ReadsSizesAndRefusesWhatCannotBeDrawn) {
    EXPECT_EQ(paperFor({.size = "slide"}).pixels(), QSize(1920, 1080));
    EXPECT_EQ(paperFor({.size = "4x3in", .dpi = 250}).pixels(), QSize(1000, 750));
    EXPECT_EQ(paperFor({.size = "10.16 X 7.62 CM", .dpi = 250}).pixels(), QSize(1000, 750));
    EXPECT_EQ(paperFor({.size = "801x599px"}).pixels(), QSize(801, 599));
    EXPECT_GT(paperFor({.size = "column"}, PaperNeeds{2}).inches.height(),
              1.5 * paperFor({.size = "column"}).inches.height());
    EXPECT_NO_THROW(paperFor({.size = "70x50mm"}));
    EXPECT_THROW(paperFor({.size = "70x50mm"}, PaperNeeds{2}), InputError);
    for (const PaperPreset& preset : paperPresets())
        for (std::size_t panes = 1; panes < 9; ++panes)
            EXPECT_NO_THROW(paperFor({.size = std::string(preset.name)}, PaperNeeds{panes}));
    for (const FigureOptions& bad : std::vector<FigureOptions>{{.size = "large"},
                                                               {.size = "100x80"},
                                                               {.size = "10,5x8cm"},
                                                               {.size = "0x0mm"},
                                                               {.size = "20x20mm"},
                                                               {.size = "16001x9000px"},
                                                               {.size = "12000x12000px"},
                                                               {.dpi = 0},
                                                               {.dpi = std::nan("")},
                                                               {.fontSize = 100},
                                                               {.framesPerSecond = -1},
                                                               {.view = "nothing"}})
        EXPECT_THROW(checkFigureOptions(bad), InputError) << bad.size;
}

TEST(Paper, TellsCurvesOfOneDashApartInGreyscale) {
    // In black and white, two curves that change colours must change the picture by more than their shades do.
    const auto outline = [](int upper, int lower) {
        Plot plot;
        plot.curves = {{.colour = upper}, {.colour = lower}};
        for (int k = 0; k < 10; ++k) {
            plot.curves[0].points.emplace_back(k, 2 + k / 9.0);
            plot.curves[1].points.emplace_back(k, 1 + k / 9.0);
        }
        QImage picture(800, 600, QImage::Format_RGB32);
        QPainter painter(&picture);
        painter.scale(2, 2);
        paintPlot(painter, {400, 300}, plot, paperTheme());
        std::vector<bool> inked;
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x)
                inked.push_back(picture.pixel(x, y) == paperTheme().series(upper).rgb() ||
                                picture.pixel(x, y) == paperTheme().series(lower).rgb());
        return inked;
    };
    const auto one = outline(1, 2), other = outline(2, 1);
    int changed = 0;
    for (std::size_t k = 0; k < one.size(); ++k)
        changed += one[k] != other[k];
    EXPECT_GT(changed, 500);
}

} // namespace
} // namespace residua::test
