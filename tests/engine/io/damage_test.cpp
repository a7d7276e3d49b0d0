// Files that are cut short or mutated. RESIDUA_FUZZ_ROUNDS and RESIDUA_FUZZ_SEED make a longer or another run, which
// is meant for a build with sanitizers.

#include "engine/base/text.hpp"
#include "engine/io/formats.hpp"
#include "kernels/exec/device.hpp"
#include "tests/engine/io/loading.hpp"

#include <algorithm>
#include <cmath>

namespace residua::test {
namespace {

std::vector<std::string> allSamples() {
    std::vector<std::string> paths;
    for (const char* folder : {"formats/matrices", "formats/complex", "formats/meshes", "formats/graphs"})
        std::ranges::copy_if(samplesIn(folder), std::back_inserter(paths), canRead);
    return paths;
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : otherwise;
}

class Mutator {
public:
    explicit Mutator(std::uint64_t seed) : state_(hash64(seed)) {}

    std::string mutate(std::string bytes) {
        static const auto words =
            split("0|-1|1|2|9|64|100000|2147483647|2147483648|-2147483648|9223372036854775807|"
                  "-9223372036854775808|1e308|1e999|nan|0.5|\"|{|}|[|(|)|,|;|#|*|$|<|\\|\xff\xff\xff\x7f",
                  '|');
        for (std::size_t left = 1 + below(3); left > 0 && !bytes.empty(); --left) {
            const std::size_t at = below(bytes.size()), length = 1 + below(below(2) == 0 ? 4 : 60);
            const std::size_t word = bytes.find_last_of(" \n,", at) + 1, line = bytes.rfind('\n', at) + 1;
            const std::string wholeLine = bytes.substr(line, bytes.find('\n', line) + 1 - line);
            switch (below(9)) {
            case 0:
                bytes[at] = static_cast<char>(below(256));
                break;
            case 1:
                bytes[at] = static_cast<char>(bytes[at] ^ (1 << below(8)));
                break;
            case 2:
                bytes.erase(at, length);
                break;
            case 3:
                bytes.insert(at, bytes.substr(below(bytes.size()), length));
                break;
            case 4:
                bytes.erase(line, wholeLine.size());
                break;
            case 5:
                bytes.insert(bytes.rfind('\n', below(bytes.size())) + 1, wholeLine);
                break;
            case 6:
                below(4) == 0 ? bytes.erase(at) : bytes.insert(at, words[below(words.size())]);
                break;
            default:
                bytes.replace(word, bytes.find_first_of(" \n,", word) - word, words[below(words.size())]);
            }
        }
        return bytes;
    }

private:
    std::size_t below(std::size_t end) { return hash64(++state_) % end; }

    std::uint64_t state_;
};

bool allBelow(std::span<const Index> indices, Index end) {
    return std::ranges::all_of(indices, [&](Index index) { return index >= 0 && index < end; });
}

bool areFinite(std::span<const double> values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

/// What the rest of the product relies on.
bool isSound(const Input& input) {
    if (!std::ranges::all_of(input.notes, [](const std::string& note) { return validUtf8(note) == note; }))
        return false;
    if (const Matrix* matrix = input.matrix.get())
        return matrix->rows > 0 && matrix->rowBegin(matrix->rows) == matrix->storedEntries() &&
               allBelow(matrix->columns, matrix->cols) && areFinite(matrix->values) && areFinite(input.rhs) &&
               (input.rhs.empty() || std::ssize(input.rhs) == matrix->rows);
    if (const Graph* graph = input.graph.get())
        return allBelow(graph->adjacency.targets, graph->adjacency.vertices()) &&
               (graph->names.empty() || std::ssize(graph->names) == graph->adjacency.vertices());
    const Mesh& mesh = *input.mesh;
    return mesh.cells.size() > 0 && allBelow(mesh.cells.nodes, mesh.nodes()) &&
           std::ranges::all_of(mesh.points, areFinite) &&
           std::ranges::all_of(mesh.boundaries,
                               [&](const Boundary& part) { return allBelow(part.facets.nodes, mesh.nodes()); }) &&
           std::ranges::all_of(mesh.regions,
                               [&](const Region& part) { return allBelow(part.cells, mesh.cells.size()); });
}

TEST(DamagedFiles, MutationsAreRefusedOrReadSoundly) {
    const std::uint64_t rounds = setting("RESIDUA_FUZZ_ROUNDS", 200);
    Mutator mutator(setting("RESIDUA_FUZZ_SEED", 1));
    const ScratchFolder folder;
    std::int64_t read = 0, refused = 0;
    for (const std::string& sample : allSamples()) {
        const std::string bytes = readFile(sample), name(baseName(sample));
        for (std::uint64_t round = 0; round < (isReadByVtk(sample) ? rounds / 50 : rounds); ++round) {
            const std::string path = folder.write(name, mutator.mutate(bytes));
            try {
                const auto preferred = round % 2 == 0 ? std::optional(InputKind::matrix) : std::nullopt;
                ASSERT_TRUE(isSound(*loadInput(path, {preferred, ""}))) << name << ", round " << round;
                ++read;
            } catch (const InputError& error) {
                const std::string message = error.what();
                ASSERT_TRUE(message.starts_with(path) && validUtf8(message) == message) << message;
                ++refused;
            } catch (const OutOfMemory&) {
                ++refused;
            }
            std::remove(path.c_str());
        }
    }
    EXPECT_GT(read, refused / 20);
    EXPECT_GT(refused, read / 20);
}

TEST(DamagedFiles, OneCutShortIsRefusedOrLosesNothingUnnoticed) {
    const ScratchFolder folder;
    for (const std::string& sample : allSamples()) {
        const std::string bytes = readFile(sample), name(baseName(sample));
        // These formats have neither counts nor a closing mark, so every first part of a file is a file.
        if (isOneOf(name.substr(name.rfind('.')), ".csv .txt .edgelist .obj .inp .net .00000") ||
            name == "abaqus_STIF1.mtx")
            continue;
        const std::string whole = contentOf(*loadInput(sample));
        const std::size_t step = 1 + bytes.size() / (isReadByVtk(sample) ? 7 : 300);
        for (std::size_t size = 0; size < bytes.size(); size += step) {
            // Nor can anything tell that the very last number had more digits.
            if (bytes.find('\n', size) == bytes.size() - 1)
                break;
            // Nor that seven real doubles are the first half of seven complex ones.
            if (name == "double.petsc" && size == bytes.size() - 7 * sizeof(double))
                continue;
            const std::string path = folder.write(name, bytes.substr(0, size));
            try {
                const auto input = loadInput(path);
                EXPECT_TRUE(contentOf(*input) == whole || !input->notes.empty())
                    << name << " cut to " << size << " bytes";
            } catch (const InputError& error) {
                EXPECT_TRUE(std::string(error.what()).starts_with(path)) << error.what();
            }
            std::remove(path.c_str());
        }
    }
}

TEST(DamagedFiles, OneOfSeveralThatBelongTogetherIsRefusedOrReadSoundly) {
    if (!hasVtkReaders())
        GTEST_SKIP() << "This build has no VTK.";
    const std::uint64_t rounds = setting("RESIDUA_FUZZ_ROUNDS", 200) / 50;
    Mutator mutator(setting("RESIDUA_FUZZ_SEED", 1));
    const std::pair<const char*, const char*> openedAndDamaged[] = {
        {"tagged.xdmf", "tagged.xdmf"}, {"tagged.xdmf", "tagged.h5"},   {"parts.pvd", "parts.pvd"},
        {"series.pvd", "pieces.pvtu"},  {"pieces.pvtu", "piece_1.vtu"}, {"version_7_3.mat", "version_7_3.mat"}};
    for (const auto& [opened, damaged] : openedAndDamaged) {
        const ScratchFolder folder;
        for (const std::string& sample : samplesIn("formats/linked"))
            folder.write(std::string(baseName(sample)), readFile(sample));
        const std::string bytes = readFile(folder.path(damaged));
        for (std::uint64_t round = 0; round < rounds; ++round) {
            folder.write(damaged, bytes.substr(0, (bytes.size() - 2) * (round + 1) / (rounds + 1)));
            EXPECT_THROW(loadInput(folder.path(opened)), InputError) << damaged << ", round " << round;
            folder.write(damaged, mutator.mutate(bytes));
            try {
                EXPECT_TRUE(isSound(*loadInput(folder.path(opened)))) << damaged << ", round " << round;
            } catch (const InputError& error) {
                EXPECT_TRUE(std::string(error.what()).starts_with(folder.path(""))) << error.what();
            }
        }
    }
}

} // namespace
} // namespace residua::test
