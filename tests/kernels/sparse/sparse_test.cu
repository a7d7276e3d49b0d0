#include "kernels/exec/control_groups.hpp"
#include "kernels/sparse/colouring.hpp"
#include "kernels/sparse/product.cuh"
#include "tests/support/devices.hpp"
#include "tests/support/own_process.hpp"
#include "tests/support/systems.hpp"

#include <sys/resource.h>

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

template <Loads Way = Loads::texture>
std::vector<double> productOn(const Operator<double>& a, const std::vector<double>& x) {
    const Buffer<double> in(a.executor(), x);
    Buffer<double> out(a.executor(), a.rows());
    out.setBytes(0xff);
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

std::set<std::string> featuresOf(const OperatorView<double>& a) {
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
    Executor exec(GetParam());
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
    std::set<std::string> met;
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
    }
    EXPECT_EQ(met,
              (std::set<std::string>{"rows", "diagonals", "one value each", "16 bits", "32 bits", "runs", "sorted"}));

    const Matrix dense = Matrix::dense(45, 77, noise(45 * 77));
    EXPECT_LT(distance(productOn({exec, dense}, noise(77)), product(dense, noise(77))), 1e-14);
}

struct Square {
    RESIDUA_HD Sums<1> operator()(Index /*row*/, double product) const { return {{product * product}}; }
};

template <class Real>
void expectTheSameBitsWithNoRoomToPack(const Matrix& matrix, Layout packedLayout) {
    Executor exec(Device::cpu());
    const auto csr = std::make_shared<const DeviceCsr>(DeviceCsr::mirror(exec, matrix));
    const Operator<Real> packed(exec, csr);
    ASSERT_EQ(packed.view().layout, packedLayout);
    // Only the limit on addresses can make memory scarce for one process.
    rlimit addresses{1024 * numberIn("/proc/self/status", "VmSize:").value_or(0) +
                         static_cast<rlim_t>(1.5 * packed.bytes()),
                     RLIM_INFINITY};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &addresses), 0);
    const Operator<Real> inPlace(exec, csr);
    addresses.rlim_cur = RLIM_INFINITY;
    ASSERT_EQ(setrlimit(RLIMIT_AS, &addresses), 0);
    ASSERT_EQ(inPlace.view().layout, Layout::slicedInPlace);

    const std::vector<double> wide = noise(matrix.cols);
    const std::vector<Real> x(wide.begin(), wide.end());
    const auto resultsOf = [&](const Operator<Real>& a) {
        std::vector<Real> y(matrix.rows);
        Sums<1> squares;
        multiply(a, x.data(), StoreIn<Real>{y.data()});
        multiply(a, x.data(), Square{}, StoreAt<Sums<1>>{&squares});
        return std::pair(y, squares[0]);
    };
    EXPECT_TRUE(resultsOf(inPlace) == resultsOf(packed));
}

TEST(Packing, ALackOfMemoryChangesNoBitOfAProductOrItsSum) {
    IN_OWN_PROCESS("");
    // Rows of over 64 entries are summed in chunks that depend on whether they were sorted.
    for (const auto& [matrix, layout] :
         {std::pair(withEntriesVaried(*gridSystem({75, 70, 71}).matrix), Layout::diagonals),
          {randomMatrix(200'001, 6, true, 1, 2), Layout::sliced},
          {inBlocksOfThree(randomMatrix(10'001, 24, true, 1, 4)), Layout::sliced}}) {
        expectTheSameBitsWithNoRoomToPack<double>(matrix, layout);
        expectTheSameBitsWithNoRoomToPack<float>(matrix, layout);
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
