#include "engine/io/tables/labels.hpp"

namespace residua {
namespace {

/// The deleter of a pointer to a labelled matrix, which is where a shared_ptr has room for more.
struct LabelledMatrix {
    std::shared_ptr<const Matrix> matrix;
    Labels labels;

    void operator()(const Matrix* /*unowned*/) { matrix.reset(); }
};

} // namespace

void attachLabels(Input& input, Labels labels) {
    input.matrix = std::shared_ptr<const Matrix>(input.matrix.get(), LabelledMatrix{input.matrix, std::move(labels)});
}

const Labels& labelsOf(const Input& input) {
    static const Labels none;
    const auto* labelled = std::get_deleter<LabelledMatrix>(input.matrix);
    return labelled != nullptr ? labelled->labels : none;
}

} // namespace residua
