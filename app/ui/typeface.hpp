#pragma once

#include <QString>

namespace residua {

/// While one lives, themeFont() on its thread has this family. An empty one is the product's own.
class TypefaceScope {
public:
    explicit TypefaceScope(QString family);
    ~TypefaceScope();
    TypefaceScope(const TypefaceScope&) = delete;
    TypefaceScope& operator=(const TypefaceScope&) = delete;

    static QString current();

private:
    QString outer_;
};

/// The installed family that a name stands for, which may be serif, sans or mono. Empty if there is none.
QString installedTypeface(const QString& name);
bool isGenericTypeface(const QString& name);
/// What a reader that lacks the family should take in its place, as a list for SVG.
QString typefaceFallbacks(const QString& family);

} // namespace residua
