#include "app/ui/typeface.hpp"

#include <QFontDatabase>

#include <algorithm>
#include <utility>

namespace residua {
namespace {

thread_local QString scopedFamily;

struct GenericTypeface {
    const char* name;
    const char* families; ///< the likeliest in a journal first
    const char* fallbacks;
};

constexpr GenericTypeface genericTypefaces[] = {
    {"sans", "Helvetica,Arial,TeX Gyre Heros,Nimbus Sans,Liberation Sans,DejaVu Sans", "Helvetica,Arial,sans-serif"},
    {"serif", "Times New Roman,Times,TeX Gyre Termes,Nimbus Roman,Liberation Serif,Noto Serif,DejaVu Serif",
     "Times New Roman,Times,serif"},
    {"mono", "Courier New,Liberation Mono,DejaVu Sans Mono,Ubuntu Mono", "Courier New,monospace"}};

const GenericTypeface* genericNamed(const QString& name) {
    const auto* found = std::ranges::find(genericTypefaces, name.toLower(), &GenericTypeface::name);
    return found != std::end(genericTypefaces) ? found : nullptr;
}

} // namespace

TypefaceScope::TypefaceScope(QString family) : outer_(std::exchange(scopedFamily, std::move(family))) {}

TypefaceScope::~TypefaceScope() {
    scopedFamily = outer_;
}

QString TypefaceScope::current() {
    return scopedFamily;
}

QString installedTypeface(const QString& name) {
    const GenericTypeface* generic = genericNamed(name);
    const QStringList installed = QFontDatabase::families();
    for (const QString& wanted : generic != nullptr ? QString(generic->families).split(',') : QStringList{name})
        for (const QString& family : installed) // which has its foundry in brackets if there are several
            if (family.section(" [", 0, 0).compare(wanted, Qt::CaseInsensitive) == 0)
                return family.section(" [", 0, 0);
    return {};
}

bool isGenericTypeface(const QString& name) {
    return genericNamed(name) != nullptr;
}

QString typefaceFallbacks(const QString& family) {
    for (const GenericTypeface& generic : genericTypefaces)
        if (QString(generic.families).split(',').contains(family))
            return generic.fallbacks;
    return genericTypefaces[0].fallbacks;
}

} // namespace residua
