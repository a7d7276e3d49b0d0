#include "app/export/figures/styled_figure.hpp"

#include "app/render/charts/styled_plot.hpp"
#include "app/render/scene/colour_setting.hpp"
#include "app/ui/typeface.hpp"
#include "app/ui/wording.hpp"
#include "app/views/analysis/figures.hpp"
#include "app/views/analysis/plots.hpp"
#include "app/views/field/field_options.hpp"
#include "engine/base/input_error.hpp"
#include "engine/report/comparison.hpp"
#include "engine/report/solve_data.hpp"
#include "engine/study/systems.hpp"
#include "kernels/base/did_you_mean.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

using Scopes = std::vector<std::string>;

std::string panelLetter(std::size_t index) {
    return {static_cast<char>('a' + index)};
}

Field quantityNamed(const std::string& name) {
    const auto found = std::ranges::find(allFields(), name, &FieldInfo::name);
    if (found == allFields().end())
        throw InputError("quantity", fmt::format("there is no field '{}'.{}", name,
                                                 didYouMean(name, allFields(), &FieldInfo::name)));
    return found->field;
}

/// The study as a view is to see it, with the settings that act before anything is drawn.
Study seenAs(Study study, const ViewInfo& view, const FigureStyle& whole, const Scopes& further = {}) {
    Scopes scopes = view.name == "solve" ? Scopes{"field", "convergence"} : Scopes();
    scopes.emplace_back(view.name);
    scopes.insert(scopes.end(), further.begin(), further.end());
    const FigureStyle style = whole.within(scopes);
    setFigureStyle(study.view, style);
    study.view.settings[styledColoursKey] = "on";
    if (const auto run = style.number("run"); run && view.subject == Subject::solve) {
        if (*run < 1 || *run > static_cast<double>(study.runs.size()))
            throw InputError("run", fmt::format("the study has no run {}, only {}", *run, study.runs.size()));
        study.view.selection.run = static_cast<std::size_t>(*run) - 1;
    }
    if (const auto iteration = style.number("iteration"))
        study.view.selection.iteration = static_cast<std::int64_t>(*iteration);
    if (const auto quantity = style.text("quantity"))
        setViewSetting(study.view, field_setting::kind, quantityNamed(*quantity));
    if (const auto measure = style.choice("race-by"))
        setViewSetting(study.view, measureSetting, static_cast<RaceMeasure>(*measure));
    if (const auto scale = style.choice("x-scale"); scale || style.range("x-range").from.value_or(1) <= 0)
        setViewSetting(study.view, axisSetting, scale == 1 ? IterationAxis::logarithmic : IterationAxis::linear);
    return study;
}

/// A series is also known by its method, as -m names it.
SeriesAliases aliasesIn(const Study& study) {
    std::map<QString, std::vector<std::string>> methods;
    for (const StudySystem* system : systemsOf(study))
        for (const auto& run : system->runs)
            if (!run->solver.traits().foreign)
                for (const QString& title : {titleOf(*run), titleOf(run->request)})
                    methods[title] = {run->request.solver.name(), run->request.name()};
    return [methods](const QString& key) {
        const auto found = methods.find(key);
        return found != methods.end() ? found->second : std::vector<std::string>();
    };
}

void addNotes(Pane& pane, const FigureStyle& style) {
    auto* plot = std::get_if<Plot>(&pane.content);
    const auto pointOf = [](StyleNote::Point point) { return QPointF(point[0], point[1]); };
    for (const StyleNote& note : style.notes())
        if (note.inShares || plot != nullptr)
            (plot != nullptr ? plot->notes : pane.notes)
                .push_back({pointOf(note.at), note.target ? std::optional(pointOf(*note.target)) : std::nullopt,
                            toQt(note.text), note.inShares});
}

QString letteringOf(std::size_t index, std::size_t form) {
    const QString letter = toQt(panelLetter(index));
    return std::array{"(" + letter + ")", letter, letter.toUpper(), QString()}.at(form);
}

/// Applies the settings that act on what has been drawn.
Figure styled(Figure figure, const std::string& view, const FigureStyle& whole, const SeriesAliases& aliases) {
    const bool isLettered = view == panelsView;
    const FigureStyle shared = whole.within({view});
    // A note that names no pane goes on the first chart.
    FigureStyle withoutLooseNotes = whole;
    withoutLooseNotes.eraseIf([&](const StyleAddress& address) {
        return address.key->kind == StyleKey::Kind::note && (address.scope.empty() || address.scope == view);
    });
    const std::size_t firstChart =
        std::ranges::find_if(figure.panes,
                             [](const Pane& pane) { return std::holds_alternative<Plot>(pane.content); }) -
        figure.panes.begin();

    std::vector<Plot*> plots;
    for (std::size_t k = 0; k < figure.panes.size(); ++k) {
        Pane& pane = figure.panes[k];
        Scopes scopes{pane.view.empty() ? view : pane.view, view};
        if (isLettered) {
            scopes.push_back(panelLetter(k));
            pane.title = toQt(whole.text(panelLetter(k) + ".title").value_or(pane.title.toStdString()));
        }
        if (const auto letters = shared.choice("letters"); isLettered || (letters && figure.panes.size() > 1))
            pane.letter = letteringOf(k, letters.value_or(0));
        const FigureStyle own = (k == firstChart % figure.panes.size() ? whole : withoutLooseNotes).within(scopes);
        if (auto* plot = std::get_if<Plot>(&pane.content)) {
            figure.series << settleKeys(*plot);
            for (const Plot::Curve& curve : plot->curves)
                if (!curve.kind.isEmpty())
                    figure.series << curve.kind;
            restyle(*plots.emplace_back(plot), own, aliases);
        }
        addNotes(pane, own);
    }
    figure.series.removeDuplicates();
    harmonise(plots, isLettered);

    const auto title = shared.text("title");
    figure.title = toQt(title.value_or(figure.title.toStdString()));
    figure.subtitle = toQt(shared.text("summary").value_or(title == "" ? "" : figure.subtitle.toStdString()));
    figure.caption = toQt(shared.text("caption").value_or(""));
    figure.typeface = installedTypeface(toQt(shared.text("typeface").value_or("")));
    figure.columns = std::min(static_cast<std::size_t>(shared.number("columns").value_or(0)), figure.panes.size());
    return figure;
}

/// With a panel for each system in place of one that stands for them all. Each comes with its place among the choices.
std::vector<std::pair<PanelChoice, std::size_t>> expanded(const std::vector<PanelChoice>& choices, const Study& study) {
    std::vector<std::pair<PanelChoice, std::size_t>> panels;
    for (const PanelChoice& choice : choices) {
        if (choice.system > systemCount(study))
            throw InputError("panels",
                             fmt::format("the study has no problem {}, only {}", choice.system, systemCount(study)));
        for (std::size_t k = 0; k < (choice.ofEachSystem ? systemCount(study) : 1); ++k)
            panels.emplace_back(PanelChoice{choice.view, choice.ofEachSystem ? k + 1 : choice.system},
                                &choice - choices.data());
    }
    return panels;
}

Figure drawPanels(const Study& study, Subject subject, const FigureStyle& style, TaskControl& control) {
    const auto panels = expanded(style.panels().empty() ? usualPanels(study, subject) : style.panels(), study);
    if (panels.empty())
        throw NothingToExport("nothing has been computed yet");
    Figure figure{toQt(studyTitle(study)), {}, {}};
    for (const auto& [panel, place] : panels) {
        const ViewInfo& view = viewNamed(panel.view, subject);
        Study chosen = study;
        if (panel.system > 0 && panel.system - 1 != selectedSystem(study)) {
            selectSystem(chosen, panel.system - 1);
            chosen.view.selection.run = leadingRun(chosen.runs);
        }
        const Scopes scopes{std::string(panelsView), panelLetter(figure.panes.size())};
        const bool namesSystem = systemCount(study) > 1 && !view.comparesSystems;
        const QString system = namesSystem ? toQt(systemTitle(chosen, selectedSystem(chosen))) : "";
        for (Pane& pane : drawView(view, seenAs(chosen, view, style, scopes), control).panes) {
            pane.view = pane.view.empty() ? view.name : pane.view;
            pane.weight = 1;
            pane.panel = place;
            const QString own = pane.title.isEmpty() ? toQt(viewNamed(pane.view, subject).title) : pane.title;
            pane.title = system.isEmpty() ? own : pane.view == "convergence" ? system : system + ": " + own;
            figure.panes.push_back(std::move(pane));
        }
        if (figure.panes.size() > mostPanels)
            throw InputError("panels", fmt::format("the limit is {} panels in a figure", mostPanels));
    }
    return figure;
}

} // namespace

FigureOptions styledOptions(FigureOptions options, const FigureStyle& style) {
    if (options.view.empty() && style.value(panelsView))
        options.view = panelsView;
    const FigureStyle own = style.within({options.view});
    const std::string size = own.text("size").value_or(options.size);
    if (!options.size.empty() && options.size != size) // its resolution and its type go with its own size
        return options;
    options.size = size;
    options.dpi = options.dpi ? options.dpi : own.number("dpi");
    options.fontSize = options.fontSize ? options.fontSize : own.number("font-size");
    return options;
}

void checkStyle(const FigureStyle& style) {
    viewsIn(panelsView, style, Subject::solve);
    for (const auto& [key, value] : style.values()) {
        const StyleAddress address = StyleAddress::parse(key);
        if (address.isOfPanel() && (address.scope < "a" || address.scope > panelLetter(mostPanels - 1)))
            throw InputError(key, "panels are lettered from a to " + panelLetter(mostPanels - 1));
        if (address.scope.size() > 1 && address.scope != panelsView)
            viewNamed(address.scope, Subject::solve);
        const std::optional<std::string> text = style.text(key);
        if (text && address.key->name == "quantity")
            quantityNamed(*text);
        if (text && address.key->name == "typeface" && !isGenericTypeface(toQt(*text))) {
            ensureApplication();
            if (installedTypeface(toQt(*text)).isEmpty())
                throw InputError(key, fmt::format("'{}' is not installed. fc-list names those that are; serif, sans "
                                                  "and mono take the nearest.",
                                                  *text));
        }
    }
}

std::vector<const ViewInfo*> viewsIn(std::string_view view, const FigureStyle& style, Subject subject) {
    if (view != panelsView)
        return {&viewNamed(view, subject)};
    std::vector<const ViewInfo*> shown;
    for (const PanelChoice& panel : style.panels())
        shown.push_back(&viewNamed(panel.view, subject));
    return shown;
}

std::vector<PanelChoice> usualPanels(const Study& study, Subject subject) {
    constexpr std::size_t usualCount = 4;
    std::vector<PanelChoice> panels;
    for (const char* name : {"convergence", "iterations-by-size", "time-by-size", "profile", "field", "matrix", "sweep",
                             "drawing", "blocks", "sizes", "rounds"})
        if (const ViewInfo& view = viewNamed(name, subject);
            view.subject == subject && view.appliesTo(study) && panels.size() < usualCount)
            panels.push_back({name});
    return panels;
}

Figure drawFigure(const Study& study, Subject subject, std::string_view view, TaskControl& control) {
    const FigureStyle style = figureStyleOf(study.view);
    if (view == panelsView)
        return styled(drawPanels(study, subject, style, control), std::string(view), style, aliasesIn(study));
    const ViewInfo& row = viewNamed(view, subject);
    return styled(drawView(row, seenAs(study, row, style), control), std::string(row.name), style, aliasesIn(study));
}

Animation animateFigure(const ViewInfo& view, const Study& study, TaskControl& control) {
    const FigureStyle style = figureStyleOf(study.view);
    Animation animation = animateView(view, seenAs(study, view, style), control);
    animation.frame = [name = std::string(view.name), style, aliases = aliasesIn(study),
                       frame = animation.frame](std::int64_t step, TaskControl& watching) {
        return styled(frame(step, watching), name, style, aliases);
    };
    return animation;
}

Study withReportStyle(Study study) {
    FigureStyle style = figureStyleOf(study.view);
    style.eraseIf([](const StyleAddress& address) {
        const StyleKey& key = *address.key;
        return key.reach == StyleKey::Reach::figure || (key.reach == StyleKey::Reach::view && address.scope.empty()) ||
               key.isOfPaper() || key.name == "race-by";
    });
    setFigureStyle(study.view, style);
    return study;
}

} // namespace residua
