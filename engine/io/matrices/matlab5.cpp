// The elements of a MAT-file of level 5, by MathWorks' "MAT-File Format".

#include "engine/io/archives/zip_data.hpp"
#include "engine/io/limits.hpp"
#include "engine/io/matrices/matlab.hpp"

#include <fmt/format.h>
#include <zlib-ng.h>

namespace residua {
namespace {

constexpr std::uint32_t matrixElement = 14, compressedElement = 15;
constexpr std::uint32_t structClass = 2, sparseClass = 5, lastNumericClass = 15;
constexpr std::uint32_t complexFlag = 0x800, logicalFlag = 0x200;
constexpr std::size_t tagBytes = 8;

struct Element {
    std::uint32_t type;
    std::string_view data;
};

Element takeElement(Scanner& in) {
    const auto tag = in.binary<std::uint32_t>("an element's type");
    if (const std::uint32_t small = tag >> 16; small > 0)
        return {tag & 0xffff, in.take(4, "an element's data").substr(0, small)};
    const Element element{tag, in.take(in.binary<std::uint32_t>("an element's length"), "the end of an element")};
    if (tag != compressedElement)
        in.take(std::min((tagBytes - element.data.size() % tagBytes) % tagBytes, in.rest().size()), "padding");
    return element;
}

/// Finds the arrays in a file, or in a variable that has been unpacked from it.
struct ArrayFinder {
    const Source& source;
    SharedBytes owner;
    std::endian order;
    std::vector<MatlabArray>& found;

    Scanner over(std::string_view part) const {
        Scanner in(source, part);
        in.startBinary(order);
        return in;
    }

    HeldArray takeNumbers(Scanner& in, const std::string& name) const {
        constexpr std::array<NumberType, 14> types{{{'?'},
                                                    {'i', 1},
                                                    {'u', 1},
                                                    {'i', 2},
                                                    {'u', 2},
                                                    {'i', 4},
                                                    {'u', 4},
                                                    {'f', 4},
                                                    {'?'},
                                                    {'f', 8},
                                                    {'?'},
                                                    {'?'},
                                                    {'i', 8},
                                                    {'u', 8}}};
        const Element element = takeElement(in);
        if (element.type >= types.size() || types[element.type].kind == '?')
            in.fail(fmt::format("{} has data of type {}, which are no numbers", excerpt(name), element.type));
        return {name, owner, {element.data, types[element.type], order}};
    }

    /// `field` is the name of one that lies `depth` structures deep.
    void readArray(std::string_view bytes, const std::string& field, int depth) const {
        if (bytes.empty())
            return;
        Scanner in = over(bytes);
        const auto flags = over(takeElement(in).data).binary<std::uint32_t>("an array's class");
        const std::uint32_t kind = flags & 0xff;
        if (kind != structClass && (kind < sparseClass || kind > lastNumericClass))
            return;
        std::vector<std::int64_t> shape;
        for (Scanner extents = over(takeElement(in).data); !extents.rest().empty();)
            shape.push_back(extents.binary<std::int32_t>("an array's size"));
        const std::string name = field + validUtf8(takeElement(in).data);
        // An array with no name holds the data of the file's objects.
        if (shape.size() != 2 || name.empty())
            return;
        if (kind == structClass) {
            if (shape[0] == 1 && shape[1] == 1 && depth < limits::fileNesting)
                readFields(in, name, depth + 1);
            return;
        }
        MatlabData data;
        if (kind == sparseClass) {
            data.rows = takeNumbers(in, name);
            data.columnStarts = takeNumbers(in, name);
        }
        data.values = takeNumbers(in, name);
        // MATLAB marks the bytes of a logical sparse matrix as doubles.
        if (data.rows && (flags & logicalFlag) != 0 && std::ssize(data.values->data.bytes) <= data.rows->size())
            data.values->data.type = {'u', 1};
        if ((flags & complexFlag) != 0)
            data.imaginary = takeNumbers(in, name);
        found.push_back({name, shape[0], shape[1], kind == sparseClass, [data] { return data; }});
    }

    void readFields(Scanner& in, const std::string& name, int depth) const {
        const auto length = over(takeElement(in).data).binary<std::uint32_t>("the length of a field's name");
        for (std::string_view names = takeElement(in).data; length > 0 && names.size() >= length;
             names.remove_prefix(length)) {
            const std::string_view field = names.substr(0, std::min<std::size_t>(length, names.find('\0')));
            readArray(takeElement(in).data, name + "." + validUtf8(field), depth);
        }
    }

    /// The tag at the start of the packed data tells their size.
    SharedBytes unpacked(const Scanner& in, std::string_view packed) const {
        std::array<char, tagBytes> tag{};
        std::size_t size = tag.size();
        zng_uncompress(reinterpret_cast<std::uint8_t*>(tag.data()), &size,
                       reinterpret_cast<const std::uint8_t*>(packed.data()), packed.size());
        size = tagBytes + over({tag.data() + 4, 4}).binary<std::uint32_t>("a length");
        constexpr std::size_t tightestPacking = 1100;
        SharedBytes bytes;
        if (size <= tightestPacking * packed.size()) {
            requireMemory(static_cast<double>(size));
            bytes = unzip(source, {.packed = packed, .size = size, .isDeflated = true, .hasZlibFrame = true});
        }
        if (!bytes)
            in.fail("the compressed variable that ends here is damaged");
        return bytes;
    }
};

} // namespace

std::vector<MatlabArray> arraysOfMatlab5(const Source& source) {
    constexpr std::size_t headerBytes = 128;
    Scanner in(source);
    in.startBinary(std::endian::little);
    const std::string_view header = in.take(headerBytes, "the end of the header");
    if (!header.ends_with("IM") && !header.ends_with("MI"))
        in.fail("the header of a MAT-file ends with IM or MI");
    const std::endian order = header.ends_with("IM") ? std::endian::little : std::endian::big;
    in.startBinary(order);
    std::vector<MatlabArray> found;
    const ArrayFinder file{source, std::make_shared<const Bytes>(nullptr, source.bytes), order, found};
    while (!in.rest().empty()) {
        const Element element = takeElement(in);
        if (element.type == matrixElement) {
            file.readArray(element.data, {}, 0);
        } else if (element.type == compressedElement) {
            const SharedBytes bytes = file.unpacked(in, element.data);
            const Source variable = source.derived(source.name + " (a variable, unpacked)", *bytes);
            ArrayFinder{variable, bytes, order, found}.readArray(bytes->view().substr(tagBytes), {}, 0);
        } else {
            in.fail(fmt::format("expected a variable, found an element of type {}", element.type));
        }
    }
    return found;
}

} // namespace residua
