// residua-vtk-reader vtk|vtu|exodus|exodus-linked|exodus-by-vtk FILE MEMORY: reads a mesh with VTK or netCDF on the
// engine's behalf. Only in the mode exodus-linked may an Exodus file keep data in other files.
// residua-vtk-reader hdf5-list|hdf5 FILE MEMORY [DATASET...]: lists what an HDF5 file holds, or reads those datasets.

#include "engine/vtk_reader/hdf5_arrays.hpp"
#include "engine/vtk_reader/netcdf_file.hpp"
#include "engine/vtk_reader/records.hpp"

#include <vtkCellData.h>
#include <vtkDataSet.h>
#include <vtkDataSetReader.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <filesystem>

namespace residua::vtk {
namespace {

/// VTK's readers carry on after an error, with whatever they have. The first one ends this program instead.
void failOnError(void* /*unused*/, const vtkLogger::Message& message) {
    std::string text = message.message;
    if (const std::size_t afterObject = text.find("): "); afterObject != std::string::npos)
        text.erase(0, afterObject + 3);
    fail("VTK cannot read the file: " + text.substr(0, std::min(text.find('\n'), text.find(" for file: "))));
}

/// The cell array that numbers regions and boundaries, or null.
vtkDataArray* groupNumbers(vtkDataSet& data) {
    for (const char* name : groupArrays)
        if (vtkDataArray* array = data.GetCellData()->GetArray(name))
            if (array->GetNumberOfTuples() == data.GetNumberOfCells())
                return array;
    return nullptr;
}

template <class Reader>
void convertDataSet(const char* path, rlim_t memory) {
    const vtkNew<Reader> reader;
    reader->SetFileName(path);
    if constexpr (std::is_same_v<Reader, vtkDataSetReader>) { // or it keeps only the first array of each kind
        reader->ReadAllScalarsOn();
        reader->ReadAllFieldsOn();
    }
    reader->Update();
    auto* data = vtkDataSet::SafeDownCast(reader->GetOutputDataObject(0));
    if (data == nullptr)
        fail("the file holds no single mesh; save it as an unstructured grid");
    // Three numbers describe a uniform grid of any size.
    constexpr rlim_t bytesPerPoint = 400;
    if (static_cast<rlim_t>(data->GetNumberOfPoints()) > memory / bytesPerPoint)
        fail("the mesh has " + std::to_string(data->GetNumberOfPoints()) + " points, too many for the free memory");
    for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point)
        writeNode(point, std::span<const double, 3>(data->GetPoint(point), 3));
    vtkDataArray* groups = groupNumbers(*data);
    double current = NAN;
    for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
        if (groups != nullptr && groups->GetComponent(cell, 0) != current) {
            current = groups->GetComponent(cell, 0);
            const bool isNumber = std::abs(current) <= VTK_INT_MAX && current == std::floor(current);
            startGroup(isNumber ? 1 : 0, isNumber ? std::llround(current) : 0, "");
        }
        writeCell(*data, cell);
    }
}

void convertLinkedExodus(const std::filesystem::path& path) {
    // HDF5 looks for the other files from the present folder.
    std::filesystem::current_path(std::filesystem::absolute(path).parent_path());
    convertExodus(NetcdfFile(path.filename(), true));
}

} // namespace
} // namespace residua::vtk

int main(int argc, char** argv) {
    using namespace residua::vtk;
    if (argc < 4) {
        std::fputs("Residua runs this program to read VTK, Exodus and HDF5 files; it is of no use alone.\n", stderr);
        return 2;
    }
    const rlim_t memory = std::strtoull(argv[3], nullptr, 10);
    const rlimit memoryLimit{memory, memory}, noCoreDump{0, 0};
    setrlimit(RLIMIT_DATA, &memoryLimit);
    setrlimit(RLIMIT_CORE, &noCoreDump);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    vtkLogger::AddCallback("residua", failOnError, nullptr, vtkLogger::VERBOSITY_ERROR);

    const std::string format = argv[1];
    if (format == "exodus")
        convertExodus(NetcdfFile(argv[2], false));
    else if (format == "exodus-linked")
        convertLinkedExodus(argv[2]);
    else if (format == "exodus-by-vtk")
        convertExodusByVtk(NetcdfFile(argv[2], false), argv[2]);
    else if (format == "hdf5-list")
        listObjects(argv[2]);
    else if (format == "hdf5")
        writeDatasets(argv[2], {argv + 4, argv + argc}, memory);
    else if (format == "vtu")
        convertDataSet<vtkXMLGenericDataObjectReader>(argv[2], memory);
    else
        convertDataSet<vtkDataSetReader>(argv[2], memory);
    finish();
}
