#include "app/lessons/placeholders.hpp"
#include "app/render/typeset/prose.hpp"

#include <QPainter>

#include <gtest/gtest.h>

#include <numeric>

namespace residua::test {
namespace {

TEST(Typesetting, PutsEachPartWhereMathematicsWantsIt) {
    const auto placeOf = [](const QString& tex, const QString& symbol) {
        const Box box = setFormula(tex, 20, true).front();
        return *std::ranges::find(box.words, symbol, &Box::Words::text);
    };
    EXPECT_LT(placeOf("x^2_i", "2").at.y(), -5);
    EXPECT_GT(placeOf("x^2_i", "i").at.y(), 2);
    EXPECT_LT(placeOf("x^2_i", "i").size, 16);
    EXPECT_LT(placeOf("\\frac a\\omega", "a").at.y() + 15, placeOf("\\frac a\\omega", "ω").at.y());
    EXPECT_LT(placeOf("\\sum_j^n", "n").at.y(), -15);
    EXPECT_EQ(placeOf("\\sin x", "sin").face, Face::upright);
    EXPECT_EQ(placeOf("\\sin x", "x").face, Face::italic);
    for (const char* reals : {R"(\mathbb{R}^n)", R"(\mathbb R^n)"})
        EXPECT_EQ(setFormula(reals, 20, false).front().words.front().text, "ℝ");
    const QString matrix = R"(\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix})";
    EXPECT_EQ(placeOf(matrix, "1").at.y(), placeOf(matrix, "2").at.y());
    EXPECT_NEAR(placeOf(matrix, "2").at.x(), placeOf(matrix, "4").at.x(), 0.5);
}

TEST(Typesetting, AlignsRowsAndTellsLettersApart) {
    const Box rows = setFormula(R"(\begin{aligned} x + y &= 1 \\ z &< 2 + 3 \end{aligned})", 20, true).front();
    const auto wordsOf = [&](const QString& symbol) {
        return *std::ranges::find(rows.words, symbol, &Box::Words::text);
    };
    EXPECT_EQ(wordsOf("=").at.x(), wordsOf("<").at.x());
    EXPECT_NEAR(wordsOf("y").at.x(), wordsOf("z").at.x(), 1.5) << "what stands before the signs is flush right";
    EXPECT_GT(wordsOf("z").at.y(), wordsOf("y").at.y() + 20);

    const auto inkOf = [](const QString& tex) {
        QImage image(80, 80, QImage::Format_Grayscale8);
        image.fill(Qt::white);
        QPainter painter(&image);
        setFormula(tex, 60, false).front().paint(painter, {4, 60});
        std::vector<bool> ink(std::size_t{80} * 80);
        for (int pixel = 0; pixel < 80 * 80; ++pixel)
            ink[pixel] = qGray(image.pixel(pixel % 80, pixel / 80)) < 128;
        return ink;
    };
    const auto overlapOf = [&](const QString& one, const QString& other) {
        const std::vector<bool> a = inkOf(one), b = inkOf(other);
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) /
               std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::logical_or());
    };
    EXPECT_LT(overlapOf("\\alpha", "a"), 0.5);
    for (const QString letter : {"x", "\\alpha", "\\omega", "\\mathcal K"})
        EXPECT_GT(std::ranges::count(inkOf("\\boldsymbol{" + letter + "}"), true),
                  1.15 * std::ranges::count(inkOf(letter), true))
            << letter.toStdString();
    for (QChar letter = u'A'; letter < u'Z'; letter = QChar(letter.unicode() + 1)) {
        EXPECT_LT(overlapOf(QString("\\mathcal ") + letter, letter), 0.7);
        EXPECT_LT(overlapOf(QString("\\mathcal ") + letter, QString("\\mathcal ") + QChar(letter.unicode() + 1)), 0.8);
    }
}

TEST(Typesetting, ShowsAFaultyFormulaAsTypedAndKeepsToItsWidth) {
    const auto lettersOf = [](const Prose& prose) {
        QString letters;
        for (const Box& line : prose.lines()) {
            EXPECT_LE(line.width, 200.001);
            for (const Box::Words& words : line.words)
                letters += words.text;
        }
        return letters.toStdString();
    };
    for (const QString& typed :
         QStringList{"$\\nope$", "$x^$", "$x^a^b$", "${x$", "$x}$", "$\\left(x$", "$a&b$", "$\\mathbb{RR}$", "$x",
                     "$\\mathcal{k}$", "$\\begin{pmatrix}1$", "$" + QString(5000, '{') + "$"}) {
        const Prose prose(typed, 16, 200);
        EXPECT_EQ(prose.faults().size(), 1) << typed.left(30).toStdString();
        EXPECT_EQ(lettersOf(prose), typed.toStdString());
    }
    const Prose prices("From $5 to $6, <i>or</i> \\$x\\$", 16, 200);
    EXPECT_TRUE(prices.faults().empty());
    EXPECT_EQ(lettersOf(prices), "From$5to$6,<i>or</i>$x$");
    EXPECT_EQ(fillIn("{n} {n:percent} {m} $x^{n} \\value{n}$", {{"n", 0.5}}), "0.5 50% {m} $x^{n} \\text{0.5}$");
}

} // namespace
} // namespace residua::test
