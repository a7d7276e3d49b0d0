#include "app/session/first_example.hpp"

#include "engine/fem/setup_text.hpp"
#include "engine/run/suitability.hpp"

#include <algorithm>
#include <filesystem>

namespace residua {
namespace {

std::vector<RunRequest> requestsFor(std::initializer_list<const char*> methods) {
    std::vector<RunRequest> requests;
    for (const char* method : methods)
        requests.emplace_back().solver = method;
    return requests;
}

} // namespace

std::string samplesFolder() {
    const auto program = std::filesystem::read_symlink("/proc/self/exe");
    return std::filesystem::weakly_canonical(program.parent_path() / "../share/residua/samples");
}

std::string firstExamplePath() {
    return samplesFolder() + "/bracket.msh";
}

std::vector<RunRequest> firstExampleRequests() {
    // Plain Jacobi diverges on these tetrahedra.
    return requestsFor({"cg+jacobi", "qmrcgstab+jacobi", "jacobi(omega=0.9)"});
}

std::vector<RunRequest> requestsSuitedTo(const Problem& problem) {
    if (withStepOf(*problem.input, problem.setup).physics == Physics::elasticity)
        return requestsFor({"cg+amg", "cg+jacobi"});
    std::vector<RunRequest> requests = firstExampleRequests();
    const std::size_t wanted = requests.size();
    std::ranges::move(requestsFor({"gmres+ilu", "auto", "qmrcgstab", "gmres"}), std::back_inserter(requests));
    std::erase_if(requests,
                  [&](const RunRequest& request) { return whyUnsuitable(problem, request.solver).has_value(); });
    requests.resize(std::min(wanted, requests.size()));
    return requests;
}

} // namespace residua
