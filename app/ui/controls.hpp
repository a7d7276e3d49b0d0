#pragma once

// Factories for styled widgets. The roles are listed in resources/themes/window.qss.

#include "app/ui/theme.hpp"

class QComboBox;
class QFormLayout;
class QFrame;
class QLabel;
class QLayout;
class QSlider;
class QToolButton;
class QWidget;

namespace residua {

/// Gives a control its accessible name and its tooltip, which is shown as typed.
void describe(QWidget* control, const QString& name, const QString& tip);

/// Wrapping text that is never read as markup. Roles: "title", "heading", "muted" and "error".
QLabel* makeLabel(const QString& text = {}, const char* role = "");
/// A styled frame. Roles: "card", "section", "strip", "footer", "banner" and "alarm".
QFrame* makeFrame(const char* role);
QToolButton* makeIconButton(const QString& icon, const QString& name, const QString& tip);
/// A checkable text button.
QToolButton* makeToggle(const QString& name, const QString& tip);
/// A combo box that leaves the wheel to the panel around it. A "flat" one has no frame and is as wide as its items.
QComboBox* makeChoice(const QString& name, const QString& tip, const char* role = "");
/// A horizontal slider from 0 that goes straight to a click.
QSlider* makeSlider();
/// An icon beside wrapping text, with muted advice below.
QWidget* makeNotice(const QString& icon, QColor Theme::* colour, const QString& text, const QString& advice = {});

/// A form with no margins, for a narrow panel.
QFormLayout* makeForm(QWidget* parent = nullptr);
/// Adds a row with a muted caption, last unless `row` says where, and describes its control.
void addRow(QFormLayout* form, const QString& caption, QWidget* control, const QString& tip, int row = -1);
/// Removes and deletes the widgets of a layout.
void clearLayout(QLayout* layout);

/// Puts `content` under a heading that folds it away. Whether it is folded is remembered by title.
QWidget* makeFold(const QString& title, QWidget* content, bool open = true);

} // namespace residua
