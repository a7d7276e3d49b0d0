#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/product.cuh"
#include "tests/support/devices.hpp"
#include "tests/support/systems.hpp"

#include <set>

namespace residua {
namespace {

using namespace test;

std::vector<double> noise(Index size) {
    std::vector<double> x(size);
    for (Index i = 0; i < size; ++i)
        x[i] = hashToUnit(i) - 0.5;
    return x;
}

Matrix download(const DeviceCsr& csr) {
    return {csr.rows, csr.cols, csr.start.download(), csr.columns.download(), csr.values.download()};
}

template <Loads Way = Loads::texture, class Entry = double>
std::vector<double> productOn(const Operator<Entry>& a, const std::vector<double>& x) {
    const Buffer<double> in(a.executor(), x);
    Buffer<double> out(a.executor(), a.rows());
    out.setBytes(0xff);
    if constexpr (Way == Loads::texture)
        multiply(a, in.data(), StoreIn<double>{out.data()});
    else
        multiply<Way>(a, in.data(), StoreIn<double>{out.data()});
    return out.download();
}

Matrix withEntriesVaried(Matrix matrix) {
    matrix.values = noise(static_cast<Index>(matrix.values.size()));
    return matrix;
}

/// Too uneven to be sliced.
Matrix withOneFullRow(Index size) {
    std::vector<Matrix::Entry> entries;
    for (Index k = 0; k < size; ++k)
        entries.insert(entries.end(), {{k, k, 1 + hashToUnit(k)}, {size / 2, k, hashToUnit(size + k)}});
    return Matrix::fromEntries(size, size, entries);
}

/// With a few entries missing, the very last among them.
Matrix inBlocksOfThree(const Matrix& nodes) {
    std::vector<Matrix::Entry> entries;
    for (Index node = 0; node < nodes.rows; ++node)
        nodes.forEachInRow(node, [&](Index other, double value) {
            for (int k = 0; k < 9; ++k)
                if (hashToUnit(9 * (node + other) + k) > 0.02)
                    entries.push_back({3 * node + k / 3, 3 * other + k % 3, value + k});
        });
    entries.pop_back();
    return Matrix::fromEntries(3 * nodes.rows, 3 * nodes.cols, entries);
}

Matrix inSinglePrecision(Matrix matrix) {
    for (double& value : matrix.values)
        value = static_cast<float>(value);
    return matrix;
}

DeviceCsr copyOn(Executor& exec, const Matrix& matrix) {
    return {matrix.rows, matrix.cols, {exec, matrix.rowStart}, {exec, matrix.columns}, {exec, matrix.values}};
}

template <class Entry>
std::set<std::string> featuresOf(const OperatorView<Entry>& a) {
    if (a.layout != Layout::sliced)
        return {a.layout == Layout::rows ? "rows" : a.layout == Layout::diagonals ? "diagonals" : "one value each"};
    std::set<std::string> features{a.offsets != nullptr ? "16 bits" : "32 bits"};
    if (a.run > 1)
        features.insert("runs");
    if (a.order != nullptr)
        features.insert("sorted");
    return features;
}

using Sparse = OnEachDevice;
RUN_ON_EACH_DEVICE(Sparse);

TEST_P(Sparse, EveryLayoutMultipliesLikeThePlainLoop) {
    Executor exec(GetParam()), cpu(Device::cpu());
    const Matrix grid = *gridSystem({37, 9, 1}, 1).matrix;
    const Matrix matrices[] = {grid,
                               *gridSystem({190, 180, 2}).matrix,
                               withEntriesVaried(grid),
                               randomMatrix(1, 0, false, 1, 1),
                               randomMatrix(1001, 5, false, 1, 2),
                               randomMatrix(40'000, 5, true, 1, 2),
                               randomMatrix(300, 200, false, 1, 3),
                               withOneFullRow(500),
                               inBlocksOfThree(randomMatrix(24'000, 6, true, 1, 4))};
    std::set<std::string> met, metInSingle;
    for (const Matrix& matrix : matrices) {
        const auto csr = std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec, matrix));
        const std::vector<double> x = noise(matrix.cols), expected = product(matrix, x);
        for (const Packing packing : {Packing::best, Packing::rows, Packing::plain}) {
            const Operator<double> a(exec, csr, packing);
            met.merge(featuresOf(a.view()));
            EXPECT_LT(distance(productOn(a, x), expected), 1e-14);
            EXPECT_LT(distance(productOn<Loads::ordinary>(a, x), expected), 1e-14);
            const RowRange some{matrix.rows / 3, matrix.rows / 2};
            EXPECT_LT(
                distance(productOn({exec, csr, packing, some}, x), std::span(expected).subspan(some.first, some.count)),
                1e-14);
        }
        EXPECT_LT(distance(productOn(Operator<double>(exec, copyOn(exec, matrix)), x), expected), 1e-14);
        const Operator<float> single(cpu, copyOn(cpu, matrix));
        metInSingle.merge(featuresOf(single.view()));
        EXPECT_LT(distance(productOn(single, x), product(inSinglePrecision(matrix), x)), 1e-14);
    }
    EXPECT_EQ(metInSingle, met);
    EXPECT_EQ(met,
              (std::set<std::string>{"rows", "diagonals", "one value each", "16 bits", "32 bits", "runs", "sorted"}));

    const Matrix dense = Matrix::dense(45, 77, noise(45 * 77));
    EXPECT_LT(distance(productOn({exec, dense}, noise(77)), product(dense, noise(77))), 1e-14);
}

TEST_P(Sparse, PacksOnlyWithinTheRoomThatItIsGiven) {
    Executor exec(GetParam());
    for (const Matrix& matrix :
         {withEntriesVaried(*gridSystem({190, 180, 2}).matrix), randomMatrix(40'000, 5, true, 1, 2)}) {
        const auto csr = std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec, matrix));
        const std::size_t values = csr->values.bytes();
        EXPECT_NE(Operator<double>(exec, csr, Packing::best, {}, 2 * values).view().layout, Layout::rows);
        EXPECT_EQ(Operator<double>(exec, csr, Packing::best, {}, values).view().layout, Layout::rows);
    }
}

TEST_P(Sparse, ProductsAndTransposesActAsTheyShould) {
    Executor exec(GetParam());
    // The later pairs' rows outgrow the first hash tables, and then a GPU's shared memory.
    for (const int entriesEach : {1, 4, 20, 70}) {
        const Matrix a = randomMatrix(1900, entriesEach, false, 1, 4), b = randomMatrix(1900, entriesEach, false, 1, 5);
        const DeviceCsr left = DeviceCsr::mirror(exec, a), right = DeviceCsr::mirror(exec, b);
        const std::vector<double> x = noise(1900);
        EXPECT_LT(distance(product(download(multiply(exec, left, right)), x), product(a, product(b, x))), 1e-13);
        const Matrix ofThree = download(multiply(exec, left, right, right));
        EXPECT_LT(distance(product(ofThree, x), product(a, product(b, product(b, x)))), 1e-13);

        const Matrix transposed = download(transpose(exec, left));
        ASSERT_EQ(transposed.storedEntries(), a.storedEntries());
        for (Index row = 0; row < a.rows; ++row)
            a.forEachInRow(row, [&](Index column, double value) { EXPECT_EQ(transposed.at(column, row), value); });
    }
}

TEST(Colouring, SeparatesCoupledUnknownsEvenIfOnlyOneSeesTheOther) {
    const Matrix a = randomMatrix(500, 6, false, 1, 6);
    const Colouring colouring = colourGreedily(a);
    const Matrix sorted = permute(a, colouring.order);
    for (const RowRange colour : colouring.colours)
        for (Index row = colour.first; row < colour.first + colour.count; ++row)
            sorted.forEachInRow(row, [&](Index column, double value) {
                EXPECT_TRUE(column == row || column < colour.first || column >= colour.first + colour.count);
                EXPECT_EQ(value, a.at(colouring.order[row], colouring.order[column]));
            });
    EXPECT_EQ(colourGreedily(*gridSystem({6, 7, 8}).matrix).colours.size(), 2);
}

} // namespace
} // namespace residua
