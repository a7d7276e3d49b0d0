#include "app/scene/surface_actor.hpp"

#include <vtkActor.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCellPicker.h>
#include <vtkFloatArray.h>
#include <vtkLookupTable.h>
#include <vtkMath.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>

namespace residua {
namespace {

vtkNew<vtkTypeInt32Array> indexArray(const std::vector<Index>& indices) {
    vtkNew<vtkTypeInt32Array> array;
    array->SetNumberOfValues(static_cast<vtkIdType>(indices.size()));
    std::ranges::copy(indices, array->GetPointer(0));
    return array;
}

} // namespace

struct SurfaceActor::Parts {
    vtkSmartPointer<vtkRenderer> renderer;
    vtkNew<vtkPolyData> data;
    vtkNew<vtkPolyDataMapper> mapper;
    vtkNew<vtkActor> actor;
    vtkNew<vtkLookupTable> table;
    std::optional<ColourMap> tabled;
    std::shared_ptr<const Surface> surface;
};

SurfaceActor::SurfaceActor(vtkRenderer& renderer) : parts_(std::make_unique<Parts>()) {
    vtkMapper::SetResolveCoincidentTopologyToPolygonOffset();
    parts_->renderer = &renderer;
    parts_->mapper->SetInputData(parts_->data);
    parts_->mapper->SetLookupTable(parts_->table);
    parts_->actor->SetMapper(parts_->mapper);
    parts_->actor->VisibilityOff();
    vtkProperty& look = *parts_->actor->GetProperty();
    setLit(true);
    look.SetEdgeColor(0.1, 0.11, 0.13);
    look.SetEdgeOpacity(0.4);
    renderer.AddActor(parts_->actor);
}

SurfaceActor::~SurfaceActor() {
    parts_->renderer->RemoveActor(parts_->actor);
}

void SurfaceActor::setSurface(std::shared_ptr<const Surface> surface) {
    if (surface == parts_->surface)
        return;
    parts_->surface = std::move(surface);
    const Surface* shown = parts_->surface.get();
    parts_->data->Initialize();
    parts_->actor->SetVisibility(shown != nullptr && shown->size() > 0);
    if (shown == nullptr || shown->size() == 0)
        return;

    vtkNew<vtkPoints> points;
    points->SetDataTypeToDouble();
    points->SetNumberOfPoints(static_cast<vtkIdType>(shown->points.size()));
    for (std::size_t k = 0; k < shown->points.size(); ++k)
        points->SetPoint(static_cast<vtkIdType>(k), shown->points[k].data());
    vtkNew<vtkCellArray> pieces;
    pieces->SetData(indexArray(shown->start).Get(), indexArray(shown->members).Get());
    parts_->data->SetPoints(points);
    if (shown->isLines())
        parts_->data->SetLines(pieces);
    else
        parts_->data->SetPolys(pieces);
}

const std::shared_ptr<const Surface>& SurfaceActor::surface() const {
    return parts_->surface;
}

void SurfaceActor::paintPlain(const QColor& colour) {
    parts_->mapper->ScalarVisibilityOff();
    parts_->actor->GetProperty()->SetColor(colour.redF(), colour.greenF(), colour.blueF());
    parts_->actor->GetProperty()->SetOpacity(colour.alphaF());
}

void SurfaceActor::paintShades(std::span<const float> shades, ColourMap map) {
    constexpr int colours = 256;
    if (std::exchange(parts_->tabled, map) != map) {
        parts_->table->SetNumberOfTableValues(colours);
        for (int k = 0; k < colours; ++k) {
            const QColor colour = colourAt(map, k / (colours - 1.0));
            parts_->table->SetTableValue(k, colour.redF(), colour.greenF(), colour.blueF());
        }
    }
    vtkNew<vtkFloatArray> values;
    values->SetNumberOfValues(static_cast<vtkIdType>(shades.size()));
    std::ranges::copy(shades, values->GetPointer(0));
    parts_->data->GetPointData()->SetScalars(values);
    parts_->actor->GetProperty()->SetColor(1, 1, 1);
    parts_->mapper->ScalarVisibilityOn();
    parts_->mapper->SetScalarModeToUsePointData();
    parts_->mapper->InterpolateScalarsBeforeMappingOn();
}

void SurfaceActor::paintNodes(const std::function<QRgb(Index)>& colourOf) {
    std::vector<QRgb> colours;
    paintPieces([&](Index piece) {
        colours.clear();
        for (const Index point : (*parts_->surface)[piece])
            colours.push_back(colourOf(parts_->surface->corners[point].nearestNode()));
        return std::ranges::max(colours, {}, [&](QRgb colour) { return std::ranges::count(colours, colour); });
    });
}

void SurfaceActor::paintCells(const std::function<QRgb(Index)>& colourOf) {
    paintPieces([&](Index piece) { return colourOf(parts_->surface->cells[piece]); });
}

void SurfaceActor::paintPieces(const std::function<QRgb(Index)>& colourOf) {
    const Index pieces = parts_->surface ? parts_->surface->size() : 0;
    vtkNew<vtkUnsignedCharArray> colours;
    colours->SetNumberOfComponents(3);
    colours->SetNumberOfTuples(pieces);
    for (Index piece = 0; piece < pieces; ++piece) {
        const QRgb colour = colourOf(piece);
        colours->SetTuple3(piece, qRed(colour), qGreen(colour), qBlue(colour));
    }
    parts_->data->GetCellData()->SetScalars(colours);
    parts_->mapper->ScalarVisibilityOn();
    parts_->mapper->SetScalarModeToUseCellData();
    parts_->mapper->InterpolateScalarsBeforeMappingOff();
}

void SurfaceActor::showEdges(bool shown) {
    parts_->actor->GetProperty()->SetEdgeVisibility(shown);
}

void SurfaceActor::setLineWidth(double width) {
    parts_->actor->GetProperty()->SetLineWidth(static_cast<float>(width));
}

void SurfaceActor::setLit(bool lit) {
    vtkProperty& look = *parts_->actor->GetProperty();
    look.SetLighting(lit);
    look.SetAmbient(lit ? 0.55 : 0);
    look.SetDiffuse(lit ? 0.55 : 1);
}

void SurfaceActor::bringForward() {
    parts_->mapper->SetRelativeCoincidentTopologyPolygonOffsetParameters(-1, -2);
    parts_->mapper->SetRelativeCoincidentTopologyLineOffsetParameters(-1, -4);
}

std::optional<SurfacePick> SurfaceActor::pick(QPoint at) const {
    if (parts_->actor->GetVisibility() == 0)
        return std::nullopt;
    const Surface& surface = *parts_->surface;
    vtkNew<vtkCellPicker> picker;
    picker->SetTolerance(surface.isLines() ? 0.005 : 1e-6);
    picker->PickFromListOn();
    picker->AddPickList(parts_->actor);
    if (picker->Pick(at.x(), at.y(), 0, parts_->renderer) == 0 || picker->GetCellId() < 0)
        return std::nullopt;

    SurfacePick found;
    const auto piece = static_cast<Index>(picker->GetCellId());
    found.cell = surface.cells[piece];
    picker->GetPickPosition(found.point.data());
    for (const Index point : surface[piece])
        found.nodes.push_back(surface.corners[point].nearestNode());
    const Index nearest = std::ranges::min(surface[piece], {}, [&](Index point) {
        return vtkMath::Distance2BetweenPoints(surface.points[point].data(), found.point.data());
    });
    found.nearestNode = surface.corners[nearest].nearestNode();
    return found;
}

vtkActor& SurfaceActor::actor() const {
    return *parts_->actor;
}

std::vector<float> shadesOf(const Surface& surface, const ColourScale& scale,
                            const std::function<double(Index)>& valueAt) {
    std::vector<float> shades;
    shades.reserve(surface.corners.size());
    // On a logarithmic scale opposite signs must not cancel.
    const auto value = [&](Index node) { return scale.logarithmic ? std::abs(valueAt(node)) : valueAt(node); };
    for (const auto& [from, to, share] : surface.corners)
        shades.push_back(scale.shadeOf(from == to ? value(from) : (1 - share) * value(from) + share * value(to)));
    return shades;
}

} // namespace residua
