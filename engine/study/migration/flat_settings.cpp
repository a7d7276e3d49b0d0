#include "engine/study/migration/flat_settings.hpp"

#include "engine/study/transfer.hpp"

namespace residua::migration {

SolverSpec withFlatSettings(const SolverSpec& named, const saved::Node& node) {
    SolverSpec flat; // `auto` takes them all
    for (const char* key : {"omega", "damping", "restart"}) {
        std::optional<double> number;
        saved::field(node, key, number);
        flat.set(key, number);
    }
    std::string order = "colour";
    SolverSpec::Values kernels;
    saved::field(node, "order", order);
    saved::list(node, "kernels", kernels);
    flat.set("order", {order});
    flat.set(kernelParameter, kernels);
    flat.check();
    return named.inheriting(flat);
}

} // namespace residua::migration
