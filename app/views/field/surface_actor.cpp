#include "app/views/field/surface_actor.hpp"

#include "engine/mesh/geometry.hpp"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCellPicker.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkLookupTable.h>
#include <vtkMath.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkShaderProperty.h>
#include <vtkTexture.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace residua {
namespace {

vtkNew<vtkTypeInt32Array> indexArray(const std::vector<Index>& indices) {
    vtkNew<vtkTypeInt32Array> array;
    array->SetNumberOfValues(static_cast<vtkIdType>(indices.size()));
    std::ranges::copy(indices, array->GetPointer(0));
    return array;
}

vtkNew<vtkCellArray> piecesOf(const Surface& surface) {
    vtkNew<vtkCellArray> pieces;
    pieces->SetData(indexArray(surface.start).Get(), indexArray(surface.members).Get());
    return pieces;
}

/// Colours along, and one period of the hatching down. The map fills the middle half, so that its ends never meet.
vtkNew<vtkTexture> hatchedTexture(const ColourScale& scale) {
    constexpr int columns = 512, rows = 24;
    const double zero = scale.to < 0 ? columns : columns * (0.25 + scale.shadeOf(0) / 2);
    vtkNew<vtkImageData> image;
    image->SetDimensions(columns, rows, 1);
    image->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
    for (int column = 0; column < columns; ++column) {
        const QColor colour = colourAt(scale.map, std::clamp(2 * (column + 0.5) / columns - 0.5, 0.0, 1.0));
        for (int row = 0; row < rows; ++row) {
            const bool inked = column + 1 < zero && row < rows * hatchWidth / hatchSpacing; // zero is not
            auto* texel = static_cast<unsigned char*>(image->GetScalarPointer(column, row, 0));
            for (const int channel : {colour.red(), colour.green(), colour.blue()})
                *texel++ = static_cast<unsigned char>(channel * (inked ? 1 - hatchOpacity : 1));
        }
    }
    vtkNew<vtkTexture> texture;
    texture->SetInputData(image);
    texture->InterpolateOn();
    return texture;
}

/// The colours of a cyclic map by the angle about the middle.
vtkNew<vtkTexture> wheelTexture(ColourMap map) {
    constexpr int side = 192;
    vtkNew<vtkImageData> image;
    image->SetDimensions(side, side, 1);
    image->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
    auto* texel = static_cast<unsigned char*>(image->GetScalarPointer());
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column) {
            const double angle = std::atan2(2 * row + 1 - side, 2 * column + 1 - side);
            const QColor colour = colourAt(map, 0.5 + angle / (2 * std::numbers::pi));
            for (const int channel : {colour.red(), colour.green(), colour.blue()})
                *texel++ = static_cast<unsigned char>(channel);
        }
    vtkNew<vtkTexture> texture;
    texture->SetInputData(image);
    texture->InterpolateOn();
    return texture;
}

/// The dot that is seen at a place of the display, or nearly there. VTK's picker takes dots for points of no size.
std::optional<Index> dotAt(const Surface& dots, vtkRenderer& renderer, QPoint at, double pointSize) {
    using namespace fem; // for the arithmetic of points
    renderer.SetDisplayPoint(at.x(), at.y(), 0);
    renderer.DisplayToWorld();
    const double* world = renderer.GetWorldPoint();
    const Point origin = 1 / world[3] * Point{world[0], world[1], world[2]};
    vtkCamera& camera = *renderer.GetActiveCamera();
    Point ahead{};
    camera.GetDirectionOfProjection(ahead.data());
    const double radius = std::max(0.75 * pointSize, 6.0) * 2 * camera.GetParallelScale() / renderer.GetSize()[1];
    std::optional<Index> nearest;
    double least = HUGE_VAL;
    for (Index piece = 0; piece < dots.size(); ++piece) {
        const Point offset = dots.points[dots[piece][0]] - origin;
        const double along = dot(offset, ahead), aside = length(offset - along * ahead);
        if (aside > radius)
            continue;
        if (const double depth = along - std::sqrt(radius * radius - aside * aside); depth < least) {
            least = depth;
            nearest = piece;
        }
    }
    return nearest;
}

/// VTK has one colour for all edges, which is lost on one end of any map. This hides its variable with one that turns
/// from light to dark, gradually, since a jump would look like a contour.
constexpr auto edgesInContrast = R"(
  float brightness = dot(ambientColor + diffuseColor, vec3(0.3, 0.59, 0.11));
  vec3 edgeColor = mix(vec3(0.78), vec3(0.1, 0.11, 0.13), smoothstep(0.42, 0.66, brightness));
  //VTK::Edges::Impl
)";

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
    look.SetEdgeOpacity(0.45);
    parts_->actor->GetShaderProperty()->AddFragmentShaderReplacement("//VTK::Edges::Impl", true, edgesInContrast,
                                                                     false);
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
    parts_->data->SetPoints(points);
    parts_->actor->GetProperty()->SetRenderPointsAsSpheres(shown->isDots());
    if (shown->isDots())
        parts_->data->SetVerts(piecesOf(*shown));
    else if (shown->isLines())
        parts_->data->SetLines(piecesOf(*shown));
    else
        parts_->data->SetPolys(piecesOf(*shown));
}

const std::shared_ptr<const Surface>& SurfaceActor::surface() const {
    return parts_->surface;
}

void SurfaceActor::paintPlain(const QColor& colour) {
    parts_->actor->SetTexture(nullptr);
    parts_->mapper->ScalarVisibilityOff();
    parts_->actor->GetProperty()->SetColor(colour.redF(), colour.greenF(), colour.blueF());
    parts_->actor->GetProperty()->SetOpacity(colour.alphaF());
}

void SurfaceActor::paintShades(std::span<const float> shades, ColourMap map) {
    if (map == ColourMap::twilight && !shades.empty() && !parts_->surface->isDots()) {
        // Points on a circle blend the short way round, where shades would leave a seam between -π and π.
        vtkNew<vtkFloatArray> places;
        places->SetNumberOfComponents(2);
        places->SetNumberOfTuples(std::ssize(shades));
        for (vtkIdType k = 0; k < std::ssize(shades); ++k) {
            const double angle = 2 * std::numbers::pi * (shades[k] - 0.5);
            places->SetTuple2(k, 0.5 + 0.48 * std::cos(angle), 0.5 + 0.48 * std::sin(angle));
        }
        paintPlain(Qt::white);
        parts_->data->GetPointData()->SetTCoords(places);
        parts_->actor->SetTexture(wheelTexture(map));
        return;
    }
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
    parts_->actor->SetTexture(nullptr);
    parts_->actor->GetProperty()->SetColor(1, 1, 1);
    parts_->mapper->ScalarVisibilityOn();
    parts_->mapper->SetScalarModeToUsePointData();
    parts_->mapper->InterpolateScalarsBeforeMappingOn();
}

void SurfaceActor::paintHatched(std::span<const float> shades, const ColourScale& scale, const Point& across) {
    if (shades.empty())
        return;
    const std::vector<Point>& points = parts_->surface->points;
    const double first = fem::dot(across, points.front()); // keeps the numbers small enough for floats
    vtkNew<vtkFloatArray> places;
    places->SetNumberOfComponents(2);
    places->SetNumberOfTuples(std::ssize(shades));
    for (vtkIdType k = 0; k < std::ssize(shades); ++k)
        places->SetTuple2(k, 0.25 + shades[k] / 2, fem::dot(across, points[k]) - first);
    paintPlain(Qt::white);
    parts_->data->GetPointData()->SetTCoords(places);
    parts_->actor->SetTexture(hatchedTexture(scale));
}

void SurfaceActor::paintPieces(std::span<const QRgb> colours) {
    vtkNew<vtkUnsignedCharArray> channels;
    channels->SetNumberOfComponents(3);
    channels->SetNumberOfTuples(std::ssize(colours));
    for (vtkIdType piece = 0; const QRgb colour : colours)
        channels->SetTuple3(piece++, qRed(colour), qGreen(colour), qBlue(colour));
    parts_->data->GetCellData()->SetScalars(channels);
    parts_->mapper->ScalarVisibilityOn();
    parts_->mapper->SetScalarModeToUseCellData();
    parts_->mapper->InterpolateScalarsBeforeMappingOff();
}

void SurfaceActor::showOnly(const std::vector<Index>& points) {
    if (points.empty() && parts_->data->GetNumberOfVerts() == 0)
        return;
    vtkNew<vtkCellArray> dots;
    dots->SetData(1, indexArray(points).Get());
    parts_->data->SetVerts(dots);
    parts_->data->SetLines(points.empty() ? piecesOf(*parts_->surface) : vtkNew<vtkCellArray>());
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
    if (surface.isDots()) {
        const auto piece = dotAt(surface, *parts_->renderer, at, parts_->actor->GetProperty()->GetPointSize());
        if (!piece)
            return std::nullopt;
        const Index point = surface[*piece][0], node = surface.corners[point].from;
        return SurfacePick{surface.cells[*piece], {node}, node, surface.points[point]};
    }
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
    const auto between = [&](double from, double to, double share) {
        constexpr double turn = 2 * std::numbers::pi;
        return scale.map == ColourMap::twilight ? std::remainder(from + share * std::remainder(to - from, turn), turn)
                                                : (1 - share) * from + share * to;
    };
    for (const auto& [from, to, share] : surface.corners)
        shades.push_back(scale.shadeOf(from == to ? value(from) : between(value(from), value(to), share)));
    return shades;
}

} // namespace residua
