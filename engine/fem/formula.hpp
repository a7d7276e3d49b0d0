#pragma once

#include "engine/model/mesh.hpp"

#include <memory>

namespace residua::fem {

/// One to three expressions in x, y and z, with commas between them. A thread needs a copy of its own.
class Formula {
public:
    /// `label` starts each error message. Throws InputError.
    Formula(std::string text, std::string label);
    Formula(const Formula& other);
    Formula(Formula&&) noexcept;
    ~Formula();

    /// The number of expressions.
    int size() const { return size_; }
    bool isConstant() const { return !parser_; }
    bool isZero() const { return !parser_ && constant_ == Point{}; }

    /// The values, padded with zeros. Throws InputError if one is not finite.
    Point operator()(const Point& position) const { return parser_ ? evaluate(position) : constant_; }

    [[noreturn]] void fail(const std::string& cause) const;
    /// Also names the position, if the value depends on it.
    [[noreturn]] void failAt(const Point& position, const std::string& cause) const;

private:
    struct Parser;
    bool takeNumbers();
    Point evaluate(const Point& position) const;

    std::string text_, label_;
    int size_ = 0;
    Point constant_{};
    std::unique_ptr<Parser> parser_; ///< null for a constant
};

} // namespace residua::fem
