#include "app/render/typeset/notation.hpp"
#include "app/render/typeset/prose.hpp"
#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <QScopedValueRollback>

namespace residua {
namespace {

using notation::Atom;
using Kind = Atom::Kind;

struct Style {
    double size;
    bool displayed;
    int scriptLevel = 0;
    Face letters = Face::italic;

    Style script() const { return {size * (scriptLevel == 0 ? 0.72 : 0.8), false, scriptLevel + 1, letters}; }
    Style inner() const { return {size, false, scriptLevel, letters}; }
};

std::vector<Box> piecesOf(std::vector<Atom> atoms, const Style& style) {
    std::vector<Box> pieces(1);
    std::optional<Kind> before;
    for (Atom& atom : atoms) {
        // A sign with nothing on its left, or nothing on its right, joins nothing.
        const bool hasLeft = before == Kind::ordinary || before == Kind::closing;
        if (atom.kind == Kind::binary && (!hasLeft || &atom == &atoms.back()))
            atom.kind = Kind::ordinary;
        if (atom.kind != Kind::space) {
            if (before)
                pieces.back().width +=
                    notation::spaceBetween(*before, atom.kind) * style.size * (style.scriptLevel > 0 ? 0.25 : 1);
            if (before == Kind::relation && atom.kind != Kind::relation)
                pieces.emplace_back();
            before = atom.kind;
        }
        if (atom.kind == Kind::space)
            pieces.back().width += atom.box.width;
        else
            pieces.back().append(atom.box);
    }
    return pieces;
}

class Parser {
public:
    explicit Parser(QString tex) : tex_(std::move(tex)) {}

    std::vector<Box> whole(const Style& style) {
        std::vector<Atom> all = atoms(style);
        if (!peek().isEmpty())
            fail(peek() + " is out of place");
        return piecesOf(std::move(all), style);
    }

private:
    [[noreturn]] static void fail(const QString& cause) { throw InputError(cause.toStdString()); }

    /// The next character or command; empty at the end.
    QString peek() {
        while (at_ < tex_.size() && tex_[at_].isSpace())
            ++at_;
        if (at_ >= tex_.size())
            return {};
        const auto isLetter = [&](qsizetype k) { return k < tex_.size() && tex_[k] <= u'z' && tex_[k].isLetter(); };
        qsizetype end = at_ + (tex_[at_] == u'\\' || tex_[at_].isHighSurrogate() ? 2 : 1);
        while (tex_[at_] == u'\\' && isLetter(end - 1) && isLetter(end))
            ++end;
        return tex_.mid(at_, end - at_);
    }
    QString take() {
        const QString token = peek();
        at_ += token.size();
        return token;
    }
    bool takes(const QString& token) { return peek() == token && !take().isEmpty(); }
    void expect(const QString& token) {
        if (!takes(token))
            fail(token + " is missing");
    }
    bool atEndOfList() { return QStringList{"", "}", "&", "\\\\", "\\right", "\\end"}.contains(peek()); }

    /// What stands between braces, as typed.
    QString literal() {
        expect("{");
        QString text;
        for (; at_ < tex_.size() && tex_[at_] != u'}'; ++at_) {
            if (tex_[at_] == u'\\' && at_ + 1 < tex_.size())
                ++at_;
            text += tex_[at_];
        }
        expect("}");
        return text;
    }

    std::vector<Atom> atoms(const Style& style) {
        std::vector<Atom> all;
        while (!atEndOfList())
            all.push_back(scripted(style));
        return all;
    }

    /// One that `continues` another has room before a sign that it starts with.
    Box list(const Style& style, bool continues = false) {
        std::vector<Atom> all = atoms(style);
        if (continues)
            all.insert(all.begin(), Atom());
        Box box;
        for (const Box& piece : piecesOf(std::move(all), style))
            box.append(piece);
        return box;
    }

    Atom scripted(const Style& style) {
        Atom atom = peek() == "^" || peek() == "_" ? Atom() : nucleus(style);
        std::optional<Box> above, below;
        while (takes("'"))
            atom.box.append(Box::of("′", Face::symbol, style.size));
        while (peek() == "^" || peek() == "_") {
            const QString sign = take();
            std::optional<Box>& script = sign == "^" ? above : below;
            if (script)
                fail("a second " + sign + " needs braces");
            script = nucleus(style.script()).box;
        }
        if (above || below)
            atom.box = atom.takesLimits && style.displayed
                           ? notation::withLimits(atom.box, above.value_or(Box()), below.value_or(Box()), style.size)
                           : notation::withScripts(atom.box, above.value_or(Box()), below.value_or(Box()), style.size);
        return atom;
    }

    Atom nucleus(const Style& style) {
        constexpr int deepest = 40;
        const QScopedValueRollback deeper(depth_, depth_ + 1);
        if (depth_ > deepest)
            fail("it is nested too deeply");
        if (atEndOfList() || peek() == "^" || peek() == "_")
            fail("an argument is missing");
        QString token = take();
        if (token == "{") {
            const Box group = list(style);
            expect("}");
            return {group};
        }
        if (token.startsWith('\\'))
            return command(token.mid(1), style);
        if (token == "~")
            return command(" ", style);
        return notation::atomOf(token.replace('-', u'−').replace('*', u'∗'), style.letters, style.size,
                                style.displayed);
    }

    Atom command(const QString& name, const Style& style) {
        const auto isIn = [word = name.toStdString()](std::string_view names) { return isOneOf(word, names); };
        const double size = style.size;
        if (const std::optional<QString> symbol = notation::symbolNamed(name))
            return notation::atomOf(*symbol, style.letters, size, style.displayed);
        for (const auto& [space, width] :
             {std::pair(",", 0.17), {":", 0.22}, {";", 0.28}, {" ", 0.25}, {"!", -0.17}, {"quad", 1.0}, {"qquad", 2.0}})
            if (name == space)
                return {{.width = width * size}, Kind::space};
        if (isIn("cos sin tan cot cosh sinh tanh log ln exp det dim ker diag arg max min sup inf lim"))
            return {Box::of(name, Face::upright, size), Kind::function, isIn("max min sup inf lim")};
        if (isIn("text operatorname"))
            return {Box::of(literal(), Face::upright, size), name == "text" ? Kind::ordinary : Kind::function};
        if (isIn("mathrm mathsf mathbf boldsymbol bm")) {
            const Face letters = isIn("boldsymbol bm") ? Face::boldItalic
                                 : name == "mathbf"    ? Face::bold
                                                       : Face::upright;
            return {nucleus({size, style.displayed, style.scriptLevel, letters}).box};
        }
        if (name == "mathcal")
            return {capitals(style)};
        if (name == "mathbb")
            return {Box::of(numberSet(), Face::symbol, size)};
        if (isIn("frac tfrac dfrac")) {
            const bool full = name == "dfrac" || (name == "frac" && style.displayed);
            const Box above = nucleus(full ? style.inner() : style.script()).box;
            return {notation::fraction(above, nucleus(full ? style.inner() : style.script()).box, size)};
        }
        if (name == "sqrt" && peek() != "[")
            return {notation::root(nucleus(style).box, size)};
        if (isIn("hat bar tilde"))
            return {notation::accented(nucleus(style).box, name, size)};
        if (name == "left") {
            const QChar left = fence();
            const Box content = list(style);
            expect("\\right");
            return {notation::fenced(content, left, fence(), size)};
        }
        if (name == "begin")
            return {environment(literal(), style)};
        fail("\\" + name + (name == "sqrt" ? " takes no index" : " is not known"));
    }

    Box capitals(const Style& style) {
        const QString letters = (peek() == "{" ? literal() : take()).remove(' ');
        if (letters.isEmpty() || std::ranges::any_of(letters, [](QChar it) { return it < u'A' || it > u'Z'; }))
            fail("\\mathcal takes capitals from A to Z");
        Box box;
        for (const QChar letter : letters)
            box.append(notation::calligraphic(letter, style.size, style.letters == Face::boldItalic));
        return box;
    }

    QChar numberSet() {
        const QString letter = peek() == "{" ? literal() : take();
        const qsizetype place = QStringList{"N", "Z", "Q", "R", "C"}.indexOf(letter);
        if (place < 0)
            fail("\\mathbb takes N, Z, Q, R or C");
        return {u"ℕℤℚℝℂ"[place]};
    }

    QChar fence() {
        const QString token = take();
        const QString shape = token.startsWith('\\') ? notation::symbolNamed(token.mid(1)).value_or("") : token;
        if (shape.size() != 1 || !QStringView(u"()[]{}|‖.").contains(shape))
            fail(R"(\left and \right take ( ) [ ] \{ \} | \| or a full stop)");
        return shape.front();
    }

    Box environment(const QString& name, const Style& style) {
        const qsizetype kind = QStringList{"matrix", "pmatrix", "bmatrix", "cases", "aligned"}.indexOf(name);
        if (kind < 0)
            fail("the environment " + name + " is not known");
        using enum notation::Columns;
        const notation::Columns columns = name == "aligned" ? paired : name == "cases" ? flushLeft : centred;
        std::vector<std::vector<Box>> rows;
        do {
            rows.emplace_back();
            do
                rows.back().push_back(columns == paired ? list(style, rows.back().size() % 2 == 1)
                                                        : list(style.inner()));
            while (takes("&"));
        } while (takes("\\\\") && peek() != "\\end");
        if (!takes("\\end") || literal() != name)
            fail("\\end{" + name + "} is missing");
        return notation::fenced(notation::table(rows, columns, style.size), QChar(u".([{."[kind]),
                                QChar(u".)].."[kind]), style.size);
    }

    QString tex_;
    qsizetype at_ = 0;
    int depth_ = 0;
};

} // namespace

std::vector<Box> setFormula(const QString& tex, double size, bool displayed) {
    return Parser(tex).whole({size, displayed});
}

} // namespace residua
