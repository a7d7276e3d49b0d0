// NumPy's .npy arrays, and the .npz archives of them in which SciPy saves sparse matrices.

#include "engine/io/archives/archive.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/binary_array.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/readers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace residua {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

struct Array {
    Source source;
    std::vector<std::int64_t> shape = {};
    EntryLayout layout = EntryLayout::byRows;
    BinaryArray data = {};

    std::vector<double> values(bool imaginary = false) const {
        return data.reals(source, imaginary, [&](std::int64_t position, const char*, double number) {
            source.fail(fmt::format("value {} is {}, which is not a finite number", position, number));
        });
    }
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
    const bool isComplex = kind == 'c';
    const auto bytes =
        static_cast<int>(descr.size() > 2 && descr.size() < 5 ? toInteger(descr.substr(2)).value_or(0) : 0);
    const NumberType type = isComplex ? NumberType{'f', bytes == 8 || bytes == 16 ? bytes / 2 : 0}
                                      : NumberType{kind == 'b' ? 'u' : kind, bytes};
    if (std::string_view("fiu").find(type.kind) == std::string_view::npos || !type.isSupported())
        source.fail(fmt::format(
            "arrays of type {} are not supported; save float64 or complex128 values, and save a sparse matrix "
            "with scipy.sparse.save_npz",
            excerpt(descr)));

    Array array{source};
    array.data = {in.rest(), type, descr[0] == '>' ? std::endian::big : std::endian::little, isComplex};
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
    if (count * bytes != static_cast<double>(in.rest().size()))
        source.fail(fmt::format("the header announces {} × {} bytes, but is followed by {}; the file may be cut short",
                                count, bytes, counted(std::ssize(in.rest()), "byte")));
    return array;
}

/// The arrays of one sparse matrix.
class SparseArrays {
public:
    SparseArrays(const Source& source, const std::vector<Member>& members)
        : source_(source), members_(members), data_(array("data")) {
        std::vector<double> shape = realArray("shape").values();
        if (shape.size() == 1) // a vector is stored as one row
            shape.insert(shape.begin(), 1);
        if (shape.size() != 2)
            source.fail(fmt::format("the sparse array has {}, not 2", counted(std::ssize(shape), "dimension")));
        rows_ = index(shape[0], limits::items, "the number of rows");
        cols_ = index(shape[1], limits::items, "the number of columns");
        checkMatrixSize(source, nullptr, rows_, cols_, data_.data.size());
    }

    Input read() {
        const Source member = open("format");
        Scanner in(member);
        readDictionary(member, in);
        std::string format(in.rest());
        std::erase(format, '\0');
        if (!isOneOf(format, "csr csc bsr coo dia"))
            source_.fail(fmt::format("SciPy's format {} is not supported", excerpt(format)));
        return readParts(source_, data_.data.isComplex, [&](bool imaginary) { return readPart(format, imaginary); });
    }

private:
    Input readPart(const std::string& format, bool imaginary) {
        values_ = data_.values(imaginary);
        entries_.clear();
        if (format == "coo") {
            addCoordinates();
        } else if (format == "dia") {
            addDiagonals();
        } else if (data_.shape.size() == 3) {
            addBlocks();
        } else {
            requireConsistent(data_.shape.size() == 1);
            Matrix lines = format == "csc" ? readPattern(cols_, rows_) : readPattern(rows_, cols_);
            lines.values = std::move(values_);
            lines.values.resize(lines.columns.size());
            if (format != "csc")
                return compressedInput(source_, std::move(lines));
            entries_ = entriesOf(lines);
            for (Matrix::Entry& entry : entries_)
                std::swap(entry.row, entry.column);
        }
        values_ = std::vector<double>();
        return sparseInput(source_, rows_, cols_, entries_);
    }

    Source open(const std::string& name) const {
        const auto member = std::ranges::find(members_, name + ".npy", &Member::name);
        if (member == members_.end())
            source_.fail(fmt::format("the array \"{}\" is missing", name));
        return source_.derived(source_.name + "/" + member->name, *member->content);
    }
    Array array(const std::string& name) const { return readArray(open(name)); }
    Array realArray(const std::string& name) const {
        Array found = array(name);
        if (found.data.isComplex)
            source_.fail(fmt::format("the array \"{}\" is complex, and must hold whole numbers", name));
        return found;
    }

    /// A whole number from 0 up to but not including `end`.
    Index index(double value, std::int64_t end, std::string_view what) const {
        if (value < 0 || value >= static_cast<double>(end) || value != std::floor(value))
            source_.fail(fmt::format("{} must lie between 0 and {}, not {}", what, end - 1, value));
        return static_cast<Index>(value);
    }
    std::vector<Index> indices(const Array& of, std::int64_t end, std::string_view what) const {
        return of.data.indices(of.source, end,
                               [&](std::int64_t, const char*, double number) { index(number, end, what); });
    }
    void requireConsistent(bool isSo) const {
        if (!isSo)
            source_.fail("the lengths of the arrays do not agree with one another");
    }
    /// The value at (i, j, k) of `values_`, seen as having three dimensions.
    double datum(const std::array<std::int64_t, 3>& shape, std::int64_t i, std::int64_t j, std::int64_t k) const {
        return values_[data_.layout == EntryLayout::byRows ? (i * shape[1] + j) * shape[2] + k
                                                           : (k * shape[1] + j) * shape[0] + i];
    }

    /// The pointers and indices of CSR, CSC or BSR, with no values.
    Matrix readPattern(Index outer, Index inner) const {
        const Array starts = realArray("indptr");
        Array listed = realArray("indices");
        requireConsistent(data_.shape[0] == listed.data.size() && starts.data.size() == outer + std::int64_t{1});
        Matrix pattern{outer, inner, indices(starts, listed.data.size() + 1, "a pointer"), {}, {}};
        requireConsistent(pattern.rowStart.front() == 0 && std::ranges::is_sorted(pattern.rowStart));
        // What lies past the last pointer is spare room.
        listed.data.bytes = listed.data.bytes.substr(0, std::int64_t{pattern.rowStart.back()} * listed.data.type.bytes);
        pattern.columns = indices(listed, inner, "an index");
        return pattern;
    }

    void addBlocks() {
        const std::array shape{data_.shape[0], data_.shape[1], data_.shape[2]};
        const auto height = static_cast<Index>(shape[1]), width = static_cast<Index>(shape[2]);
        requireConsistent(height > 0 && width > 0);
        const Matrix blocks = readPattern(rows_ / height, cols_ / width);
        entries_.reserve(values_.size());
        for (Index row = 0; row < blocks.rows; ++row)
            for (Index block = blocks.rowStart[row]; block < blocks.rowStart[row + 1]; ++block)
                for (Index i = 0; i < height; ++i)
                    for (Index j = 0; j < width; ++j)
                        entries_.push_back(
                            {row * height + i, blocks.columns[block] * width + j, datum(shape, block, i, j)});
    }

    /// `coords` has a row of indices for each axis.
    void placeByAxes(const Array& coords) {
        const std::int64_t count = std::ssize(entries_), axes = coords.shape.size() == 2 ? coords.shape[0] : 0;
        requireConsistent((axes == 2 || (axes == 1 && rows_ == 1)) && coords.shape[1] == count);
        const std::vector<double> places = coords.values();
        for (std::int64_t k = 0; k < count; ++k) {
            const auto along = [&](std::int64_t axis) {
                return places[coords.layout == EntryLayout::byRows ? axis * count + k : k * axes + axis];
            };
            entries_[k].row = axes == 2 ? index(along(0), rows_, "a row") : 0;
            entries_[k].column = index(along(axes - 1), cols_, "a column");
        }
    }

    void addCoordinates() {
        entries_.reserve(values_.size());
        for (const double value : std::exchange(values_, {}))
            entries_.push_back({0, 0, value});
        if (std::ranges::count(members_, "coords.npy", &Member::name) > 0) {
            placeByAxes(realArray("coords"));
            return;
        }
        const auto take = [&](const std::string& name, Index Matrix::Entry::* field, Index end, std::string_view what) {
            const Array listed = realArray(name);
            requireConsistent(listed.data.size() == std::ssize(entries_));
            auto entry = entries_.begin();
            for (const Index place : indices(listed, end, what))
                (*entry++).*field = place;
        };
        take("row", &Matrix::Entry::row, rows_, "a row");
        take("col", &Matrix::Entry::column, cols_, "a column");
    }

    void addDiagonals() {
        const std::vector<double> offsets = realArray("offsets").values();
        entries_.reserve(values_.size());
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
    std::vector<double> values_; ///< of the part that is being read
    Entries entries_;
};

} // namespace

bool isNpy(std::string_view bytes) {
    return bytes.starts_with(magic);
}

Input readNpy(const Source& source) {
    Array array = readArray(source);
    if (array.data.size() == 0)
        source.fail("the array is empty");
    if (array.shape.size() > 2)
        source.fail(fmt::format("the array has {} dimensions; a matrix has 2", array.shape.size()));
    array.shape.resize(2, 1);
    return readParts(source, array.data.isComplex, [&](bool imaginary) {
        return denseInput(source, static_cast<Index>(array.shape[0]), static_cast<Index>(array.shape[1]),
                          array.values(imaginary), array.layout);
    });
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
    return sparseMatrixOf(source, unpackInPlace(source));
}

} // namespace residua
