#include "kernels/exec/team_host.hpp"

#include "kernels/exec/pool_host.hpp"

namespace residua::host {

void repeatAsTeam(std::span<const Stage> stages, int times, const int* gate) {
    for (std::size_t turn = 0; turn < times * stages.size() && (gate == nullptr || *gate == 0); ++turn) {
        const Stage& stage = stages[turn % stages.size()];
        shareOut(stage.chunks, Sharing::equal, stage.run);
        stage.finish();
    }
}

} // namespace residua::host
