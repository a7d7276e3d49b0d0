#include "app/shell/first_example.hpp"

#include <filesystem>

namespace residua {

std::string samplesFolder() {
    const auto program = std::filesystem::read_symlink("/proc/self/exe");
    return std::filesystem::weakly_canonical(program.parent_path() / "../share/residua/samples");
}

std::string firstExamplePath() {
    return samplesFolder() + "/bracket.msh";
}

std::vector<RunRequest> firstExampleRequests() {
    std::vector<RunRequest> requests;
    for (const char* method : {"cg+jacobi", "qmrcgstab+jacobi", "jacobi"})
        requests.emplace_back().method = method;
    requests.back().settings.omega = 0.9; // plain Jacobi diverges on these tetrahedra
    return requests;
}

} // namespace residua
