#include "app/views/field/field_part.hpp"

#include "engine/mesh/measure.hpp"
#include "engine/model/nodes.hpp"
#include "engine/problem/model_results.hpp"

#include <cmath>

namespace residua {

std::vector<FieldPart> partsOf(const Problem& problem, Field kind) {
    using enum FieldPart::Kind;
    if (!problem.mesh || (isDerived(kind) && derivedComponents(problem, kind) <= 1))
        return {{}};
    if (kind == Field::stress || kind == Field::heatFlux) {
        const bool isStress = kind == Field::stress, isFlat = spaceDimOf(*problem.mesh) == 2;
        std::vector<FieldPart> parts{{0, isStress ? vonMises : whole, 0, isStress ? "von Mises" : "magnitude"}};
        constexpr std::array axes{"x", "y", "z"};
        constexpr std::array pairs{"xx", "yy", "zz", "xy", "yz", "xz"};
        for (int k = 0; k < (isStress ? 2 : 1) * (isFlat ? 2 : 3); ++k)
            parts.push_back({0, component, k,
                             !isStress                                  ? axes[k]
                             : k == 2 && problem.mesh->isAxisymmetric() ? "hoop"
                                                                        : pairs[k]});
        return parts;
    }
    const int each = rowsPerUnknown(problem);
    const bool isComplex = each == 2;
    std::vector<FieldPart> parts;
    for (std::size_t field = 0; field < problem.dofs.fields.size(); ++field) {
        const int count = problem.dofs.fields[field].nodes.components / each;
        if (count > 1 || !isComplex)
            parts.push_back({field, whole, 0, count == 1 ? "" : isComplex ? "modulus" : "magnitude"});
        for (int k = 0; k < count && (count > 1 || isComplex); ++k) {
            const std::string axis = count <= 3 ? std::string(1, "xyz"[k]) : "component " + std::to_string(k + 1);
            if (!isComplex) {
                parts.push_back({field, component, k, axis});
                continue;
            }
            const std::string of = count > 1 ? " of " + axis : "";
            parts.push_back({field, component, 2 * k, "real part" + of});
            parts.push_back({field, component, 2 * k + 1, "imaginary part" + of});
            if (count == 1)
                parts.push_back({field, whole, 0, "modulus"});
            parts.push_back({field, phase, 2 * k, "phase" + of});
        }
    }
    return parts;
}

std::string titleOf(const Problem& problem, const FieldPart& part) {
    const std::string field = problem.mesh ? problem.dofs.fields[part.field].name : "";
    if (field.empty() && !part.name.empty() && part.name.size() <= 2)
        return part.name + " component";
    return field + (field.empty() || part.name.empty() ? "" : ", ") + part.name;
}

double valueOf(const FieldPart& part, std::span<const double> components) {
    if (part.kind == FieldPart::Kind::vonMises)
        return magnitudeOfFlux(components);
    if (part.kind == FieldPart::Kind::phase)
        return std::atan2(components[part.component + 1], components[part.component]);
    if (part.kind == FieldPart::Kind::component || components.size() == 1)
        return components[part.component];
    double size = 0;
    for (const double value : components)
        size = std::hypot(size, value);
    return size;
}

} // namespace residua
