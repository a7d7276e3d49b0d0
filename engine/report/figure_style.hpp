#pragma once

// How figures look, as settings in text. One table of keys serves --set, style files, studies and the export dialog.

#include "engine/study/study.hpp"

#include <functional>
#include <span>

namespace residua {

/// One row of that table.
struct StyleKey {
    enum class Kind { text, choice, range, ticks, number, count, colour, note, panels };
    /// How far a setting is good: for a whole paper, for views of one kind, or for one figure.
    enum class Reach { paper, view, figure };

    std::string_view name; ///< "curve.dash" is set as curve.NAME.dash, and "note" as note.NAME
    std::string_view title;
    Kind kind;
    Reach reach;
    std::string_view help;
    std::vector<std::string_view> choices = {};

    bool isOfPaper() const { return name == "size" || name == "dpi" || name == "font-size"; }
};

std::span<const StyleKey> styleKeys();
/// Throws InputError, with the nearest name.
const StyleKey& styleKeyNamed(std::string_view name);

/// The parts of a key such as b.curve.cg+amg.dash.
struct StyleAddress {
    std::string scope; ///< a panel's letter, a view's name, or empty for all
    const StyleKey* key = nullptr;
    std::string item = {}; ///< the curve or the note, as itemName() gives it

    /// Throws InputError.
    static StyleAddress parse(std::string_view text);
    /// Names differ in more than letter case, and have no equals sign.
    static std::string itemName(std::string_view name);

    std::string text() const;
    bool isOfPanel() const { return scope.size() == 1; }
};

struct StyleRange {
    std::optional<double> from, to;
};

/// Words on a panel, perhaps with an arrow.
struct StyleNote {
    using Point = std::array<double, 2>;
    Point at;
    std::optional<Point> target;
    bool inShares = false; ///< of the panel from its lower left corner, and not values on its axes
    std::string text;
};

/// A view in a figure of several.
struct PanelChoice {
    std::string view;
    std::size_t system = 0; ///< from 1; 0 for the selected one
    bool ofEachSystem = false;
};

constexpr std::string_view panelsView = "panels";
constexpr std::size_t mostPanels = 12;

/// Settings by key, all of them valid.
class FigureStyle {
public:
    using Values = std::map<std::string, std::string, std::less<>>;

    /// The value "auto" stands for the default. Throws InputError.
    void set(std::string_view key, std::string_view value);
    /// From KEY=VALUE.
    void set(std::string_view setting);
    void erase(const StyleAddress& address) { values_.erase(address.text()); }
    void eraseIf(const std::function<bool(const StyleAddress&)>& isUnwanted);
    /// Takes later settings. One for all views replaces those for single views.
    void overlay(const FigureStyle& later);

    /// The settings that hold in these scopes, of which the later ones count more, with no scopes left.
    FigureStyle within(const std::vector<std::string>& scopes) const;

    const Values& values() const { return values_; }
    /// These give nothing for the default.
    std::optional<std::string> value(std::string_view key) const;
    /// Empty for "none".
    std::optional<std::string> text(std::string_view key) const;
    std::optional<double> number(std::string_view key) const;
    /// The place among the key's choices.
    std::optional<std::size_t> choice(std::string_view key) const;
    std::optional<bool> isOn(std::string_view key) const;
    /// As 0xRRGGBB.
    std::optional<std::uint32_t> colour(std::string_view key) const;
    std::optional<std::vector<double>> ticks(std::string_view key) const;
    StyleRange range(std::string_view key) const;
    std::vector<StyleNote> notes() const;
    std::vector<PanelChoice> panels() const;

    bool operator==(const FigureStyle&) const = default;

private:
    Values values_;
};

/// A study keeps its style among its view settings, under keys with this start.
constexpr std::string_view stylePrefix = "figure.";
/// Settings that this version cannot read are passed over.
FigureStyle figureStyleOf(const ViewState& view);
void setFigureStyle(ViewState& view, const FigureStyle& style);

/// The built-in styles.
std::vector<std::string_view> styleNames();
/// A built-in style, or a file with KEY = VALUE on each line. Throws InputError.
FigureStyle loadStyle(const std::string& nameOrPath);
/// The text of such a file. What belongs to one figure alone, such as its caption, is there as comments.
std::string styleText(const FigureStyle& style);

} // namespace residua
