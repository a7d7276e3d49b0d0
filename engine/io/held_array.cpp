#include "engine/io/held_array.hpp"

#include "engine/io/reader_program.hpp"

#include <fmt/format.h>

namespace residua {
namespace {

bool hasNextItem(const Source& source, ReaderRecords& in) {
    const vtk::Record record = in.next();
    if (record == vtk::Record::otherFile)
        source.fail(fmt::format("it takes data from the file {:?}, which is not read; save it with all its data in it",
                                in.text()));
    return record != vtk::Record::done;
}

} // namespace

std::vector<double> HeldArray::reals(const Source& source, bool imaginary) const {
    return data.reals(source.derived(source.name, *owner), imaginary, [&](std::int64_t at, const char*, double number) {
        source.fail(fmt::format("value {} of {} is {}, which is not a finite number", at + 1, excerpt(name), number));
    });
}

std::vector<Index> HeldArray::indices(const Source& source, std::int64_t end) const {
    return data.indices(source.derived(source.name, *owner), end, [&](std::int64_t at, const char*, double number) {
        source.fail(fmt::format("index {} of {} must be a whole number between 0 and {}, not {}", at + 1, excerpt(name),
                                end - 1, number));
    });
}

std::vector<Hdf5Object> listHdf5(const Source& source, std::string_view title) {
    std::vector<Hdf5Object> objects;
    for (ReaderRecords in(source, "hdf5-list", title); hasNextItem(source, in);) {
        Hdf5Object& object = objects.emplace_back();
        object.path = in.text();
        object.matlabClass = in.text();
        object.sparseRows = in.integer();
        for (std::int64_t left = in.integer(); left > 0; --left)
            object.shape.push_back(in.integer());
    }
    return objects;
}

std::vector<HeldArray> readHdf5(const Source& source, std::string_view title, const std::vector<std::string>& paths) {
    std::vector<HeldArray> arrays;
    for (ReaderRecords in(source, "hdf5", title, paths); hasNextItem(source, in);) {
        const NumberType type{static_cast<char>(in.integer()), static_cast<int>(in.integer())};
        const bool isComplex = in.integer() != 0;
        arrays.push_back({paths.at(arrays.size()), in.content(), {in.text(), type, std::endian::native, isComplex}});
    }
    return arrays;
}

} // namespace residua
