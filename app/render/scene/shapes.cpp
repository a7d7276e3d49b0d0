#include "app/render/scene/shapes.hpp"

#include <QPainter>

#include <vtkActor.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkTexture.h>
#include <vtkUnsignedCharArray.h>

#include <numbers>

namespace residua {

QColor blend(const QColor& under, const QColor& over, double opacity) {
    const auto mix = [&](float a, float b) { return std::lerp(a, b, static_cast<float>(opacity)); };
    return QColor::fromRgbF(mix(under.redF(), over.redF()), mix(under.greenF(), over.greenF()),
                            mix(under.blueF(), over.blueF()));
}

struct Shapes::Parts {
    vtkSmartPointer<vtkRenderer> renderer;
    double z = 0;
    vtkNew<vtkPolyDataMapper> mapper;
    vtkNew<vtkActor> actor;
    vtkSmartPointer<vtkPolyData> next;
    vtkSmartPointer<vtkUnsignedCharArray> colours;

    void add(vtkCellArray& cells, std::span<const Spot> points, const QColor& colour) {
        const QRgb rgba = colour.rgba();
        cells.InsertNextCell(static_cast<int>(points.size()));
        for (const Spot point : points) {
            cells.InsertCellPoint(next->GetPoints()->InsertNextPoint(point.real(), point.imag(), z));
            colours->InsertNextTuple4(qRed(rgba), qGreen(rgba), qBlue(rgba), qAlpha(rgba));
        }
    }
};

Shapes::Shapes(vtkRenderer& renderer, int height) : parts_(std::make_unique<Parts>()) {
    parts_->renderer = &renderer;
    parts_->z = 0.1 * height;
    parts_->actor->SetMapper(parts_->mapper);
    parts_->actor->GetProperty()->LightingOff();
    renderer.AddActor(parts_->actor);
    clear();
    show();
}

Shapes::~Shapes() {
    parts_->renderer->RemoveActor(parts_->actor);
}

void Shapes::clear() {
    vtkNew<vtkPoints> points;
    points->SetDataTypeToDouble();
    parts_->colours = vtkSmartPointer<vtkUnsignedCharArray>::New();
    parts_->colours->SetNumberOfComponents(4);
    parts_->next = vtkSmartPointer<vtkPolyData>::New();
    parts_->next->SetPoints(points);
    parts_->next->SetVerts(vtkNew<vtkCellArray>());
    parts_->next->SetLines(vtkNew<vtkCellArray>());
    parts_->next->SetPolys(vtkNew<vtkCellArray>());
    parts_->next->GetPointData()->SetScalars(parts_->colours);
}

void Shapes::addPolygon(std::span<const Spot> convex, const QColor& colour) {
    parts_->add(*parts_->next->GetPolys(), convex, colour);
}

void Shapes::addRegular(Spot centre, double radius, int corners, const QColor& colour, double angle) {
    std::vector<Spot> points(corners);
    for (int k = 0; k < corners; ++k)
        points[k] = centre + std::polar(radius, angle + 2 * std::numbers::pi * k / corners);
    addPolygon(points, colour);
}

void Shapes::addLine(std::span<const Spot> points, const QColor& colour) {
    parts_->add(*parts_->next->GetLines(), points, colour);
}

void Shapes::include(Spot point) {
    addPolygon(std::array{point, point, point}, Qt::black);
}

void Shapes::setPicture(const QImage& picture, Spot topLeft, Spot bottomRight) {
    const QImage rgb = picture.convertToFormat(QImage::Format_RGB888);
    vtkNew<vtkImageData> image;
    image->SetDimensions(rgb.width(), rgb.height(), 1);
    image->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
    for (int row = 0; row < rgb.height(); ++row)
        std::copy_n(rgb.constScanLine(row), 3 * rgb.width(), static_cast<uchar*>(image->GetScalarPointer(0, row, 0)));
    vtkNew<vtkTexture> texture;
    texture->SetInputData(image);
    texture->SetWrap(vtkTexture::ClampToEdge);
    parts_->actor->SetTexture(texture);

    clear();
    vtkNew<vtkFloatArray> places;
    places->SetNumberOfComponents(2);
    std::vector<Spot> corners;
    for (const Spot place : {Spot(0, 0), Spot(0, 1), Spot(1, 1), Spot(1, 0)}) {
        places->InsertNextTuple2(place.real(), place.imag());
        corners.emplace_back(std::lerp(topLeft.real(), bottomRight.real(), place.real()),
                             std::lerp(topLeft.imag(), bottomRight.imag(), place.imag()));
    }
    addPolygon(corners, Qt::white);
    parts_->next->GetPointData()->SetTCoords(places);
}

void Shapes::show(double lineWidth) {
    parts_->mapper->SetInputData(parts_->next);
    parts_->actor->SetVisibility(parts_->next->GetNumberOfPoints() > 0);
    parts_->actor->GetProperty()->SetLineWidth(static_cast<float>(lineWidth));
}

void Shapes::paint(QPainter& painter, const ViewTransform& transform, QSizeF size) const {
    vtkPolyData& shown = *parts_->mapper->GetInput();
    vtkUnsignedCharArray& colours = *vtkUnsignedCharArray::SafeDownCast(shown.GetPointData()->GetScalars());
    const QRectF view = QRectF({}, size).adjusted(-4, -4, 4, 4);
    for (vtkCellArray* cells : {shown.GetLines(), shown.GetPolys()}) {
        const bool lines = cells == shown.GetLines();
        painter.setPen(Qt::NoPen);
        painter.setBrush(Qt::NoBrush);
        for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
            const vtkIdType first = cells->GetCellPointAtId(cell, 0);
            QPolygonF points;
            for (vtkIdType point = first; point < first + cells->GetCellSize(cell); ++point)
                points << transform.pixelOf({shown.GetPoint(point)[0], shown.GetPoint(point)[1]});
            if (const QRectF box = points.boundingRect(); box.isNull() || !view.intersects(box.adjusted(-1, -1, 1, 1)))
                continue;
            const unsigned char* rgba = colours.GetPointer(4 * first);
            const QColor colour(rgba[0], rgba[1], rgba[2], rgba[3]);
            if (lines) {
                painter.setPen(QPen(colour, parts_->actor->GetProperty()->GetLineWidth(), Qt::SolidLine, Qt::FlatCap));
                painter.drawPolyline(points);
            } else {
                painter.setBrush(colour);
                painter.drawConvexPolygon(points);
            }
        }
    }
}

} // namespace residua
