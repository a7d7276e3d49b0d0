#pragma once

// Views in their study's style, alone or as lettered panels. It needs no Qt headers.

#include "app/export/figures/views.hpp"
#include "engine/report/figure_style.hpp"

namespace residua {

/// The options with what the style says in place of those that are unset, for a figure that does not move.
FigureOptions styledOptions(FigureOptions options, const FigureStyle& style);

/// Throws InputError if the style names a view, a quantity or a typeface that there is not.
void checkStyle(const FigureStyle& style);

/// The view of that name, or those of the style's panels. Throws InputError.
std::vector<const ViewInfo*> viewsIn(std::string_view view, const FigureStyle& style, Subject subject);

/// What `panels` shows unless the style says: the first few views of the subject that the study has.
std::vector<PanelChoice> usualPanels(const Study& study, Subject subject);

/// `view` is one of views(), or "panels". Throws what drawView() does, and InputError for settings that do not fit.
Figure drawFigure(const Study& study, Subject subject, std::string_view view, TaskControl& control);
/// The same for animateView().
Animation animateFigure(const ViewInfo& view, const Study& study, TaskControl& control);

/// The study with only those of its style's settings that suit all the figures of a report.
Study withReportStyle(Study study);

} // namespace residua
