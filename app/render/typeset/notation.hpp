#pragma once

// The symbols of formulas, and the shapes that are built from other boxes. `size` is that of the type around them.

#include "app/render/typeset/box.hpp"

#include <optional>

namespace residua::notation {

/// A part of a formula. Its kind decides the space beside it.
struct Atom {
    enum class Kind { ordinary, function, large, binary, relation, opening, closing, punctuation, space };

    Box box;
    Kind kind = Kind::ordinary;
    bool takesLimits = false; ///< above and below it, when it is displayed
};

/// The character for a TeX command such as "alpha"; unset if there is none.
std::optional<QString> symbolNamed(const QString& command);
Atom atomOf(const QString& symbol, Face letters, double size, bool displayed);
/// The space between neighbours, as a share of the size.
double spaceBetween(Atom::Kind left, Atom::Kind right);

Box fraction(const Box& above, const Box& below, double size);
Box root(const Box& content, double size);
/// `mark` is "hat", "bar" or "tilde".
Box accented(const Box& content, const QString& mark, double size);
Box withScripts(Box base, const Box& above, const Box& below, double size);
Box withLimits(const Box& base, const Box& above, const Box& below, double size);
/// The content between two delimiters, from ( ) [ ] { } | ‖, stretched to its height. A full stop stands for none.
Box fenced(const Box& content, QChar left, QChar right, double size);
/// Paired columns are flush right and flush left in turn, and each pair meets with no gap.
enum class Columns { centred, flushLeft, paired };
Box table(const std::vector<std::vector<Box>>& rows, Columns columns, double size);

/// A capital from A to Z, as \mathcal has it.
Box calligraphic(QChar capital, double size, bool isBold);

} // namespace residua::notation
