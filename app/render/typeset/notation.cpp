#include "app/render/typeset/notation.hpp"

#include <QHash>
#include <QStringList>

#include <algorithm>
#include <cmath>

namespace residua::notation {
namespace {

// As shares of the size. A minus sign lies on the axis.
constexpr double axis = 0.29, ruleWidth = 0.062;

QPainterPath through(std::initializer_list<QPointF> points) {
    QPainterPath path;
    path.addPolygon(QPolygonF(points));
    return path;
}

/// An opening one, about y = 0.
QPainterPath fenceShape(QChar shape, double width, double half) {
    QPainterPath path({width, -half});
    if (shape == u'(') {
        path.cubicTo({-width / 3, -half / 2}, {-width / 3, half / 2}, {width, half});
    } else if (shape == u'[') {
        path = through({{width, -half}, {0.2 * width, -half}, {0.2 * width, half}, {width, half}});
    } else if (shape == u'{') {
        path.cubicTo({0, -half}, {width, 0}, {0, 0});
        path.cubicTo({width, 0}, {0, half}, {width, half});
    } else {
        const double aside = shape == u'|' ? 0 : 0.35 * width;
        path = through({{width / 2 - aside, -half}, {width / 2 - aside, half}});
        if (aside > 0)
            path.addPath(path.translated(2 * aside, 0));
    }
    return path;
}

Box fence(QChar shape, double half, double size) {
    if (shape == u'.')
        return {};
    const qsizetype closing = QStringView(u")]}").indexOf(shape);
    const double width = std::min(0.13 * size + 0.11 * half, 0.36 * size), margin = 0.1 * size;
    const QPainterPath path =
        closing < 0 ? fenceShape(shape, width, half)
                    : QTransform(-1, 0, 0, 1, width, 0).map(fenceShape(QChar(u"([{"[closing]), width, half));
    Box box{.width = width + 2 * margin};
    box.draw(path.translated(margin, -axis * size), ruleWidth * size);
    return box;
}

Box onAxis(const Box& content, double size) {
    Box box;
    box.place(content, {0, (content.ascent - content.descent) / 2 - axis * size});
    return box;
}

} // namespace

std::optional<QString> symbolNamed(const QString& command) {
    static const QHash<QString, QString> table = [] {
        const QStringList words =
            QString("alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι "
                    "kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ "
                    "chi χ psi ψ omega ω "
                    "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω "
                    "sum ∑ prod ∏ int ∫ "
                    "cdot · times × pm ± mp ∓ ast ∗ star ⋆ circ ∘ setminus ∖ cap ∩ cup ∪ oplus ⊕ otimes ⊗ "
                    "le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ equiv ≡ propto ∝ "
                    "ll ≪ gg ≫ in ∈ notin ∉ subset ⊂ subseteq ⊆ perp ⊥ mid ∣ prec ≺ succ ≻ "
                    "to → rightarrow → gets ← leftarrow ← leftrightarrow ↔ mapsto ↦ "
                    "Rightarrow ⇒ implies ⇒ Leftrightarrow ⇔ iff ⇔ "
                    "infty ∞ partial ∂ nabla ∇ top ⊤ emptyset ∅ forall ∀ exists ∃ ell ℓ "
                    "dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ "
                    "langle ⟨ rangle ⟩ lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ "
                    "lvert | rvert | lVert ‖ rVert ‖ | ‖ { { } } $ $ % % & & _ _ # #")
                .split(' ');
        QHash<QString, QString> symbols;
        for (qsizetype k = 0; k < words.size(); k += 2)
            symbols.insert(words[k], words[k + 1]);
        return symbols;
    }();
    return table.contains(command) ? std::optional(table.value(command)) : std::nullopt;
}

Atom atomOf(const QString& symbol, Face letters, double size, bool displayed) {
    using enum Atom::Kind;
    const QChar first = symbol.front();
    const auto isIn = [&](QStringView set) { return set.contains(first); };
    if (isIn(u"∑∏∫"))
        return {onAxis(Box::of(symbol, Face::symbol, (displayed ? 1.45 : 0.98) * size), size), large, first != u'∫'};
    if (isIn(u"απν")) // the text face's would be taken for a, n and v
        return {Box::of(symbol,
                        letters == Face::boldItalic || letters == Face::bold ? Face::symbolBoldItalic
                        : letters == Face::italic && first != u'π'           ? Face::symbolItalic
                                                                             : Face::symbol,
                        size)};
    const bool slants = first.isLetter() && (first < u'Α' || first > u'Ω');
    const bool isBold = letters == Face::bold || letters == Face::boldItalic;
    Box box = Box::of(symbol, slants ? letters : isBold ? Face::bold : Face::upright, size);
    if (slants && (letters == Face::italic || letters == Face::boldItalic)) // room for what leans over
        box.width += (first == u'f' ? 0.14 : box.ascent > 0.62 * size ? 0.06 : 0.025) * size;
    return {box, isIn(u"+−·×±∓∗⋆∘∖∩∪⊕⊗")                ? binary
                 : isIn(u"=<>:≤≥≠≈∼≡∝≪≫→←↔⇒⇔↦∈∉⊂⊆⊥∣≺≻") ? relation
                 : isIn(u"([{⟨⌈⌊")                      ? opening
                 : isIn(u")]}⟩⌉⌋!")                     ? closing
                 : isIn(u",;")                          ? punctuation
                                                        : ordinary};
}

double spaceBetween(Atom::Kind left, Atom::Kind right) {
    using enum Atom::Kind;
    if (left == relation || right == relation)
        return left == right || left == opening ? 0 : 0.27;
    if (left == binary || right == binary)
        return 0.2;
    const bool followsName = (left == function && right != opening) || left == large;
    const bool precedesName = (right == function || right == large) && left != opening;
    return left == punctuation || (followsName && right != closing && right != punctuation) || precedesName ? 0.17 : 0;
}

Box fraction(const Box& above, const Box& below, double size) {
    const double gap = 0.17 * size, margin = 0.12 * size, bar = -axis * size;
    const double width = std::max(above.width, below.width) + 3 * margin;
    const auto least = [](const Box& part) { return part.words.empty() ? 0 : part.words.front().size; };
    Box box{.width = width};
    box.place(above, {(width - above.width) / 2, bar - gap - std::max(above.descent, 0.1 * least(above))});
    box.place(below, {(width - below.width) / 2, bar + gap + std::max(below.ascent, 0.7 * least(below))});
    box.draw(through({{margin, bar}, {width - margin, bar}}), ruleWidth * size);
    return box;
}

Box root(const Box& content, double size) {
    const double top = -std::max(content.ascent, 0.6 * size) - 0.17 * size, foot = content.descent + 0.08 * size;
    const double hook = foot - std::min(0.45 * (foot - top), 0.6 * size), sign = 0.62 * size;
    Box box;
    box.draw(through({{0.05 * size, hook + 0.06 * size},
                      {0.16 * size, hook},
                      {0.34 * size, foot},
                      {sign - 0.04 * size, top},
                      {sign + content.width + 0.08 * size, top}}),
             ruleWidth * size);
    box.place(content, {sign + 0.03 * size, 0});
    box.width += 0.06 * size;
    return box;
}

Box accented(const Box& content, const QString& mark, double size) {
    const double y = -content.ascent - 0.13 * size, middle = content.width / 2 + 0.09 * size;
    const double half = mark == "bar" ? std::max(content.width / 2 - 0.09 * size, 0.16 * size) : 0.17 * size;
    QPainterPath path =
        through({{middle - half, y}, {middle, mark == "hat" ? y - 0.14 * size : y}, {middle + half, y}});
    if (mark == "tilde") {
        path = QPainterPath({middle - half, y});
        path.cubicTo({middle - half / 3, y - 0.22 * size}, {middle + half / 3, y + 0.14 * size},
                     {middle + half, y - 0.08 * size});
    }
    Box box = content;
    box.draw(path, ruleWidth * size);
    return box;
}

Box withScripts(Box base, const Box& above, const Box& below, double size) {
    double rise = std::max({0.4 * size, base.ascent - 0.36 * size, above.descent + 0.14 * size});
    double drop = std::max({0.19 * size, base.descent - 0.08 * size, below.ascent - 0.4 * size});
    if (above.width > 0 && below.width > 0) {
        const double lack = std::max(0.14 * size - (rise - above.descent) - (drop - below.ascent), 0.0);
        rise += lack / 2;
        drop += lack / 2;
    }
    const double left = base.width;
    if (above.width > 0)
        base.place(above, {left + 0.03 * size, -rise});
    if (below.width > 0)
        base.place(below, {left - 0.01 * size, drop});
    base.width += 0.03 * size;
    return base;
}

Box withLimits(const Box& base, const Box& above, const Box& below, double size) {
    const double gap = 0.14 * size;
    Box box{.width = std::max({base.width, above.width, below.width})};
    const auto centre = [&](const Box& part, double y) {
        if (part.width > 0)
            box.place(part, {(box.width - part.width) / 2, y});
    };
    centre(base, 0);
    centre(above, -base.ascent - gap - above.descent);
    centre(below, base.descent + gap + below.ascent);
    return box;
}

Box fenced(const Box& content, QChar left, QChar right, double size) {
    const double half =
        std::max({content.ascent - axis * size, content.descent + axis * size, 0.42 * size}) + 0.08 * size;
    Box box = fence(left, half, size);
    box.append(content);
    box.append(fence(right, half, size));
    return box;
}

Box table(const std::vector<std::vector<Box>>& rows, Columns columns, double size) {
    std::vector<double> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t k = 0; k < row.size(); ++k)
            widths[k] = std::max(widths[k], row[k].width);
    }
    const double margin = 0.1 * size;
    Box box;
    for (const auto& row : rows) {
        Box line{.ascent = 0.74 * size, .descent = 0.14 * size};
        double left = margin;
        for (std::size_t k = 0; k < row.size(); ++k) {
            const bool meetsNext = columns == Columns::paired && k % 2 == 0;
            const double share = meetsNext ? 1 : columns == Columns::centred ? 0.5 : 0;
            line.place(row[k], {left + share * (widths[k] - row[k].width), 0});
            left += widths[k] + (meetsNext ? 0 : 0.8 * size);
        }
        box.place(line, {0, &row == &rows.front() ? 0 : box.descent + 0.34 * size + line.ascent});
    }
    box.width += margin;
    return onAxis(box, size);
}

} // namespace residua::notation
