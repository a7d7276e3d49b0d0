// The table of a figure's settings. Choices are in the order of the enumerations that draw them.

#include "engine/report/figure_style.hpp"

namespace residua {

std::span<const StyleKey> styleKeys() {
    using enum StyleKey::Kind;
    using enum StyleKey::Reach;
    static const std::vector<std::string_view> switched{"on", "off"}, scales{"linear", "log"};
    static const std::vector<StyleKey> table{
        {"size", "Size", text, paper, "As --size"},
        {"dpi", "Resolution", number, paper, "As --dpi"},
        {"font-size", "Font size", number, paper, "As --font-size"},
        {"typeface", "Typeface", text, paper, "serif, sans, mono, or the name of an installed one"},
        {"title", "Title", text, figure, "Above the figure or the panel; none for no heading"},
        {"summary", "Summary", text, figure, "The line below the title"},
        {"caption", "Caption", text, figure, "Below the figure"},

        {"panels", "Panels", panels, figure, "Views in lettered panels, such as convergence@1,convergence@2,field"},
        {"columns", "Columns", count, figure, "How many panels stand in a row"},
        {"letters", "Letters", choice, paper, "How panels are lettered", {"(a)", "a", "capital", "none"}},
        {"run", "Run", count, figure, "The run whose field is shown, from 1"},
        {"iteration", "Iteration", count, figure, "The iteration that is shown"},
        {"quantity", "Quantity", text, figure, "The field that is shown, such as solution, residual or error"},
        {"race-by",
         "Race by",
         choice,
         view,
         "What the convergence chart runs along",
         {"iterations", "products", "bytes", "seconds"}},

        {"x-label", "x label", text, view, "The title of the horizontal axis, or none"},
        {"x-range", "x range", range, view, "FROM:TO; either may be left out"},
        {"x-ticks", "x ticks", ticks, view, "Values with commas between them, or none"},
        {"x-scale", "x scale", choice, view, "Of the horizontal axis", scales},
        {"y-label", "y label", text, view, "The title of the vertical axis, or none"},
        {"y-range", "y range", range, view, "FROM:TO, such as 1e-10:1"},
        {"y-ticks", "y ticks", ticks, view, "Values with commas between them, or none"},
        {"y-scale", "y scale", choice, view, "Of the vertical axis", scales},
        {"grid", "Grid", choice, paper, "Lines across a chart at its ticks", switched},
        {"frame", "Frame", choice, paper, "A black box round a chart", switched},

        {"legend",
         "Legend",
         choice,
         paper,
         "Where curves are named",
         {"ends", "below", "top-left", "top-right", "bottom-left", "bottom-right", "none"}},
        {"palette", "Palette", choice, paper, "Of the curves", {"colour", "black"}},
        {"rings", "Rings", choice, paper, "The marks of true residuals", switched},
        {"curve.name", "Name", text, paper, "What a curve is called"},
        {"curve.colour",
         "Colour",
         colour,
         paper,
         "Of a curve: #RRGGBB, or",
         {"blue", "vermilion", "green", "orange", "purple", "sky-blue", "black", "grey", "red"}},
        {"curve.dash", "Dash", choice, paper, "Of a curve", {"solid", "dashed", "dotted", "dash-dot", "dash-dot-dot"}},
        {"curve.marker",
         "Marker",
         choice,
         paper,
         "Of a curve",
         {"none", "square", "triangle", "diamond", "down-triangle", "star", "cross", "plus", "circle", "open-square",
          "open-triangle", "open-diamond", "open-down-triangle"}},
        {"curve.shown", "Shown", choice, paper, "Whether a curve is drawn", switched},

        {"colour-map",
         "Colour map",
         choice,
         paper,
         "Of a field or a matrix",
         {"viridis", "inferno", "blue-white-red", "grey"}},
        {"colour-range", "Range", range, view, "FROM:TO, the values at the ends of the colour bar"},
        {"hatching", "Hatching", choice, paper, "On the negative part of a field", switched},
        {"note", "Note", note, figure, "X, Y: WORDS, on the axes or in per cent; X, Y -> X, Y: WORDS adds an arrow"},
    };
    return table;
}

} // namespace residua
