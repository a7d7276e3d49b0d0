// Scenes drawn without a window.

#include "app/render/scene/offscreen.hpp"
#include "app/render/scene/shapes.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/own_process.hpp"

namespace residua::test {
namespace {

void expectLaterShapeToCoverEarlier() {
    Scene scene;
    Shapes shapes(scene.renderer(), 0);
    for (const QColor colour : {Qt::red, Qt::blue})
        shapes.addRegular({}, 1, 4, colour);
    shapes.show();
    const QSize pixels(101, 99); // its rows are no multiple of four bytes
    scene.frame(pixels);
    Offscreen offscreen;
    ASSERT_TRUE(offscreen.works());
    const QImage picture = offscreen.picture(scene.renderer(), pixels, TaskControl::none());
    EXPECT_EQ(picture.pixelColor(50, 49), Qt::blue);
    EXPECT_EQ(pixelsNear(picture, Qt::red), 0);
}

TEST(Offscreen, KeepsTheOrderOfShapesThroughEgl) {
    expectLaterShapeToCoverEarlier();
}

TEST(Offscreen, KeepsTheOrderOfShapesThroughTheDisplay) {
    IN_OWN_PROCESS("__EGL_VENDOR_LIBRARY_FILENAMES=/nowhere");
    expectLaterShapeToCoverEarlier();
}

} // namespace
} // namespace residua::test
