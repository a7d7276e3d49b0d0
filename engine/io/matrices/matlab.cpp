// MATLAB's MAT-files: which of their arrays are the system. Version 7.3 is HDF5.

#include "engine/io/matrices/matlab.hpp"

#include "engine/io/ambiguous_input.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/entries.hpp"
#include "engine/io/readers.hpp"
#include "kernels/exec/cancel_scope.hpp"
#include "kernels/sparse/transposed.hpp"

#include <fmt/format.h>

#include <map>

namespace residua {
namespace {

constexpr std::string_view hdf5Title = "MATLAB 7.3";

std::vector<MatlabArray> arraysOfMatlab73(const Source& source) {
    std::map<std::string, Hdf5Object> objects;
    for (const Hdf5Object& object : listHdf5(source, hdf5Title))
        objects[object.path] = object;
    std::vector<MatlabArray> found;
    for (const auto& [path, object] : objects) {
        if (path.starts_with('#') ||
            !isOneOf(object.matlabClass, "double single logical int8 uint8 int16 uint16 int32 uint32 int64 uint64"))
            continue;
        std::string name = validUtf8(path);
        std::ranges::replace(name, '/', '.');
        if (object.shape.size() == 2)
            found.push_back({name, object.shape[1], object.shape[0], false, [&source, paths = std::vector{path}] {
                                 return MatlabData{.values = readHdf5(source, hdf5Title, paths).front()};
                             }});
        const auto starts = objects.find(path + "/jc");
        if (object.sparseRows < 0 || starts == objects.end() || starts->second.shape.empty())
            continue;
        std::vector paths{path + "/jc"};
        if (objects.contains(path + "/data"))
            paths.insert(paths.end(), {path + "/ir", path + "/data"});
        found.push_back({name, object.sparseRows, std::max<std::int64_t>(std::ranges::max(starts->second.shape), 1) - 1,
                         true, [&source, paths] {
                             const std::vector<HeldArray> arrays = readHdf5(source, hdf5Title, paths);
                             return arrays.size() == 1 ? MatlabData{.columnStarts = arrays[0]}
                                                       : MatlabData{arrays[2], {}, arrays[1], arrays[0]};
                         }});
    }
    return found;
}

Input matrixOf(const Source& source, const MatlabArray& array) {
    MatlabData data = array.load();
    const std::int64_t stored = data.values ? data.values->size() : 0;
    checkMatrixSize(source, nullptr, array.rows, array.cols, stored);
    const auto rows = static_cast<Index>(array.rows), cols = static_cast<Index>(array.cols);
    const auto require = [&](bool isConsistent) {
        if (!isConsistent)
            source.fail(fmt::format("the data of {} do not fit its size, {} × {}", excerpt(array.name), rows, cols));
    };
    require(!data.imaginary || data.imaginary->size() == stored);
    const bool isComplex = data.imaginary || (data.values && data.values->data.isComplex);
    const auto values = [&](bool imaginary) {
        return imaginary && data.imaginary ? data.imaginary->reals(source) : data.values->reals(source, imaginary);
    };
    if (!array.isSparse) {
        require(stored == array.rows * array.cols);
        return readParts(source, isComplex, [&](bool imaginary) {
            return denseInput(source, rows, cols, values(imaginary), EntryLayout::byColumns);
        });
    }
    require(data.columnStarts->size() == array.cols + 1);
    Matrix byColumns{cols, rows, data.columnStarts->indices(source, stored + 1), {}, {}};
    require(byColumns.rowStart.front() == 0 && std::ranges::is_sorted(byColumns.rowStart));
    const Index count = byColumns.rowStart.back();
    if (count == 0)
        return sparseInput(source, rows, cols, {});
    require(data.rows->size() >= count);
    // What lies past the last column is spare room.
    BinaryArray& listed = data.rows->data;
    listed.bytes = listed.bytes.substr(0, std::int64_t{count} * listed.type.bytes);
    byColumns.columns = data.rows->indices(source, rows);
    return readParts(source, isComplex, [&](bool imaginary) {
        byColumns.values = values(imaginary);
        byColumns.values.resize(count);
        const CancelScope scope(source.control, "Sorting the entries");
        return compressedInput(source, transposeOf(byColumns));
    });
}

/// The structures that a name lies in, with the last dot.
std::string_view scopeOf(const MatlabArray& array) {
    return std::string_view(array.name).substr(0, array.name.rfind('.') + 1);
}

MatlabArray chooseMatrix(const Source& source, std::vector<MatlabArray> left) {
    const auto narrow = [&](const auto& test) {
        const bool isPassed = std::ranges::any_of(left, test);
        if (isPassed)
            std::erase_if(left, std::not_fn(test));
        return isPassed;
    };
    const std::string& typed = namesMember(source.options.as) ? source.options.as : source.options.member;
    // Within an archive, that is the name of this file.
    if (!typed.empty() && source.name == source.file &&
        !narrow([&](const MatlabArray& it) { return "." + it.name == typed || it.name == typed; }))
        source.fail(fmt::format("the file holds no matrix {}; a variable K is named as --as .K", excerpt(typed)));
    narrow([](const MatlabArray& it) { return it.name == "Problem.A"; });
    narrow([](const MatlabArray& it) { return it.rows > 1 || it.cols > 1; });
    narrow([](const MatlabArray& it) { return it.rows > 1 && it.cols > 1; });
    narrow([](const MatlabArray& it) { return it.name == "A"; });
    narrow([](const MatlabArray& it) { return it.rows == it.cols; });
    if (left.size() == 1)
        return left.front();
    constexpr std::size_t mostChoices = 20;
    std::vector<AmbiguousInput::Choice> choices;
    for (const MatlabArray& array : std::span(left).first(std::min(left.size(), mostChoices)))
        choices.push_back({"." + array.name,
                           fmt::format("{} × {}, {}", array.rows, array.cols, array.isSparse ? "sparse" : "dense")});
    throw AmbiguousInput(source.name, "holds more than one array", std::move(choices));
}

const MatlabArray* findRhsOf(const MatlabArray& matrix, const std::vector<MatlabArray>& arrays) {
    for (const char* name : {"b", "rhs", "RHS", "f", "F"})
        for (const MatlabArray& array : arrays) {
            const bool isVector = std::min(array.rows, array.cols) == 1 && array.rows * array.cols == matrix.rows;
            if (matrix.cols > 1 && array.name != matrix.name && array.name == std::string(scopeOf(matrix)) + name &&
                (isVector || (array.rows == matrix.rows && isOneOf(name, "b rhs RHS"))))
                return &array;
        }
    return nullptr;
}

} // namespace

bool isMatlab(std::string_view bytes) {
    return bytes.starts_with("MATLAB ") && bytes.substr(0, 32).find(" MAT-file") != std::string_view::npos;
}

Input readMatlab(const Source& source) {
    if (!isMatlab(source.bytes))
        source.fail("this is not a MAT-file of version 5 or later; in MATLAB or Octave, save it with -v7");
    std::vector<MatlabArray> arrays =
        source.bytes.starts_with("MATLAB 7.3") ? arraysOfMatlab73(source) : arraysOfMatlab5(source);
    std::erase_if(arrays, [](const MatlabArray& array) {
        return std::min(array.rows, array.cols) < 1 || std::max(array.rows, array.cols) > limits::items;
    });
    if (arrays.empty())
        source.fail("the file holds no matrix or vector of numbers, as a variable or as a field of a structure");
    const MatlabArray matrix = chooseMatrix(source, arrays);
    Input input = matrixOf(source, matrix);
    if (arrays.size() > 1 && matrix.name != "Problem.A")
        input.notes.push_back(fmt::format("Of the file's {} arrays, {} is read.", arrays.size(), matrix.name));
    if (const MatlabArray* found = findRhsOf(matrix, arrays)) {
        MatlabArray rhs = *found;
        if (rhs.rows != matrix.rows && rhs.isSparse)
            source.fail(fmt::format("the right-hand side {} is a sparse row; save it as a column", excerpt(rhs.name)));
        if (rhs.rows != matrix.rows)
            std::swap(rhs.rows, rhs.cols);
        attachRhs(input, *matrixOf(source, rhs).matrix, rhs.cols, source.control);
        input.notes.push_back(fmt::format("The right-hand side is {}.", rhs.name));
    }
    return input;
}

} // namespace residua
