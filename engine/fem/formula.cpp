#include "engine/fem/formula.hpp"

#include "engine/base/input_error.hpp"
#include "engine/base/text.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <cmath>
#include <numbers>

namespace residua::fem {

struct Formula::Parser : mu::Parser {
    Point position{};
};

Formula::Formula(std::string text, std::string label) : text_(std::move(text)), label_(std::move(label)) {
    if (text_.empty())
        fail("the value is missing");
    if (text_.find("rnd") != std::string::npos)
        fail("rnd() is not allowed, since the problem would differ from run to run");
    if (takeNumbers())
        return;
    parser_ = std::make_unique<Parser>();
    bool isConstant = false;
    try {
        parser_->DefineVar("x", parser_->position.data());
        parser_->DefineVar("y", &parser_->position[1]);
        parser_->DefineVar("z", &parser_->position[2]);
        parser_->DefineConst("pi", std::numbers::pi);
        parser_->SetExpr(text_);
        parser_->Eval(size_);
        isConstant = parser_->GetUsedVar().empty();
    } catch (const mu::ParserError& error) {
        std::string cause = error.GetMsg();
        cause.erase(cause.find_last_not_of(".! ") + 1);
        fail(fmt::format("this is no formula in x, y and z. {}. Write one like 2*sin(pi*x)+y^2", cause));
    }
    if (size_ > 3)
        fail(fmt::format("it has {} values, and nothing takes more than 3", size_));
    if (isConstant) {
        constant_ = evaluate({});
        parser_.reset();
    }
}

/// A deck may have thousands of values, and a parser is slow to make.
bool Formula::takeNumbers() {
    const auto pieces = split(text_, ',');
    if (pieces.size() > constant_.size() || text_.find_first_not_of("0123456789+-.e, ") != std::string::npos)
        return false;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        constant_[k] = toReal(pieces[k]).value_or(NAN);
        if (!std::isfinite(constant_[k]))
            return false;
    }
    size_ = static_cast<int>(pieces.size());
    return true;
}

Formula::Formula(const Formula& other) : Formula(other.text_, other.label_) {}
Formula::Formula(Formula&&) noexcept = default;
Formula::~Formula() = default;

Point Formula::evaluate(const Point& position) const {
    parser_->position = position;
    int count = 0;
    const double* results = parser_->Eval(count);
    Point values{};
    for (int k = 0; k < count; ++k) {
        if (!std::isfinite(results[k]))
            failAt(position, "the value is not a finite number");
        values[k] = results[k];
    }
    return values;
}

void Formula::fail(const std::string& cause) const {
    throw InputError(label_, cause);
}

void Formula::failAt(const Point& position, const std::string& cause) const {
    if (!parser_ || parser_->GetUsedVar().empty())
        fail(cause);
    fail(fmt::format("at ({:.6g}, {:.6g}, {:.6g}) {}", position[0], position[1], position[2], cause));
}

} // namespace residua::fem
