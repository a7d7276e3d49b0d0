// Exodus II as release 0.1.0 read it, for the studies that it saved and nothing else. VTK's reader takes the wrong
// nodes for the cells of types such as TETRA14, and so for what tells the shapes of their sides.

#include "engine/vtk_reader/netcdf_file.hpp"
#include "engine/vtk_reader/records.hpp"

#include <vtkExodusIIReader.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPointSet.h>

#include <array>
#include <unordered_set>

namespace residua::vtk {
namespace {

using Nodes = std::unordered_set<long long>;

void noteCorners(vtkDataSet& data, vtkIdType cell, Nodes& corners) {
    const auto shape = firstOrderOf(data.GetCellType(cell));
    const std::span nodes = pointsOf(data, cell);
    corners.insert(nodes.begin(), shape ? nodes.begin() + shapeOf(*shape).corners : nodes.end());
}

/// VTK takes an edge with a middle node for a triangle, and a triangle with seven nodes for nothing.
void writeSide(vtkDataSet& data, vtkIdType cell, const Nodes& corners) {
    const std::span nodes = pointsOf(data, cell);
    if (nodes.size() == 3 && !corners.contains(nodes[2]))
        writeCell(CellType::line, nodes);
    else if (nodes.size() == 7)
        writeCell(CellType::triangle, nodes.first(3)); // its last node may be left unset
    else
        writeCell(data, cell);
}

} // namespace

void convertExodusByVtk(const NetcdfFile& file, const std::string& path) {
    // VTK crashes when asked for the numbers of unsqueezed points.
    const std::vector<long long> ids = file.integers("node_num_map");
    const vtkNew<vtkExodusIIReader> reader;
    reader->SetFileName(path.c_str());
    reader->SetSqueezePoints(false); // so that all blocks and sets share one numbering of the nodes
    reader->SetApplyDisplacements(0);
    reader->UpdateInformation();

    struct Kind {
        int type;
        unsigned block; ///< its place in the reader's output
    };
    const bool hasSideSets = reader->GetNumberOfObjects(vtkExodusIIReader::SIDE_SET) > 0;
    const std::array kinds{Kind{vtkExodusIIReader::ELEM_BLOCK, 0},
                           hasSideSets ? Kind{vtkExodusIIReader::SIDE_SET, 4} : Kind{vtkExodusIIReader::NODE_SET, 7}};
    for (const Kind& kind : kinds)
        for (int object = 0; object < reader->GetNumberOfObjects(kind.type); ++object)
            reader->SetObjectStatus(kind.type, object, 1);
    reader->Update();

    vtkIdType point = 0; // all objects have the same points, which are written once
    Nodes corners;
    for (const Kind& kind : kinds) {
        auto* objects = vtkMultiBlockDataSet::SafeDownCast(reader->GetOutput()->GetBlock(kind.block));
        for (int object = 0; objects != nullptr && object < reader->GetNumberOfObjects(kind.type); ++object) {
            auto* data = vtkPointSet::SafeDownCast(objects->GetBlock(object));
            if (data == nullptr || data->GetNumberOfCells() == 0)
                continue;
            for (; point < data->GetNumberOfPoints(); ++point)
                writeNode(point < std::ssize(ids) ? ids[point] : point + 1,
                          std::span<const double, 3>(data->GetPoint(point), 3));
            const std::string name = reader->GetObjectName(kind.type, object);
            startGroup(kind.block + 1, reader->GetObjectId(kind.type, object),
                       name.starts_with("Unnamed ") ? "" : name);
            for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell)
                if (kind.type == vtkExodusIIReader::NODE_SET) {
                    writeMembers(pointsOf(*data, cell));
                } else if (kind.type == vtkExodusIIReader::SIDE_SET) {
                    writeSide(*data, cell, corners);
                } else {
                    writeCell(*data, cell);
                    noteCorners(*data, cell, corners);
                }
        }
    }
}

} // namespace residua::vtk
