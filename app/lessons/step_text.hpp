#pragma once

#include "app/render/typeset/prose.hpp"
#include "app/ui/theme.hpp"

#include <QScrollArea>

namespace residua {

/// A step's title, text, answer, "Try" and "Notice", in the largest type that fits. It scrolls if even small type does
/// not.
class StepText : public QScrollArea {
public:
    struct Words {
        QString title, text, tryThis, notice;
        QString verdict = {}, answer = {}; ///< of a question that has been answered

        bool operator==(const Words&) const = default;
    };

    StepText();

    /// Shows new text. The font never grows while the title is the same, so that it does not jump as live numbers
    /// change.
    void setWords(const Words& words);

private:
    struct Block {
        Prose prose;
        QPointF corner;
        QString lead = {}; ///< of a remark, which stands on a tinted ground
        QColor Theme::* colour = nullptr;
    };

    double set(double size);
    void fit();
    void paint(QPainter& painter) const;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    Words words_;
    double size_ = 0;
    std::vector<Block> blocks_;
};

} // namespace residua
