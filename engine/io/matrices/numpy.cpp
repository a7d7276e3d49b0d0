// NumPy's .npy arrays, and the .npz archives of them in which SciPy saves sparse matrices.

#include "engine/io/archives/archive.hpp"
#include "engine/io/binary_number.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/readers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace residua {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

struct Array {
    std::vector<std::int64_t> shape;
    EntryLayout layout = EntryLayout::byRows;
    std::vector<double> values;
};

/// Reads up to the data, and returns the header: a Python dictionary.
std::string_view readDictionary(const Source& source, Scanner& in) {
    in.startBinary(std::endian::little);
    if (!isNpy(source.bytes))
        source.fail("this is not a NumPy array");
    const bool isVersion1 = in.take(magic.size() + 2, "the version")[magic.size()] == 1;
    return in.take(isVersion1 ? in.binary<std::uint16_t>("a length") : in.binary<std::uint32_t>("a length"),
                   "the header");
}

/// What follows a key of the dictionary, between `open` and `close`.
std::string_view lookUp(const Source& source, std::string_view dictionary, std::string_view key, char open,
                        char close) {
    const std::size_t colon = dictionary.find(':', dictionary.find(key));
    const std::string_view rest = colon == std::string_view::npos ? "" : trim(dictionary.substr(colon + 1));
    const std::size_t end = rest.find(close, 1);
    if (!rest.starts_with(open) || end == std::string_view::npos)
        source.fail(fmt::format("the array's header has no plain \"{}\"; save an array of numbers", key));
    return rest.substr(1, end - 1);
}

Array readArray(const Source& source) {
    Scanner in(source);
    const std::string_view dictionary = readDictionary(source, in);
    const std::string_view descr = lookUp(source, dictionary, "descr", '\'', '\'');
    const char kind = descr.size() > 2 ? descr[1] : '?';
    if (kind == 'c')
        source.fail(std::string(complexRefusal));
    const NumberType type{kind == 'b' ? 'u' : kind, descr.size() == 3 ? descr[2] - '0' : 0};
    if (std::string_view("fiu").find(type.kind) == std::string_view::npos || !type.isSupported())
        source.fail(fmt::format("arrays of type {} are not supported; save float64 values, and save a sparse matrix "
                                "with scipy.sparse.save_npz",
                                excerpt(descr)));
    in.startBinary(descr[0] == '>' ? std::endian::big : std::endian::little);

    Array array;
    array.layout = dictionary.find("True") != std::string_view::npos ? EntryLayout::byColumns : EntryLayout::byRows;
    double count = 1;
    for (const std::string_view extent : split(lookUp(source, dictionary, "shape", '(', ')'), ',')) {
        if (extent.empty())
            continue;
        const std::int64_t length = toInteger(extent.substr(0, extent.find('L'))).value_or(-1);
        if (length < 0 || length > limits::items)
            source.fail(
                fmt::format("an array's length must lie between 0 and {}, not {}", limits::items, excerpt(extent)));
        array.shape.push_back(length);
        count *= static_cast<double>(length);
    }
    if (count * type.bytes != static_cast<double>(in.rest().size()))
        source.fail(fmt::format("the header announces {} × {} bytes, but is followed by {}; the file may be cut short",
                                count, type.bytes, counted(std::ssize(in.rest()), "byte")));
    requireMemory(count * sizeof(double));
    array.values.resize(static_cast<std::size_t>(count));
    for (double& value : array.values)
        if (value = type.read(in, "a value"); !std::isfinite(value))
            source.fail(
                fmt::format("value {} is {}, which is not a finite number", &value - array.values.data(), value));
    source.reportProgress(in.position());
    return array;
}

/// The arrays of one sparse matrix.
class SparseArrays {
public:
    SparseArrays(const Source& source, const std::vector<Member>& members)
        : source_(source), members_(members), data_(array("data")) {
        Array shape = array("shape");
        if (shape.values.size() == 1) // a vector is stored as one row
            shape.values.insert(shape.values.begin(), 1);
        if (shape.values.size() != 2)
            source.fail(fmt::format("the sparse array has {}, not 2", counted(std::ssize(shape.values), "dimension")));
        rows_ = index(shape.values[0], limits::items, "the number of rows");
        cols_ = index(shape.values[1], limits::items, "the number of columns");
        checkMatrixSize(source, nullptr, rows_, cols_, std::ssize(data_.values));
        entries_.reserve(data_.values.size());
    }

    Input read() {
        const Source member = open("format");
        Scanner in(member);
        readDictionary(member, in);
        std::string format(in.rest());
        std::erase(format, '\0');
        if (format == "csr" || format == "csc" || format == "bsr")
            addCompressed(format == "csc");
        else if (format == "coo")
            addCoordinates();
        else if (format == "dia")
            addDiagonals();
        else
            source_.fail(fmt::format("SciPy's format {} is not supported", excerpt(format)));
        data_ = {};
        return sparseInput(source_, rows_, cols_, entries_);
    }

private:
    Source open(const std::string& name) const {
        const auto member = std::ranges::find(members_, name + ".npy", &Member::name);
        if (member == members_.end())
            source_.fail(fmt::format("the array \"{}\" is missing", name));
        return source_.derived(source_.name + "/" + member->name, *member->content);
    }
    Array array(const std::string& name) const { return readArray(open(name)); }

    /// A whole number from 0 up to but not including `end`.
    Index index(double value, std::int64_t end, std::string_view what) const {
        if (value < 0 || value >= static_cast<double>(end) || value != std::floor(value))
            source_.fail(fmt::format("{} must lie between 0 and {}, not {}", what, end - 1, value));
        return static_cast<Index>(value);
    }
    void requireConsistent(bool isSo) const {
        if (!isSo)
            source_.fail("the lengths of the arrays do not agree with one another");
    }
    /// The value at (i, j, k) of `data_`, seen as having three dimensions.
    double datum(const std::array<std::int64_t, 3>& shape, std::int64_t i, std::int64_t j, std::int64_t k) const {
        return data_.values[data_.layout == EntryLayout::byRows ? (i * shape[1] + j) * shape[2] + k
                                                                : (k * shape[1] + j) * shape[0] + i];
    }

    /// CSR and CSC are BSR with blocks of one entry.
    void addCompressed(bool isByColumns) {
        const std::vector<double> starts = array("indptr").values, indices = array("indices").values;
        const bool hasBlocks = data_.shape.size() == 3;
        const std::array shape{std::ssize(indices), hasBlocks ? data_.shape[1] : 1, hasBlocks ? data_.shape[2] : 1};
        const auto [blocks, height, width] = shape;
        requireConsistent((hasBlocks || data_.shape.size() == 1) && data_.shape[0] == blocks && height * width > 0);
        const std::int64_t outer = (isByColumns ? cols_ : rows_) / height,
                           inner = (isByColumns ? rows_ : cols_) / width;
        requireConsistent(std::ssize(starts) == outer + 1 && starts.front() == 0 && std::ranges::is_sorted(starts));
        for (std::int64_t major = 0; major < outer; ++major) {
            const Index end = index(starts[major + 1], blocks + 1, "a pointer");
            for (auto block = static_cast<Index>(starts[major]); block < end; ++block) {
                const std::int64_t minor = index(indices[block], inner, "an index");
                for (std::int64_t k = 0; k < height * width; ++k) {
                    const auto i = static_cast<Index>(major * height + k / width),
                               j = static_cast<Index>(minor * width + k % width);
                    entries_.push_back(
                        {isByColumns ? j : i, isByColumns ? i : j, datum(shape, block, k / width, k % width)});
                }
            }
        }
    }

    /// `coords` has a row of indices for each axis.
    void placeByAxes(const Array& coords) {
        const std::int64_t count = std::ssize(entries_), axes = coords.shape.size() == 2 ? coords.shape[0] : 0;
        requireConsistent((axes == 2 || (axes == 1 && rows_ == 1)) && coords.shape[1] == count);
        for (std::int64_t k = 0; k < count; ++k) {
            const auto along = [&](std::int64_t axis) {
                return coords.values[coords.layout == EntryLayout::byRows ? axis * count + k : k * axes + axis];
            };
            entries_[k].row = axes == 2 ? index(along(0), rows_, "a row") : 0;
            entries_[k].column = index(along(axes - 1), cols_, "a column");
        }
    }

    void addCoordinates() {
        for (const double value : std::exchange(data_.values, {}))
            entries_.push_back({0, 0, value});
        if (std::ranges::count(members_, "coords.npy", &Member::name) > 0) {
            placeByAxes(array("coords"));
            return;
        }
        const auto take = [&](const std::string& name, Index Matrix::Entry::* field, Index end, std::string_view what) {
            const std::vector<double> indices = array(name).values;
            requireConsistent(indices.size() == entries_.size());
            for (std::size_t k = 0; k < indices.size(); ++k)
                entries_[k].*field = index(indices[k], end, what);
        };
        take("row", &Matrix::Entry::row, rows_, "a row");
        take("col", &Matrix::Entry::column, cols_, "a column");
    }

    void addDiagonals() {
        const std::vector<double> offsets = array("offsets").values;
        requireConsistent(data_.shape.size() == 2 && data_.shape[0] == std::ssize(offsets));
        const std::array<std::int64_t, 3> shape{1, data_.shape[0], data_.shape[1]};
        for (std::int64_t diagonal = 0; diagonal < shape[1]; ++diagonal)
            for (Index column = 0; column < std::min<std::int64_t>(shape[2], cols_); ++column)
                if (const double row = column - offsets[diagonal]; row >= 0 && row < rows_)
                    entries_.push_back({static_cast<Index>(row), column, datum(shape, 0, diagonal, column)});
    }

    const Source& source_;
    const std::vector<Member>& members_;
    Array data_;
    Index rows_ = 0, cols_ = 0;
    Entries entries_;
};

} // namespace

bool isNpy(std::string_view bytes) {
    return bytes.starts_with(magic);
}

Input readNpy(const Source& source) {
    Array array = readArray(source);
    if (array.values.empty())
        source.fail("the array is empty");
    if (array.shape.size() > 2)
        source.fail(fmt::format("the array has {} dimensions; a matrix has 2", array.shape.size()));
    array.shape.resize(2, 1);
    return denseInput(source, static_cast<Index>(array.shape[0]), static_cast<Index>(array.shape[1]),
                      std::move(array.values), array.layout);
}

bool isSparseNpz(const std::vector<Member>& members) {
    return std::ranges::count(members, "format.npy", &Member::name) > 0;
}

Input sparseMatrixOf(const Source& source, const std::vector<Member>& members) {
    return SparseArrays(source, members).read();
}

Input readNpz(const Source& source) {
    if (!isArchive(source.bytes))
        source.fail("this is not a zip archive, as every .npz file is");
    return sparseMatrixOf(source, unpack(source));
}

} // namespace residua
